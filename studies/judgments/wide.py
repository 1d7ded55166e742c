"""Tables with a column for each annotator, and their transpose with a column for each item."""

import re
from array import array
from collections import Counter, defaultdict
from itertools import compress

from studies.judgments import values
from studies.judgments.columns import Roles, UnknownColumns, cells_of, without_role
from studies.judgments.long import ITEM_ROLES, describe_items, read_long
from studies.judgments.reshaping import Reshaped, pick
from studies.judgments.result import Judgments
from studies.tables import Table, column_key
from studies.tables.table import listing

# Counting a column that was derived from the others would inflate their agreement.
NOT_AN_ANNOTATOR = re.compile(
    r"\b(gold|majority|final|consensus|adjudicat\w*|resolved|truth|mean|average|avg|median|mode|sum|total|"
    r"count|agreement|confidence|comments?|notes?|remarks?|predict\w*|split|batch|index|unnamed|id)\b"
)
NUMBER = re.compile(r"[+-]?\d+([.,]\d+)?")
SAMPLE = 2000
MOST_GROUPS = 200


def find_annotators(table: Table, roles: Roles) -> list[str]:
    """The largest set of columns that draw on the same labels, or none."""
    names = [
        name
        for name in without_role(table, roles)
        if not NOT_AN_ANNOTATOR.search(name.casefold().replace("_", " ")) and not _is_numbering(table, name)
    ]
    found = max(_sharing_labels(table, names + roles.get("label", [])), key=len, default=[])
    if roles.get("label") and roles["label"][0] not in found:
        return []
    found = list(filter(set(found).__contains__, names))
    series = defaultdict(list)
    for name in names:
        series[re.sub(r"\d+", "#", column_key(name))].append(name)
    numbered = [group for group in series.values() if len(group) > 1 and set(group) & set(found)]
    if len(numbered) == 1 and 2 * len(numbered[0]) >= len(found):
        return numbered[0]
    if len(numbered) > 1 and sum(map(len, numbered)) >= len(found):
        raise UnknownColumns(table, "several series of columns could be the annotators")
    return found if len(found) > 1 else []


def _is_numbering(table: Table, name: str) -> bool:
    """Whether a first column counts the rows, whatever it is called."""
    cells = table.column(name)
    distinct = name == table.columns[0] and len(set(cells)) == len(cells) and not name[-1].isdigit()
    counts = len(cells) > 2 and cells[:3] in (["0", "1", "2"], ["1", "2", "3"])
    return name == "column 1" or (distinct and (counts or (len(cells) > 10 and all(map(str.isdigit, cells)))))


def _sharing_labels(table: Table, names: list[str]) -> list[list[str]]:
    """Columns join a group if half of their cells, or half of its cells, hold labels that both use."""
    groups: list[tuple[list[str], Counter[str]]] = []
    for name in names:
        used: Counter[str] = Counter()
        for cell, count in Counter(filter(None, table.column(name))).most_common(SAMPLE):
            key = values.label_key(cell)
            if key and key not in values.LOOKS_MISSING:
                used[key] += count
        if not used:
            continue
        # Two columns of ratings belong together even if they have no number in common.
        if 2 * sum(count for key, count in used.items() if NUMBER.fullmatch(key)) > used.total():
            used = Counter({"any number": used.total()})
        joined = [group for group in groups if _overlap(used, group[1])]
        members = [member for group in joined for member in group[0]]
        groups = [group for group in groups if not any(group is other for other in joined)]
        groups.append(([*members, name], sum((labels for _, labels in joined), used)))
        if len(groups) > MOST_GROUPS:
            return []
    return [members for members, _ in groups]


def _overlap(one: Counter[str], other: Counter[str]) -> bool:
    both = one.keys() & other.keys()
    return any(2 * sum(side[key] for key in both) >= side.total() for side in (one, other))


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
    )


def read_melted(table: Table, shape: str | None, format: str) -> Judgments:
    return read_long(table, {role: [role] for role in ("item", "annotator", "label")}, shape, format)


def read_wide(table: Table, roles: Roles, shape: str | None) -> Judgments:
    roles = {role: roles[role] for role in ("item", "annotators", *ITEM_ROLES) if role in roles}
    first = table.columns[0]
    if "item" not in roles and first in without_role(table, roles):
        cells = values.trimmed(table.column(first))
        if all(cells) and len(set(cells)) == len(cells):
            is_text = not roles.get("text") and any(cell.count(" ") > 2 for cell in cells)
            roles["text" if is_text else "item"] = [first]
    items = values.trimmed(cells_of(table, roles, "item")) or [str(row + 1) for row in range(len(table))]
    values.require_filled(table, items, "item")
    targets = values.trimmed(cells_of(table, roles, "target"))
    if targets and len(set(zip(items, targets, strict=True))) > len(set(items)):
        items = [f"{item} / {target}" for item, target in zip(items, targets, strict=True)]
    result = read_melted(
        melt(table, roles["annotators"], "item", items, "annotator"), shape, "one column per annotator"
    )
    result.mapping, result.columns, result.item_ids = roles, table.columns, list(dict.fromkeys(items))
    for role in ITEM_ROLES:
        describe_items(table, items, role, cells_of(table, roles, role), result)
    if others := without_role(table, roles):
        result.warnings.append(f"Read as annotators: {listing(roles['annotators'])}; not {listing(others)}.")
    if set(roles["annotators"]) <= set(result.labels):
        result.warnings.append(
            f"The annotators' names {listing(roles['annotators'])} are also labels. "
            "If the first row holds an item, put a row of names above it."
        )
    for name in others:
        result.item_columns.setdefault(name, _filled(items, table.column(name)))
    return result


def read_matrix(table: Table, roles: Roles, shape: str | None) -> Judgments:
    """A row for each annotator and a column for each item, as survey tools export."""
    annotators = values.trimmed(cells_of(table, roles, "annotator"))
    values.require_filled(table, annotators, "annotator")
    result = read_melted(
        melt(table, roles["items"], "annotator", annotators, "item"), shape, "one column per item"
    )
    result.mapping = {role: roles[role] for role in ("annotator", "items")}
    result.columns, result.item_ids = table.columns, roles["items"]
    if others := without_role(table, result.mapping):
        result.warnings.append(f"Read as attributes of annotators, not as items: {listing(others)}.")
    result.attributes = {name: _filled(annotators, table.column(name)) for name in others}
    return result


def _filled(keys: list[str], cells: list[str]) -> dict[str, str]:
    return {key: cell for key, cell in zip(keys, cells, strict=True) if cell}
