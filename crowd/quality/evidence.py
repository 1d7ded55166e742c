"""What a person's answers in a round say about their care. No measure compares them with other people."""

import json
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from functools import lru_cache
from itertools import groupby
from operator import attrgetter, itemgetter
from statistics import median
from typing import Annotated, Any, NamedTuple

from django.db.models import BooleanField, ExpressionWrapper, F, Q, TextField
from django.db.models.functions import Abs, Cast, Coalesce
from pydantic import Field, computed_field

from studies.checks.expected import Expected, meets
from studies.kinds import Value
from studies.kinds.follow_ups import is_shown
from studies.models import Answer, Assignment, Enrolment, Round
from studies.screens.presenting import shown_order

Purpose = Assignment.Purpose
MOST_PARSED = 1000
NEARBY = 0.25
"""Two points are the same answer if at most this share of the scale lies between them."""


@dataclass
class ErrorCount:
    """How many of a person's answers of some sort went wrong."""

    count: int = 0
    of: int = 0

    @computed_field  # type: ignore[prop-decorator]
    @property
    def share(self) -> float | None:
        return self.count / self.of if self.of else None

    def add(self, wrong: bool) -> None:
        self.count += wrong
        self.of += 1

    def __str__(self) -> str:
        return f"{self.count:,} of {self.of:,}"


@dataclass
class Evidence:
    answered: int = 0
    """Checks and repeats included."""
    skipped: int = 0
    median_seconds: float | None = None
    checks_wrong: ErrorCount = field(default_factory=ErrorCount)
    attention_failed: ErrorCount = field(default_factory=ErrorCount)
    inconsistent: ErrorCount = field(default_factory=ErrorCount)
    too_fast: ErrorCount = field(default_factory=ErrorCount)
    straight_lining: ErrorCount = field(default_factory=ErrorCount)
    """Their most frequent answer or, in best–worst, their most frequent screen position for one end."""
    broke_habit: Annotated[bool, Field(exclude=True)] = False
    """A check asked for another answer than their most frequent one, and got it. So they do read."""


class TimedAnswer(NamedTuple):
    """An assignment with its blind answer, or else the one that stands, and the time spent on all its revisions."""

    enrolment: int
    assignment: int
    purpose: str
    unit: int
    position: int
    keys: list[str]
    expected: Expected | None
    value: Value | None
    milliseconds: int | None
    imported: bool = False
    shown: list[str] | None = None
    """The order on screen, where it no longer follows from the assignment's id."""
    blind: bool = True
    """False if it was first answered after its item was opened for discussion."""
    codebook_version: int = 1
    recoded: bool = False


def gather_evidence(enrolments: Sequence[Enrolment], *, tests_only: bool = False) -> dict[int, Evidence]:
    """Evidence by enrolment id, in one query. Each enrolment must have its round loaded.

    `tests_only` reads just the checks and repeats, and leaves the other measures empty.
    """
    rounds = {enrolment.pk: enrolment.round for enrolment in enrolments}
    evidence = {pk: Evidence() for pk in rounds}
    for pk, theirs in groupby(given_answers(rounds, tests_only=tests_only), attrgetter("enrolment")):
        given = list(theirs)
        for measure, _, wrong in tested(rounds[pk], given):
            getattr(evidence[pk], measure).add(wrong)
        if not tests_only:
            _weigh_habits(evidence[pk], rounds[pk], given)
    return evidence


def given_answers(enrolments: Iterable[int], *, tests_only: bool = False) -> Iterator[TimedAnswer]:
    """By enrolment, and then in the order of showing. `tests_only` keeps checks and both showings of repeats."""
    assignments = Assignment.objects.filter(enrolment__in=list(enrolments))
    if tests_only:
        assignments = assignments.filter(unit__in=assignments.exclude(purpose=Purpose.WORK).values("unit"))
    # Values and units recur, so they come as text and each is parsed once.
    parsed = lru_cache(MOST_PARSED)(lambda text: text and json.loads(text))
    rows = (
        Answer.objects.filter(assignment__in=assignments)
        .annotate(behind=Abs(Coalesce("assignment__blind_revision", "assignment__revision") - F("revision")))
        .order_by("assignment__enrolment", "assignment_id", "behind")
        .values_list(
            "assignment__enrolment",
            "assignment_id",
            "assignment__purpose",
            "assignment__unit",
            "assignment__unit__position",
            Cast("assignment__unit__items", TextField()),
            Cast("assignment__unit__expected", TextField()),
            Cast("value", TextField()),
            "assignment__imported",
            "assignment__shown",
            ExpressionWrapper(
                Q(assignment__unit__discussed=None) | Q(assignment__blind_revision__isnull=False),
                BooleanField(),
            ),
            "codebook_version",
            "recoded",
            "milliseconds",
        )
    )
    for _, answers in groupby(rows.iterator(5000), itemgetter(1)):
        (*origin, keys, expected, value, imported, shown, blind, version, recoded, spent), *earlier = answers
        for *_, more in earlier:
            spent = spent if more is None else (spent or 0) + more
        yield TimedAnswer._make(
            (
                *origin,
                parsed(keys),
                parsed(expected),
                parsed(value),
                spent,
                imported,
                shown,
                blind,
                version,
                recoded,
            )
        )


