"""From the cells that hold answers to labels: no answer, decimal marks, sets, spellings and order."""

import re
from collections import Counter
from collections.abc import Collection

from studies.errors import Refusal
from studies.judgments.cells import values
from studies.judgments.cells.missing import propose_missing
from studies.judgments.cells.reshaping import SET_MARK
from studies.judgments.cells.scales import scale_order
from studies.judgments.layout import Layout
from studies.judgments.questions import Unclear, reading
from studies.judgments.readers.notations import check_remarks
from studies.judgments.result import Judgments
from studies.tables import Table, listing, shorten

QUOTED = re.compile(r"""'([^']*)'|"([^"]*)"|(-?[\d.]+)""")
LIST = re.compile(rf"\[\s*(({QUOTED.pattern})\s*(,\s*|(?=\])))*+\]")
"""As Python and JSON write several labels."""
MOST_EXAMINED = 5000


def read_labels(table: Table, columns: list[list[str]], result: Judgments) -> list[list[str]]:
    """The labels and the answers to each further question. What was open is settled in `result.layout`."""
    layout = result.layout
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
    if layout.label_separator is None:
        layout = layout.but(label_separator=_label_separator(given[0], layout))
    result.layout = layout
    read = []
    for cells, different in zip(columns, distinct, strict=True):
        meant = {cell: _meaning(cell, missing, layout) for cell in different}
        changed = any(cell != label for cell, label in meant.items())
        read.append(values.unify_labels(list(map(meant.__getitem__, cells)) if changed else cells, result))
    return read


def order_labels(table: Table, labels: list[str], result: Judgments) -> list[str]:
    """The labels in the spelling of those on offer. Words on a known scale get their order."""
    used, layout = [label for label in dict.fromkeys(labels) if label], result.layout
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
            raise Refusal(
                f"{table.where(labels.index(label))}: '{shorten(label)}' is not one of the labels "
                f"{listing(layout.labels)}. Add it to them, or to the values that mean no answer."
            )
    return [spelt[label] or "" for label in labels]


def _meaning(cell: str, missing: set[str], layout: Layout) -> str:
    label = cell.strip()
    if values.label_key(label) in missing:
        return ""
    if values.NUMBER.fullmatch(label) and ("," not in label or layout.decimal == ","):
        label = label.replace(",", ".").replace("−", "-")
        return "" if values.label_key(label) in missing else label
    if LIST.fullmatch(label):
        parts = ["".join(match) for match in QUOTED.findall(label)]
    elif layout.label_separator:
        parts = label.split(layout.label_separator)
    else:
        return cell
    by_key = {values.label_key(part): part.strip() for part in parts if part.strip()}
    return SET_MARK.join(by_key[key] for key in sorted(by_key))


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


def _label_separator(cells: Collection[str], layout: Layout) -> str | None:
    """A mark parts labels if the parts come in another order too, or also stand alone."""
    keys = {values.label_key(cell) for cell in cells if not LIST.fullmatch(cell)}
    if len(keys) > MOST_EXAMINED or keys <= set(map(values.label_key, layout.labels or ())):
        return None
    for mark in ";|+/&\n" if layout.decimal == "," else ";|,+/&\n":
        split = {cell for cell in cells if mark in cell and not LIST.fullmatch(cell)}
        lists = {tuple(filter(None, map(values.label_key, cell.split(mark)))) for cell in split}
        reordered = max(Counter(map(frozenset, lists)).values(), default=0) > 1
        alone = [part in keys for parts in lists for part in parts]
        if reordered or (mark in ";|" and any(alone)) or (mark == "," and alone and all(alone)):
            return mark
    return None
