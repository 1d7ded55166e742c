"""Best–worst judgments, and the tuples files of the NRC scripts."""

import re
from collections.abc import Sequence
from itertools import chain

from studies.errors import Refusal
from studies.judgments.cells import values
from studies.judgments.cells.reshaping import Reshaped, pick
from studies.judgments.columns import cells_of
from studies.judgments.layout import Layout
from studies.judgments.questions import UnknownColumns
from studies.judgments.readers.long import describe_items
from studies.judgments.result import Judgments
from studies.tables import Table, column_key, grouped, limits, listing, shorten, tally
from studies.tables.text import open_text

CHOICES = {
    **dict.fromkeys(["1", "best", "most", "b"], "best"),
    **dict.fromkeys(["-1", "worst", "least", "w"], "worst"),
    **dict.fromkeys(["0", "", "na"], ""),
}
ROLES = ("annotator", "items", "best", "worst", "topic", "time")
UNTICKED = {"", "0", "false", "no", "na"}
TUPLE_COLUMN = re.compile(r"(item|option|term|text|id)(\d{1,3}|[a-h])(id)?")


def find_tuple_columns(table: Table) -> list[str]:
    for stem in ("item", "id", "option", "term", "text"):
        found = [
            name
            for name in table.columns
            if (match := TUPLE_COLUMN.fullmatch(column_key(name))) and match[1] == stem
        ]
        if len(found) > 1:
            return found
    return []


def read_best_worst(table: Table, layout: Layout, format: str) -> Judgments:
    named = {"items": find_tuple_columns(table)} | layout.columns
    roles = {role: named[role] for role in ROLES if role in named}
    if len(roles["items"]) < 2 or not roles.get("best") or not roles.get("worst"):
        raise UnknownColumns(table, "best–worst judgments need the columns item1, item2, …, best and worst")
    result = Judgments(table.name, format, "bws", layout, mapping=roles, columns=table.columns)
    shown = [values.trimmed(table.column(name)) for name in roles["items"]]
    tuples = list(zip(*shown, strict=True))
    if not all(map(all, shown)):
        tuples = [tuple(filter(None, items)) for items in tuples]
    result.item_ids = list(dict.fromkeys(chain.from_iterable(tuples)))
    best, worst = (values.trimmed(cells_of(table, roles, role)) for role in ("best", "worst"))
    if layout.missing is None and (
        absent := {"NA", "nan", "-99"}.intersection(best + worst).difference(result.item_ids)
    ):
        result.layout = layout = layout.but(missing=sorted(absent))
    if missing := set(layout.missing or ()):
        best, worst = (["" if cell in missing else cell for cell in cells] for cells in (best, worst))
    positions = {str(place + 1): cells for place, cells in enumerate(shown)}
    positions |= {f"{place}.0": cells for place, cells in positions.items()}
    if {*best, *worst} <= {*positions, ""} and positions.keys().isdisjoint(result.item_ids):
        result.warnings.append("Best and worst were read as positions in the tuple, counted from 1.")
        best, worst = (
            [(positions[cell][row] or cell) if cell else "" for row, cell in enumerate(cells)]
            for cells in (best, worst)
        )
    kept = _check_choices(table, tuples, best, worst, result)
    annotators = values.trimmed(cells_of(table, roles, "annotator"))
    if layout.annotator and not annotators:
        annotators = [layout.annotator] * len(table)
    if annotators and layout.skip_annotators:
        left_out = set(layout.skip_annotators)
        kept = [row for row in kept if annotators[row] not in left_out]
    if any(annotators):
        values.require_filled(table, annotators, "annotator")
        values.note_similar_names(annotators, result)
        _note_repeats(table, kept, annotators, tuples, result)
        result.annotators = pick(annotators, kept)
    for items in shown:
        describe_items(table, items, "topic", cells_of(table, roles, "topic"), result)
    result.tuples, result.best, result.worst = pick(tuples, kept), pick(best, kept), pick(worst, kept)
    result.times = pick(values.as_times(table, cells_of(table, roles, "time"), kept, result), kept)
    return result


def marked_choices(table: Table, layout: Layout) -> list[str | None]:
    """With a row for each item shown: "best", "worst" or "" for each row, and None for any other mark."""
    if cells := cells_of(table, layout.columns, "label"):
        meanings = {cell: CHOICES.get(values.label_key(cell)) for cell in set(cells)}
        return list(map(meanings.__getitem__, cells))
    ticks = (map(values.label_key, cells_of(table, layout.columns, role)) for role in ("best", "worst"))
    return [
        "best" if best not in UNTICKED else "worst" if worst not in UNTICKED else ""
        for best, worst in zip(*ticks, strict=False)
    ]


