"""Asking the operator's OpenAI-compatible endpoint so that no answer is paid for twice.

A request is marked as sent, and that is committed, before it leaves. Its reply is stored before it is read.
Only a request that is known not to have been worked on loses the mark.
"""

import time
from collections import Counter, deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import ThreadPoolExecutor, as_completed
from datetime import datetime
from functools import partial

from django.conf import settings
from django.utils import timezone

from classifiers.annotating.delivery import Delivery, Fate, Sender, connect
from classifiers.annotating.prompts import digest_of, request_body, response_format
from classifiers.annotating.questions import Asked
from classifiers.annotating.replies import Flaw, UnusableReply, is_usable, open_reply, read_value
from classifiers.models import Exchange, ModelAnswer
from classifiers.options import EndpointOptions
from studies.db.batches import batches
from studies.errors import Unavailable
from studies.models import Round

TRIES = 7
FIRST_PAUSE = 1.0
LONGEST_PAUSE = 120
MOST_FAILURES_IN_A_ROW = 10
WATCHED = 50
"""A run also stops when most of so many latest requests were in vain."""
STATES = {Fate.REPLIED: Exchange.State.REPLIED, Fate.UNKNOWN: Exchange.State.SENT}
INTERRUPTED = "The worker stopped while this request was under way."
KEPT = "The replies so far are kept, and a new run carries on."

Requests = dict[str, Callable[[], Delivery]]
"""What sends each, by its digest."""


class EndpointRun:
    """`carry_on` may raise, and is called only while nothing is under way.

    The leave to send again covers what was sent before the run `began`, so a job that restarts does not send a
    third time.
    """

    def __init__(
        self, round: Round, name: str, options: EndpointOptions, began: datetime, carry_on: Callable[[], None]
    ) -> None:
        self.round, self.name, self.options, self.began, self.carry_on = round, name, options, began, carry_on
        self.latest = deque[str](maxlen=WATCHED)
        """For each request that left, why it was in vain, if it was."""
        self.troubles = Counter[str]()
        """Why units have no answer, with what to change."""

    def ask(self, units: Iterable[Asked]) -> Iterator[list[ModelAnswer]]:
        """Unsaved answers, a few at a time."""
        round, options, width = self.round, self.options, settings.LANGUAGE_MODELS.concurrency
        with connect() as client, ThreadPoolExecutor(width) as pool:
            sender = Sender(client, options.structured, options.max_tokens)
            for batch in batches(units, width):
                bodies = [request_body(round, self.name, asked, options.temperature) for asked in batch]
                digests = list(map(digest_of, bodies))
                requests: Requests = {
                    digest: partial(sender.send, body, response_format(round, asked))
                    for digest, body, asked in zip(digests, bodies, batch, strict=True)
                }
                self._free_for_resending(dict(zip(digests, batch, strict=True)))
                results = _settle(round, requests, pool, self.carry_on)
                stored = {one.digest: one for one in round.exchanges.filter(digest__in=digests)}
                answers, troubles = zip(
                    *(
                        read_exchange(round, asked, stored[one])
                        for asked, one in zip(batch, digests, strict=True)
                    ),
                    strict=True,
                )
                self.troubles.update(filter(None, troubles))
                self.latest += {
                    one: why for one, why in zip(digests, troubles, strict=True) if one in results
                }.values()
                yield list(answers)
                self._stop_if_in_vain(results.values())

    def on_record(self, units: Iterable[Asked]) -> Iterator[Asked]:
        """Those whose reply is stored."""
        replied = self.round.exchanges.filter(state=Exchange.State.REPLIED)
        for some in batches(units, 200):
            digests = [
                digest_of(request_body(self.round, self.name, one, self.options.temperature)) for one in some
            ]
            stored = set(replied.filter(digest__in=digests).values_list("digest", flat=True))
            yield from (one for one, digest in zip(some, digests, strict=True) if digest in stored)

    @property
    def main_trouble(self) -> str:
        return max(self.troubles, key=self.troubles.__getitem__, default="")

    def _free_for_resending(self, units: dict[str, Asked]) -> None:
        earlier = self.round.exchanges.filter(digest__in=list(units), sent__lt=self.began)
        if self.options.resend_unknown:
            earlier.filter(state=Exchange.State.SENT).update(state=Exchange.State.UNSENT)
        for one in earlier.filter(state=Exchange.State.REPLIED) if self.options.resend_unusable else ():
            if not is_usable(self.round, units[one.digest], bytes(one.reply)):
                earlier.filter(pk=one.pk).update(state=Exchange.State.UNSENT)

    def _stop_if_in_vain(self, results: Iterable[Delivery]) -> None:
        for result in results:
            if result.fate in (Fate.BARRED, Fate.BUSY):
                raise Unavailable(f"{result.trouble} {KEPT}")
        in_vain, last = Counter(filter(None, self.latest)), list(self.latest)[-MOST_FAILURES_IN_A_ROW:]
        if len(last) == MOST_FAILURES_IN_A_ROW and all(last):
            how = f"{len(last)} requests in a row"
        elif len(self.latest) == WATCHED and 2 * in_vain.total() > WATCHED:
            how = f"{in_vain.total()} of the last {WATCHED} requests"
        else:
            return
        raise Unavailable(f"Stopped, since {how} brought no answer. {in_vain.most_common(1)[0][0]} {KEPT}")


def _settle(
    round: Round, requests: Requests, pool: ThreadPoolExecutor, carry_on: Callable[[], None]
) -> dict[str, Delivery]:
    """Send those that are unsent, and again while the endpoint is busy. Returns the last result of each."""
    Exchange.objects.bulk_create(
        [Exchange(round=round, digest=one) for one in requests], ignore_conflicts=True
    )
    results: dict[str, Delivery] = {}
    for attempt in range(1, TRIES + 1):
        carry_on()
        sending = {
            pool.submit(send): digest
            for digest, send in requests.items()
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
        requests = {
            digest: requests[digest] for digest in sending.values() if results[digest].fate == Fate.BUSY
        }
        if not requests or attempt == TRIES:
            break
        pause = max(FIRST_PAUSE * 2 ** (attempt - 1), *(results[digest].wait for digest in requests))
        until = time.monotonic() + min(pause, LONGEST_PAUSE)
        while (left := until - time.monotonic()) > 0:
            time.sleep(min(left, 0.5))
            carry_on()
    return results


def read_exchange(round: Round, asked: Asked, exchange: Exchange) -> tuple[ModelAnswer, str]:
    """The unsaved answer. If it has no value, also why and what to change, in words that quote nothing."""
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
        return answer, exchange.trouble
    try:
        completion = open_reply(bytes(exchange.reply))
        answer.answered_by = completion.model
        answer.value, answer.outcome = read_value(round, asked, completion), ModelAnswer.Outcome.ANSWERED
    except UnusableReply as unusable:
        declined = unusable.flaw in (Flaw.REFUSED, Flaw.FILTERED)
        answer.outcome = ModelAnswer.Outcome.DECLINED if declined else ModelAnswer.Outcome.MALFORMED
        answer.fault = str(unusable)
        return answer, f"{unusable.flaw.cause} {unusable.flaw.advice}"
    return answer, ""
