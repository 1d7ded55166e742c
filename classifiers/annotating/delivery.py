"""One request's way to the operator's endpoint, and what became of it."""

import time
from enum import Enum, auto
from typing import Any, NamedTuple

import httpx
from django.conf import settings

MOST_REPLY_BYTES = 1_000_000
UNREACHED = (httpx.ConnectError, httpx.ConnectTimeout, httpx.PoolTimeout, httpx.UnsupportedProtocol)
SCHEMA, LIMIT, NEWER_LIMIT = "response_format", "max_tokens", "max_completion_tokens"
ADVICE = {
    "temperature": "Its error names the temperature. Leave that out.",
    "context": "Its error names the context's length. Shorten the instructions, or choose another model.",
    LIMIT: "Its error names the limit of tokens. Lower that, or leave it out.",
}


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
    complaint: str = ""
    """The start of an error's body, to be searched and never shown."""


def connect() -> httpx.Client:
    """It follows no redirect, so the key and the texts go to the operator's address alone."""
    endpoint = settings.LANGUAGE_MODELS
    headers = {"Authorization": f"Bearer {endpoint.key}"} if endpoint.key else {}
    return httpx.Client(base_url=endpoint.url, headers=headers, timeout=endpoint.timeout)


class Sender:
    """Learns during a run what the endpoint takes. A declined request costs nothing, so it is tried in another form."""

    def __init__(self, client: httpx.Client, structured: bool, max_tokens: int | None) -> None:
        self.client, self.structured, self.max_tokens = client, structured, max_tokens
        self.limit_key = LIMIT

    def send(self, body: dict[str, Any], schema: dict[str, Any]) -> Delivery:
        structured = self.structured
        delivery = self._limited(body | {SCHEMA: schema} if structured else body)
        # Errors are worded in too many ways to go by, so the schema is blamed only if it goes well without.
        if structured and delivery.fate == Fate.DECLINED:
            delivery = self._limited(body)
            if delivery.fate == Fate.REPLIED:
                self.structured = False
        return delivery

    def _limited(self, body: dict[str, Any]) -> Delivery:
        key = self.limit_key
        delivery = _post(self.client, body | ({key: self.max_tokens} if self.max_tokens else {}))
        if (
            self.max_tokens
            and key == LIMIT
            and delivery.fate == Fate.DECLINED
            and NEWER_LIMIT in delivery.complaint
        ):
            self.limit_key = NEWER_LIMIT
            return self._limited(body)
        return delivery


def _post(client: httpx.Client, body: dict[str, Any]) -> Delivery:
    """Neither the address nor an error's body is passed on: that can quote the key."""
    seconds = settings.LANGUAGE_MODELS.timeout
    deadline, reply = time.monotonic() + 2 * seconds, b""
    try:
        with client.stream("POST", "chat/completions", json=body) as response:
            if not response.is_success:
                return _failure(response, body)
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


def _failure(response: httpx.Response, body: dict[str, Any]) -> Delivery:
    status = response.status_code
    if status in (429, 503):
        asked = response.headers.get("Retry-After", "")
        wait = float(asked) if asked.isdecimal() else 0
        return Delivery(
            Fate.BUSY, f"The endpoint is busy or its quota is spent (status {status}).", wait=wait
        )
    complaint = _start_of(response)
    # Some servers meet a field that they do not know with an error of their own.
    if status in (400, 413, 422) or (status in (404, 500, 501) and SCHEMA in body and SCHEMA in complaint):
        named = [
            advice for word, advice in ADVICE.items() if word in complaint and word in (*body, "context")
        ]
        trouble = " ".join([f"The endpoint declined the request with status {status}.", *named[:1]])
        return Delivery(Fate.DECLINED, trouble, complaint=complaint)
    if status >= 500 or status == 408:
        advice = " If that goes on, turn structured output off." * (status == 500 and SCHEMA in body)
        return Delivery(
            Fate.UNKNOWN, f"The endpoint failed with status {status}, perhaps after doing the work.{advice}"
        )
    return Delivery(
        Fate.BARRED,
        f"The endpoint answered with status {status}. Ask the operator to check its address, key and models.",
    )


def _start_of(response: httpx.Response) -> str:
    try:
        return next(response.iter_bytes(), b"").decode(errors="replace").lower()
    except httpx.RequestError:
        return ""
