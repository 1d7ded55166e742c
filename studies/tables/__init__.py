"""The one table reader: CSV, TSV, JSON Lines, JSON, XLSX and Parquet as people save them, every cell a string."""

from studies.tables.framing import Framing
from studies.tables.reading import parse_table, read_table
from studies.tables.table import Table, column_key

__all__ = ["Framing", "Table", "column_key", "parse_table", "read_table"]
