"""Stored evidence is that of the answers as they are now, or the page says that it is not."""

import pytest

from crowd.models import Weighing
from crowd.quality import actions, flags, tasks
from studies.jobs import cancel_jobs
from studies.models import Job
from tests.support.clients import ok
from tests.support.in_process import run_queued_jobs

FAVOR, AGAINST = {"stance": "favor"}, {"stance": "against"}
CHECKS = {"share": 1, "units": [{"texts": "Pick against.", "expected": AGAINST, "attention": True}]}
BEHIND = "have not been checked for flags yet"


@pytest.fixture
def round(api, monkeypatch):
    """With a careless and a careful person, and more answers than a page reads."""
    monkeypatch.setattr(flags, "MOST_ON_A_PAGE", 1)
    round = api.launch(items=3, judgments_per_unit=10, checks=CHECKS)
    round.careless, round.careful, round.people = (
        round.join(),
        round.join(),
        f"studies/{round.study}/participants",
    )
    round.screens = round.careless.held()
    round.careless.work(FAVOR)
    round.careful.work(AGAINST)
    return round


def look():
    tasks._next_look = 0
    tasks.keep_flags_current()


def flagged(api, round):
    return [one["participant"] for one in ok(api.get(f"{round.people}/?view=flagged"))["results"]]


def test_the_page_says_what_it_waits_for_and_the_api_does_not_wait(api, round, signed_in):
    browser, name = signed_in("ada"), round.careless.pseudonym
    page = browser.get(f"/{round.people}/?view=flagged").text
    assert BEHIND in page and "Checking the answers" in page and "Nobody matches" not in page
    assert "Not up to date" in browser.get(f"/{round.people}/").text
    assert Job.objects.filter(task=actions.TASK).count() == 1
    assert "Inattentive" in browser.get(f"/{round.people}/one/?id={name}").text
    assert flagged(api, round) == [name]
    before = [api.get(round.people + end).text for end in ("/", ".csv")]

    run_queued_jobs()
    page = browser.get(f"/{round.people}/?view=flagged").text
    assert name in page and round.careful.pseudonym not in page and BEHIND not in page
    assert [api.get(round.people + end).text for end in ("/", ".csv")] == before


def correct(api, round):
    for screen in round.screens:
        ok(round.careless.answer(screen, AGAINST, revision=9))


def send_an_older_revision(api, round):
    ok(round.careless.answer(round.screens[0], FAVOR, revision=2, milliseconds=900))


def remove_an_item(api, round):
    ok(api.post(f"studies/{round.study}/items/remove/", json={"ids": ["i0"]}))


def call_more_too_fast(api, round):
    document = ok(api.get(f"studies/{round.study}/"))
    document["rounds"][0]["quality"]["fast_seconds"] = 9
    ok(api.put(f"studies/{round.study}/", json=document))


@pytest.mark.parametrize("change", [correct, send_an_older_revision, remove_an_item, call_more_too_fast])
def test_a_change_outdates_what_is_stored(api, round, signed_in, change):
    def replies():
        return flagged(api, round), api.get(f"{round.people}.csv").text

    ok(round.careless.answer(round.screens[0], FAVOR, revision=5, milliseconds=4000))
    look()
    run_queued_jobs()
    before = replies()
    change(api, round)
    page = signed_in("ada").get(f"/{round.people}/").text
    # A new job at once would have the page reload for as long as people answer.
    assert BEHIND in page and "Reload in a minute" in page
    after = replies()
    assert Weighing.objects.all().delete()[0] == 2
    assert before != after == replies()


def test_the_worker_starts_the_job_only_where_it_helps(api, round, monkeypatch):
    monkeypatch.setattr(actions, "PAUSE", actions.timedelta())
    jobs = Job.objects.filter(task=actions.TASK)
    look()
    run_queued_jobs()
    busy = round.join()
    busy.work(FAVOR, most=1)
    look()
    assert jobs.count() == 1
    busy.work(FAVOR)
    look()
    assert cancel_jobs(jobs) == 1
    look()
    assert jobs.count() == 2
