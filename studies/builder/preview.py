"""What participants would see of a document that has not been saved. Nothing here writes."""

import re
from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from copy import copy
from functools import partial
from itertools import dropwhile
from random import Random
from typing import Any, NamedTuple

from studies.answering.admission import admission
from studies.checks.units import PARTS, Place, dictated, example_items
from studies.errors import Fault, Refusal
from studies.items.selection import thread_above
from studies.kinds import ShownItem, Value
from studies.models import Round, Study
from studies.models.study import shown_item
from studies.rounds import actions as rounds
from studies.rounds.units import unit_maker
from studies.schema.study import StudyDocument
from studies.screens.presenting import Lease, present_leases, present_round

INSTRUCTIONS, ITEM, FAREWELL = "instructions", "item", "farewell"
STAND_INS = [
    {"id": str(number), "text": f"Text {number} of your study will stand here.", "topic": "Your topic"}
    for number in range(1, 9)
]
ABOUT_ITEMS = re.compile(r"^(items|lists|quality|show)|(budget|tuples|tuple_size|within_topics)$")
"""Fields whose faults may go away once the round has its items."""

Rows = Sequence[Mapping[str, str]]


class Rehearsal(NamedTuple):
    round: Round
    screens: list[str]
    """Where a preview can begin, in the order that participants meet them."""
    screen: str
    """Where this one begins."""
    assignments: list[dict[str, Any]]
    steps: dict[str, Any]
    stand_ins: bool
    """Whether it shows other texts than the study's."""


def unsaved_round(study: Study | None, document: StudyDocument, position: int) -> Round:
    """The round as it would be if the document were saved."""
    spec = document.rounds[position]
    # No row has the key 0, so a study that is yet to be made finds no items and no images.
    edited = copy(study) if study else Study(pk=0)
    edited.slug, edited.title = document.slug, document.title or document.slug
    edited.document = document.model_dump(mode="json", exclude={"rounds"})
    fields = spec.model_dump(mode="json")
    return Round(study=edited, slug=spec.slug, position=position, document=fields, seed=spec.seed or 0)


def round_to_preview(study: Study, document: StudyDocument, slug: str) -> Round | None:
    """The document's round with this slug, or else its first."""
    slugs = [round.slug for round in document.rounds]
    return unsaved_round(study, document, slugs.index(slug) if slug in slugs else 0) if slugs else None


def obstacles(round: Round) -> list[Fault]:
    """What would keep an unsaved draft from opening. Without items, what depends on them is not judged."""
    edited, refusals, items = round.study, [], []
    try:
        items = [] if round.lacks_items else rounds.draft_items(round)
    except Refusal as refusal:
        refusals.append(refusal)
    round.study = edited
    stand_ins = items or _shown(STAND_INS)
    checks: list[Callable[[], object]] = [
        partial(round.kind.check, round.spec.settings, stand_ins),
        *rounds.set_up_checks(round, stand_ins),
    ]
    for check in checks:
        try:
            check()
        except Refusal as refusal:
            if items or any(not ABOUT_ITEMS.search(fault.field) for fault in refusal.faults):
                refusals.append(refusal)
    faults = (fault for one in refusals for fault in one.faults or [Fault("", str(one))])
    return [
        Fault(rounds.place_in_document(field, round.position), text) for field, text in dict.fromkeys(faults)
    ]


