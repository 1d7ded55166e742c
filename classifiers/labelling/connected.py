"""A connected language model labels a round's corpus, within an allowance of requests."""

from collections.abc import Iterator
from datetime import datetime
from itertools import islice
from typing import Any

from django.utils import timezone

from agreement.labellers.actions import write_labels
from agreement.labellers.labels import ItemLabel, Predicted
from agreement.models import Labeller
from classifiers.annotating.endpoint import EndpointRun
from classifiers.annotating.prompts import request_body
from classifiers.annotating.questions import Asked
from classifiers.labelling.corpus import open_windows
from classifiers.models import ModelAnswer
from classifiers.options import EndpointOptions
from studies.db.batches import batches
from studies.items.selection import passing_rows, thread_of
from studies.jobs import Progress
from studies.models import Job, Round
from studies.screens.presenting import load_items

WRITTEN_AT_ONCE = 200
EXAMINED = 100
"""The requests whose length stands for all."""


def asked_items(round: Round, start: int, stop: int | None, done: set[int]) -> Iterator[Asked]:
    """As people would see them. `unit` is the item's position."""
    items = passing_rows(round, start, stop, fields=("position", "key", "parent", "text"))
    wanted = [row[:3] for row in items if row[3] and row[0] not in done]
    for some in batches(wanted, 200):
        threads = {key: thread_of(round.study, key) for _, key, parent in some if parent}
        keys = [*(key for _, key, _ in some), *(key for above in threads.values() for key in above)]
        shown = load_items(round.study_id, keys, round.spec.show)
        for position, key, _ in some:
            shown[key].pop("image", None)
            if shown[key]["text"]:
                yield Asked(position, [shown[key]], [shown[one]["text"] for one in threads.get(key, ())])


def first_messages(round: Round, name: str) -> list[list[str]]:
    """Those of the requests about the first items."""
    positions = passing_rows(round, 0, None, fields=("position",))
    first = [position for (position,) in islice(positions, EXAMINED)]
    asked = asked_items(round, first[0], first[-1] + 1, set()) if first else ()
    return [[message["content"] for message in request_body(round, name, one)["messages"]] for one in asked]


class ConnectedLabelling:
    """A request is charged before it can leave, and given back if its reply was on record.

    The job's result has the sum all along, so the allowance holds over restarts.
    """

    def __init__(self, labeller: Labeller, round: Round, job: Job, progress: Progress) -> None:
        self.labeller, self.round, self.job, self.progress = labeller, round, job, progress
        self.spent: int = (job.result or {}).get("requests", 0)
        self.charged: dict[int, datetime] = {}
        self.stopped = False
        """The allowance ran out before the items did."""
        options = EndpointOptions.model_validate(job.arguments["endpoint"])
        self.endpoint = EndpointRun(
            round, labeller.origin.partition(":")[2], options, job.created, self._alive
        )

    def run(self) -> None:
        labeller, labels = self.labeller, list[ItemLabel]()
        again = self.job.arguments.get("read_again")
        try:
            for answers in self.endpoint.ask(self._stored() if again else self._allowed()):
                for answer in answers:
                    if not again:
                        self._settle(answer)
                    if (value := self._value(answer)) is not None:
                        labels.append(ItemLabel(answer.unit_id, value))
                self._record()
                if len(labels) >= WRITTEN_AT_ONCE:
                    write_labels(labeller, labels)
                    labels = []
        finally:
            write_labels(labeller, labels)

    def _alive(self) -> None:
        self.progress(self.spent / max(self.job.arguments["requests"], 1))

    def _unlabelled(self) -> Iterator[Asked]:
        for window in open_windows(self.labeller, lambda done: self._alive()):
            yield from asked_items(self.round, window.start, window.stop, window.labelled)

    def _stored(self) -> Iterator[Asked]:
        """Reading again finishes no labeller that had yet to be asked about some items."""
        self.stopped = not self.job.arguments["was_finished"]
        return self.endpoint.on_record(self._unlabelled())

    def _allowed(self) -> Iterator[Asked]:
        for asked in self._unlabelled():
            if self.spent >= self.job.arguments["requests"]:
                self.stopped = True
                return
            self.spent, self.charged[asked.unit] = self.spent + 1, timezone.now()
            self._record()
            yield asked

    def _record(self) -> None:
        Job.objects.filter(pk=self.job.pk).update(result={"requests": self.spent})

    def _settle(self, answer: ModelAnswer) -> None:
        since, sent = self.charged.pop(answer.unit_id), answer.exchange and answer.exchange.sent
        if not sent or sent < since:
            self.spent -= 1

    def _value(self, answer: ModelAnswer) -> Predicted | None:
        rows: Any = (
            self.round.kind.flatten(self.round.spec.settings, answer.items, answer.value)
            if answer.value
            else ()
        )
        said = next((value for _, question, value in rows if question == self.labeller.question), None)
        return list(said) if isinstance(said, tuple) else float(said) if isinstance(said, int) else said
