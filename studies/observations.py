"""Reading a round's answers: whole for exports, flattened for statistics.

Gold rests on the answers that stand. Reliability rests on the blind ones, which are the same until an item is
opened for discussion, and from then on those that stood at that moment.
"""

import json
from collections.abc import Iterator, Sequence
from enum import StrEnum
from functools import lru_cache
from typing import Any, NamedTuple

from django.db import connection
from django.db.models import (
    Case,
    Exists,
    Expression,
    ExpressionWrapper,
    F,
    OuterRef,
    Q,
    QuerySet,
    Subquery,
    Sum,
    TextField,
    Value,
    When,
)
from django.db.models.functions import Cast, Coalesce
from pydantic_core import from_json

from studies.db.bulk import stream_rows
from studies.models import Answer, Assignment, Round
from studies.screens.presenting import shown_order

CHUNK = 5000


class Change(StrEnum):
    """What someone did with an item after it was opened for discussion."""

    CHANGED = "changed"
    CONFIRMED = "confirmed"
    """They gave their blind answer again."""
    SKIPPED = "skipped"
    """They took their blind answer back."""
    ADDED = "added"
    """They had given no answer before."""


class Observation(NamedTuple):
    item: str
    annotator: str
    question: str
    value: Any
    assignment: int
    """Joins the rows of one answer, such as the items of a tuple."""
    instructions_version: int | None = None
    """None for an answer that was given elsewhere and imported."""
    codebook_version: int = 1
    """That under which it was given. The value is in today's labels."""
    original: dict[str, Any] | None = None
    """The whole answer as it was given, in a round whose codebook has changed."""


def standing_answers(round: Round) -> QuerySet[Answer]:
    """Each assignment's highest revision, skips included."""
    return Answer.objects.filter(assignment__enrolment__round=round, revision=F("assignment__revision"))


def standing_skips(round: Round) -> QuerySet[Answer]:
    return standing_answers(round).filter(assignment__state=Assignment.State.SKIPPED)


def counted_answers(round: Round, *, excluded: bool = False, surplus: bool = False) -> QuerySet[Answer]:
    """What gold rests on. Excluded people's and surplus answers are added only when asked for."""
    return _counted(standing_answers(round), excluded, surplus)


def all_counted_answers(round: Round, *, excluded: bool = False, surplus: bool = False) -> QuerySet[Answer]:
    """The same for reading all of them, and slow for picking some.

    SQLite then goes through its file once, in order, and not once for each person. PostgreSQL, when its
    statistics lag behind, would run the subquery for every row.
    """
    if connection.vendor != "sqlite":
        return counted_answers(round, excluded=excluded, surplus=surplus)
    answered = Assignment.objects.filter(enrolment__round=round, state=Assignment.State.ANSWERED)
    answers = Answer.objects.filter(assignment__in=answered, revision=F("assignment__revision"))
    return _counted(answers, excluded, surplus)


def blind_answers(round: Round, *, excluded: bool = False, surplus: bool = False) -> QuerySet[Answer]:
    """What reliability rests on: the counted answers, and for a discussed item those from before its opening."""
    if round.as_given:
        return _of_work(_given_under(round, round.as_given), excluded, surplus)
    if not round.discussed_units.exists():
        return counted_answers(round, excluded=excluded, surplus=surplus)
    blind = Case(
        When(assignment__unit__discussed__isnull=False, then="assignment__blind_revision"),
        When(assignment__state=Assignment.State.ANSWERED, then="assignment__revision"),
    )
    return _of_work(
        Answer.objects.filter(assignment__enrolment__round=round, revision=blind), excluded, surplus
    )


def _given_under(round: Round, version: int) -> QuerySet[Answer]:
    """Each assignment's last blind answer under that codebook version, even if it has been replaced since."""
    last = Case(
        When(assignment__unit__discussed__isnull=False, then="assignment__blind_revision"),
        default="assignment__revision",
    )
    blind = Answer.objects.filter(codebook_version=version, revision__lte=last)
    later = blind.filter(assignment=OuterRef("assignment"), revision__gt=OuterRef("revision"))
    return blind.filter(~Exists(later), assignment__enrolment__round=round, skip="")


