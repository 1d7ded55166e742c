"""Estimates as plain text."""

from collections.abc import Iterator

from agreement.display.blocks import TableBlock, Wording
from agreement.display.tables import cells
from agreement.display.terminal import heading, wrapped
from agreement.display.words import one_line
from agreement.estimates.display.blocks import tables_of
from agreement.estimates.display.words import alt_test_in_words, margin_in_words, worth_in_words
from agreement.estimates.options import EstimateReport

MOST_ROWS = 100
WIDEST = 30


def estimate_lines(report: EstimateReport) -> Iterator[str]:
    yield from wrapped(report["headline"])
    yield from wrapped(worth_in_words(report))
    for table in tables_of(report).values():
        if table.count:
            yield from _table(table)
    steps = [
        f"{margin_in_words(report, step['margin'])}: about {step['more']:,} more items, drawn at random"
        for step in report["precision"]
    ]
    for title, lines in (("Notes", report["warnings"]), ("More precision", steps)):
        yield from heading(title) if lines else ()
        for line in lines:
            yield from wrapped(line, "- ")
    yield from heading("Could the model replace an annotator?")
    yield from wrapped(alt_test_in_words(report["alt_test"]))
    yield from heading("Methods")
    yield from wrapped(report["methods"])


def _table(table: TableBlock) -> Iterator[str]:
    rows = [cells(table, row, Wording({})) for row in list(table.rows)[:MOST_ROWS]]
    texts = [
        [one_line(column.title, WIDEST) for column in table.columns],
        *(
            [one_line(one["text"], WIDEST) + (one["detail"] and f" ({one['detail']})") for one in row]
            for row in rows
        ),
    ]
    widths = [max(map(len, column)) for column in zip(*texts, strict=True)]
    yield from heading(table.title)
    yield from wrapped(table.note)
    for row in texts:
        aligned = zip(row, widths, table.columns, strict=True)
        yield "  ".join(
            text.rjust(width) if one.numeric else text.ljust(width) for text, width, one in aligned
        ).rstrip()
    if (table.count or 0) > len(rows):
        yield f"The first {len(rows)} of {table.count:,} rows. --json has all of them."
