"""What Prolific is told of a study, and what it says of it in return."""

import pytest

from crowd.models import Listing
from crowd.prolific.tasks import follow_running_studies
from tests.crowd.admission.test_way_in import FAVOR, edit
from tests.crowd.desk import RECRUITMENT, Desk
from tests.support.clients import ok, refusal
from tests.support.in_process import run_queued_jobs
from tests.support.prolific import screen_out_action
from tests.support.steps import take_part

PLAIN = {**RECRUITMENT, "codes": {"completed": "DONE1"}, "prolific": {"places": 2, "description": "Read."}}
ADULTS = {"questionnaire": [{"key": "age", "type": "number"}], "screening": [{"attribute": "age", "min": 18}]}


def screened_out(desk, status):
    person = desk.recruit(status, finish=False)
    person.code = ok(person.put("work/steps/questionnaire/", json={"value": {"age": 12}}))["farewell"]["code"]
    return person


def page_of(desk, signed_in):
    return signed_in("ada").get(f"/studies/{desk.round.study}/recruitment/prolific/").text


@pytest.mark.parametrize(
    ("pay", "cents"),
    [
        ({"reward_cents": 150, "minutes": 10}, 15),
        ({"reward_cents": 15, "minutes": 1}, 10),
        ({"reward_cents": 134, "minutes": 10, "currency": "USD"}, 14),
    ],
)
def test_screened_out_people_are_paid_by_default(api, prolific, pay, cents):
    desk = Desk(api, prolific, recruitment={**PLAIN, "pay": pay}, **ADULTS).draft()
    assert desk.spend(action="publish")["total_cents"] == 2 * (pay["reward_cents"] + cents)
    actions = {code["code"]: code["actions"] for code in prolific.studies[desk.remote]["completion_codes"]}
    assert actions[screened_out(desk, "SCREENED OUT").code] == [
        {"action": "FIXED_SCREEN_OUT_PAYMENT", "fixed_screen_out_reward": cents, "slots": 2}
    ]


def test_without_screen_out_payments_they_are_approved_with_the_rest(api, prolific, signed_in):
    prolific.features.remove("screen-outs")
    desk = Desk(api, prolific, recruitment=PLAIN, **ADULTS).draft()
    (study,) = prolific.studies.values()
    assert screen_out_action(study) is None and "no screen-out payment" in page_of(desk, signed_in)
    assert desk.spend(action="publish")["total_cents"] == 300
    young, adult = screened_out(desk, "AWAITING REVIEW"), desk.recruit(finish=False)
    ok(adult.put("work/steps/questionnaire/", json={"value": {"age": 30}}))
    take_part(adult, FAVOR)
    assert {code["code"]: code["actions"] for code in study["completion_codes"]}[young.code] == [
        {"action": "MANUALLY_REVIEW"}
    ]
    desk.follow()
    desk.spend(action="approve")
    assert prolific.approvals == {young.id: 1, adult.id: 1}


def test_the_content_warning_and_the_project_are_sent(api, prolific):
    desk = Desk(api, prolific, warning="Some comments are insulting.").draft()
    study = prolific.studies[desk.remote]
    assert (study["content_warnings"], study["content_warning_details"], study["project"]) == (
        ["sensitive"],
        "Some comments are insulting.",
        "first",
    )
    chosen = {**PLAIN["prolific"], "content": "explicit", "project": "p2"}
    ok(edit(desk.round, recruitment={**PLAIN, "prolific": chosen}))
    study = prolific.studies[desk.draft().remote]
    assert (study["content_warnings"], study["project"]) == (["explicit"], "p2")


def test_underpayment_is_refused(desk, prolific):
    desk.draft()
    ok(
        edit(
            desk.round,
            recruitment={**PLAIN, "pay": {"reward_cents": 20, "minutes": 30, "min_hourly_cents": 0}},
        )
    )
    for reply in (desk.post("draft"), desk.post("orders", action="publish")):
        assert "is £0.40 an hour, and Prolific's minimum is £6.00. Raise the reward to £3.00" in refusal(
            reply, 400
        )
    ok(edit(desk.round, recruitment={**PLAIN, "prolific": {**PLAIN["prolific"], "screen_out_cents": 5}}))
    assert "at least £0.10" in refusal(desk.post("draft"), 400)
    ok(edit(desk.round, recruitment={**PLAIN, "pay": {"reward_cents": 300, "minutes": 30}}))
    assert prolific.studies[desk.draft().remote]["reward"] == 300


def test_a_study_that_paused_itself_can_be_started_and_stopped(desk, prolific, signed_in):
    desk.draft().spend(action="publish")
    study = prolific.studies[desk.remote]
    for _ in range(10):
        prolific.submit(desk.remote, "SCREENED OUT")
    assert desk.api.result(desk.post("transition", action="pause")) == {"state": "paused"}
    assert ">Paused<" in page_of(desk, signed_in) and prolific.calls("/transition/") == 1
    Listing.objects.update(state="published")
    screen_out_action(study)["slots"] = 20
    for action, status in (("start", "ACTIVE"), ("stop", "COMPLETED")):
        desk.api.result(desk.post("transition", action=action))
        assert study["status"] == ok(desk.api.get(desk.path))["status"] == status


@pytest.mark.parametrize("then", ["stop", "follow", "archive", "delete"])
def test_a_study_that_completed_itself(api, prolific, signed_in, then):
    desk = Desk(api, prolific, recruitment=PLAIN).draft()
    desk.spend(action="publish")
    desk.recruit(), desk.recruit()
    study = f"studies/{desk.round.study}/"
    if then == "stop":
        assert api.result(desk.post("transition", action="stop")) == {"state": "stopped"}
        assert (
            "awaiting review, so it cannot start"
            in api.wait(desk.post("transition", action="start"))["error"]
        )
    elif then == "follow":
        ok(desk.round.act("close"))
        follow_running_studies()
        run_queued_jobs()
        assert '<span class="badge ">Awaiting review<' in page_of(desk, signed_in)
    elif then == "archive":
        assert ok(api.post(study + "archive/"))["archived"]
    else:
        assert api.delete(f"{study}?confirm={desk.round.study}").status_code == 204


def test_a_draft_that_was_published_on_prolifics_site(desk, prolific):
    desk.draft()
    order = ok(desk.post("orders", action="publish"))
    prolific.studies[desk.remote]["status"] = "ACTIVE"
    assert "published already" in desk.api.wait(desk.confirm(order))["error"]
    Listing.objects.update(state="draft")
    assert "no new draft" in desk.api.wait(desk.post("draft"))["error"]
    Listing.objects.update(state="draft")
    for trouble in ([], [503]):
        prolific.trouble[f"{desk.remote}/"] = trouble
        assert "live on Prolific" in refusal(desk.api.post(f"studies/{desk.round.study}/archive/"), 409)
    assert (len(prolific.studies), prolific.calls("/transition/")) == (1, 0)


def test_a_draft_that_was_changed_or_deleted_on_prolifics_site(desk, prolific):
    prolific.studies[desk.draft().remote]["total_available_places"] = 2000
    assert "changed on Prolific" in desk.spend(action="publish")["message"]
    prolific.studies.clear()
    assert desk.draft().spend(action="publish")["state"] == "done"