def tested(round: Round, given: Sequence[TimedAnswer]) -> Iterator[tuple[str, TimedAnswer, bool]]:
    """Each answered check and repeat: the measure that it counts for, and whether it went wrong.

    A skip is neither right nor wrong, since nobody has to read what upsets them. Nor is a repeat after a
    discussion, a recoding or a change to the codebook, each of which is meant to change minds.
    """
    spec = round.spec
    first = {
        (one.unit, one.codebook_version): one.value
        for one in given
        if one.purpose == Purpose.WORK and not one.recoded
    }
    for one in given:
        if one.value is None:
            continue
        if one.purpose == Purpose.CHECK and spec.checks:
            measure = "attention_failed" if spec.checks.units[-one.position - 1].attention else "checks_wrong"
            yield measure, one, not meets(one.expected or {}, one.value)
        elif (
            one.purpose == Purpose.REPEAT
            and one.blind
            and (earlier := first.get((one.unit, one.codebook_version))) is not None
        ):
            yield "inconsistent", one, _differ(round, earlier, one.value)


def _differ(round: Round, first: Value, again: Value) -> bool:
    """Whether half of an answer has changed. Careful people waver on one part, by a point, or on an option."""
    kind, settings = round.kind, round.spec.settings
    first, again = kind.gist(settings, first), kind.gist(settings, again)
    if first == again:
        return False
    changed = {key: first.get(key) != again.get(key) for key in first.keys() | again.keys()}
    for question in kind.variables(settings):
        given = first.get(question.key), again.get(question.key)
        if question.shown_if and not all(is_shown(question.shown_if, value) for value in (first, again)):
            # It came or went with an earlier answer, and one change of mind counts once.
            changed.pop(question.key, None)
        elif question.shape.traits.is_set and isinstance(given[0], list) and isinstance(given[1], list):
            ticked, later = set(given[0]), set(given[1])
            changed[question.key] = 2 * len(ticked & later) < len(ticked | later)
        both = list(map(str, given))
        if question.level != "nominal" and set(both) <= set(question.values):
            apart = abs(question.values.index(both[0]) - question.values.index(both[1]))
            changed[question.key] = apart > (len(question.values) - 1) * NEARBY
    # Among close items, one end of a best–worst answer is often a toss-up.
    return 2 * sum(changed.values()) >= len(changed) + kind.shape.traits.compares_items


def _weigh_habits(evidence: Evidence, round: Round, given: Sequence[TimedAnswer]) -> None:
    answered = [one for one in given if one.value is not None]
    evidence.answered, evidence.skipped = len(answered), len(given) - len(answered)
    seconds = [one.milliseconds / 1000 for one in answered if one.milliseconds is not None]
    evidence.median_seconds = median(seconds) if seconds else None
    evidence.too_fast = ErrorCount(
        sum(time < round.spec.quality.fast_seconds for time in seconds), len(seconds)
    )
    work = [one for one in answered if one.purpose == Purpose.WORK]
    if habits := Counter(habit for one in work for habit in _habits(round, one)):
        [(habit, count)] = habits.most_common(1)
        evidence.straight_lining = ErrorCount(count, len(work))
        evidence.broke_habit = not round.kind.shape.traits.compares_items and any(
            one.expected and meets(one.expected, one.value) and habit not in _habits(round, one)
            for one in answered
            if one.purpose == Purpose.CHECK
        )


def _habits(round: Round, given: TimedAnswer) -> set[Any]:
    """What someone would repeat who does not look: a place on the screen, or else the whole answer."""
    kind, settings = round.kind, round.spec.settings
    if round.collects_text:
        return set()
    if not kind.shape.traits.compares_items:
        return {repr(sorted(kind.gist(settings, given.value or {}).items()))}
    shown = given.shown or (
        given.keys if given.imported else shown_order(given.keys, round.seed, given.assignment)
    )
    rows = kind.flatten(settings, shown, given.value or {})
    return {(end, shown.index(item)) for item, _, end in rows if end in kind.shape.traits.picks}
