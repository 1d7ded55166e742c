import csv
import io
import json
import subprocess
import sys
import zipfile

import openpyxl
import pytest

from studies.errors import Refusal, TooLarge
from studies.tables import Framing, limits, parse_table, read_table

EXPECT = ["id", "text"]
ROWS = [
    {"id": "007", "text": "Größe, „Maß“; €5 | mehr"},
    {"id": "1234567890123456789", "text": ' two  spaces\r\nand a "line" '},
    {"id": "None", "text": "NA"},
]


def read(content, name="items.csv", expect=EXPECT):
    return parse_table(content.encode() if isinstance(content, str) else content, name, expect=expect)


def rows(*arguments, **options):
    return list(read(*arguments, **options).rows())


def saved(separator=",", **options):
    out = io.StringIO(newline="")
    writer = csv.DictWriter(out, EXPECT, delimiter=separator, **options)
    writer.writeheader()
    writer.writerows(ROWS)
    return out.getvalue()


def workbook(**sheets):
    book = openpyxl.Workbook()
    book.remove(book.active)
    for title, cells in sheets.items():
        sheet = book.create_sheet(title)
        for row in cells if isinstance(cells, list) else []:
            sheet.append(row)
        for place, value in cells.items() if isinstance(cells, dict) else []:
            sheet[place] = value
    out = io.BytesIO()
    book.save(out)
    return out.getvalue()


@pytest.mark.parametrize("expect", [EXPECT, ["text"], []])
@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
@pytest.mark.parametrize("separator", ",;\t|")
def test_separators_and_encodings_give_the_same_table(separator, encoding, expect):
    assert rows(saved(separator).encode(encoding), expect=expect) == ROWS


@pytest.mark.parametrize("expect", [EXPECT, []])
@pytest.mark.parametrize(
    "top", ["sep=;\r\n", "\n\n", ";\n", "My items\n", "My items;\n;\n", "Items, May 2024\n\n", "A\nB c\n\n"]
)
def test_what_stands_above_the_header_is_skipped(top, expect):
    assert rows(top + saved(";"), expect=expect) == ROWS


def test_a_title_that_is_a_column_name_or_as_wide_as_the_table():
    assert rows("Text\n\n" + saved()) == rows("Items, May 2024\n" + saved()) == ROWS


def test_a_data_row_is_not_taken_for_the_header():
    assert read("key,body\n1,text\n2,b\n").columns == ["key", "body"]


def test_rows_are_numbered_as_in_a_spreadsheet():
    table = read('Title\n\nid,text,,\n1,"a\nb",,\n,,,\n  \n2,c,,\n')
    assert table.columns == ["id", "text"]
    assert [table.where(index) for index in range(len(table))] == ["items.csv, row 4", "items.csv, row 7"]
    assert "row 3 is the header" in table.warnings[0]


def test_columns_are_found_however_they_are_spelt():
    table = read(" Item_ID ,Tweet Text\n1,a\n", expect=[])
    assert table.find("id", "item id") == "Item_ID"
    assert table.find("label") is None
    assert table.column("tweet_text") == ["a"]
    with pytest.raises(Refusal, match=r"needs a column 'label'.*'Item_ID', 'Tweet Text'"):
        table.require("label", "stance")


def test_a_data_frame_index_gets_a_name():
    assert rows(",text\n0,a\n") == [{"column 1": "0", "text": "a"}]


def test_spaces_after_separators_are_padding_only_if_the_header_has_them():
    assert rows('id, text\n1, "a, b"\n') == [{"id": "1", "text": "a, b"}]
    assert rows("id,text\n1, a\n") == [{"id": "1", "text": " a"}]


@pytest.mark.parametrize("expect", [EXPECT, []])
@pytest.mark.parametrize("texts", [["a, b", "c"], ["a, b", "c, d"], ["a", "b; c, d", 'say "no"']])
def test_a_single_column_keeps_its_commas(texts, expect):
    assert read("\n".join(["text", *texts]), expect=expect).column("text") == texts


def test_stray_quotation_marks_in_plain_tsv_swallow_no_rows():
    texts = ['"opens', "between", 'closes"', '"Whole"', '"Quote" - author']
    content = "ID\tText\tStance\r\n" + "".join(f"{n}\t{text}\tNONE\r\n" for n, text in enumerate(texts))
    assert read(content).column("text") == texts


