"""Doubts about a table that seems to have a row for each judgment."""

import re
from collections import defaultdict
from itertools import compress, count

from studies.judgments.cells import values
from studies.judgments.cells.reshaping import pick
from studies.judgments.columns import SYNONYMS, cells_of, without_role
from studies.judgments.doubts.strangers import MOST_COMPARED, computed_columns, off_the_scale, strange_columns
from studies.judgments.guesses import coders
from studies.judgments.guesses.profiles import MOST_ROWS, ColumnProfile, Profiles, agreement_within
from studies.judgments.layout import Layout
from studies.judgments.questions import Reading, Unclear, reading
from studies.judgments.readers.long import NOT_QUESTIONS, by_key
from studies.judgments.readers.notations import recoding, renaming
from studies.judgments.readers.repeats import longer_ids
from studies.judgments.result import Judgments
from studies.tables import column_key, listing, shorten

LABEL_NAMES = SYNONYMS["label"].split()
VAGUE_NAMES = {"category", "class", "code", "agreement", "score"}
MOST_EXAMINED = 30
MOST_JUDGMENTS = 20_000


def check_label(profiles: Profiles, layout: Layout) -> None:
    """People differ. A label that never does may be the gold, while another column has what they said."""
    table, roles = profiles.table, layout.columns
    label = profiles[roles["label"][0]]
    items, people = _keys(profiles, layout)
    if len(set(items)) == len(items):
        return
    answers = [
        one
        for one in profiles.of(without_role(table, roles)[:MOST_EXAMINED])
        if _varies(one, items, people) and _could_be_answers(one, label)
    ]
    if not answers:
        return
    if by_key(items, label.keys) is not None:
        cause = "is the same for all annotators of an item"
        # Under a name such as `stance`, people may just agree, and the rest be further questions.
        rivals = (
            one.counts.keys() & label.counts.keys() or column_key(one.name) in LABEL_NAMES for one in answers
        )
        if column_key(label.name) not in {"label", *VAGUE_NAMES} and not any(rivals):
            return
    elif by_key(people, label.keys) is not None and len(label.keys) > 2 * len(set(people)):
        cause = "never changes for an annotator"
    elif label.is_prose:
        cause = "holds free text"
    elif column_key(label.name) in VAGUE_NAMES:
        cause = "could be many things"
    else:
        return
    answers.sort(key=lambda one: not one.counts.keys() & label.counts.keys())
    raise Unclear(
        f"{table.name}: '{label.name}' {cause}, so the labels may be in {listing([one.name for one in answers], 3)}.",
        [
            reading(f"'{one.name}' is the label", columns={"label": [one.name]})
            for one in [*answers[:3], label]
        ],
    )


def check_item(profiles: Profiles, layout: Layout) -> None:
    """An id may stand for several texts, be only a part of the id, or merely count the rows."""
    table, roles = profiles.table, layout.columns
    name, (items, people) = roles["item"][0], _keys(profiles, layout)
    others = profiles.of(without_role(table, roles)[:MOST_EXAMINED])
    same = reading(f"'{name}' alone names the item", columns={"item": [name]})
    if len(set(items)) == len(items):
        better = [one.name for one in others if _could_be_items(one, people)]
        if better and len(set(people)) > 1:
            answers = [reading(f"'{one}' names the item", columns={"item": [one]}) for one in better[:3]]
            raise Unclear(
                f"{table.name}: '{name}' is new in every row, so no item has two judgments.", [*answers, same]
            )
        return
    parts = [one.name for one in others if coders.is_id(one.name) and _is_part_of_id(one, items, people)]
    texts = profiles[roles["text"][0]].keys if roles.get("text") else []
    if texts and len({pair for pair in zip(items, texts, strict=True) if pair[1]}) > 1.2 * len(set(items)):
        parts.append(roles["text"][0])
    if parts:
        raise Unclear(
            f"{table.name}: rows with the same '{name}' differ in '{parts[0]}', so they may be different items.",
            [*longer_ids(parts, roles), same],
        )


