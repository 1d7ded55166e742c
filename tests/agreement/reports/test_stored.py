"""What is served from a stored report's parts is what its whole result would give."""

import json

import pytest

from agreement import models
from agreement.analysis.answers import for_sharing
from agreement.display.blocks import TableBlock
from agreement.display.csv_and_latex import table_lines
from agreement.display.outline import blocks
from agreement.models import CONTENT, Report, ReportPart
from agreement.reports import stored_tables
from agreement.reports import tasks as reports
from agreement.reports.showing import wording_of
from studies.errors import Refusal
from studies.jobs import start_job
from studies.models import Item
from tests.agreement.reports.made import answer, page_path, report_of
from tests.support.clients import ok
from tests.support.in_process import round_of, run_queued_jobs


@pytest.fixture
def voted(api, monkeypatch):
    monkeypatch.setattr(stored_tables, "RUN", 3)
    monkeypatch.setattr(models, "PIECE", 1000)
    round = api.launch("agreement", 8, judgments_per_unit=12)
    answer(round, [{"team": team} for team in ["north", "south"] * 5 + ["west"]])
    report_of(round, group_by="team")
    return round


def test_every_table_and_the_shared_result_come_whole(api, voted):
    safe, wording = for_sharing(Report.objects.get().result), wording_of(round_of(voted))
    tables = {key: block for key, block in blocks(safe, wording) if isinstance(block, TableBlock)}
    assert {"items", "group-items", "annotators"} <= tables.keys()
    for key, table in tables.items():
        served = api.get(f"{voted.path}report/tables/{key}.csv").content.decode()
        assert served == "".join(table_lines(table, wording, "csv")), key
    shared = ok(api.get(f"{voted.path}report/", params={"share": "true"}))
    assert shared == {"up_to_date": True, "failure": None, **safe}
    assert "west" not in json.dumps(shared)


def test_pages_do_without_the_whole_result_and_show_the_present_texts(api, signed_in, voted):
    ReportPart.objects.filter(name=CONTENT).delete()
    Item.objects.filter(key="i5").update(text="Die GROSSE Straße")
    ada, path = signed_in("ada"), page_path(voted)
    for below in ("", "summary/"):
        assert ada.get(path + below).status_code == 200
    assert "GROSSE" in api.get(f"{voted.path}report.html").text
    rows = ada.get(path + "tables/items/", {"sort": "-item"}).context["table"]["rows"]
    assert [row[0]["item"] for row in rows] == [f"i{number}" for number in range(7, -1, -1)]
    found = ada.get(path + "tables/items/", {"search": "große I5 strasse"}).context["table"]["rows"]
    assert [row[0]["text"] for row in found] == ["Die GROSSE Straße"]


def test_a_download_outlives_its_report(signed_in, voted):
    download = signed_in("ada").get(f"/api/v1/{voted.path}report/tables/items.csv")
    Report.objects.all().delete()
    assert len(b"".join(download.streaming_content).splitlines()) == 1 + 8


def test_a_report_without_stored_tables_gets_them_when_opened(api, voted):
    address = f"{voted.path}report/tables/items.csv"
    before = api.get(address).content
    ReportPart.objects.exclude(name=CONTENT).delete()
    Report.objects.update(outline={"version": 5})
    assert "west" not in api.get(f"{voted.path}report/", params={"share": "true"}).text
    assert api.get(address).content == before


@pytest.mark.parametrize("earlier_report", [False, True])
def test_the_cause_of_a_failure_shows_until_a_report_succeeds(api, signed_in, monkeypatch, earlier_report):
    round, ada = api.launch(), signed_in("ada")
    answer(round, [{}] * 2)
    model = round_of(round)
    if earlier_report:
        report_of(round)

    def showing():
        replies = [ada.get(page_path(round) + below) for below in ("", "summary/")]
        return ["Out of luck." in reply.text for reply in [*replies, api.get(f"{round.path}report/")]]

    def refuse(*arguments):
        raise Refusal("Out of luck.")

    with monkeypatch.context() as patched:
        patched.setattr(reports, "compute_report", refuse)
        start_job("write_report", model.study, model)
        run_queued_jobs()
    assert showing() == [True] * 3
    start_job("write_report", model.study, model)
    assert showing() == [True] * 3
    run_queued_jobs()
    assert showing() == [False] * 3
