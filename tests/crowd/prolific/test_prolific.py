"""Publishing, following, approving and paying, against the stand-in. Money moves once or not at all."""

import re
from datetime import timedelta

import pytest
from django.core import serializers
from django.utils import timezone

from crowd.models import Listing, Order
from crowd.prolific import client
from crowd.prolific.tasks import follow_running_studies, place_prolific_order
from studies.models import AuditEntry, Job, Participant
from tests.crowd.admission.test_way_in import CODES, FAVOR, edit
from tests.crowd.desk import BONUS, RECRUITMENT
from tests.support.clients import ok, refusal
from tests.support.in_process import run_queued_jobs
from tests.support.prolific import TOKEN, StandIn


@pytest.fixture
def impatient(monkeypatch):
    monkeypatch.setattr(client, "TIMEOUT_SECONDS", 1)


def test_the_token_is_never_shown_or_stored_as_it_is(desk, signed_in):
    desk.draft()
    stored = serializers.serialize(
        "json", [*Listing.objects.all(), *Job.objects.all(), *AuditEntry.objects.all()]
    )
    page = signed_in("ada").get(f"/studies/{desk.round.study}/recruitment/prolific/").text
    assert "One is stored" in page
    assert TOKEN not in stored + page + desk.api.get(desk.path).text
    assert desk.api.delete(desk.path).status_code == 204
    assert "no Prolific token" in refusal(desk.post("follow"), 409)


def test_without_the_operators_address_nothing_is_called(api):
    study = api.create(recruitment=RECRUITMENT)
    assert "turned Prolific off" in refusal(api.put(f"studies/{study}/prolific/", json={"token": TOKEN}), 409)


def test_a_wrong_token_fails_the_job_with_the_cause(desk):
    ok(desk.api.put(desk.path, json={"token": "a-token-that-is-wrong"}))
    assert "does not accept the token" in desk.api.wait(desk.post("draft"))["error"]


def test_the_draft_and_its_publication(desk, prolific):
    prolific.trouble["/studies/"] = [429, 429]
    study = prolific.studies[desk.draft().remote]
    assert study["external_study_url"] == (
        desk.round.url
        + "?PROLIFIC_PID={{%PROLIFIC_PID%}}&STUDY_ID={{%STUDY_ID%}}&SESSION_ID={{%SESSION_ID%}}"
    )
    assert (study["reward"], study["total_available_places"], study["estimated_completion_time"]) == (
        150,
        20,
        10,
    )
    assert {code["code"]: code["actions"][0]["action"] for code in study["completion_codes"]} == {
        "DONE1": "MANUALLY_REVIEW",
        "NOPE2": "REQUEST_RETURN",
        "OUT3": "FIXED_SCREEN_OUT_PAYMENT",
        "QUIZ4": "REQUEST_RETURN",
        "CHECK5": "MANUALLY_REVIEW",
    }

    order, rival = (ok(desk.post("orders", action="publish")) for _ in range(2))
    assert order["total_cents"] == 20 * 150 + 10 * 15
    refusal(desk.post(f"orders/{order['id']}/confirm"), 400)
    assert "£31.50" in refusal(desk.post(f"orders/{order['id']}/confirm", total_cents=3000), 400)
    run_queued_jobs()
    assert study["status"] == "UNPUBLISHED"

    first, second = desk.confirm(order), desk.confirm(order)
    assert ok(first)["id"] == ok(second)["id"]
    refusal(desk.confirm(rival), 409)
    desk.api.result(first)
    assert (study["status"], prolific.calls("/transition/")) == ("ACTIVE", 1)
    refusal(desk.post("draft"), 409)
    for action, status in (("pause", "PAUSED"), ("start", "ACTIVE"), ("stop", "COMPLETED")):
        desk.api.result(desk.post("transition", action=action))
        assert study["status"] == status


def test_a_live_study_is_neither_archived_nor_deleted(desk, signed_in):
    api, study = desk.api, desk.round.study
    desk.draft().spend(action="publish")
    assert "live on Prolific" in refusal(api.post(f"studies/{study}/archive/"), 409)
    assert "live on Prolific" in refusal(api.delete(f"studies/{study}/?confirm={study}"), 409)
    page = signed_in("ada").post(f"/studies/{study}/settings/", {"action": "archive"})
    assert (page.status_code, page.text.count("live on Prolific")) == (409, 1)
    assert ok(api.get(desk.round.path))["state"] == "open"
    api.result(desk.post("transition", action="stop"))
    assert ok(api.post(f"studies/{study}/archive/"))["archived"]


