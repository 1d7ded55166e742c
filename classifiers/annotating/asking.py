"""Asking the endpoint so that no answer is paid for twice.

A request is marked as sent, and that is committed, before it leaves. Its reply is stored before it is read.
Only a request that is known not to have been worked on loses the mark.
"""

import time
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import ThreadPoolExecutor, as_completed
from typing import Any

import httpx
from django.conf import settings
from django.utils import timezone

from classifiers.annotating import endpoint
from classifiers.annotating.endpoint import Delivery, Fate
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
STATES = {Fate.REPLIED: Exchange.State.REPLIED, Fate.UNKNOWN: Exchange.State.SENT}
INTERRUPTED = "The worker stopped while this request was under way."

Bodies = dict[str, dict[str, Any]]
"""Requests by their digest."""


def ask_endpoint(
    round: Round, name: str, units: Iterable[Asked], carry_on: Callable[[], None]
) -> Iterator[list[ModelAnswer]]:
    """Unsaved answers, a few at a time. `carry_on` may raise, and is called only while nothing is under way."""
    width, failures = settings.LANGUAGE_MODELS.concurrency, list[str]()
    with endpoint.connect() as client, ThreadPoolExecutor(width) as pool:
        for batch in batches(iter(units), width):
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
            pool.submit(endpoint.send, client, body): digest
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