def test_utf8_that_looks_like_noise_is_still_utf8():
    text = "😂😂🔥™©®¿¡§±°ÃÂ" * 30
    assert rows(f"text\n{text}\n") == [{"text": text}]


def test_an_old_encoding_is_announced_even_if_only_the_last_letter_shows_it():
    table = read(("id,text\n" + "1,plain\n" * 5000 + "2,café\n").encode("cp1252"))
    assert table.column("text")[-1] == "café"
    assert "which gives 'café'" in table.warnings[0]


@pytest.mark.parametrize(
    ("encoding", "text"),
    [
        ("cp1250", "Příliš mnoho řidičů jezdí přes naše náměstí, a děti se bojí."),
        ("cp1252", "Les élèves préfèrent aller à l’école à vélo, même en hiver."),
        ("cp1251", "Велосипедные дорожки нужны каждому большому городу."),
        ("shift_jis", "自転車の道路をもっと広くするべきだと思います。"),
        ("utf-16-le", "Größere Radwege für alle"),
    ],
)
def test_other_alphabets(encoding, text):
    assert rows(f'id,text\n1,"{text}"\n'.encode(encoding)) == [{"id": "1", "text": text}]


def test_a_chosen_encoding_stands_or_is_refused():
    content = "text\nè\n".encode("cp1252")
    table = parse_table(content, "a.csv", framing=Framing("windows-1250"))
    assert (table.column("text"), table.framing.encoding, table.accented) == (["č"], "Windows-1250", ["č"])
    for encoding, cause in (
        ("utf-8", "line 2 is not text in UTF-8"),
        ("klingon", "no encoding"),
        ("zlib", "no encoding"),
    ):
        with pytest.raises(Refusal, match=cause):
            parse_table(content, "a.csv", framing=Framing(encoding))


@pytest.mark.parametrize("header", ["BMI", "ID3", "MZ", "OTTO", "RIFF", "paid"])
def test_text_is_not_taken_for_something_else(header):
    text = "1+AGE- and ~{<:Ky2;S{#,NpJ)l6HK!#~} 1.23457E+18"
    assert rows(f'{header},text\n1.23457E+18,"{text}"\n') == [{header: "1.23457E+18", "text": text}]


def test_the_header_can_be_chosen():
    def columns(content, **framing):
        return parse_table(content.encode(), "a.csv", framing=Framing(**framing)).columns

    assert columns("a,b\n1,2\n", header=0) == ["column 1", "column 2"]
    assert columns("x,y\na,a\n1,2\n", header=2) == ["a", "a (2)"]
    assert columns(",Ann,,Bo,\nid,x,y,x,y\n1,2,3,4,5\n", header=1, header_rows=2) == [
        "id",
        "Ann x",
        "Ann y",
        "Bo x",
        "Bo y",
    ]


def test_last_columns_that_are_empty_throughout_may_be_left_off():
    assert rows("id,text,Approve\n1,a\n") == [{"id": "1", "text": "a", "Approve": ""}]


@pytest.mark.parametrize("name", ["items.jsonl", "upload"])
def test_json_lines_and_arrays(name):
    lines = "\r\n\r\n".join(map(json.dumps, ROWS))
    assert rows(lines, name) == rows(json.dumps(ROWS, indent=1), name) == ROWS
    assert read(lines, name).where(1) == f"{name}, line 3"


def test_json_values_keep_their_spelling():
    content = (
        '{"id": 1234567890123456789, "a": 1.10, "b": true, "c": null}\n{"d": {"e": [1.0, "é"]}, "c": NaN}'
    )
    assert rows(content, "a.jsonl") == [
        {"id": "1234567890123456789", "a": "1.10", "b": "true", "c": "", "d": ""},
        {"id": "", "a": "", "b": "", "c": "", "d": '{"e": [1.0, "é"]}'},
    ]


