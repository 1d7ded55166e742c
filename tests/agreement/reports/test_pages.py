"""The report's pages, for each shape of data."""

import re

import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext

from agreement.models import Report
from tests.agreement.reports.made import answer, page_path, report_of
from tests.support.clients import some_items
from tests.support.in_process import run_queued_jobs

QUESTIONS = [
    {"key": "hateful", "type": "choice", "options": ["yes", "no"]},
    {"key": "offence", "type": "scale"},
]
TOPICS = [item | {"topic": "ab"[n % 2]} for n, item in enumerate(some_items(12))]


@pytest.mark.parametrize(
    ("kind", "settings", "expected"),
    [
        ("stance", {}, ["Confusion between labels", "α by topic", "α without them", "Dawid–Skene"]),
        (
            "rating",
            {"questions": QUESTIONS},
            ["Per question", "Cross-table: hateful by offence", "question=2"],
        ),
        ("spans", {"targets": ["parking", "safety"]}, ["Per specific target", "Boundary F1", "Topicality"]),
        (
            "agreement",
            {},
            ["Division by topic", "Most agreed", "Similarity threshold", r"spread −?\d\."],
        ),
        ("bws", {}, ["Split-half r by tuples", "Model score", "Items ranked by score"]),
        ("elicit", {"prompts": ["Bike lanes"]}, ["Free text is collected, not scored"]),
    ],
)
def test_each_shape(api, signed_in, kind, settings, expected):
    round = api.launch(kind, TOPICS, judgments_per_unit=4, settings=settings)
    answer(round, [{}] * 4, most=12)
    report, ada = report_of(round), signed_in("ada")
    page = ada.get(page_path(round)).text
    assert page.index(report["verdict"]["headline"]) < page.index("Methods paragraph")
    assert [words for words in [*expected, "4 simulated participants"] if not re.search(words, page)] == []
    assert report["verdict"]["headline"] in ada.get(page_path(round) + "summary/").text


def test_an_empty_page_says_what_to_do(api, signed_in):
    round, ada = api.launch(), signed_in("ada")
    assert "Share the round’s link" in ada.get(page_path(round)).text
    assert report_of(round)["verdict"]["level"] == "too_early"
    assert "Share the round’s link" in ada.get(page_path(round)).text
    answer(round, [{}])
    assert "Compute it now" in ada.get(page_path(round)).text
    assert "Computing the report" in ada.post(page_path(round), {"action": "compute"}, follow=True).text
    run_queued_jobs()
    assert "too early to tell" in ada.get(page_path(round)).text


def test_the_controls(api, signed_in):
    round = api.launch("stance", 3, judgments_per_unit=10)
    answer(round, [{"team": team} for team in ["north", "south"] * 5])
    report_of(round)
    ada, viewer, path = signed_in("ada"), signed_in("vic", viewer=round.study), page_path(round)
    form = {"action": "compute", "group_by": "", "seed": "3", "surplus": "false"}
    assert "seed" in ada.post(path, form | {"seed": "many"}).context["refusal"].args[0]
    ada.post(path, form)
    run_queued_jobs()
    assert Report.objects.get().options["group_by"] is None
    ada.post(path, form | {"group_by": "team"})
    run_queued_jobs()
    page = viewer.get(path).text
    assert "north against south" in page
    assert "random seed 3" in page
    assert "Update the report" not in page
    assert viewer.post(path, form).status_code == 403
    for below in ("", "summary/", "tables/items/"):
        assert signed_in("eve").get(path + below).status_code == 404


def test_a_long_table_is_paged_and_queries_stay_the_same(api, signed_in):
    ada, queries = signed_in("ada"), []
    for items, people in ((3, 2), (60, 3)):
        round = api.launch("stance", items)
        answer(round, [{}] * people, most=12)
        report_of(round)
        with CaptureQueriesContext(connection) as captured:
            page = ada.get(page_path(round)).text
        queries.append(len(captured))
    assert queries[0] == queries[1]
    assert "5 of 60 rows" in page
    path = page_path(round) + "tables/items/"
    assert len(ada.get(path, {"page": 2, "sort": "-share"}).context["table"]["rows"]) == 10
    assert ada.get(path, {"search": "number 59"}).context["table"]["rows"][0][0]["detail"] == "i59"
    assert ada.get(path, {"sort": "colour"}).status_code == 400


def test_an_outline_of_another_version_is_made_anew(api, signed_in):
    round = api.launch()
    answer(round, [{}] * 2)
    report_of(round)
    Report.objects.update(outline={"version": 0})
    assert "All measures" in signed_in("ada").get(page_path(round)).text