def recoded_answers(round: Round) -> QuerySet[Any]:
    """Those that recoding has replaced, each with the codebook version that it was `replaced_under`."""
    recoded = Answer.objects.filter(assignment__enrolment__round=round, recoded=True)
    later = Answer.objects.filter(assignment=OuterRef("assignment"), revision__gt=OuterRef("revision"))
    under = later.order_by("revision").values(under=Case(When(recoded=True, then="codebook_version")))[:1]
    answers = _of_work(
        Answer.objects.filter(assignment__in=recoded.values("assignment"), skip=""), False, False
    )
    return answers.annotate(replaced_under=Subquery(under)).filter(replaced_under__isnull=False)


def later_answers(round: Round) -> QuerySet[Any]:
    """The standing answers and skips that came after their item was opened for discussion, each with its `change`."""
    blind = Answer.objects.filter(
        assignment=OuterRef("assignment"), revision=OuterRef("assignment__blind_revision")
    )
    change = Case(
        When(assignment__blind_revision=None, then=Value(Change.ADDED.value)),
        When(assignment__state=Assignment.State.SKIPPED, then=Value(Change.SKIPPED.value)),
        When(Exists(blind.filter(value=OuterRef("value"))), then=Value(Change.CONFIRMED.value)),
        default=Value(Change.CHANGED.value),
    )
    return Answer.objects.filter(
        Q(assignment__state=Assignment.State.ANSWERED, assignment__blind_revision=None)
        | Q(revision__gt=F("assignment__blind_revision")),
        assignment__unit__in=round.discussed_units,
        revision=F("assignment__revision"),
    ).annotate(change=change)


def counted_later_answers(round: Round, *, surplus: bool = False, confirmed: bool = False) -> QuerySet[Any]:
    """Where the answers behind the gold differ from the blind ones. `confirmed` adds those that were given again."""
    answers = _of_work(later_answers(round), False, surplus)
    return answers if confirmed else answers.exclude(change=Change.CONFIRMED.value)  # type: ignore[misc]


def later_changes(round: Round) -> dict[int, str]:
    """By assignment, what became of it after its item was opened for discussion, if anything."""
    return dict(later_answers(round).values_list("assignment", "change"))


def replaced_answers(round: Round) -> QuerySet[Answer]:
    """The blind answers that no longer stand."""
    return Answer.objects.filter(
        assignment__unit__in=round.discussed_units,
        revision=F("assignment__blind_revision"),
        revision__lt=F("assignment__revision"),
    )


def _counted(answers: QuerySet[Answer], excluded: bool, surplus: bool) -> QuerySet[Answer]:
    return _of_work(answers.filter(assignment__state=Assignment.State.ANSWERED), excluded, surplus)


def _of_work(answers: QuerySet[Answer], excluded: bool, surplus: bool) -> QuerySet[Answer]:
    answers = answers.filter(assignment__purpose=Assignment.Purpose.WORK)
    if not excluded:
        answers = answers.filter(assignment__enrolment__participant__exclusion="")
    return answers if surplus else answers.filter(assignment__surplus=False)


def observations(
    round: Round, *, excluded: bool = False, surplus: bool = False, blind: bool = False
) -> Iterator[Observation]:
    """The counted answers, or else the blind ones, as long rows in the order in which they were given."""
    read = (
        blind_answers if round.as_given or (blind and round.discussed_units.exists()) else all_counted_answers
    )
    return flattened(round, read(round, excluded=excluded, surplus=surplus))


def flattened(round: Round, answers: QuerySet[Answer], by: str = "assignment_id") -> Iterator[Observation]:
    as_given = Cast(Coalesce("original", "value"), TextField())
    rows = stream_rows(
        answers.order_by("id"),
        by,
        "assignment__enrolment__participant__pseudonym",
        Cast("assignment__unit__items", TextField()),
        as_given if round.as_given else Cast("value", TextField()),
        Case(When(assignment__imported=False, then="instructions_version")),
        "codebook_version",
        as_given if round.codebook_version > 1 else Value(None, TextField()),
    )
    flatten, settings = round.kind.flatten, round.spec.settings
    for assignment, annotator, keys, answer, version, codebook, given in rows:
        original = given and from_json(given)
        # This parser is several times as quick as Django's, and the values share their short strings.
        for item, question, value in flatten(settings, from_json(keys), from_json(answer or "null") or {}):
            yield Observation(item, annotator, question, value, assignment, version, codebook, original)


def best_and_worst(rows: Sequence[Observation]) -> tuple[str, str]:
    """The two items chosen in one answer's rows of the shape CHOICES. In an imported answer they may be one."""
    picked = {row.value: row.item for row in rows}
    return (picked["both"],) * 2 if "both" in picked else (picked["best"], picked["worst"])