def read_shown_items(table: Table, layout: Layout) -> Judgments:
    """Best–worst judgments with a row for each item shown, as choice models take them."""
    roles, marks = layout.columns, marked_choices(table, layout)
    items = values.trimmed(cells_of(table, roles, "item") or cells_of(table, roles, "text"))
    if not items or not marks:
        raise UnknownColumns(
            table, "a row for each item shown needs the item, and its label or best and worst"
        )
    values.require_filled(table, items, "item")
    if None in marks:
        raise Refusal(f"{table.where(marks.index(None))}: write 1 for best, -1 for worst, and otherwise 0.")
    annotators = cells_of(table, roles, "annotator") or [""] * len(table)
    keys = zip(annotators, cells_of(table, roles, "tuple"), strict=True)
    screens = list(grouped(keys, range(len(table))).values())
    width, firsts = max(map(len, screens)), [rows[0] for rows in screens]
    limits.check_shape(table.name, len(screens), width)
    shown = {
        f"item{n + 1}": [items[rows[n]] if n < len(rows) else "" for rows in screens] for n in range(width)
    }
    cells = {
        role: pick(cells_of(table, roles, role), firsts) for role in ("annotator", "time") if roles.get(role)
    }
    for role in ("best", "worst"):
        chosen = [[row for row in rows if marks[row] == role] for rows in screens]
        if twice := next((rows for rows in chosen if len(rows) > 1), None):
            raise Refusal(f"{table.where(twice[1])}: this tuple has a second {role} item.")
        cells[role] = [items[rows[0]] if rows else "" for rows in chosen]
    flat = Reshaped(table.name, shown | cells, lambda index: table.where(firsts[index]))
    flat_roles = {role: [role] for role in cells} | {"items": list(shown)}
    result = read_best_worst(flat, layout.with_roles(flat_roles), "best–worst, one row per item shown")
    result.mapping, result.columns = dict(roles), table.columns
    for role in ("text", "topic"):
        describe_items(table, items, role, cells_of(table, roles, role), result)
    return result


def _check_choices(
    table: Table, tuples: list[tuple[str, ...]], best: list[str], worst: list[str], result: Judgments
) -> list[int]:
    """The rows that hold a judgment. Odd ones that the NRC scripts count are counted here too."""
    kept, unanswered, same, doubled = [], [], [], []
    for row, (items, top, bottom) in enumerate(zip(tuples, best, worst, strict=True)):
        if not top or not bottom:
            unanswered.append(row)
            continue
        if top not in items or bottom not in items:
            role, choice = ("best", top) if top not in items else ("worst", bottom)
            raise Refusal(
                f"{table.where(row)}: the {role} item, '{shorten(choice)}', is not among {listing(items)}."
            )
        if len(items) < 2:
            raise Refusal(f"{table.where(row)}: a tuple needs at least two items.")
        kept.append(row)
        if top == bottom:
            same.append(row)
        if len(set(items)) < len(items):
            doubled.append(row)
    result.warnings += tally("Rows that lack a best or a worst item were left out", unanswered, table.where)
    result.warnings += tally("Rows whose best equals their worst were kept", same, table.where)
    result.warnings += tally("Rows with an item twice in the tuple were kept", doubled, table.where)
    return kept


def _note_repeats(
    table: Table, rows: Sequence[int], annotators: list[str], tuples: list[tuple[str, ...]], result: Judgments
) -> None:
    first: dict[int, int] = {}
    repeats = [
        row for row in rows if first.setdefault(hash((annotators[row], *sorted(tuples[row]))), row) != row
    ]
    what = "Repeated judgments of a tuple by the same annotator were kept"
    result.warnings += tally(what, repeats, table.where)


def read_tuples(data: bytes, name: str, layout: Layout) -> Judgments:
    """A design: on each line one tuple, its items separated by tabs. There is no header and no quoting."""
    result = Judgments(name, "NRC tuples", "bws", layout)
    for number, line in enumerate(open_text(data, name, layout.encoding), 1):
        items = tuple(filter(None, map(str.strip, line.split("\t"))))
        if not items:
            continue
        limits.check_shape(name, number, len(items))
        if len(items) < 2 or len(set(items)) < len(items):
            raise Refusal(
                f"{name}, line {number}: a tuple needs two or more different items, separated by tabs."
            )
        if result.design and len(items) != len(result.design[0]):
            raise Refusal(
                f"{name}, line {number} has {len(items)} items, but the first has {len(result.design[0])}."
            )
        result.design.append(items)
    if not result.design:
        raise Refusal(f"{name} is empty.")
    result.item_ids = list(dict.fromkeys(chain.from_iterable(result.design)))
    return result