def test_what_cannot_work_is_not_published(desk):
    desk.draft()
    ok(desk.round.act("pause"))
    assert "not open" in refusal(desk.post("orders", action="publish"), 409)
    ok(desk.round.act("open"))
    order = ok(desk.post("orders", action="publish"))
    ok(edit(desk.round, recruitment={**RECRUITMENT, "codes": {**CODES, "completed": "OTHER"}}))
    assert "has changed" in refusal(desk.confirm(order), 409)
    desk.draft()
    assert "earlier study" in refusal(desk.confirm(order), 409)
    ok(edit(desk.round, recruitment={"source": "prolific", "codes": CODES}))
    assert "the reward, how many minutes it takes, how many people" in refusal(desk.post("draft"), 400)


def test_a_publication_whose_reply_is_lost_is_settled_by_its_status(desk, prolific):
    prolific.trouble["/transition/"] = ["cut"]
    order = desk.draft().spend(action="publish")
    assert order["state"] == "unknown"
    refusal(desk.post("orders", action="publish"), 409)
    refusal(desk.post("draft"), 409)
    desk.follow()
    assert (desk.look(order)["state"], prolific.calls("/transition/")) == ("done", 1)


def test_following_goes_through_pages_and_trouble(desk, prolific, people, impatient):
    for _ in range(5):
        stranger = prolific.submit(desk.remote, "RETURNED")
    desk.recruit("ACTIVE", finish=False)
    prolific.largest_page, prolific.trouble["/submissions/"] = 3, [429, None, "late", 503, None, 429]
    assert desk.follow() == {"submissions": 8, "unknown_here": 5}
    status = ok(desk.api.get(desk.path))
    assert (status["submissions"], status["unknown_here"]) == (
        {"ACTIVE": 1, "AWAITING REVIEW": 2},
        {"RETURNED": 5},
    )
    assert stranger["PROLIFIC_PID"] not in serializers.serialize("json", Listing.objects.all())
    assert not prolific.calls("/elsewhere")

    prolific.trouble["/submissions/"] = [429] * client.TRIES
    assert "busy" in desk.api.wait(desk.post("follow"))["error"]


def test_a_running_study_is_followed_unasked_but_not_often(people):
    for _ in range(3):
        follow_running_studies()
    assert Job.objects.filter(task="follow_prolific", state="queued").count() == 1


def test_approving_leaves_out_the_unfinished_and_excluded_unless_they_are_named(desk, prolific, people):
    unfinished, excluded = desk.recruit(finish=False), desk.recruit()
    Participant.objects.filter(pseudonym=excluded.pseudonym).update(exclusion="Too fast.")
    desk.round.join(PROLIFIC_PID="made-up", SESSION_ID="too").work(FAVOR)
    desk.follow()
    prolific.trouble["/bulk-approve/"] = [429]
    order = desk.spend(action="approve")
    assert (order["state"], order["payments"]) == ("done", {person.pseudonym: 150 for person in people})
    assert "Nobody" in refusal(desk.post("orders", action="approve"), 409)
    desk.spend(action="approve", participants=[excluded.pseudonym])
    assert prolific.approvals == {person.id: 1 for person in (*people, excluded)}
    assert unfinished.id not in prolific.approvals


def test_a_bonus_is_paid_once_for_each_reason(desk, prolific, people):
    order, rival = ok(desk.post("orders", **BONUS)), ok(desk.post("orders", **BONUS))
    prolific.trouble["/bonus-payments/"] = [429, "cut"]
    job = desk.confirm(order)
    assert "Another order" in refusal(desk.confirm(rival), 409)
    assert desk.api.result(job)["total_cents"] == 210
    refusal(desk.post("orders", **{**BONUS, "reason": "took  LONGER"}), 409)
    refusal(desk.post("orders", **BONUS, participants=[people[0].pseudonym]), 409)
    desk.spend(action="bonus", reason="Thanks", amounts={people[0].pseudonym: 7})
    assert prolific.bonuses == {people[0].id: 112, people[1].id: 105}


