import csv
import io
import random

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from studies.errors import Refusal
from studies.tables import parse_table
from studies.tables.writing import csv_lines, jsonl_lines
from tests.studies.tables.test_writing import as_xlsx

COLUMNS = ["id", "text", "label"]
seeded = settings(derandomize=True, deadline=None, database=None, max_examples=150)
awkward = st.sampled_from(
    [*',;\t|"\r\n =\\', "\r\n", "🙂", "é", "007", "NA", "text", "\ufeff", "_x000D_", "\u2028"]
)
cells = st.lists(awkward | st.characters(codec="utf-8", exclude_categories=["Cc", "Cs"]), max_size=6).map(
    "".join
)
tables = st.lists(
    st.fixed_dictionaries({"id": st.integers(0, 10**19).map(str), "text": cells, "label": cells}),
    min_size=1,
    max_size=5,
)


def read(data, name="table.csv"):
    return list(parse_table(data, name, expect=COLUMNS).rows())


@seeded
@given(tables)
def test_what_is_written_is_read_back(rows):
    assert read("".join(csv_lines(COLUMNS, rows)).encode()) == rows
    assert read("".join(jsonl_lines(rows)).encode(), "table.jsonl") == rows


@settings(seeded, max_examples=60)
@given(tables)
def test_a_workbook_is_read_back(rows):
    assert read(as_xlsx(COLUMNS, rows), "table.xlsx") == rows


@seeded
@given(
    tables,
    st.sampled_from(",;\t|"),
    st.sampled_from([csv.QUOTE_MINIMAL, csv.QUOTE_ALL]),
    st.sampled_from(["utf-8", "utf-8-sig", "utf-16"]),
)
def test_any_dialect_is_read(rows, separator, quoting, encoding):
    out = io.StringIO(newline="")
    writer = csv.DictWriter(out, COLUMNS, delimiter=separator, quoting=quoting)
    writer.writeheader()
    writer.writerows(rows)
    assert read(out.getvalue().encode(encoding)) == rows


def damage(data, chance):
    data = bytearray(data)
    for _ in range(chance.randint(1, 4)):
        place = chance.randrange(len(data) + 1)
        insert = chance.choice([b"", chance.randbytes(2), *(bytes([byte]) for byte in b'",;\t\r\n{[\\')])
        data[place : place + chance.choice([0, 1, 5, 10**6])] = insert
    return bytes(data)


@pytest.mark.parametrize("form", ["csv", "tsv", "utf-16", "jsonl", "xlsx"])
def test_a_damaged_file_is_read_or_refused(form):
    rows = [{"id": str(number), "text": 'a, "b"\né🙂', "label": "x"} for number in range(3)]
    text = "".join(csv_lines(COLUMNS, rows))
    data = {
        "csv": text.encode(),
        "tsv": text.replace(",", "\t").encode(),
        "utf-16": text.encode("utf-16"),
        "jsonl": "".join(jsonl_lines(rows)).encode(),
        "xlsx": as_xlsx(COLUMNS, rows),
    }[form]
    chance = random.Random(1)
    for _ in range(200):
        try:
            table = parse_table(damage(data, chance), "upload", expect=COLUMNS)
        except Refusal as refusal:
            assert str(refusal).startswith("upload")
        else:
            assert len(list(table.rows())) == len(table)
