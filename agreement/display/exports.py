"""A report's table as CSV and as LaTeX."""

import re
from collections.abc import Iterator
from itertools import chain, islice

from agreement.analysis import Json
from agreement.display.blocks import Column, Table, Wording
from agreement.display.words import interval, one_line, written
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


def table_lines(table: Table, wording: Wording, suffix: str) -> Iterator[str]:
    return (_csv if suffix == "csv" else _latex)(table, wording)


def _csv(table: Table, wording: Wording) -> Iterator[str]:
    """Unrounded, with each interval's ends and each item's text in columns of their own."""
    rows = iter(table.rows)
    first = list(islice(rows, 1))
    names, texts = [], {}
    for key, _, style, _ in table.columns:
        names.append(key)
        if style == "item" and wording.texts:
            texts["text" if key == "item" else f"{key}_text"] = key
            names.append(list(texts)[-1])
        extras = ["topic", "target"] if key == "item" else []
        extras += [f"{key}_{part}" for part in ("low", "high", "range", "se", "n", "undefined")]
        names += [name for name in extras if first and name in first[0]]
    whole = (
        row | {name: wording.texts.get(row[key]) for name, key in texts.items()} for row in chain(first, rows)
    )
    return spreadsheet_csv_lines(names, whole)


def escaped(text: str) -> str:
    return re.sub(r"-(?=-)", "-{}", one_line(text).translate(ESCAPES))


def _latex(table: Table, wording: Wording) -> Iterator[str]:
    long = (table.count or 0) > ROWS_ON_A_PAGE
    columns = table.shown_columns
    wide = [column for column in columns if column.style == "item" and wording.texts]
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
    for row in table.rows:
        yield " & ".join(escaped(_cell(column, row, wording)) for column in columns) + " \\\\\n"
    yield "\\bottomrule\n" + ("\\end{longtable}\n" if long else "\\end{tabular}\n\\end{table}\n")


def _cell(column: Column, row: Json, wording: Wording) -> str:
    key, style = column.key, row.get(f"{column.key}_style", column.style)
    text = written(row.get(key), style)
    if column.ranged and row.get(f"{key}_low") is not None:
        ends = interval(row[f"{key}_low"], row[f"{key}_high"], style, row.get(f"{key}_range"))
        return f"{text} [{ends.replace(' to ', ', ')}]"
    return (wording.texts.get(text) or text) if column.style == "item" else text
