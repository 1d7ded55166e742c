"""Pages do no more for a large study than for a small one, or leave the rest to a job."""

import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext

from studies.jobs import deferred
from studies.models import Job, Upload
from tests.support.clients import ok, some_items
from tests.support.in_process import run_queued_jobs

FAVOR = {"stance": "favor"}
ROUNDS = [{"slug": slug, "kind": "stance", "judgments_per_unit": 9} for slug in ("main", "later")]
PAGES = [
    "items/",
    "participants/",
    "participants/?view=flagged",
    "participants/notes/",
    "recruitment/",
    "recruitment/people/",
    "settings/audit/",
    "document/",
    "rounds/main/",
    "rounds/main/progress/",
    "rounds/main/feedback/",
    "rounds/main/forecast/",
    "rounds/later/launch/",
    "items/one/?id=i0",
]
LISTS = [
    "items/",
    "attention/",
    "rounds/",
    "rounds/main/",
    "participants/",
    "participants/?view=flagged",
    "participants.csv",
    "outcomes/",
    "recruits/",
    "audit/",
    "jobs/",
    "items/answers/?id=i0",
]


def test_no_page_makes_more_queries_for_more_items_people_or_studies(api, signed_in):
    browser = signed_in("ada")

    def queries(items, people):
        round = api.open(api.create(*ROUNDS, items=items), "main")
        for _ in range(people):
            person = round.join()
            ok(person.answer(person.held()[0], skip="Unclear"))
            person.work(FAVOR)
        study, counts = f"/studies/{round.study}/", {}
        paths = [(browser, "/"), (browser, study), *((browser, study + page) for page in PAGES)]
        for number, (client, path) in enumerate([*paths, *((api, study[1:] + one) for one in LISTS)]):
            client.get(path)
            with CaptureQueriesContext(connection) as made:
                assert client.get(path).status_code == 200, path
            counts[number, path.removeprefix("/").removeprefix(study[1:])] = len(made)
        assert all(counts.values())
        return counts

    assert queries(3, 2) == queries(7, 5)


@pytest.fixture
def study(api):
    round = api.open(api.create(*ROUNDS, items=4), "main")
    round.join().work(FAVOR)
    return f"/studies/{round.study}/"


@pytest.mark.parametrize(
    ("page", "waiting", "shown"),
    [
        ("rounds/later/launch/", "Working out the checklist", "It asks about 4 items in 4 units"),
        ("items/targets/", "Reading the texts", "From 4 texts, 4 of them with a stance"),
        ("items/uploads/{}/undo/", "Counting what would be erased", "4 items and 4 judgments are erased"),
    ],
)
def test_a_job_finds_what_the_page_would(api, signed_in, study, monkeypatch, page, waiting, shown):
    browser, path = signed_in("ada"), study + page.format(Upload.objects.get().pk)
    assert shown in browser.get(path).text
    monkeypatch.setattr(deferred, "MOST_ON_A_PAGE", 2)
    assert waiting in browser.get(path).text and "Undo the upload</button>" not in browser.get(path).text
    assert Job.objects.filter(state="queued").count() == 1
    run_queued_jobs()
    assert shown in browser.get(path).text

    ok(api.post(f"{study[1:]}items/remove/", json={"ids": ["i0"]}))
    assert waiting in browser.get(path).text
    run_queued_jobs()
    browser.get(path)
    run_queued_jobs()
    assert shown.replace("4", "3") in browser.get(path).text
    assert Job.objects.filter(lane__endswith="/findings").count() == 1


def test_a_cancelled_job_is_tried_again_and_new_items_outdate_a_result(api, signed_in, study, monkeypatch):
    monkeypatch.setattr(deferred, "MOST_ON_A_PAGE", 2)
    browser, path = signed_in("ada"), f"{study}rounds/later/launch/"
    browser.get(path)
    browser.post(f"/jobs/{Job.objects.get(state='queued').pk}/cancel/")
    assert "Cancelled" in (page := browser.get(path).text) and "To try again" in page
    monkeypatch.setattr(deferred, "RETRY_AFTER", deferred.timedelta())
    browser.get(path)
    run_queued_jobs()
    assert "about 4 items" in browser.get(path).text
    api.result(api.upload(study.split("/")[2], some_items(5)[4:]))
    assert "Working out the checklist" in browser.get(path).text


def test_what_a_researcher_does_in_another_app_outdates_a_result(api, signed_in, study, monkeypatch):
    monkeypatch.setattr(deferred, "MOST_ON_A_PAGE", 2)
    api.result(api.post(f"{study[1:]}releases/"))
    browser, path = signed_in("ada"), f"{study}items/uploads/{Upload.objects.get().pk}/undo/"
    browser.get(path)
    run_queued_jobs()
    assert "Counting what" not in browser.get(path).text
    ok(api.post(f"{study[1:]}releases/1/retract/", json={"reason": "Wrong file."}))
    assert "Counting what" in browser.get(path).text