@pytest.mark.parametrize("trouble", ["late", "cut", "500 after"])
def test_a_payment_whose_reply_is_lost_is_never_repeated(desk, prolific, people, impatient, trouble):
    prolific.trouble["/pay/"] = [trouble]
    order = desk.spend(**BONUS)
    assert order["state"] == "unknown"
    assert ok(desk.confirm(order))["id"] == order["job"]
    Job.objects.filter(pk=order["job"]).update(state="queued", error="")
    run_queued_jobs()
    refusal(desk.post("orders", **BONUS), 409)
    assert "still be working" in refusal(desk.post(f"orders/{order['id']}/settle", happened=False), 409)
    assert ok(desk.post(f"orders/{order['id']}/settle", happened=True))["state"] == "done"
    refusal(desk.post("orders", **BONUS), 409)
    assert (prolific.calls("/pay/"), prolific.bonuses.total()) == (1, 210)


class Crash(BaseException):
    pass


@pytest.mark.parametrize(("path", "state"), [("bonus-payments/", "done"), ("/pay/", "unknown")])
def test_a_worker_that_dies_after_a_request(desk, prolific, people, monkeypatch, path, state):
    send = client.ProlificClient._send

    def send_and_die(self, method, to, **request):
        response = send(self, method, to, **request)
        if to.endswith(path):
            monkeypatch.setattr(client.ProlificClient, "_send", send)
            raise Crash
        return response

    monkeypatch.setattr(client.ProlificClient, "_send", send_and_die)
    order = ok(desk.post("orders", **BONUS))
    job = desk.confirm(order)
    with pytest.raises(Crash):
        run_queued_jobs()
    Job.objects.filter(pk=ok(job)["id"]).update(state="queued")
    desk.api.wait(job)
    assert (desk.look(order)["state"], prolific.bonuses.total()) == (state, 210)


@pytest.mark.parametrize("path", ["bonus-payments/", "/pay/"])
def test_a_second_run_in_the_middle_of_the_first(desk, prolific, people, monkeypatch, path):
    send, order = client.ProlificClient._send, ok(desk.post("orders", **BONUS))
    job = desk.confirm(order)

    def overtaken(self, method, to, **request):
        if to.endswith(path):
            monkeypatch.setattr(client.ProlificClient, "_send", send)
            Job.objects.filter(pk=ok(job)["id"]).update(state="queued")
            run_queued_jobs()
        return send(self, method, to, **request)

    monkeypatch.setattr(client.ProlificClient, "_send", overtaken)
    desk.api.wait(job)
    place_prolific_order(Job.objects.get(pk=ok(job)["id"]), print)
    assert (desk.look(order)["state"], prolific.calls("/pay/")) == ("done", 1)


def test_what_surely_did_not_happen_can_be_ordered_again(desk, prolific, people, settings):
    prolific.trouble["/pay/"] = [429, 502]
    assert (desk.spend(**BONUS)["state"], prolific.calls("/pay/")) == ("failed", 1)

    order = desk.spend(**BONUS)
    Order.objects.filter(pk=order["id"]).update(sent=timezone.now() - timedelta(hours=1))
    assert ok(desk.post(f"orders/{order['id']}/settle", happened=False))["state"] == "failed"

    cancelled = ok(desk.confirm(ok(desk.post("orders", **BONUS))))
    ok(desk.api.post(f"jobs/{cancelled['id']}/cancel/"))

    with StandIn() as closed:
        settings.PROLIFIC_API_URL = closed.url
    assert "could not be reached" in desk.spend(**BONUS)["message"]

    settings.PROLIFIC_API_URL = prolific.url
    assert (desk.spend(**BONUS)["state"], prolific.bonuses.total()) == ("done", 210)


def test_a_bill_that_differs_or_a_refusal_pays_nothing_and_names_nobody(desk, prolific, people):
    prolific.bill_factor = 100
    assert "does not match" in desk.spend(**BONUS)["message"]
    prolific.submissions.clear()
    order = desk.spend(**BONUS)
    assert "Not in this study" in order["message"]
    assert people[0].id not in order["message"] + Job.objects.get(pk=order["job"]).error
    assert not prolific.bonuses