def answer_records(round: Round, *, skips: bool = False) -> Iterator[dict[str, Any]]:
    """Every standing answer, or else every skip, with the marks that say whether it counts.

    A blind answer that was taken back after a discussion keeps its record, since reliability rests on it.
    """
    wanted = Q(assignment__state=Assignment.State.SKIPPED if skips else Assignment.State.ANSWERED)
    discussed, changes = round.discussed_units.exists(), later_changes(round)
    if discussed and not skips:
        wanted |= Q(assignment__in=replaced_answers(round).values("assignment"))
    person = "assignment__enrolment__participant__"
    rows = standing_answers(round).filter(wanted).order_by("assignment_id")
    # Values and units recur, so they come as text and each is parsed once. The records share what is parsed.
    parsed = lru_cache(CHUNK * 4)(json.loads)
    seed, suggests = round.seed, round.spec.suggests
    fields = {
        **{name: name for name in ("assignment_id", "revision", "milliseconds", "instructions_version")},
        "codebook_version": "codebook_version",
        "original": Cast("original", TextField()),
        "moment": _unconverted("created"),
        "said": F("skip") if skips else Cast("value", TextField()),
        "annotator": F(person + "pseudonym"),
        "exclusion": F(person + "exclusion"),
        "simulated": _unconverted(person + "simulated"),
        "keys": Cast("assignment__unit__items", TextField()),
        "order": F("assignment__shown"),
        "purpose": F("assignment__purpose"),
        "surplus": _unconverted("assignment__surplus"),
        "imported": _unconverted("assignment__imported"),
        "suggestion": F("assignment__suggestion"),
    }
    replaced = replaced_answers(round).values_list("assignment", "value", "codebook_version")
    blind = {assignment: (value, version) for assignment, value, version in replaced}
    gaps = {} if skips else _not_offered(round)
    for cells in stream_rows(rows, *fields.values()):
        row = dict(zip(fields, cells, strict=True))
        blind_value, blind_version = blind.get(row["assignment_id"], (None, None))
        later = {"later": changes.get(row["assignment_id"]), "blind_value": blind_value}
        later |= {"blind_not_offered": gaps.get(blind_version)} if gaps else {}
        keys = parsed(row["keys"])
        yield {
            "assignment": row["assignment_id"],
            "annotator": row["annotator"],
            "items": row["order"]
            or (keys if row["imported"] else shown_order(keys, seed, row["assignment_id"])),
            **({"skip": row["said"]} if skips else {"value": parsed(row["said"] or "null")}),
            "revision": row["revision"],
            "purpose": row["purpose"],
            "surplus": bool(row["surplus"]),
            "excluded": bool(row["exclusion"]),
            "simulated": bool(row["simulated"]),
            **({"suggestion": row["suggestion"] or None} if suggests else {}),
            **(later if discussed else {}),
            "milliseconds": row["milliseconds"],
            "instructions_version": row["instructions_version"],
            "codebook_version": row["codebook_version"],
            **({"not_offered": gaps.get(row["codebook_version"])} if gaps else {}),
            **({} if skips else {"original_value": parsed(row["original"] or row["said"] or "null")}),
            "answered": row["moment"].isoformat() + ("" if row["moment"].tzinfo else "+00:00"),
        }


def _not_offered(round: Round) -> dict[int | None, dict[str, list[str]]]:
    """By codebook version and question, the options that could not be ticked. Empty if that never happened."""
    changed = [one for one in round.variables if one.has_gaps]
    return {
        version: {one.key: [key for key in one.values if not one.offered(key, version)] for one in changed}
        for version in range(1, round.codebook_version + 1)
        if changed
    }


def _unconverted(field: str) -> Expression:
    """As the driver gives it, since Django's converters are slow: on SQLite 0 or 1, or UTC without its zone."""
    return ExpressionWrapper(F(field), output_field=TextField())


def suggestions_shown(round: Round) -> dict[int, str]:
    """By assignment, the label that a model suggested on its screen."""
    shown = Assignment.objects.filter(enrolment__round=round, suggestion__gt="")
    return {pk: label or "" for pk, label in shown.values_list("pk", "suggestion").iterator(CHUNK)}


def answers_stamp(round: Round) -> str:
    """A cheap mark that differs whenever the round's observations, or their wording, may have changed."""
    changes = round.enrolments.aggregate(total=Sum("changes", default=0))["total"]
    return f"{round.version}.{changes}"
