"""Rows in which one annotator judges the same item again."""

from collections import defaultdict
from collections.abc import Iterator, Sequence

from studies.judgments.cells.reshaping import pick
from studies.judgments.columns import without_role
from studies.judgments.layout import Roles
from studies.judgments.questions import Reading, Unclear, reading
from studies.judgments.readers.sets import combine
from studies.judgments.result import Judgments
from studies.tables import Table, shorten, tally

MOST_TRIED = 30

WORTH_NUMPY = 300_000
"""From this many rows on, sorting saves more time than loading NumPy takes."""


def _all_differ(hashes: Iterator[int], count: int) -> bool:
    if count < WORTH_NUMPY:
        return len(set(hashes)) == count
    import numpy as np

    return bool(np.diff(np.sort(np.fromiter(hashes, np.int64, count))).all())


def settle_repeats(table: Table, rows: Sequence[int], result: Judgments) -> Sequence[int]:
    """The rows that remain when each annotator keeps one judgment of each item. `result` still has all rows."""
    items, annotators, times = result.items, result.annotators, result.times
    # Hashes take far less memory than pairs, and a collision only leads to the exact way below.
    if _all_differ(map(hash, zip(items, annotators, strict=True)), len(items)):
        return rows
    same = defaultdict(list)
    for row in sorted(rows, key=times.__getitem__) if times else rows:
        same[items[row], annotators[row]].append(row)
    groups = [group for group in same.values() if len(group) > 1]
    if not groups:
        return rows
    rule = result.layout.repeats
    if rule is None:
        _ask(table, groups, result)
    if rule == "combine":
        combine(groups, result)
    else:
        which = {True: ("a later one", "an earlier one"), False: ("one further down", "one further up")}
        what = f"Judgments left out because the same annotator gave {which[bool(times)][rule == 'first']}"
        replaced = [row for group in groups for row in (group[1:] if rule == "first" else group[:-1])]
        result.warnings += tally(f"{what} for the same item", sorted(replaced), table.where)
    return sorted(group[0 if rule == "first" else -1] for group in same.values())


def telling_apart(table: Table, groups: list[list[int]], roles: Roles) -> list[str]:
    """The columns that differ within nearly all of these groups of rows, and are not just new in each row."""
    found = []
    for name in [*roles.get("text", []), *roles.get("topic", []), *without_role(table, roles)][:MOST_TRIED]:
        cells = table.column(name)
        apart = sum(len({cells[row].strip() for row in group} - {""}) == len(group) for group in groups)
        if apart >= 0.9 * len(groups) and ("annotator" not in roles or len(set(cells)) < len(cells)):
            found.append(name)
    return found


def longer_ids(names: list[str], roles: Roles) -> list[Reading]:
    ids = roles.get("item") or roles.get("text", [])
    words = " and ".join(f"'{name}'" for name in ids)
    return [
        reading(f"{words} and '{name}' together name an item", columns={"item": [*ids, name]})
        for name in names[:3]
        if name not in ids
    ]


def _ask(table: Table, groups: list[list[int]], result: Judgments) -> None:
    """A row that is there twice, or a judgment that was changed later, is no cause."""
    items, people, times, roles = result.items, result.annotators, result.times, result.layout.columns
    # What was measured or answered differs between a judgment and its correction too.
    apart = [name for name in telling_apart(table, groups, roles) if _is_shared(table, name, people)]
    differing = [group for group in groups if len(set(pick(result.labels, group))) > 1]
    revised = bool(times) and all(times[group[-1]] > times[group[-2]] for group in differing)
    if not apart and (revised or not differing):
        return
    first, second = (differing or groups)[0][:2]
    answers = longer_ids(apart, roles)
    answers += [
        reading(f"'{name}' says which question a row answers", columns={"question": [name]})
        for name in apart[:1]
        if name not in roles.get("text", []) and len(set(table.column(name))) <= 20
    ]
    answers += [
        reading("The last of them stands", repeats="last"),
        reading("The first of them stands", repeats="first"),
    ]
    if not apart:
        answers.append(reading("Together they are one set of labels", repeats="combine"))
    raise Unclear(
        f"{table.where(second)}: '{shorten(people[first])}' judges the item '{shorten(items[first])}' "
        f"again. Items with several judgments by one annotator: {len({items[g[0]] for g in groups}):,}.",
        answers,
    )


def _is_shared(table: Table, name: str, annotators: list[str]) -> bool:
    """Whether a column's values come again and again, as parts of an id do."""
    cells = table.column(name)
    return len(set(annotators)) == 1 or len(set(cells)) <= 0.6 * len(cells)
