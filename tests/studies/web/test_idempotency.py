"""A request that arrives twice is carried out once, and one that is meant twice is carried out twice."""

import re
from concurrent.futures import ThreadPoolExecutor
from datetime import timedelta
from threading import Barrier

import httpx
import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django.utils import timezone

from classifiers.models import TrainedModel
from gold.models import Release
from studies.models import ApiToken, AuditEntry, Job, LastRequest, Round, Upload
from studies.web import idempotency
from tests.gold.made import decide, release, vote
from tests.support.clients import as_csv, ok, refusal, some_items
from tests.support.in_process import run_queued_jobs

LABELS = ["favor", "against"] * 10


@pytest.fixture
def round(api):
    round = api.launch(items=len(LABELS))
    vote(round, LABELS)
    return round


def form_on(page, **fields):
    return {idempotency.TOKEN: re.search(rf'{idempotency.TOKEN}" value="(\w+)"', page.text)[1], **fields}


@pytest.mark.parametrize(
    ("path", "made"),
    [
        ("releases/", Release),
        ("releases/1/successor/", Release),
        ("models/", TrainedModel),
    ],
)
def test_the_api_gives_the_job_under_way_and_starts_another_once_that_has_ended(api, round, path, made):
    release(round)
    before, path = made.objects.count(), f"studies/{round.study}/{path}"
    first, second = (api.post(path, json={}) for _ in range(2))
    assert (ok(second), second.headers["Location"]) == (ok(first), first.headers["Location"])
    assert (idempotency.REPLAYED in first.headers, idempotency.REPLAYED in second.headers) == (False, True)
    api.result(second)
    assert made.objects.count() == before + 1
    assert ok(api.post(path, json={}))["id"] != ok(first)["id"]


def test_other_choices_another_researcher_or_a_decision_in_between_make_another_request(
    api, round, signed_in, researcher_named
):
    path = f"studies/{round.study}/releases/"
    signed_in("bo", owner=round.study)
    jobs = [
        api.post(path, json={"seed": 1}),
        api.post(path, json={}),
        researcher_named("bo").post(path, json={}),
    ]
    ok(decide(round, "i0", "exclude", note="Spam"))
    jobs.append(api.post(path, json={}))
    assert len({ok(job)["id"] for job in jobs}) == 4


def test_someone_who_has_lost_access_is_not_told_of_their_job(round, signed_in, researcher_named):
    signed_in("bo", owner=round.study)
    bo, path = researcher_named("bo"), f"studies/{round.study}/releases/"
    ok(bo.post(path, json={}))
    Round.objects.get().study.memberships.filter(user__username="bo").delete()
    refusal(bo.post(path, json={}), 404)


def test_a_form_acts_once_even_if_its_job_was_quick_and_again_from_a_new_page(round, signed_in):
    client, page = signed_in("ada"), f"/studies/{round.study}/releases/"
    form = form_on(client.get(page), action="release", rounds="main")
    first = client.post(page, form)
    assert client.post(page, form_on(client.get(page), action="release", rounds="main")).url == first.url
    run_queued_jobs()
    assert "done once" in client.post(page, form, follow=True).text
    run_queued_jobs()
    assert Release.objects.count() == AuditEntry.objects.filter(action="releases:release").count() == 1
    client.post(page, form_on(client.get(page), action="release", rounds="main"))
    run_queued_jobs()
    assert Release.objects.count() == 2


def test_a_form_sent_twice_makes_one_copy(round, signed_in):
    client, page = signed_in("ada"), f"/{round.path}revise/"
    form = form_on(client.get(page), action="copy")
    assert client.post(page, form).url == client.post(page, form).url
    assert Round.objects.count() == 2


def test_a_form_whose_job_failed_can_be_sent_again(round, signed_in):
    client, page = signed_in("ada"), f"/studies/{round.study}/releases/"
    form = form_on(client.get(page), action="release", rounds="main")
    client.post(page, form)
    Job.objects.filter(task="build_release").update(state=Job.State.FAILED)
    client.post(page, form)
    assert Job.objects.filter(task="build_release").count() == 2


def test_a_form_sent_twice_makes_one_token_and_its_secret_is_not_kept(api, signed_in):
    client = signed_in("ada")
    form = form_on(client.get("/account/"), action="token", name="Notebook")
    assert [client.post("/account/", form).status_code for _ in range(2)] == [200, 302]
    assert ApiToken.objects.filter(name="Notebook").count() == 1
    assert list(LastRequest.objects.values_list("location", "reply")) == [("", None)]


def test_a_file_sent_twice_is_one_upload_and_another_of_the_same_name_is_not(round, signed_in):
    client, page = signed_in("ada"), f"/studies/{round.study}/items/"
    form, before = form_on(client.get(page), action="upload"), Upload.objects.count()
    places = [
        client.post(page, form | {"file": SimpleUploadedFile("more.csv", text)}).url
        for text in (b"text\nOne", b"text\nOne", b"text\nTwo")
    ]
    assert places[0] == places[1] != places[2] and Upload.objects.count() == before + 2


def test_a_repeat_waits_for_the_first_request_but_not_for_one_that_died(api, monkeypatch):
    monkeypatch.setattr(idempotency, "LONGEST_WAIT", timedelta(0))
    ok(api.post("account/tokens/", json={"name": "Notebook"}))
    LastRequest.objects.update(finished=None)
    assert "still being carried out" in refusal(api.post("account/tokens/", json={"name": "Notebook"}), 409)
    LastRequest.objects.update(started=timezone.now() - idempotency.ABANDONED)
    ok(api.post("account/tokens/", json={"name": "Notebook"}))


def test_requests_in_the_same_moment_make_one_result(own_server):
    """No worker runs, so the jobs stay pending."""
    own_server.start("web")
    api = own_server.researcher()
    study = api.create({"slug": "main", "kind": "stance"})

    def at_once(send):
        start = Barrier(6)
        with ThreadPoolExecutor(start.parties) as pool:
            return list(pool.map(lambda _: (start.wait(), send())[1], range(start.parties)))

    assert len({ok(reply)["id"] for reply in at_once(lambda: api.upload(study, as_csv(some_items(3))))}) == 1

    with httpx.Client(base_url=own_server.url, timeout=60) as browser:
        browser.get(own_server.sign_in_link(), follow_redirects=True)
        form = form_on(browser.get("/account/"), action="token", name="Notebook")
        replies = at_once(lambda: browser.post("/account/", data=form))
    assert sorted(reply.status_code for reply in replies) == [200, 302, 302, 302, 302, 302]
    assert [one["name"] for one in ok(api.get("account/tokens/"))["results"]].count("Notebook") == 1
