"""From the cells that hold answers to labels: no answer, decimal marks, sets, spellings and order."""

from collections.abc import Collection

from studies.errors import Refusal
from studies.judgments.cells import values
from studies.judgments.cells.missing import propose_missing
from studies.judgments.cells.scales import scale_order
from studies.judgments.cells.sets import listed_in
from studies.judgments.layout import Layout
from studies.judgments.questions import Unclear, reading
from studies.judgments.readers.notations import check_remarks
from studies.judgments.readers.sets import keep_sets, parts_of, separate
from studies.judgments.result import MAIN, Judgments
from studies.tables import Table, listing, shorten


def read_labels(
    table: Table, asked: dict[str, list[str]], result: Judgments, sets: Collection[str] = ()
) -> list[list[str]]:
    """The labels and the answers to each further question. What was open is settled in `result.layout`.

    `sets` names the questions that are known to take several labels, though nobody may have given two.
    """
    layout, names, columns = result.layout, list(asked), list(asked.values())
    if meaning := {values.label_key(own): label for own, label in (layout.rename or {}).items() if own}:
        renamed = {cell: meaning.get(values.label_key(cell), cell) for cell in set(columns[0])}
        columns = [list(map(renamed.__getitem__, columns[0])), *columns[1:]]
    distinct = [dict.fromkeys(cells) for cells in columns]
    if nested := next((cell for cell in distinct[0] if cell.startswith(('{"', '[{"'))), None):
        where = table.where(columns[0].index(nested))
        raise Refusal(f"{where}: '{shorten(nested)}' is JSON of a format that is not known, and no label.")
    if layout.missing is None:
        layout = layout.but(missing=propose_missing(table.name, list(distinct), layout) or None)
    missing = {"", *map(values.label_key, layout.missing or ())}
    given = [[cell.strip() for cell in cells if values.label_key(cell) not in missing] for cells in distinct]
    if layout.rename is None and not layout.labels and layout.people:
        check_remarks(table.name, columns[0], given[0])
    if layout.decimal is None and layout.label_separator != ",":
        layout = layout.but(decimal=_decimal_mark(table, given, layout))
    result.layout, read = layout, []
    for name, cells, different, split in zip(names, columns, distinct, separate(given, result), strict=True):
        meant = {cell: _meaning(cell, missing, layout) for cell in different}
        if name in sets or split or any(cell.startswith("[") for cell in meant.values()):
            parts = {cell: parts_of(label, split) for cell, label in meant.items() if label}
            if name in sets or any(len(labels) > 1 for labels in parts.values()):
                read.append(keep_sets(name, cells, parts, result))
                continue
            meant |= {cell: "".join(labels) for cell, labels in parts.items()}
        changed = any(cell != label for cell, label in meant.items())
        read.append(values.unify_labels(list(map(meant.__getitem__, cells)) if changed else cells, result))
    return read


def order_labels(table: Table, labels: list[str], result: Judgments) -> list[str]:
    """The labels in the spelling of those on offer. Words on a known scale get their order."""
    used, layout = [label for label in dict.fromkeys(labels) if label], result.layout
    if MAIN in result.sets:
        for cell in used if layout.labels else ():
            for label in set(result.sets[MAIN][cell]).difference(layout.labels or ()):
                raise _not_offered(table.where(labels.index(cell)), label, layout)
        return labels
    if not layout.labels:
        if len(used) <= 20 and any(values.number_in(values.label_key(label)) is None for label in used):
            order = scale_order(used)
            if order and layout.level in (None, "nominal"):
                order = [label for label in order if label in used]
            result.layout = layout.but(labels=order)
        return labels
    offered = {values.label_key(label): label for label in layout.labels} | {"": ""}
    spelt = {label: offered.get(values.label_key(label)) for label in ["", *used]}
    for label in used:
        if spelt[label] is None:
            raise _not_offered(table.where(labels.index(label)), label, layout)
    return [spelt[label] or "" for label in labels]


def _not_offered(where: str, label: str, layout: Layout) -> Refusal:
    return Refusal(
        f"{where}: '{shorten(label)}' is not one of the labels {listing(layout.labels or [])}. "
        "Add it to them, or to the values that mean no answer."
    )


def _meaning(cell: str, missing: set[str], layout: Layout) -> str:
    label = cell.strip()
    if values.label_key(label) in missing:
        return ""
    if values.NUMBER.fullmatch(label) and ("," not in label or layout.decimal == ","):
        label = label.replace(",", ".").replace("−", "-")
        return "" if values.label_key(label) in missing else label
    return cell if listed_in(label) is None else label


def _decimal_mark(table: Table, columns: list[list[str]], layout: Layout) -> str | None:
    numeric = [cells for cells in columns if all(map(values.NUMBER.fullmatch, cells))]
    commas = [cell for cells in numeric for cell in cells if "," in cell]
    if not commas:
        return None
    fractions = {cell.partition(",")[2] for cell in commas}
    decimal = reading(f"'{commas[0]}' is the number {commas[0].replace(',', '.')}", decimal=",")
    if all(len(digits) == 3 for digits in fractions) and not any(cell.startswith("0") for cell in commas):
        raise Unclear(
            f"{table.name} has '{commas[0]}', whose comma may mark decimals or thousands. "
            "If it marks thousands, save the numbers without it.",
            [decimal],
        )
    if (
        layout.level not in (None, "nominal")
        or table.framing.separator == ";"
        or fractions <= {"0", "5", "25", "50", "75"}
    ):
        return ","
    raise Unclear(
        f"{table.name} has '{commas[0]}', which may be a number or two labels.",
        [decimal, reading(f"'{commas[0]}' is a set of two labels", label_separator=",")],
    )
