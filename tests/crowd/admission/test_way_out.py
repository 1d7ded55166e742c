"""Outcomes, debriefing and completion codes."""

from datetime import timedelta

import pytest
from scipy.stats import quantile_test

from crowd.models import Visit
from crowd.quality.actions import exclude_participant, reinstate_participant
from crowd.recruitment.pay import _median
from studies.models import Participant
from tests.crowd.admission.test_way_in import CODES, EVERYTHING, FAVOR, QUIZ, TRAINING, launch, outcome
from tests.support.clients import ok
from tests.support.steps import take_part


def row(person):
    return Participant.objects.get(pseudonym=person.pseudonym)


def test_no_code_and_no_debriefing_shows_before_the_end(api, client):
    round = launch(api, {"training": TRAINING, "quiz": QUIZ}, items=11, **EVERYTHING)
    person, seen = round.visitor(), [client.get(round.url).text]

    def snoop(assignment):
        person.get("work/rounds/main/"), person.get("work/history/"), person.enter(round)
        return FAVOR

    person.event_hooks["response"] = [lambda response: seen.append(response.read().decode())]
    work = take_part(person.enter(round), snoop)
    assert len(round.answers()) == 10
    # The last two are the reply to the last answer, and the look after it.
    for secret in (*CODES.values(), "It was about"):
        assert secret not in "".join(seen[:-2])
    assert [code for code in CODES.values() if code in seen[-1]] == ["DONE1"]
    assert work["farewell"]["html"] == "<p>It was about parking.</p>\n"


def test_waiting_and_a_pause_give_no_code(api):
    round = launch(api, {"judgments_per_unit": 1}, recruitment={"codes": CODES})
    holder, late = round.join(), round.join()
    ok(holder.answer(holder.held()[0], FAVOR))
    waiting = late.next()
    ok(round.act("pause"))
    for work in (waiting, holder.next()):
        assert (work["state"], "farewell" in work) == ("waiting", False)
    ok(round.act("close"))
    assert outcome(holder.next()) == ("completed", "DONE1")
    assert outcome(late.next()) == ("screened_out", "OUT3")


def test_an_exclusion_gives_its_own_code_and_can_be_undone(api):
    person = launch(api, recruitment={"codes": CODES}).join()
    person.work(FAVOR, most=1)
    exclude_participant(row(person), "Missed two checks.")
    work = person.next()
    assert outcome(work) == ("failed_checks", "CHECK5")
    assert "Missed" not in str(work)
    reinstate_participant(row(person))
    assert outcome(person.work(FAVOR)) == ("completed", "DONE1")


def test_whoever_has_their_code_keeps_it_and_gets_no_unpaid_work(api):
    round = launch(api, recruitment={"codes": CODES})
    person = round.join()
    person.work(FAVOR)
    ended = Visit.objects.get().ended
    api.result(api.upload(round.study, [{"id": "new", "text": "A later text."}]))
    ok(round.act("add-items"))
    assert outcome(person.next()) == ("completed", "DONE1")
    exclude_participant(row(person), "On second thought.")
    assert outcome(person.next()) == ("completed", "DONE1")
    assert Visit.objects.get().ended == ended


def test_without_a_code_later_items_are_offered(api):
    round = launch(api, debriefing="Thanks.")
    assert outcome((person := round.join()).work(FAVOR)) == ("completed", "")
    api.result(api.upload(round.study, [{"id": "new", "text": "A later text."}]))
    ok(round.act("add-items"))
    assert person.next()["state"] == "working"


def test_someone_who_completed_can_enter_another_round(api):
    rounds = [{"slug": slug, "kind": "stance"} for slug in ("one", "two")]
    study = api.create(*rounds, items=2, recruitment={"codes": CODES})
    person = api.open(study, "one").join()
    person.work(FAVOR)
    second = api.open(study, "two")
    assert outcome(person.enter(second).work(FAVOR)) == ("completed", "DONE1")
    assert len(second.answers()) == 2


def test_the_way_back_to_any_platform(api):
    back = "https://panel.example.org/end?c={code}&who={id}"
    recruitment = {"source": "platform", "id_parameter": "worker", "codes": CODES, "return_url": back}
    work = launch(api, recruitment=recruitment).join(worker="a&b {code}").work(FAVOR)
    assert work["farewell"]["return_url"] == "https://panel.example.org/end?c=DONE1&who=a%26b%20%7Bcode%7D"
    bad = api.post("studies/", json={"slug": "bad", "recruitment": {"return_url": "javascript:alert(1)"}})
    assert bad.status_code == 400


def test_the_hourly_pay_follows_the_median_time(api, signed_in):
    round = launch(api, {"judgments_per_unit": 9}, items=1, recruitment={"pay": {"reward_cents": 150}})
    path = f"studies/{round.study}/recruitment/"
    assert ok(api.get(path))["pay"]["hourly_cents"]["undefined"] == "Nobody has completed yet."
    for minutes in (5, 10, 15, 20, 25, 30, 600):
        (person := round.join()).work(FAVOR)
        start = Visit.objects.get(participant=row(person)).ended - timedelta(minutes=minutes)
        Participant.objects.filter(pseudonym=person.pseudonym).update(created=start)
    round.join()
    summary = ok(api.get(path))
    assert (summary["joined"], summary["outcomes"]["completed"]) == (8, 7)
    assert summary["pay"]["median_seconds"]["value"] == 1200
    assert summary["pay"]["hourly_cents"] == {
        "value": 450,
        "low": 15,
        "high": 1800,
        "n": 7,
        "undefined": None,
    }
    assert "£4.50 an hour, below £6.00" in signed_in("ada").get(f"/{path}").text


@pytest.mark.parametrize("n", [6, 9, 17, 100, 1001])
def test_the_interval_of_the_median_is_scipys(n):
    values = [float(value) for value in range(n)]
    estimate = _median(values)
    assert (estimate["low"], estimate["high"]) == tuple(quantile_test(values).confidence_interval())
    assert _median(values[:5])["low"] is None
