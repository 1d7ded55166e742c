"""Rows that hold no judgments: a header that comes again, totals, remarks, and rows without an id."""

import re
from collections import Counter
from statistics import fmean, median

from studies.judgments.cells import values
from studies.judgments.cells.missing import CODE
from studies.judgments.layout import MOST_LISTED, Layout
from studies.judgments.questions import Unclear, reading
from studies.tables import Table, column_key, listing, shorten

SUMMARY = re.compile(
    r"^[ \t]{0,9}((grand|sub|zwischen) ?)?"
    r"(totals?|sum|summe|gesamt|mean|average|avg|median|mittelwert|durchschnitt|sd|"
    r"std|count|n|%|ø|agreement|kappa|alpha)[ \t:]{0,9}(\b(of|for)\b.{0,20})?$",
    re.IGNORECASE | re.MULTILINE,
)
ANSWER_ROLES = ("annotators", "counts", "items", "label")
TOP, BOTTOM = 2, 6
MOST_CELLS = 100_000
MOST_COLUMNS = 200


def repeated_headers(table: Table, layout: Layout) -> tuple[list[int], list[int]]:
    """The rows that are the header again, as where files were joined, and those that are much like it."""
    if not table.framing.header:
        return [], []
    roles, keys = layout.columns, list(map(column_key, table.columns))
    names = {name.strip().casefold() for name in table.columns if not values.NUMBER.fullmatch(name)}
    probes = [roles[role][0] for role in (*ANSWER_ROLES, "annotator") if roles.get(role)][:2]
    rows: set[int] = set()
    for name in probes:
        cells = table.column(name)
        if found := {cell for cell in table.distinct(name) if cell.strip().casefold() in names}:
            rows.update([row for row, cell in enumerate(cells) if cell in found][:MOST_LISTED])
    same, similar = [], []
    for row in sorted(rows):
        cells = [
            column_key(table.column(name)[row]) or column_key(name) * (name == "column 1")
            for name in table.columns
        ]
        if cells == keys:
            same.append(row)
        elif len(set(cells) & set(keys)) >= max(2, len(keys) / 2):
            similar.append(row)
    return same, similar


def check_rows(table: Table, layout: Layout, headers: tuple[list[int], list[int]]) -> None:
    """`headers` is what `repeated_headers` found."""
    same, similar = headers
    causes = dict.fromkeys(similar, "looks like another header")
    if layout.shape != "bws":
        causes = _odd_rows(table, layout, {*same, *similar}) | causes
    skipped, kept = layout.skip_rows or [], layout.keep_rows or []
    if not (rows := [row for row in sorted(causes) if table.numbers[row] not in kept]):
        return
    numbers = [table.numbers[row] for row in rows]
    cells = [table.column(name)[rows[0]] for name in table.columns]
    more = f" So do{'es row' if len(rows) == 2 else ' rows'} {_in_words(numbers[1:])}." if rows[1:] else ""
    which = f"Row {numbers[0]} holds" if len(rows) == 1 else f"Rows {_in_words(numbers)} hold"
    raise Unclear(
        f"{table.where(rows[0])} {causes[rows[0]]}: {listing(cells, 6)}.{more}",
        [
            reading(f"{which} no judgments", skip_rows=sorted(skipped + numbers)),
            reading(f"{which} judgments like any other", keep_rows=sorted(kept + numbers)),
        ],
    )


def settle_blanks(table: Table, layout: Layout) -> tuple[Table, list[str]]:
    """The table with an id in every row, and what there is to say about it."""
    roles = layout.columns
    has_ids = roles.get("item") or layout.people == "columns" or roles.get("counts")
    keys = {"item": roles.get("item" if has_ids else "text", []), "annotator": roles.get("annotator", [])}
    lacking: dict[str, list[int]] = {}
    for role, names in keys.items():
        for name in names:
            cells = table.column(name)
            if not all(map(str.strip, table.distinct(name))) and (layout.shape != "bws" or any(cells)):
                lacking.setdefault(role, []).extend(row for row, cell in enumerate(cells) if not cell.strip())
    if not lacking:
        return table, []
    rows = sorted({row for found in lacking.values() for row in found})
    if layout.blanks == "above":
        names = [name for role in lacking for name in keys[role]]
        return table.replacing({name: _filled_down(table.column(name)) for name in names}), []
    answers = [table.column(name) for role in (*ANSWER_ROLES, "best") for name in roles.get(role, ())]
    judged = [row for row in rows if any(cells[row].strip() for cells in answers)]
    if judged and layout.blanks is None:
        role = next(role for role, found in lacking.items() if judged[0] in found)
        options = [
            reading("Such rows are skipped", blanks="skip"),
            reading(f"An empty cell stands for the {role} above it", blanks="above"),
        ]
        raise Unclear(
            f"{table.where(judged[0])}: the {role} is missing. Rows like that: {len(judged):,}.",
            options[::-1] if 3 * len(judged) > len(table) else options,
        )
    note = f"Rows without an item or an annotator were left out: {len(rows):,} (first at {table.where(rows[0])})."
    return table.without([table.numbers[row] for row in rows]), [note]


