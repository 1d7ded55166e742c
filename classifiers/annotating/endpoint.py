"""Asking the operator's OpenAI-compatible endpoint so that no answer is paid for twice.

A request is marked as sent, and that is committed, before it leaves. Its reply is stored before it is read.
Only a request that is known not to have been worked on loses the mark.
"""

import time
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import ThreadPoolExecutor, as_completed
from enum import Enum, auto
from typing import Any, NamedTuple

import httpx
from django.conf import settings
from django.utils import timezone

from classifiers.annotating.prompts import digest_of, open_reply, read_value, request_body, storable
from classifiers.annotating.questions import Asked
from classifiers.models import Exchange, ModelAnswer
from studies.db.batches import batches
from studies.errors import Refusal, Unavailable
from studies.models import Round

TRIES = 7
FIRST_PAUSE = 1.0
LONGEST_PAUSE = 120
MOST_FAILURES_IN_A_ROW = 10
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


STATES = {Fate.REPLIED: Exchange.State.REPLIED, Fate.UNKNOWN: Exchange.State.SENT}
INTERRUPTED = "The worker stopped while this request was under way."

Bodies = dict[str, dict[str, Any]]
"""Requests by their digest."""


def ask_endpoint(
    round: Round, name: str, units: Iterable[Asked], carry_on: Callable[[], None]
) -> Iterator[list[ModelAnswer]]:
    """Unsaved answers, a few at a time. `carry_on` may raise, and is called only while nothing is under way."""
    width, failures = settings.LANGUAGE_MODELS.concurrency, list[str]()
    with connect() as client, ThreadPoolExecutor(width) as pool:
        for batch in batches(units, width):
            requests = [request_body(round, name, asked) for asked in batch]
            digests = [digest_of(body) for body in requests]
            results = _settle(round, dict(zip(digests, requests, strict=True)), client, pool, carry_on)
            stored = {one.digest: one for one in round.exchanges.filter(digest__in=digests)}
            yield [
                _answer(round, asked, stored[digest]) for asked, digest in zip(batch, digests, strict=True)
            ]
            for result in results:
                if result.fate in (Fate.BARRED, Fate.BUSY):
                    raise Unavailable(
                        f"{result.trouble} The replies so far are kept, and a new run carries on."
                    )
                failures = [] if result.fate == Fate.REPLIED else [*failures, result.trouble]
            if len(failures) >= MOST_FAILURES_IN_A_ROW:
                raise Unavailable(f"Stopped after {len(failures)} failed requests in a row. {failures[-1]}")


def _settle(
    round: Round, bodies: Bodies, client: httpx.Client, pool: ThreadPoolExecutor, carry_on: Callable[[], None]
) -> list[Delivery]:
    """Send those that are unsent, and again while the endpoint is busy. Returns the last result of each."""
    Exchange.objects.bulk_create([Exchange(round=round, digest=one) for one in bodies], ignore_conflicts=True)
    results: dict[str, Delivery] = {}
    for attempt in range(1, TRIES + 1):
        carry_on()
        sending = {
            pool.submit(send, client, body): digest
            for digest, body in bodies.items()
            if round.exchanges.filter(digest=digest, state=Exchange.State.UNSENT).update(
                state=Exchange.State.SENT, trouble=INTERRUPTED, sent=timezone.now()
            )
        }
        for future in as_completed(sending):
            result = results[sending[future]] = future.result()
            round.exchanges.filter(digest=sending[future]).exclude(state=Exchange.State.REPLIED).update(
                state=STATES.get(result.fate, Exchange.State.UNSENT),
                reply=result.reply,
                trouble=result.trouble,
            )
        bodies = {digest: bodies[digest] for digest in sending.values() if results[digest].fate == Fate.BUSY}
        if not bodies or attempt == TRIES:
            break
        pause = max(FIRST_PAUSE * 2 ** (attempt - 1), *(results[digest].wait for digest in bodies))
        until = time.monotonic() + min(pause, LONGEST_PAUSE)
        while (left := until - time.monotonic()) > 0:
            time.sleep(min(left, 0.5))
            carry_on()
    return list(results.values())


def _answer(round: Round, asked: Asked, exchange: Exchange) -> ModelAnswer:
    answer = ModelAnswer(
        unit_id=asked.unit,
        items=[item["id"] for item in asked.items],
        exchange=exchange,
        fault=exchange.trouble,
        created=exchange.sent or timezone.now(),
    )
    if exchange.state != Exchange.State.REPLIED:
        unknown = exchange.state == Exchange.State.SENT
        answer.outcome = ModelAnswer.Outcome.UNKNOWN if unknown else ModelAnswer.Outcome.DECLINED
        return answer
    try:
        said, answer.answered_by = open_reply(bytes(exchange.reply))
        answer.value, answer.outcome = read_value(round, asked, said), ModelAnswer.Outcome.ANSWERED
    except Refusal as refusal:
        answer.outcome, answer.fault = ModelAnswer.Outcome.MALFORMED, storable(str(refusal))
    return answer
