"""What participants would see of a document that has not been saved. Nothing here writes."""

from collections.abc import Mapping, Sequence
from copy import copy
from itertools import dropwhile
from random import Random
from typing import Any, NamedTuple

from studies.documents.schema import StudyDocument
from studies.errors import Refusal
from studies.known_units import known_unit
from studies.models import Round, Study
from studies.models.study import shown_item
from studies.pools import places_by_stratum
from studies.rounds import PREVIEW_UNITS, preview_assignments
from studies.selection import thread_above
from studies.work.doors import doors
from studies.work.screens import Lease, present_leases, present_round

INSTRUCTIONS, ITEM, FAREWELL = "instructions", "item", "farewell"
STAND_INS = [
    {"id": str(number), "text": f"Text {number} of your study will stand here.", "topic": "Your topic"}
    for number in range(1, 9)
]

Rows = Sequence[Mapping[str, str]]


class Rehearsal(NamedTuple):
    round: Round
    screens: list[str]
    """Where a preview can begin, in the order that participants meet them."""
    screen: str
    """Where this one begins."""
    assignments: list[dict[str, Any]]
    steps: dict[str, Any]
    obstacles: list[str]
    """What would keep the round from opening as it is."""
    stand_ins: bool
    """Whether it shows other texts than the study's."""


def rehearse(
    study: Study | None, document: StudyDocument, position: int, screen: str = ITEM, samples: Rows = STAND_INS
) -> Rehearsal:
    """One round from `screen` onward. The samples serve where the study has no items for it.

    The instructions of a condition are the screen `instructions:KEY`.
    """
    spec = document.rounds[position]
    # No row has the key 0, so a study that is yet to be made finds no items and no images.
    edited = copy(study) if study else Study(pk=0)
    edited.slug, edited.title = document.slug, document.title or document.slug
    edited.document = document.model_dump(mode="json", exclude={"rounds"})
    round = Round(study=edited, slug=spec.slug, document=spec.model_dump(mode="json"), seed=spec.seed or 0)
    condition, obstacles, assignments = screen.partition(":")[2], [], []
    if edited.item_count:
        try:
            assignments = preview_assignments(round, condition)
        except Refusal as refusal:
            obstacles.append(str(refusal))
        round.study = edited
    stand_ins = not assignments and not round.kind.own_items(spec.settings)
    assignments = assignments or _sample_assignments(round, samples)
    try:
        places_by_stratum(spec)
        for number, check in enumerate(spec.checks.units[:PREVIEW_UNITS] if spec.checks else (), 1):
            known_unit(round, check, f"Check {number}")
    except Refusal as refusal:
        obstacles.append(str(refusal))

    steps = doors().preview(round)
    screens = _screens(round, steps)
    screen = screen if screen in screens else ITEM
    shown, ahead = present_round(round, condition), screens[screens.index(screen) :]
    if not any(name.startswith(INSTRUCTIONS) for name in ahead):
        shown["instructions_html"] = ""
    for part in ("before", "after"):
        steps[part] = list(dropwhile(lambda step: step["type"] not in ahead, steps[part]))
    left = assignments if ITEM in ahead else []
    return Rehearsal(round, screens, screen, left, {**steps, "round": shown}, obstacles, stand_ins)


def _screens(round: Round, steps: Mapping[str, Any]) -> list[str]:
    names = [
        *(step["type"] for step in steps["before"]),
        *([INSTRUCTIONS] if round.spec.instructions else []),
        *(f"{INSTRUCTIONS}:{arm.key}" for arm in round.spec.conditions if arm.instructions),
        *(step["type"] for step in steps["after"]),
        ITEM,
        *([FAREWELL] if steps["farewell"] else []),
    ]
    return list(dict.fromkeys(names))


def _sample_assignments(round: Round, samples: Rows) -> list[dict[str, Any]]:
    kind, settings = round.kind, round.spec.settings
    items = kind.own_items(settings) or [
        shown_item(*(row.get(column, "") for column in ("id", "text", "text2", "target", "topic")))
        for row in samples
    ]
    kind.check(settings, items)
    parents = {row["id"]: row["parent"] for row in samples if kind.shows_thread and row.get("parent")}
    plan = kind.plan(settings, items, Random(round.seed))[:PREVIEW_UNITS]
    # Replies first, since they show what is special about a thread.
    plan.sort(key=lambda keys: keys[0] not in parents)
    leases = [Lease(n, keys, thread_above(keys[0], parents), items) for n, keys in enumerate(plan, 1)]
    return present_leases(round.study_id, round.spec, round.seed, leases)
