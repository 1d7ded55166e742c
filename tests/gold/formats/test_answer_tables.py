"""A round's raw answers as CSV and XLSX."""

import csv
import io
import tempfile

import pytest
from openpyxl import load_workbook

from crowd.quality.actions import exclude_participant
from gold.formats import answers
from studies.judgments import read_judgments
from studies.models import Assignment, Participant
from tests.agreement.reports.made import analyzed, answer, report_of
from tests.support.clients import ok, refusal, some_items

ODD = ["=1+1", "'=1+1", "-a", "007", "@SUM(A1)", "NA"]
ITEMS = [
    item | {"id": id, "text": f"{id} {item['text']}", "target": ("Trams", "Tolls")[n % 2]}
    for n, (id, item) in enumerate(zip([*ODD, "g", "h"], some_items(8), strict=True))
]
FURTHER = [{"key": "tone", "type": "choice", "options": ["calm", "rude"]}, {"key": "why", "type": "text"}]


def rows_of(round):
    return list(csv.DictReader(io.StringIO(round.researcher.get(f"{round.path}answers.csv").text[1:])))


@pytest.mark.parametrize(
    ("kind", "settings", "measures"),
    [
        ("stance", {"questions": FURTHER}, ["krippendorff_alpha", "percent_agreement"]),
        ("spans", {"targets": ["parking", "safety"]}, ["krippendorff_alpha", "masi_alpha", "boundary_f1"]),
        ("agreement", {"allow_pass": True}, ["polarization", "krippendorff_alpha"]),
        ("bws", {"ask_agreement": True}, ["counting_model_correlation"]),
    ],
)
def test_both_files_read_back_to_the_rounds_own_figures(api, tmp_path, kind, settings, measures):
    round = api.launch(kind, ITEMS, judgments_per_unit=4, settings=settings)
    answer(round, [{}] * 4)
    exclude_participant(Participant.objects.first(), "Too fast")
    last = Assignment.objects.order_by("-id")
    Assignment.objects.filter(pk=last[0].pk).update(surplus=True)
    Assignment.objects.filter(pk=last[1].pk).update(purpose="repeat")
    ok(
        api.post(
            f"{round.path}curation/decisions/",
            json={"item": "h", "action": "exclude", "revision": 0, "note": "Spam"},
        )
    )
    report, rows = report_of(round), rows_of(round)
    assert len(rows) == len(round.answers())
    reasons = {
        "",
        "excluded participant",
        "surplus",
        "repeat",
        *["excluded item"] * (kind in ("agreement", "bws")),
    }
    assert {row["not_counted_because"] for row in rows} == reasons
    assert sum(row["counted"] == "true" for row in rows) == report["counts"]["judgments"]
    for suffix in ("csv", "xlsx"):
        (path := tmp_path / f"answers.{suffix}").write_bytes(api.get(f"{round.path}answers.{suffix}").content)
        assert set(ODD) <= set(read_judgments(path).item_ids)
        found = analyzed(path)
        assert found["counts"]["judgments"] == report["counts"]["judgments"]
        for measure in measures:
            assert found["measures"][measure]["value"] == pytest.approx(report["measures"][measure]["value"])
        if kind == "stance":
            ours, theirs = ({"tone": one["questions"]["tone"], **one["targets"]} for one in (report, found))
            assert {name: part["distribution"] for name, part in theirs.items()} == {
                name: {
                    label: n
                    for label, n in part["distribution"].items()
                    if label in theirs[name]["distribution"]
                }
                for name, part in ours.items()
            }


def test_the_columns_begin_as_a_releases_and_no_text_is_a_formula(api, signed_in):
    round = api.launch("stance", ITEMS, judgments_per_unit=1, settings={"questions": FURTHER})
    answer(round, [{}])
    rows = rows_of(round)
    assert list(rows[0])[:7] == ["item", "annotator", "label", "tone.label", "why.text", "text", "target"]
    assert not any(cell.startswith(("=", "@", "-", "+")) for row in rows for cell in row.values())
    sheet = load_workbook(io.BytesIO(api.get(f"{round.path}answers.xlsx").content)).active
    assert sheet["A2"].value == "=1+1" and all(cell.data_type != "f" for row in sheet for cell in row)
    page = signed_in("ada").get(f"/{round.path}").text
    assert "answers.csv" in page and f"up to {answers.MOST_IN_XLSX:,} answers" in page


def test_a_withdrawal_reaches_the_next_download_and_no_file_stays(api, tmp_path, monkeypatch):
    (folder := tmp_path / "scratch").mkdir()
    monkeypatch.setattr(tempfile, "tempdir", str(folder))
    round = api.launch("elicit", 2, settings={"prompts": [{"topic": "Trams"}], "count": 2})
    answer(round, [{}] * 2)
    gone = rows_of(round)[0]["annotator"]
    assert api.get(f"{round.path}answers.xlsx").content.startswith(b"PK") and not list(folder.iterdir())
    ok(api.post(f"studies/{round.study}/participants/{gone}/withdraw/", json={"confirm": gone}))
    rows = rows_of(round)
    assert rows and all(row["annotator"] != gone and row["assertion.text"] for row in rows)
    monkeypatch.setattr(answers, "MOST_IN_XLSX", 0)
    assert "Choose CSV" in refusal(api.get(f"{round.path}answers.xlsx"), 413)
