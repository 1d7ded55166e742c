"""The model-written files in `files/`, each with one trait of a real export or a team's spreadsheet."""

import csv
import io
import json
import shlex
from pathlib import Path

import pytest
from django.core.management import call_command

from studies.errors import Refusal

FILES = Path(__file__).parent / "files"
EXPECTED = list(csv.DictReader(io.StringIO((FILES / "expected.csv").read_text())))
WITHOUT_ALPHA = {
    "bws_long.csv": 48,
    "bws_second_header.csv": 48,
    "doccano_spans": 60,
    "spans_stance_only.json": 24,
}


def analyze(*arguments):
    call_command("analyze", *map(str, arguments), stdout=(out := io.StringIO()), verbosity=0)
    return out.getvalue()


def commands_in(question):
    lines = [line.strip() for line in str(question).splitlines()]
    return [shlex.split(line)[2:] for line in lines if line.startswith("standpoint analyze ")]


def alpha_of(report):
    return report["measures"]["krippendorff_alpha"]["value"]


@pytest.mark.parametrize("row", EXPECTED, ids=[row["file"] for row in EXPECTED])
def test_the_right_value_or_a_question_whose_first_answer_gives_it(row, tmp_path):
    arguments = [
        FILES / row["file"],
        *row["options"].split(),
        "--json",
        "--save-layout",
        tmp_path / "layout.json",
    ]
    try:
        report = json.loads(analyze(*arguments))
    except Refusal as question:
        assert row["may_ask"] == "yes", question
        report = json.loads(analyze(*commands_in(question)[0]))
    if row["alpha"]:
        assert alpha_of(report) == pytest.approx(float(row["alpha"]), abs=5e-4)
    else:
        assert report["counts"]["judgments"] == WITHOUT_ALPHA.get(row["file"], 40)
    assert json.loads((tmp_path / "layout.json").read_text()) == report["source"]["layout"]
    assert report["source"]["reading"][0].startswith(f"Read as {report['source']['format']}: ")


def test_a_saved_layout_reads_the_next_file_and_options_change_it(tmp_path):
    layout = tmp_path / "layout.json"
    analyze(
        FILES / "extra_sd.csv",
        "--column",
        "annotators=Ann,Bo,Cy",
        "--level",
        "interval",
        "--save-layout",
        layout,
    )
    with pytest.raises(Refusal, match="'-99'") as question:
        analyze(FILES / "ratings_minus99.csv", "--layout", layout, "--json", "--seed", 3)
    first = commands_in(question.value)[0]
    assert first[1:] == ["--seed", "3", "--json", "--layout", str(layout), "--missing=-99"]
    assert alpha_of(json.loads(analyze(*first))) == pytest.approx(0.8243, abs=5e-4)


def test_the_summary_opens_with_how_the_file_was_read():
    assert "60 judgments of 20 items by 3 annotators" in "".join(
        analyze(FILES / "decimal_comma.csv").splitlines()[:4]
    )


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        (["--encoding", "klingon"], "no encoding 'klingon'"),
        (["--skip-rows", "last"], "skip_rows"),
        (["--layout", FILES / "expected.csv"], "expected.csv is no layout"),
        (["--header", "99"], "row 99 is empty"),
        (["--labels", "favor,against"], "row 3, column 'Ann': 'NONE' is not one of the labels"),
        (["--column", "colour=Ann"], "The roles are"),
    ],
)
def test_a_wrong_layout_is_refused_with_its_cause(options, cause):
    with pytest.raises(Refusal, match=cause):
        analyze(FILES / "mixed_case.csv", *options)


@pytest.mark.parametrize(
    ("name", "old", "new"),
    [
        ("coders_beside_category.csv", "favor", "favor."),
        ("coders_beside_category.csv", "favor", "\uff46\uff41\uff56\uff4f\uff52"),
        ("half_points.csv", "1.50", "1.5E+00"),
    ],
)
def test_another_way_of_typing_a_label_changes_no_figure(tmp_path, name, old, new):
    text = (FILES / name).read_text()
    (tmp_path / name).write_text(text.replace(old, new, 3))
    named = ["--column", "annotators=Ann,Bo,Cy", "--json"]
    before, after = (alpha_of(json.loads(analyze(folder / name, *named))) for folder in (FILES, tmp_path))
    assert old in text and after == pytest.approx(before)
