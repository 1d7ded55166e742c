"""Which items a discussion would open, and who would then no longer code them blind."""

from collections import Counter, defaultdict
from dataclasses import dataclass
from random import Random
from typing import Annotated, Literal, Self

from django.db.models import Count, F, Sum
from pydantic import Field, StringConstraints, model_validator

from crowd.models import Mark
from crowd.teams.names import invitations
from gold.curation.queue import review_queue
from studies.documents.section import Section
from studies.errors import Conflict, Refusal
from studies.items.removed import units_naming
from studies.models import Assignment, Quota, Round, Unit
from studies.observations import counted_answers
from studies.screens.presenting import load_items
from studies.tables import shorten

MOST_AT_ONCE = 1000
HANDFUL = 10
NOTHING = {
    "marked": "No coder has marked an item that is not open yet.",
    "disputed": "The coders agree on every item that is not open yet.",
    "random": "No item that is not open yet has two answers.",
    "chosen": "These items are open already.",
}


class ItemChoice(Section):
    which: Literal["marked", "disputed", "random", "chosen"] = Field(
        "chosen",
        description="Those that coders marked, the most disputed, some with two or more answers, or `ids`.",
    )
    count: int | None = Field(
        None,
        ge=1,
        le=MOST_AT_ONCE,
        description=f"The most to take. By default {HANDFUL} random ones, and otherwise up to {MOST_AT_ONCE:,}.",
    )
    ids: list[Annotated[str, StringConstraints(max_length=1000)]] = Field(
        [], max_length=MOST_AT_ONCE, description="Send those of a preview, to open exactly what it showed."
    )

    @model_validator(mode="after")
    def ids_go_with_chosen(self) -> Self:
        if self.which == "chosen" and not self.ids:
            raise ValueError("Give the ids of the items, or choose the marked, the disputed or random ones.")
        if self.which != "chosen" and self.ids:
            raise ValueError(f"Choose either the {self.which} items or some by their ids.")
        return self


@dataclass
class PreviewedItem:
    id: str
    text: str
    answers: int
    awaited: int
    """The judgments that it still lacks, none of which would be blind."""
    not_coded_by: list[str]


@dataclass
class OpeningPreview:
    items: list[PreviewedItem]
    not_coded: dict[str, int]
    """By invited coder, how many of the items they have not answered."""
    awaited: int


def why_no_discussion(round: Round) -> str:
    if not round.can_be_discussed:
        return (
            "This round’s answers came from a file."
            if round.imported
            else ("This round collects people’s own views, which are not shown to the others.")
        )
    if not round.opened:
        return "The round has not opened yet."
    if not round.enrolments.filter(participant__in=invitations(round.study).values("participant")).exists():
        return "Only invited coders take part in a discussion, and none has joined this round."
    return ""


def choose_units(round: Round, choice: ItemChoice) -> dict[str, list[int]]:
    """By item, the ids of its units. Items that are open already are passed over."""
    if reason := why_no_discussion(round):
        raise Conflict(reason)
    opened = round.discussed_items
    keys = [key for key in dict.fromkeys(_candidates(round, choice)) if key not in opened]
    keys = keys[: choice.count or (HANDFUL if choice.which == "random" else MOST_AT_ONCE)]
    if not keys:
        raise Conflict(NOTHING[choice.which])
    units: dict[str, list[int]] = {key: [] for key in keys}
    for unit in units_naming(round.work_units, keys):
        if unit.items[0] in units:
            units[unit.items[0]].append(unit.pk)
    if unknown := [key for key, found in units.items() if not found]:
        more = f", nor {len(unknown) - 1:,} more of these ids" if unknown[1:] else ""
        raise Refusal(f"The round has no item “{shorten(unknown[0])}”{more}. Nothing was opened.")
    return units


def preview_opening(round: Round, choice: ItemChoice) -> OpeningPreview:
    """It names the coders, so it is for owners."""
    units = choose_units(round, choice)
    key_of = {unit: key for key, own in units.items() for unit in own}
    invited = invitations(round.study).filter(revoked=False).exclude(participant__exclusion__gt="")
    coders = list(invited.values_list("identifier", "participant"))
    coded, places = defaultdict[str, set[int]](set), Counter[str]()
    given = counted_answers(round, surplus=True).filter(assignment__unit__in=key_of)
    for unit, person in given.values_list("assignment__unit", "assignment__enrolment__participant"):
        coded[key_of[unit]].add(person)
    for unit, count in Quota.objects.filter(unit__in=key_of).values_list("unit").annotate(Sum("places")):
        places[key_of[unit]] += count
    texts = load_items(round.study_id, units)
    items = [
        PreviewedItem(
            key,
            texts[key]["text"],
            len(coded[key]),
            max(places[key] - len(coded[key]), 0),
            [name for name, person in coders if person not in coded[key]],
        )
        for key in units
    ]
    lacking = Counter(name for item in items for name in item.not_coded_by)
    return OpeningPreview(items, dict(lacking.most_common()), sum(item.awaited for item in items))


def _candidates(round: Round, choice: ItemChoice) -> list[str]:
    if choice.which == "marked":
        marks = Mark.objects.filter(
            assignment__enrolment__round=round,
            assignment__purpose=Assignment.Purpose.WORK,
            assignment__enrolment__participant__exclusion="",
        )
        return [keys[0] for keys in marks.values_list("assignment__unit__items", flat=True)]
    if choice.which == "disputed":
        return _disputed(round)
    return _random(round, choice.count or HANDFUL) if choice.which == "random" else choice.ids


def _disputed(round: Round) -> list[str]:
    queue = review_queue(round)
    if queue.job and not queue.disputes.items:
        raise Conflict("The disputed items are still being worked out. Try again in a moment.")
    disputes = zip(queue.disputes.items, queue.disputes.disagreements, strict=True)
    return [item for item, disagreement in sorted(disputes, key=lambda one: -one[1]) if disagreement]


def _random(round: Round, count: int) -> list[str]:
    """Fully coded items come first, since opening them costs no blind answer. Asking again gives the same."""
    given = counted_answers(round).filter(assignment__unit__discussed=None)
    depths = given.values_list("assignment__unit").annotate(depth=Count("id")).filter(depth__gte=2)
    found = list(depths.order_by(F("assignment__unit__position")))
    Random(f"{round.seed}|{round.discussed_units.count()}").shuffle(found)
    found.sort(key=lambda one: one[1] < (round.spec.judgments_per_unit or 0))
    units = Unit.objects.in_bulk([unit for unit, _ in found[:count]])
    return [units[unit].items[0] for unit, _ in found[:count]]