def rehearse(round: Round, screen: str = ITEM, samples: Rows = STAND_INS) -> Rehearsal:
    """An unsaved round from `screen` onward. The samples serve where the study has no items for it.

    The instructions of a condition are the screen `instructions:KEY`, and an example's is its field.
    """
    if place := _example_place(screen):
        return _example_screen(round, place)
    edited, condition, assignments = round.study, screen.partition(":")[2], []
    if edited.item_total:
        with suppress(Refusal):
            assignments = rounds.preview_assignments(round, condition)
        round.study = edited
    stand_ins = not assignments and not round.kind.own_items(round.spec.settings)
    assignments = assignments or _sample_assignments(round, samples)
    steps = _steps(round)
    screens = _screens(round, steps)
    screen = screen if screen in screens else ITEM
    shown, ahead = present_round(round, condition), screens[screens.index(screen) :]
    if not any(name.startswith(INSTRUCTIONS) for name in ahead):
        shown["instructions_html"] = ""
    for part in ("before", "after"):
        steps[part] = list(dropwhile(lambda step: step["type"] not in ahead, steps[part]))
    left = assignments if ITEM in ahead else []
    return Rehearsal(round, screens, screen, left, {**steps, "round": shown}, stand_ins)


def _example_place(screen: str) -> Place | None:
    """The check, practice screen or quiz screen with this field, such as `checks.units[0]`."""
    found = re.fullmatch(r"([a-z.]+)\[(\d{1,4})\]", screen)
    return Place(found[1], int(found[2]) + 1) if found and found[1] in PARTS else None


def as_expected(round: Round | None, screen: str, value: Value) -> Value:
    """The parts of an answer to an example that can be expected of others, as a document writes them."""
    if round is None or (place := _example_place(screen)) is None:
        raise Refusal("Only a check, a practice screen or a quiz screen has an expected answer.")
    example, items = place.example(round.spec), example_items(round, place)
    if len(set(example.texts)) < len(example.texts):
        raise Refusal("Two of its texts are the same, so people could not tell which one is meant.")
    kind, settings = round.kind, round.spec.settings
    # A row that was written here is named by its text, since its id is made up anew for each round.
    ids = [item["id"] for item in items if kind.shape.traits.compares_items]
    texts = dict(zip(ids, example.texts, strict=False))
    answer = kind.validate(settings, items, value)
    parts = kind.gist(settings, answer) | {
        key: answer[key] for key in dictated(round, example) & answer.keys()
    }
    return {key: texts.get(given, given) if isinstance(given, str) else given for key, given in parts.items()}


def _example_screen(round: Round, place: Place) -> Rehearsal:
    items = example_items(round, place)
    keys = [item["id"] for item in items]
    thread = unit_maker(round)(keys).thread if place.example(round.spec).items else []
    lease = Lease(1, keys, thread, None if place.example(round.spec).items else items)
    shown = {**present_round(round), "instructions_html": ""}
    shown["care"]["start_blurred"] = False
    steps: dict[str, Any] = {"before": [], "after": [], "farewell": None, "round": shown}
    assignments = present_leases(round.study_id, round.spec, round.seed, [lease])
    screens = [*_screens(round, _steps(round)), place.field]
    return Rehearsal(round, screens, place.field, assignments, steps, False)


def _steps(round: Round) -> dict[str, Any]:
    """While a practice or quiz screen is unfinished, the other steps can still be seen."""
    try:
        return admission().preview(round)
    except Refusal:
        bare: dict[str, Any] = {**round.document, "training": [], "quiz": None}
        return admission().preview(Round(study=round.study, slug=round.slug, document=bare, seed=round.seed))


def _shown(rows: Rows) -> list[ShownItem]:
    columns = ("id", "text", "text2", "target", "topic")
    return [shown_item(*(row.get(column, "") for column in columns)) for row in rows]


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
    items = kind.own_items(settings) or _shown(samples)
    kind.check(settings, items)
    parents = {row["id"]: row["parent"] for row in samples if kind.shows_thread and row.get("parent")}
    plan = kind.plan(settings, items, Random(round.seed))[: rounds.PREVIEW_UNITS]
    # Replies first, since they show what is special about a thread.
    plan.sort(key=lambda keys: keys[0] not in parents)
    leases = [Lease(n, keys, thread_above(keys[0], parents), items) for n, keys in enumerate(plan, 1)]
    return present_leases(round.study_id, round.spec, round.seed, leases)
