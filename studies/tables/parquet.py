"""Parquet files, whose typed values become text as those of JSON do."""

import io
import json
import math
from collections.abc import Iterator
from typing import IO, Any

from studies.errors import Refusal
from studies.tables import limits
from studies.tables.records import tabulate
from studies.tables.table import Table


def is_parquet(data: bytes) -> bool:
    return data.startswith(b"PAR1") and b"\0" in data


def read_parquet(name: str, data: bytes) -> Table:
    return tabulate(name, parquet_records(name, io.BytesIO(data)), "row")


def parquet_records(name: str, source: IO[bytes]) -> Iterator[tuple[int, dict[str, Any]]]:
    import pyarrow as pa
    from pyarrow import parquet

    def records() -> Iterator[dict[str, Any]]:
        size = 0
        # A long text that is stored once for many rows grows only here.
        for batch in file.iter_batches(100, use_threads=False):
            limits.check_unpacked(name, size := size + batch.nbytes)
            yield from ({key: _text(value) for key, value in row.items()} for row in batch.to_pylist())

    try:
        file = parquet.ParquetFile(source)
        about = file.metadata
        limits.check_shape(name, about.num_rows, about.num_columns)
        groups = map(about.row_group, range(about.num_row_groups))
        limits.check_unpacked(name, sum(group.total_byte_size for group in groups))
        yield from enumerate(records(), 1)
    except (pa.ArrowException, OSError, OverflowError, UnicodeError):
        raise Refusal(f"{name} is a Parquet file that is cut off or damaged.") from None


def _text(value: Any) -> str:
    if value is None or (isinstance(value, float) and math.isnan(value)):
        return ""
    if isinstance(value, bool | list | dict):
        return json.dumps(value, ensure_ascii=False, default=str)
    return str(value)