def check_people(result: Judgments) -> None:
    """Among the annotators of rows, sheets or files there may be a gold standard, or labels of another sort."""
    people = sorted(set(result.annotators))
    odd = {
        name: "is named like a result" for name in people if coders.A_VERDICT.fullmatch(coders.words_of(name))
    }
    if len(people) < 2 or result.shape not in ("labels", "agreement"):
        return
    few, meaning = len(people) <= MOST_COMPARED, {}
    odd |= coders.versions_among(people) if few and result.layout.people != "rows" else {}
    if not odd and few:
        columns = _side_by_side(result, list(dict.fromkeys(result.annotators)))
        odd = off_the_scale(strange_columns(columns))
        for column in columns if len(odd) == 1 else ():
            if column.name in odd:
                meaning = recoding(column, [one for one in columns if one is not column], 0.2)
        if result.layout.people != "rows":
            odd |= {name: f"is {what}" for name, what in computed_columns(columns).items()}
        # A tool numbers its people, and among three of them a careful one is seldom outvoted.
        elif result.shape == "labels" and len(people) > 3 and coders.numbered_series(people) != [people]:
            found = computed_columns(columns).items()
            odd |= {name: f"is {what}" for name, what in found if what.startswith("the majority")}
    if odd:
        names = list(odd)
        answers: list[Reading] = [renaming(meaning)] if meaning else []
        if len(names) < len(people):
            answers.append(reading(f"{listing(names, 5)} is left out", skip_annotators=names))
        if older := re.search("version of '(.*)'", odd[names[0]]):
            answers.append(reading(f"'{older[1]}' is left out", skip_annotators=[older[1]]))
        raise Unclear(
            f"{result.name}: '{shorten(names[0])}' {odd[names[0]]}, and may not be an annotator.",
            [*answers, reading("All of them are annotators", skip_annotators=[])],
        )


def check_questions(result: Judgments) -> None:
    """What was taken for the label may have been filled in beforehand, or say how sure people were."""
    label = result.mapping["label"][0]
    if not result.questions or result.shape != "labels" or len(result) < 2 * MOST_EXAMINED:
        return
    first = set(result.item_ids[: MOST_ROWS // 4])
    rows = [row for row, item in enumerate(result.items) if item in first]

    def agreement_on(cells: list[str]) -> float:
        return agreement_within(pick(result.items, rows), map(values.label_key, pick(cells, rows)))

    own = agreement_on(result.labels)
    for name, cells in list(result.questions.items())[:MOST_EXAMINED]:
        if own > 0.9 and set(cells) - {""} <= set(result.labels) and agreement_on(cells) < own - 0.2:
            cause = "is nearly the same for all annotators, as if it had been filled in for them"
        elif own < 0.1 and column_key(label) in {"rating", *VAGUE_NAMES} and agreement_on(cells) > 0.25:
            cause = "has no agreement beyond chance"
        else:
            continue
        raise Unclear(
            f"{result.name}: '{label}' {cause}, so the labels may be in '{name}'.",
            [reading(f"'{one}' is the label", columns={"label": [one]}) for one in (name, label)],
        )


def _side_by_side(result: Judgments, people: list[str]) -> list[ColumnProfile]:
    first = result.item_ids[: min(MOST_ROWS, MOST_JUDGMENTS // len(people))]
    wanted, said = set(first), defaultdict[str, dict[str, str]](dict)
    for row in compress(count(), map(wanted.__contains__, result.items)):
        said[result.annotators[row]][result.items[row]] = result.labels[row]
    return [ColumnProfile(person, [said[person].get(item, "") for item in first]) for person in people]


def _keys(profiles: Profiles, layout: Layout) -> tuple[list[str], list[str]]:
    """The item and the annotator of the rows that are examined."""
    table, roles, rows = profiles.table, layout.columns, profiles.places
    ids = next(cells for role in ("item", "text", "question") if (cells := cells_of(table, roles, role)))
    people = cells_of(table, roles, "annotator")
    return values.trimmed([ids[row] for row in rows]), values.trimmed([people[row] for row in rows])


def _varies(column: ColumnProfile, items: list[str], people: list[str]) -> bool:
    return by_key(items, column.keys) is None and by_key(people, column.keys) is None


def _could_be_answers(column: ColumnProfile, label: ColumnProfile) -> bool:
    key = column_key(column.name)
    if key in NOT_QUESTIONS or coders.is_named_otherwise(column.name) or "time" in key:
        return False
    shared = bool(column.counts.keys() & label.counts.keys())
    return column.is_categorical or key in LABEL_NAMES or (shared and not column.is_prose)


def _is_part_of_id(column: ColumnProfile, items: list[str], people: list[str]) -> bool:
    """Rows that agree in both come from different people, as those of an item do."""
    both = len(set(zip(items, column.keys, strict=True)))
    return len(set(items)) < both < 0.8 * len(items) and by_key(people, column.keys) is None


def _could_be_items(column: ColumnProfile, people: list[str]) -> bool:
    pairs = set(zip(column.keys, people, strict=True))
    return len(people) > 5 and len(column.counts) < 0.8 * column.size and len(pairs) > 0.95 * len(people)
