"""The operator's OpenAI-compatible endpoint: one request, and what is known of its fate."""

import time
from enum import Enum, auto
from typing import Any, NamedTuple

import httpx
from django.conf import settings

MOST_REPLY_BYTES = 1_000_000
UNREACHED = (httpx.ConnectError, httpx.ConnectTimeout, httpx.PoolTimeout, httpx.UnsupportedProtocol)


class Fate(Enum):
    REPLIED = auto()
    BUSY = auto()  # not worked on, and worth sending again soon
    DECLINED = auto()  # not worked on, for a reason that lies in this request
    BARRED = auto()  # not worked on, and neither would any other be
    UNKNOWN = auto()  # perhaps worked on and paid for


class Delivery(NamedTuple):
    fate: Fate
    trouble: str = ""
    reply: bytes = b""
    wait: float = 0
    """The seconds that the endpoint asked for."""


def connect() -> httpx.Client:
    """It follows no redirect, so the key and the texts go to the operator's address alone."""
    endpoint = settings.LANGUAGE_MODELS
    headers = {"Authorization": f"Bearer {endpoint.key}"} if endpoint.key else {}
    return httpx.Client(base_url=endpoint.url, headers=headers, timeout=endpoint.timeout)


def send(client: httpx.Client, body: dict[str, Any]) -> Delivery:
    """Neither the address nor an error's body is passed on: that can quote the key."""
    seconds = settings.LANGUAGE_MODELS.timeout
    deadline, reply = time.monotonic() + 2 * seconds, b""
    try:
        with client.stream("POST", "chat/completions", json=body) as response:
            if not response.is_success:
                return _failure(response)
            for chunk in response.iter_bytes():
                reply += chunk
                if len(reply) > MOST_REPLY_BYTES:
                    break
                # A reply that trickles in never meets the client's time-out, which is per read.
                if time.monotonic() > deadline:
                    raise httpx.ReadTimeout("The reply is too slow.")
    except UNREACHED:
        return Delivery(Fate.BARRED, "The endpoint cannot be reached. Ask the operator to check its address.")
    except httpx.TimeoutException:
        return Delivery(Fate.UNKNOWN, f"No reply came within {seconds:g} seconds.")
    except httpx.RequestError:
        return Delivery(Fate.UNKNOWN, "The connection broke before the reply was whole.")
    return Delivery(Fate.REPLIED, reply=reply[:MOST_REPLY_BYTES])


def _failure(response: httpx.Response) -> Delivery:
    status = response.status_code
    if status in (429, 503):
        asked = response.headers.get("Retry-After", "")
        wait = float(asked) if asked.isdecimal() else 0
        return Delivery(
            Fate.BUSY, f"The endpoint is busy or its quota is spent (status {status}).", wait=wait
        )
    if status >= 500 or status == 408:
        return Delivery(
            Fate.UNKNOWN, f"The endpoint failed with status {status}, perhaps after doing the work."
        )
    if status in (400, 413, 422):
        return Delivery(Fate.DECLINED, f"The endpoint declined the request with status {status}.")
    return Delivery(
        Fate.BARRED,
        f"The endpoint answered with status {status}. Ask the operator to check its address, key and models.",
    )
