"""What a change to the codebook would do to the answers."""

import json
from collections import Counter
from collections.abc import Collection, Iterator
from functools import reduce
from operator import or_
from typing import Any, NamedTuple

from django.db.models import Q, QuerySet, TextField
from django.db.models.functions import Cast
from pydantic import BaseModel, Field
from pydantic_core import from_json

from studies.codebook.carrying import losses_in_words
from studies.codebook.plans import CodebookChange, Plan, plan_change
from studies.db.bulk import stream_rows
from studies.errors import Conflict
from studies.kinds import Value
from studies.models import Answer, Assignment, Round
from studies.signals import foreseeing_change


class ChangeEffects(BaseModel):
    version: int = Field(description="The codebook version that this preview began from.")
    problems: list[str] = Field([], description="Why the change would be refused.")
    answers: int = Field(0, description="The standing answers that have one of the labels.")
    by_label: dict[str, int] = Field({}, description="The same for each label.")
    items: int = Field(0, description="The items of those answers.")
    decisions: int = Field(0, description="Curators' decisions that have one of the labels.")
    model_answers: int = Field(0, description="Models' answers that have one of the labels.")
    examples: int = Field(
        0, description="Practice screens, quiz screens and checks whose expected answer changes."
    )
    notes: list[str] = Field([], description="What else follows from it.")


class Holding(NamedTuple):
    """A stored answer that may have one of the labels."""

    id: int
    value: Value
    unit: int
    stands: bool
    counts: bool
    """Gold or reliability rests on it, or would if its author were reinstated."""


def foresee_change(round: Round, change: CodebookChange) -> ChangeEffects:
    try:
        plan = plan_change(round, change)
    except Conflict as refusal:
        return ChangeEffects(version=round.codebook_version, problems=[str(refusal)])
    return effects_of(round, plan, holding(round, plan.amendment["labels"]))


def effects_of(round: Round, plan: Plan, answers: Iterator[Holding] | list[Holding]) -> ChangeEffects:
    labels, chosen = round.label_lists[plan.amendment["question"]], plan.amendment["labels"]
    counts, losses, units, total = Counter(dict.fromkeys(chosen, 0)), Counter[str](), set(), 0
    for answer in answers:
        if answer.counts and (used := counts.keys() & labels.used_in(answer.value)):
            losses.update(set(plan.merge.carry(answer.value).losses) if plan.merge else ())
            if answer.stands:
                counts.update(used)
                units.add(answer.unit)
                total += 1
    found: dict[str, Any] = {"problems": list(losses_in_words(losses, "answer"))}
    replies: list[tuple[Any, Any]] = foreseeing_change.send(Round, round=round, plan=plan)
    for _, theirs in replies:
        found = {**found, **theirs, "problems": [*found["problems"], *theirs.get("problems", ())]}
    return ChangeEffects(
        version=round.codebook_version,
        answers=total,
        by_label=counts,
        items=len(units),
        examples=plan.examples,
        notes=plan.notes,
        **found,
    )


def naming(rows: QuerySet[Any], labels: Collection[str], field: str = "value") -> QuerySet[Any]:
    """The rows whose JSON has one of the labels, among some others. The databases escape it differently."""
    spellings = {json.dumps(label, ensure_ascii=escaped) for label in labels for escaped in (True, False)}
    mentions = reduce(or_, (Q(as_text__contains=spelling) for spelling in spellings))
    return rows.annotate(as_text=Cast(field, TextField())).filter(mentions)


def holding(round: Round, labels: Collection[str]) -> Iterator[Holding]:
    """Of every revision."""
    rows = stream_rows(
        naming(Answer.objects.filter(assignment__enrolment__round=round), labels),
        "id",
        Cast("value", TextField()),
        "revision",
        *(f"assignment__{name}" for name in ("unit", "purpose", "revision", "blind_revision")),
    )
    for pk, value, revision, unit, purpose, standing, blind in rows:
        counts = purpose == Assignment.Purpose.WORK and revision in (standing, blind)
        yield Holding(pk, from_json(value), unit, revision == standing, counts)