def _filled_down(cells: list[str]) -> list[str]:
    last = ""
    return [last := (cell if cell.strip() else last) for cell in cells]


def _in_words(numbers: list[int]) -> str:
    return ", ".join(map(str, numbers[:8])) + (f" and {len(numbers) - 8:,} more" if numbers[8:] else "")


def _odd_rows(table: Table, layout: Layout, headers: set[int]) -> dict[int, str]:
    """Of the rows at either end and those named like a summary, the ones that are unlike the rest."""
    roles, size = layout.columns, len(table)
    names = next((roles[role] for role in ANSWER_ROLES if roles.get(role)), [])[:MOST_COLUMNS]
    columns = [table.column(name) for name in names]
    naming = next((roles[role] for role in ("item", "annotator", "text") if roles.get(role)), table.columns)
    ids, named = table.column(naming[0]), _named_like_summaries(table, naming[0]) - headers
    ends = {*range(min(TOP, size // 4)), *range(size - min(BOTTOM, size // 3 or 1), size)} - headers
    suspects = named | ends
    examined = range(min(size, MOST_CELLS // max(len(columns), 1)))
    body = [row for row in examined if row not in suspects and row not in headers]
    if not columns or len(body) < 2:
        return {}
    blank = values.LOOKS_MISSING.union(map(values.label_key, layout.missing or ()), [""])
    cells = Counter(column[row] for column in columns for row in body)
    usual = Counter[str]()
    for cell, count in cells.items():
        if (key := values.label_key(cell)) not in blank:
            usual[key] += count
    scale = _Scale(usual)
    causes = {}
    numbered = bool(roles.get("item")) and all(ids[row].strip().isdigit() for row in body[:200])
    for row in sorted(suspects):
        keys = [key for column in columns if (key := values.label_key(column[row])) not in blank]
        is_last = row in ends and row >= TOP and not any(ids[row] == ids[other] for other in body[-50:])
        if keys and row in named and (is_last or scale.excludes(keys)):
            causes[row] = f"is called '{shorten(ids[row].strip())}', like a summary of other rows"
        elif keys and scale.excludes(keys) and (len(keys) > 1 or len(columns) == 1):
            causes[row] = "has other values than the rest"
        elif keys and numbered and (name := ids[row].strip()) and not re.search(r"\d", name):
            causes[row] = f"is called '{shorten(name)}', where the others have a number"
    return causes


def _named_like_summaries(table: Table, name: str) -> set[int]:
    ids = {one for one in table.distinct(name) if " " in one or not one[-1:].isdigit()}
    if not (found := ids.intersection(match[0] for match in SUMMARY.finditer("\n".join(ids)))):
        return set()
    return set([row for row, cell in enumerate(table.column(name)) if cell in found][:MOST_LISTED])


class _Scale:
    """The values that a table's ordinary rows use."""

    def __init__(self, usual: Counter[str]) -> None:
        self.usual = usual
        numbers = {key: values.number_in(key) for key in usual if not CODE.fullmatch(key) or len(key) < 3}
        self.numbers = sorted(
            number for key, number in numbers.items() if number is not None for _ in range(usual[key])
        )
        self.is_numeric = 2 * len(self.numbers) > usual.total()
        self.is_short = usual.total() >= max(8, 3 * len(usual))

    def excludes(self, keys: list[str]) -> bool:
        new = [
            key for key in keys if key not in self.usual and not (CODE.fullmatch(key) and len(set(keys)) == 1)
        ]
        amounts = [number for key in new if (number := values.number_in(key)) is not None]
        if not self.is_numeric:
            # People may well agree on a label that is rare.
            unlike = len(amounts) == len(new) or len(set(new)) > 1 or any(len(key) > 40 for key in new)
            sets = any(part.strip() in self.usual for key in new for part in re.split("[;,|+/&]", key))
            return self.is_short and len(new) == len(keys) and unlike and not sets
        low, high = self.numbers[0], self.numbers[-1]
        margin = max(1, (high - low) / 2)
        whole = fmean(number.is_integer() for number in self.numbers) > 0.98 and self.is_short
        odd = [
            number
            for number in amounts
            if not low - margin <= number <= high + margin or (whole and not (2 * number).is_integer())
        ]
        if len(self.numbers) < 8 and odd and median(odd) < 2 * high:
            return False
        return 2 * (len(odd) + len(new) - len(amounts)) >= len(keys)
