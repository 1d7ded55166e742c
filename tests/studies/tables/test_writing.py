import csv
import io

import openpyxl
import pytest

from studies.errors import TooLarge
from studies.tables.writing import csv_lines, jsonl_lines, spreadsheet_csv_lines, write_xlsx

FORMULAS = ["=1+1", "+A1", "-A1", "@SUM(A1)", " =1", "\t=1"]


def as_xlsx(columns, rows):
    out = io.BytesIO()
    write_xlsx(out, columns, rows)
    return out.getvalue()


def test_csv_takes_mappings_and_sequences():
    rows = [{"a": "=1", "c": True}, [None, float("nan"), {"é": [1]}]]
    assert list(csv_lines("abc", rows)) == ["a,b,c\r\n", "=1,,true\r\n", ',,"{""é"": [1]}"\r\n']


def test_rows_are_fetched_only_as_lines_are_asked_for():
    rows = iter([["1"], ["2"]])
    lines = csv_lines(["id"], rows)
    assert [next(lines), next(lines), next(rows)] == ["id\r\n", "1\r\n", ["2"]]


def test_a_json_line_is_one_line_for_every_reader():
    (line,) = jsonl_lines([{"text": "a\u2028b\x85c\r\n🙂"}])
    assert len(line.splitlines()) == 1
    assert "🙂" in line


def test_spreadsheet_csv_starts_no_formula():
    content = "".join(spreadsheet_csv_lines(["=name"], [[cell] for cell in [*FORMULAS, "a;=1", "-1", -0.5]]))
    assert content.startswith("\ufeff")
    assert '"a;=1"' in content
    cells = [cell for (cell,) in csv.reader(io.StringIO(content[1:]))]
    assert cells == ["'=name", *("'" + formula for formula in FORMULAS), "a;=1", "-1", "-0.5"]


def test_xlsx_keeps_text_as_text():
    texts = [*FORMULAS, "007", "1234567890123456789", "https://example.org", "{=1}", "<r><b/></r>"]
    content = as_xlsx(["text", "score"], [[text, 0.5] for text in texts])
    rows = list(openpyxl.load_workbook(io.BytesIO(content)).active.iter_rows(min_row=2))
    assert [text.value for text, _ in rows] == texts
    assert {(text.data_type, text.hyperlink, score.value) for text, score in rows} == {("s", None, 0.5)}


def test_xlsx_is_the_same_each_time():
    assert as_xlsx(["a"], [["b"]]) == as_xlsx(["a"], [["b"]])


def test_xlsx_refuses_to_cut_a_text():
    with pytest.raises(TooLarge, match="Row 2 has a text longer"):
        as_xlsx(["text"], [["a" * 40_000]])
