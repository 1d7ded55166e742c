"""A report's table as CSV and as LaTeX."""

import re
from collections.abc import Callable, Collection, Iterator, Mapping
from itertools import chain, islice

from agreement.display.blocks import Column, Row, TableBlock, Wording
from agreement.display.words import interval, one_line, written
from studies.db.batches import batches
from studies.tables.writing import spreadsheet_csv_lines

TABLE_TYPES = {"csv": "text/csv", "tex": "application/x-tex"}
ROWS_ON_A_PAGE = 35
LATEX = {
    **{letter: f"\\{letter}" for letter in "&%$#_{}"},
    # In braces, or they would be read as an argument of the line break before them.
    **{letter: f"{{{letter}}}" for letter in "[]*"},
    "\\": r"\textbackslash{}",
    "~": r"\textasciitilde{}",
    "^": r"\textasciicircum{}",
    "<": r"\textless{}",
    ">": r"\textgreater{}",
    "|": r"\textbar{}",
    '"': r"\textquotedbl{}",
    "`": r"\textasciigrave{}",
    "α": r"$\alpha$",
    "κ": r"$\kappa$",
    "π": r"$\pi$",
    "ρ": r"$\rho$",
    "χ": r"$\chi$",
    "²": r"$^2$",
    "×": r"$\times$",
    "−": "$-$",
}
ESCAPES = str.maketrans(LATEX)
BESIDE = ("low", "high", "range", "se", "n", "undefined")
"""What a row may have beside a cell, under the cell's key and this ending."""
ROWS_AT_ONCE = 1000
TextsOf = Callable[[Collection[str]], Mapping[str, str]]
Rows = Iterator[tuple[Row, Mapping[str, str]]]


def table_lines(table: TableBlock, wording: Wording, suffix: str) -> Iterator[str]:
    return lines_with_texts(table, (lambda items: wording.texts) if wording.texts else None, suffix)


def lines_with_texts(table: TableBlock, texts_of: TextsOf | None, suffix: str) -> Iterator[str]:
    """`texts_of` is asked for the texts of some items at a time. Without it, the table has ids alone."""

    def rows() -> Rows:
        for batch in batches(table.rows, ROWS_AT_ONCE):
            texts = texts_of(table.items_in(batch)) if texts_of else {}
            yield from ((row, texts) for row in batch)

    return (_csv if suffix == "csv" else _latex)(table, rows(), table.item_keys if texts_of else [])


def cell_keys(table: TableBlock) -> set[str]:
    """All that a page or a file reads of a row."""
    return {
        name for column in table.columns for name in (column.key, f"{column.key}_style", *_beside(column.key))
    }


def _beside(key: str) -> list[str]:
    return [*(("topic", "target") if key == "item" else ()), *(f"{key}_{part}" for part in BESIDE)]


def _csv(table: TableBlock, rows: Rows, worded: list[str]) -> Iterator[str]:
    """Unrounded, with each interval's ends and each item's text in columns of their own."""
    first = list(islice(rows, 1))
    names, text_columns = [], {key: "text" if key == "item" else f"{key}_text" for key in worded}
    for key, *_ in table.columns:
        names += [key, text_columns[key]] if key in worded else [key]
        names += [name for name in _beside(key) if first and name in first[0][0]]
    whole = (
        {**row, **{name: texts.get(row[key]) for key, name in text_columns.items()}}
        for row, texts in chain(first, rows)
    )
    return spreadsheet_csv_lines(names, whole)


def escaped(text: str) -> str:
    return re.sub(r"-(?=-)", "-{}", one_line(text).translate(ESCAPES))


def _latex(table: TableBlock, rows: Rows, worded: list[str]) -> Iterator[str]:
    long = (table.count or 0) > ROWS_ON_A_PAGE
    columns = table.shown_columns
    wide = [column for column in columns if column.key in worded]
    layout = "".join(
        "r" if column.numeric else rf"p{{{0.4 / len(wide):.2f}\linewidth}}" if column in wide else "l"
        for column in columns
    )
    caption = rf"\caption{{{escaped(f'{table.title}. {table.note}')}}}"
    heads = " & ".join(escaped(column.title) for column in columns)
    yield rf"% Needs \usepackage[T1]{{fontenc}} and \usepackage{{booktabs{', longtable' * long}}}." + "\n"
    if long:
        yield f"\\begin{{longtable}}{{{layout}}}\n{caption} \\\\\n\\toprule\n{heads} \\\\\n\\midrule\n\\endhead\n"
    else:
        yield f"\\begin{{table}}\n\\centering\\small\n{caption}\n\\begin{{tabular}}{{{layout}}}\n"
        yield f"\\toprule\n{heads} \\\\\n\\midrule\n"
    for row, texts in rows:
        yield " & ".join(escaped(_cell(column, row, texts)) for column in columns) + " \\\\\n"
    yield "\\bottomrule\n" + ("\\end{longtable}\n" if long else "\\end{tabular}\n\\end{table}\n")


def _cell(column: Column, row: Row, texts: Mapping[str, str]) -> str:
    key, style = column.key, row.get(f"{column.key}_style", column.style)
    text = written(row.get(key), style)
    if column.ranged and row.get(f"{key}_low") is not None:
        ends = interval(row[f"{key}_low"], row[f"{key}_high"], style, row.get(f"{key}_range"))
        return f"{text} [{ends.replace(' to ', ', ')}]"
    return (texts.get(text) or text) if column.style == "item" else text
