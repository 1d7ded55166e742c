"""The one table reader: CSV, TSV, JSON Lines, JSON, XLSX and Parquet as people save them, every cell a string."""

from studies.tables.reading import parse_table, read_table
from studies.tables.table import FOUND, Framing, Table, column_key, grouped, listing, shorten, tally
