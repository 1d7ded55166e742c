"""Which answers a request for recoding would send back."""

from collections import Counter
from collections.abc import Collection
from typing import NamedTuple, Self

from django.db.models import Exists, OuterRef
from pydantic import BaseModel, Field, model_validator

from gold.curation.queries import excluded_items
from gold.curation.queue import fresh_queue
from gold.models import Decision
from studies.codebook.effects import naming
from studies.codebook.plans import labels_of
from studies.db.bulk import stream_rows
from studies.documents.section import Key, Section
from studies.errors import Conflict, Refusal
from studies.items.importing import known_texts
from studies.kinds import Value
from studies.models import Browser, Round
from studies.observations import all_counted_answers
from studies.tables import shorten

MOST_IDS = 10_000
SETTLING = (Decision.Action.ACCEPT, Decision.Action.EDIT)


class RecodingChoice(Section):
    """An item must meet every condition that is given."""

    disputed: bool = Field(False, description="Its answers differ, and no curator has decided it.")
    labels: list[Key] = Field([], max_length=100, description="An answer, or its decision, has one of these.")
    question: Key | None = Field(None, description="That of the labels. By default, the first that has any.")
    before_version: int | None = Field(
        None, ge=2, description="Only the answers that were given under an earlier codebook version go back."
    )
    items: list[str] = Field([], max_length=MOST_IDS, description="Its id is one of these.")

    @model_validator(mode="after")
    def chooses_something(self) -> Self:
        if not (self.disputed or self.labels or self.before_version or self.items):
            raise ValueError("Choose the items: disputed ones, by a label, by a version or by their ids.")
        return self


class RecodingEffects(BaseModel):
    items: int
    answers: int = Field(description="Each goes back to its author, and counts until it is replaced.")
    coders: int
    waiting: int = Field(description="Of those answers, the ones that wait to be recoded already.")
    unreachable: int = Field(
        description="Answers that stay as they are: imported, simulated, or by someone who used several browsers."
    )
    decisions: int = Field(description="Curators' decisions on these items, which are taken back.")


class Chosen(NamedTuple):
    assignments: list[int]
    items: set[str]
    effects: RecodingEffects


def decision_as_value(decision: Decision) -> Value:
    return (
        {**decision.labels, "spans": decision.spans or []}
        if decision.spans is not None
        else dict(decision.labels)
    )


def check_choice(round: Round, choice: RecodingChoice) -> None:
    if not round.kind.shape.traits.has_majority:
        raise Refusal("Only a round that labels texts can be recoded.")
    if not round.under_way:
        rule = " Lift its closing rule too, or it closes again." * bool(round.closed_by)
        raise Conflict(f"Nobody can recode unless the round is open or paused. Open it first.{rule}")
    if choice.labels:
        labels_of(round, choice.question, choice.labels)
    if (choice.before_version or 1) > round.codebook_version:
        raise Refusal.at("before_version", f"The codebook's latest version is {round.codebook_version}.")
    known = known_texts(round.study, choice.items)
    if unknown := [key for key in choice.items if key not in known]:
        more = f", nor {len(unknown) - 1:,} more of these ids" if unknown[1:] else ""
        raise Refusal.at("items", f"The study has no item “{shorten(unknown[0])}”{more}.")


def choose_answers(round: Round, choice: RecodingChoice) -> Chosen:
    """Among those that count. Items that a curator has excluded are passed over."""
    check_choice(round, choice)
    wanted: list[Collection[str]] = [set(choice.items)] if choice.items else []
    if choice.disputed:
        queue = fresh_queue(round)
        wanted.append(set(queue.disputes.items) - (queue.decided.keys() - queue.outdated))
    if choice.labels:
        wanted.append(_with_labels(round, choice))
    answers, excluded = all_counted_answers(round), set(excluded_items(round))
    if choice.before_version:
        answers = answers.filter(codebook_version__lt=choice.before_version)
    person = "assignment__enrolment__participant"
    rows = stream_rows(
        answers,
        *(f"assignment__{name}" for name in ("id", "unit__items", "enrolment", "recode", "imported")),
        f"{person}__simulated",
        Exists(Browser.objects.filter(participant=OuterRef(person))),
    )
    assignments, items, coders, counts = [], set(), set(), Counter[str]()
    for assignment, (item, *_), coder, recode, *out_of_reach in rows:
        if item in excluded or not all(item in some for some in wanted):
            continue
        if any(out_of_reach):
            counts["unreachable"] += 1
            continue
        assignments.append(assignment)
        items.add(item)
        coders.add(coder)
        counts["waiting"] += recode is not None
    decided = Decision.objects.standing(round).filter(action__in=SETTLING).values_list("item", flat=True)
    effects = RecodingEffects(
        items=len(items),
        answers=len(assignments),
        coders=len(coders),
        waiting=counts["waiting"],
        unreachable=counts["unreachable"],
        decisions=len(items.intersection(decided)),
    )
    return Chosen(assignments, items, effects)


def _with_labels(round: Round, choice: RecodingChoice) -> set[str]:
    labels, wanted = labels_of(round, choice.question, choice.labels), set(choice.labels)
    said = stream_rows(naming(all_counted_answers(round), wanted), "assignment__unit__items", "value")
    decided = (([one.item], decision_as_value(one)) for one in Decision.objects.standing(round))
    return {
        keys[0] for rows in (said, decided) for keys, value in rows if wanted & set(labels.used_in(value))
    }