def test_a_quote_that_no_longer_holds_is_refused(desk, prolific, people):
    old = ok(desk.post("orders", **BONUS))
    Order.objects.filter(pk=old["id"]).update(created=timezone.now() - timedelta(hours=2))
    assert "no longer valid" in refusal(desk.confirm(old), 409)


def test_whoever_withdraws_is_still_paid_and_only_once(desk, prolific, people):
    leaver, early = people[0], desk.recruit(finish=False)
    desk.spend(**BONUS)
    for person in (leaver, early):
        ok(person.post("work/withdraw/"))
    link = {"PROLIFIC_PID": leaver.id, "SESSION_ID": "another"}
    assert "withdrawn" in refusal(leaver.post(f"join/{desk.round.code}/", json={"attributes": link}), 403)
    assert desk.follow() == {"submissions": 3, "unknown_here": 0}
    table = desk.api.get(f"studies/{desk.round.study}/recruits/")
    payee = {row["identifier"]: row["payee"] for row in ok(table)["results"]}
    refusal(desk.post("orders", **BONUS), 409)
    refusal(desk.post("orders", **BONUS, participants=[payee[leaver.id]]), 409)
    approval = desk.spend(action="approve")
    assert approval["payments"] == {payee[leaver.id]: 150, people[1].pseudonym: 150}
    assert leaver.pseudonym not in table.text + str(approval)
    desk.spend(**BONUS, participants=[payee[early.id]])
    assert prolific.approvals == {person.id: 1 for person in people}
    assert prolific.bonuses == {person.id: 105 for person in (*people, early)}


def test_no_draft_is_made_whose_link_would_turn_everyone_away(desk):
    edit(desk.round, screening=[{"attribute": "age", "min": 18}])
    assert "does not carry" in refusal(desk.post("draft"), 400)


def test_a_bad_wish_is_refused(desk, people):
    wishes = [
        {"reason": ""},
        {"cents": 0},
        {"cents": 1.5},
        {"cents": 10**6},
        {"participants": []},
        {"participants": ["x"]},
    ]
    for wish in wishes:
        refusal(desk.post("orders", **{**BONUS, **wish}), 400)


def test_a_study_published_by_hand_can_be_followed_and_paid(desk, prolific):
    desk.remote = "abc123"
    prolific.studies[desk.remote] = {"status": "ACTIVE", "completion_codes": [], "total_available_places": 5}
    ok(desk.api.put(desk.path, json={"token": TOKEN, "prolific_study": desk.remote}))
    person = desk.recruit()
    desk.follow()
    assert desk.spend(action="approve")["payments"] == {person.pseudonym: 150}
    refusal(desk.api.put(desk.path, json={"token": TOKEN, "prolific_study": "other"}), 409)
    refusal(desk.api.put(desk.path, json={"token": TOKEN, "prolific_study": "../x"}), 400)


def test_the_pages_from_token_to_bonus(desk, prolific, signed_in):
    ada, page = signed_in("ada"), f"/studies/{desk.round.study}/recruitment/prolific/"

    def act(at, **form):
        response = ada.post(at, form)
        assert response.status_code == 302, response.context["refusal"]
        assert ada.get(response.url).status_code == 200
        run_queued_jobs()
        return response.url

    refused = ada.post(page, {"action": "connect", "token": TOKEN, "prolific_study": "no id"}).text
    assert 'value="no id"' in refused and TOKEN not in refused
    act(page, action="connect", token=TOKEN)
    act(page, action="draft")
    order = act(page, action="quote", order="publish")
    assert ada.post(order, {"action": "confirm", "total": "31"}).status_code == 400
    misread = ada.post(order, {"action": "confirm", "total": "3,150"}).text
    assert re.sub(r"<p [^>]*hidden>.*", "", misread).count("such as 1.50") == 1
    act(order, action="confirm", total="31,50")
    (desk.remote,) = prolific.studies
    person = desk.recruit()
    act(page, action="follow")
    act(act(page, action="quote", order="approve"), action="confirm", total="1.5")
    prolific.trouble["/pay/"] = ["cut"]
    order = act(
        act(page, action="quote", order="bonus", reason="Long", amount="0.29"), action="confirm", total="0.29"
    )
    assert "may or may not" in ada.get(page).text
    act(order, action="happened")
    assert (prolific.approvals, prolific.bonuses) == ({person.id: 1}, {person.id: 29})