def test_a_workbook_gives_what_its_cells_show():
    cells = [[], [None, "My items"], [], [None, "id", "text"], [None, 7, "007"], [], [None, 1e-05, True]]
    table = read(workbook(Notes=[["Read me"]], Empty=[], Items=cells), "wrongly named.csv")
    assert list(table.rows()) == [{"id": "7", "text": "007"}, {"id": "0.00001", "text": "TRUE"}]
    assert table.where(1) == "wrongly named.csv, row 7"
    assert "only the sheet 'Items' was read, not 'Notes'" in table.warnings[-1]


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ("", "is empty"),
        (" \n\n", "is empty"),
        ('id,text\n1,a\n2,"cut', "row 3: a quotation mark .* never closes"),
        ('id\ttext\n1\ta\n2\t"cut', "row 3: a quotation mark .* never closes"),
        ('id,text\n1,"a" b\n', "row 2: a cell starts with a quotation mark"),
        ("id,text\n1,a\n2,b, c\n", "row 3 has 3 cells"),
        ("id,text,\n1,b, c\n", "row 2 has 3 cells"),
        ("id,text\n1,a\n2", "row 3 has only 1"),
        ("id,text,Text\n1,a,b\n", "row 1: two columns are named 'Text'"),
        ("id,text\n1,a\0\n", "is not text"),
        ("id,text\n1.23457E+18,a\n", "row 2: 'id' is 1.23457E.18, a long id"),
        (b"%PDF-1.7\n", "not text .*application/pdf"),
        (b"\x89PNG\r\n\x1a\n", "not text .*image/png"),
        (b"\xd0\xcf\x11\xe0\xa1\xb1\x1a\xe1" + bytes(100), "not text .*as CSV or XLSX"),
        ('{"id": "1"}\n{"id": "cut', "line 2 is not valid JSON.*cut off"),
        ('{"id": "1"}\n[1]', "line 2: expected an object"),
        ('{"id": "1", "id": "2"}', "line 1: .* key 'id' twice"),
        ('[{"text": "a"}, {"text": "\\ud83d"}]', "record 2: .*lone surrogate"),
        ('[{"id": "1"},\n"id": "2"}]', "line 2 is not valid JSON"),
        ('[{"id": "1"},\n{"id": "2"}', "line 2 is not valid JSON.*cut off"),
        ('[{"id": "1"}] more', "line 1 is not valid JSON: Extra data"),
        ('{"text": ["\\u0000"]}', "line 1: .*NUL"),
        pytest.param('{"a": ' + "[" * 60 + "]" * 60 + "}", "nested more than", id="deep"),
        pytest.param("[" * 100_000, "nested more than", id="very deep"),
        pytest.param(workbook(A=[EXPECT, [1234567890123456789, "a"]]), "row 2: .*rounded", id="rounded"),
        pytest.param(workbook(A=[EXPECT])[:-200], "cut off", id="cut workbook"),
        pytest.param(workbook(A={"A1": "id", "XFD1048576": "x"}), "more than .* cells", id="far cell"),
    ],
)
def test_bad_files_are_refused_with_the_cause(content, cause):
    with pytest.raises(Refusal, match=f"^items.csv.*{cause}"):
        read(content)


@pytest.mark.parametrize("content", [saved(), json.dumps(ROWS)], ids=["csv", "json"])
@pytest.mark.parametrize(
    "limit", ["MAX_FILE_BYTES", "MAX_ROWS", "MAX_COLUMNS", "MAX_CELLS", "MAX_CELL_CHARACTERS"]
)
def test_limits(monkeypatch, tmp_path, limit, content):
    monkeypatch.setattr(limits, limit, 1)
    (tmp_path / "upload").write_text(content)
    with pytest.raises(TooLarge, match=r"^items.csv.* than "):
        read_table(tmp_path / "upload", "items.csv")


def test_an_archive_is_measured_before_it_is_unpacked(monkeypatch):
    monkeypatch.setattr(limits, "MAX_UNPACKED_BYTES", 1_000_000)
    out = io.BytesIO(workbook(A=[EXPECT]))
    with zipfile.ZipFile(out, "a", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("xl/padding.xml", " " * 2_000_000)
    with pytest.raises(TooLarge, match="unpacks to more than 1 MB"):
        read(out.getvalue())


def test_a_missing_file_is_refused(tmp_path):
    with pytest.raises(Refusal, match=r"gone.csv cannot be read"):
        read_table(tmp_path / "gone.csv")


def test_the_reader_needs_neither_django_nor_numpy():
    code = "import sys, studies.tables.writing; print({'django', 'numpy'} & set(sys.modules))"
    assert subprocess.check_output([sys.executable, "-c", code], text=True).strip() == "set()"
