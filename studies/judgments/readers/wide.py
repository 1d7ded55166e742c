"""Tables with a column for each annotator, and their transpose with a column for each item."""

from array import array
from itertools import compress

from studies.errors import Refusal
from studies.judgments.cells import values
from studies.judgments.cells.reshaping import Reshaped, pick
from studies.judgments.columns import ITEM_ROLES, cells_of, without_role
from studies.judgments.layout import Layout
from studies.judgments.readers.long import describe_items, read_long
from studies.judgments.readers.notes import is_note, note_left_out
from studies.judgments.result import Judgments
from studies.tables import Table, limits, listing, shorten

MELTED = {role: [role] for role in ("item", "annotator", "label")}
NUMBERED_PERSON = "unnamed {}"


def melt(table: Table, columns: list[str], row_role: str, row_ids: list[str], column_role: str) -> Table:
    """A long table with a row for each filled cell of these columns."""
    rows = array("L")
    headings: list[str] = []
    labels: list[str] = []
    for name in columns:
        cells = table.column(name)
        rows.extend(compress(range(len(table)), map(str.strip, cells)))
        labels.extend(filter(str.strip, cells))
        headings.extend([name] * (len(labels) - len(headings)))
    return Reshaped(
        table.name,
        {row_role: pick(row_ids, rows), column_role: headings, "label": labels},
        lambda index: f"{table.where(rows[index])}, column '{headings[index]}'",
        table.framing,
    )


def read_melted(table: Table, layout: Layout, format: str) -> Judgments:
    return read_long(table, layout.with_roles(MELTED), format)


def read_wide(table: Table, layout: Layout) -> Judgments:
    roles, items = layout.columns, _row_items(table, layout)
    if empty := (layout.rename or {}).get(""):
        filled = {
            name: [cell.strip() or empty for cell in table.column(name)] for name in roles["annotators"]
        }
        table = table.replacing(filled)
    melted = melt(table, roles["annotators"], "item", items, "annotator")
    result = read_melted(melted, layout, "one column per annotator")
    if others := _describe_rows(table, layout, items, "annotators", result):
        result.warnings.append(f"Read as annotators: {listing(roles['annotators'])}; not {listing(others)}.")
    return result


def read_counts(table: Table, layout: Layout) -> Judgments:
    """A row for each item and a column for each label, with the number of people who chose it."""
    names, items = layout.columns["counts"], _row_items(table, layout)
    counts = [_counts(table, name) for name in names]
    limits.check_shape(table.name, sum(map(sum, counts)), 1)
    rows, people, labels = array("L"), list[str](), list[str]()
    for row, numbers in enumerate(zip(*counts, strict=True)):
        chosen = [name for name, number in zip(names, numbers, strict=True) for _ in range(number)]
        rows.extend([row] * len(chosen))
        people += map(NUMBERED_PERSON.format, range(1, len(chosen) + 1))
        labels += chosen
    cells = {"item": pick(items, rows), "annotator": people, "label": labels}
    melted = Reshaped(table.name, cells, lambda index: table.where(rows[index]))
    result = read_melted(melted, layout.otherwise(missing=[], label_separator=""), "counts per label")
    result.anonymous = True
    _describe_rows(table, layout, items, "counts", result)
    return result


def read_matrix(table: Table, layout: Layout, format: str = "one column per item") -> Judgments:
    """A row for each annotator and a column for each item, as survey tools export."""
    roles = layout.columns
    annotators = values.trimmed(cells_of(table, roles, "annotator")) or _row_numbers(table)
    values.require_filled(table, annotators, "annotator")
    result = read_melted(melt(table, roles["items"], "annotator", annotators, "item"), layout, format)
    result.mapping = {role: roles.get(role, []) for role in ("annotator", "items")}
    result.columns, result.item_ids = table.columns, list(roles["items"])
    if others := without_role(table, result.mapping | {"ignored": roles.get("ignored", [])}):
        result.warnings.append(f"Read as attributes of annotators, not as items: {listing(others)}.")
    result.attributes = {name: _filled(annotators, table.column(name)) for name in others}
    if texts := {name: name for name in roles["items"] if name.count(" ") > 1}:
        result.item_columns["text"] = texts
    return result


def _row_numbers(table: Table) -> list[str]:
    return [str(row + 1) for row in range(len(table))]


def _row_items(table: Table, layout: Layout) -> list[str]:
    items = values.trimmed(cells_of(table, layout.columns, "item")) or _row_numbers(table)
    values.require_filled(table, items, "item")
    targets = values.trimmed(cells_of(table, layout.columns, "target"))
    if targets and len(set(zip(items, targets, strict=True))) > len(set(items)):
        return [f"{item} / {target}" for item, target in zip(items, targets, strict=True)]
    return items


def _describe_rows(
    table: Table, layout: Layout, items: list[str], answers: str, result: Judgments
) -> list[str]:
    """What the table says about its items. Returns the columns that have no role."""
    roles = {role: layout.columns[role] for role in ("item", answers, *ITEM_ROLES) if role in layout.columns}
    result.mapping, result.columns, result.item_ids = roles, table.columns, list(dict.fromkeys(items))
    for role in ITEM_ROLES:
        describe_items(table, items, role, cells_of(table, roles, role), result)
    others = without_role(table, roles | {"ignored": layout.columns.get("ignored", [])})
    chosen = layout.columns.get("details", [])
    notes = [name for name in others if name not in chosen and is_note(name, roles[answers])]
    note_left_out([name for name in notes if any(table.column(name))], result)
    for name in others:
        if name not in notes:
            result.item_columns.setdefault(name, _filled(items, table.column(name)))
    return others


def _counts(table: Table, name: str) -> list[int]:
    cells = table.column(name)
    keys = {cell: values.label_key(cell) or "0" for cell in dict.fromkeys(cells)}
    for cell, key in keys.items():
        if not (key.isascii() and key.isdigit() and len(key) < 10):
            where = f"{table.where(cells.index(cell))}, column '{name}'"
            raise Refusal(f"{where}: '{shorten(cell)}' is not a number of people.")
    return [int(keys[cell]) for cell in cells]


def _filled(keys: list[str], cells: list[str]) -> dict[str, str]:
    return {key: cell for key, cell in zip(keys, cells, strict=True) if cell}
