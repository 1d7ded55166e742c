"""Any table as JSON Lines, Parquet or XLSX, and one split of it as CSV."""

import tempfile
from collections.abc import Iterable, Iterator, Sequence
from typing import Any

from gold.formats.streams import BLOCK, Chunks, Sink, text_chunks
from gold.releases.tables import StoredTable
from studies.db.batches import batches
from studies.errors import TooLarge
from studies.tables.writing import XLSX_ROWS, Row, csv_lines, jsonl_lines, write_xlsx

ROW_GROUP = 10_000
SPAN = {"start": "integer", "end": "integer", "quote": "text", "target": "text", "stance": "text"}
PARTS = {
    "spans": SPAN,
    "answered_spans": SPAN | {"answer": "text"},
    "targets": {"target": "text", "stance": "text", "votes": "integer", "share": "number"},
}
"""For the types that are lists of objects: the type of each key."""


def rows_in(table: StoredTable, split: str | None) -> Iterable[dict[str, Any]]:
    """None is the whole table, and an empty string the rows that have no split."""
    return table.rows() if split is None else (row for row in table.rows() if (row["split"] or "") == split)


def as_csv(table: StoredTable, split: str) -> Chunks:
    return text_chunks(csv_lines(list(table.columns), rows_in(table, split)))


def as_jsonl(table: StoredTable) -> Chunks:
    return text_chunks(jsonl_lines(table.rows()))


def as_parquet(table: StoredTable, split: str | None = None) -> Iterator[bytes]:
    import pyarrow as pa
    from pyarrow import parquet

    types = {"text": pa.string(), "integer": pa.int64(), "number": pa.float64(), "boolean": pa.bool_()}
    types["texts"] = pa.list_(pa.string())
    for name, parts in PARTS.items():
        types[name] = pa.list_(pa.struct([(key, types[type]) for key, type in parts.items()]))
    schema, sink = pa.schema([(name, types[type]) for name, type in table.columns.items()]), Sink()
    with parquet.ParquetWriter(sink, schema) as writer:
        for rows in batches(rows_in(table, split), ROW_GROUP):
            writer.write_table(pa.Table.from_pylist(rows, schema))
            yield from sink.drain()
    yield from sink.drain()


def as_xlsx(table: StoredTable) -> Chunks:
    if table.size >= XLSX_ROWS:
        raise TooLarge(f"A sheet holds at most {XLSX_ROWS:,} rows. Choose CSV or Parquet instead.")
    return xlsx_chunks(list(table.columns), table.rows())


def xlsx_chunks(columns: Sequence[str], rows: Iterable[Row]) -> Iterator[bytes]:
    """Written out before the first byte is sent, because a cell may turn out to be too long."""
    with tempfile.TemporaryFile() as file:
        write_xlsx(file, columns, rows)
        file.seek(0)
        yield from iter(lambda: file.read(BLOCK), b"")
