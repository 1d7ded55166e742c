import pytest
from django.test import Client

from crowd.quality.evidence import gather_evidence
from gold.recoding.actions import send_back
from studies.codebook.versions import as_of_version
from studies.models import Answer, Job
from studies.observations import observations
from studies.simulation.actions import crowd_member, simulate_participant
from tests.gold.calibration.team import Team
from tests.support.clients import ok, refusal
from tests.support.codebooks import LABELS, add_label, case, coder, decide, recode, retire
from tests.support.in_process import round_of


@pytest.fixture
def team(api):
    round = api.launch(items=3, judgments_per_unit=2, settings={"labels": LABELS})
    return round, coder(round, "favor", "mixed", "none"), coder(round, "favor", "none", "none")


def waiting(person):
    return [one["items"][0]["id"] for one in person.held() if "recode" in one]


def preview(round, **choice):
    return round.researcher.post(f"{round.path}recoding/preview/", json=choice)


@pytest.mark.parametrize(
    ("choice", "items"),
    [
        ({"disputed": True}, ["i1"]),
        ({"labels": ["none"]}, ["i1", "i2"]),
        ({"items": ["i0", "i2"]}, ["i0", "i2"]),
        ({"items": ["i0", "i2"], "labels": ["none"]}, ["i2"]),
    ],
)
def test_chosen_items_go_back_to_all_who_coded_them(team, choice, items):
    round, ann, bo = team
    foreseen = ok(preview(round, **choice))
    assert (foreseen["items"], foreseen["answers"], foreseen["coders"]) == (len(items), 2 * len(items), 2)
    assert ann.next()["state"] == "finished"
    assert recode(round, **choice) == foreseen
    assert waiting(ann) == waiting(bo) == items
    assert round.join().held() == []


def test_an_answer_stands_until_it_is_replaced_and_then_stays_in_the_history(team):
    round, ann, bo = team
    retire(round, "mixed")
    recode(round, items=["i1", "i2"])
    assert (round.progress()["answered"], round.progress()["recoding"]) == (6, 4)
    first, second = ann.held()
    assert first["recode"] == {"revision": 0, "value": {}, "left": 2}
    assert second["recode"]["value"] == {"stance": "none"}
    # It was in an outbox since before the request.
    ok(ann.answer(first, {"stance": "favor"}, codebook_version=1))
    assert waiting(ann) == ["i1", "i2"]
    ok(ann.answer(first, {"stance": "against"}, codebook_version=2))
    for _ in range(2):
        work = ok(ann.answer(second, {"stance": "none"}))
    assert (work["state"], work["progress"]) == ("finished", {"done": 3, "total": 3})
    assert (round.progress()["answered"], round.progress()["recoding"]) == (6, 2)
    kept = Answer.objects.filter(assignment__in=[first["id"], second["id"]]).order_by(
        "assignment", "revision"
    )
    assert [(one.value["stance"], one.codebook_version, one.recoded) for one in kept] == [
        ("mixed", 1, False),
        ("favor", 1, False),
        ("against", 2, True),
        ("none", 1, False),
        ("none", 2, True),
    ]
    assert round.researcher.delete(f"{round.path}recoding/").status_code == 204
    assert (bo.held(), round.progress()["recoding"]) == ([], 0)


def test_only_answers_from_before_a_version_go_back(api):
    round = api.launch(items=2)
    ann = coder(round, "favor", "favor")
    simulate_participant(round_of(round), crowd_member(0))
    add_label(round, "irony")
    bo = coder(round, "irony")
    result = recode(round, before_version=2)
    assert (result["answers"], result["unreachable"], waiting(ann), waiting(bo)) == (2, 2, ["i0", "i1"], [])
    ann.work({"stance": "irony"})
    assert send_back(Job.objects.get(task="send_back"), print) == result
    assert waiting(ann) == []


def test_a_decision_is_taken_back_and_an_exclusion_is_not(team):
    round, ann, _ = team
    decide(round, "i1", stance="mixed")
    exclusion = {"item": "i2", "action": "exclude", "note": "Spam"}
    ok(round.researcher.post(f"{round.path}curation/decisions/", json=exclusion))
    assert ok(preview(round, disputed=True))["items"] == 0
    assert recode(round, labels=["none"])["decisions"] == 1
    assert waiting(ann) == ["i1"]
    again = case(round, "i1")
    assert (again["decision"], again["sent_back"]["labels"]) == (None, {"stance": "mixed"})
    assert case(round, "i2")["decision"]["action"] == "exclude"


def test_recoding_waits_while_the_round_is_not_open(team):
    round, ann, _ = team
    ok(round.act("pause"))
    recode(round, items=["i0"])
    assert ann.held() == []
    ok(round.act("close"))
    assert "Open it first" in refusal(round.act("recoding", items=["i1"]), 409)
    ok(round.act("open"))
    assert waiting(ann) == ["i0"]


def test_people_and_items_that_leave_no_longer_wait(team):
    round, ann, bo = team
    recode(round, items=["i0", "i1"])
    ok(round.researcher.post(f"studies/{round.study}/items/remove/", json={"ids": ["i0"]}))
    ok(
        round.researcher.post(
            f"studies/{round.study}/participants/{bo.pseudonym}/exclude/", json={"reason": "X"}
        )
    )
    assert (waiting(ann), round.progress()["recoding"]) == (["i1"], 1)


@pytest.mark.parametrize(
    ("choice", "cause"),
    [
        ({}, "Choose the items"),
        ({"items": ["i9"]}, "no item “i9”"),
        ({"labels": ["nome"]}, "Did you mean “none”?"),
        ({"before_version": 2}, "latest version is 1"),
    ],
)
def test_a_bad_choice_is_refused(team, choice, cause):
    assert cause in refusal(preview(team[0], **choice), 400)


def test_a_recoded_answer_is_not_held_against_its_repeat(api):
    round = api.launch(items=12, repeats=0.5)
    person = round.join()
    person.work({"stance": "favor"})
    recode(round, labels=["favor"])
    person.work({"stance": "against"})
    enrolment = round_of(round).enrolments.get()
    assert enrolment.repeats
    assert gather_evidence([enrolment])[enrolment.pk].inconsistent.count == 0


def test_the_page_previews_sends_and_calls_off(team, signed_in):
    round, ada = team[0], signed_in("ada")
    page = f"/{round.path}codebook/recoding/"
    assert "Choose the items" in ada.post(page, {"action": "preview"}, follow=True).text
    asked = ada.post(page, {"action": "preview", "label": "stance:none", "items": "i0\r\ni1"})["Location"]
    assert "1 item would go back" in ada.get(asked).text
    assert "2 answers wait" in ada.post(asked, {"action": "send_back"}, follow=True).text
    assert "To recode" in ada.get(f"/{round.path}").text
    assert "answers wait" not in ada.post(page, {"action": "call_off"}, follow=True).text


def test_recoding_after_a_discussion_leaves_the_blind_answers_in_every_report(api):
    team = Team(api, items=2, names=("Ann", "Bob"))
    team.code("Ann", "favor", "none")
    team.code("Bob", "against", "none")
    discussed = next(one["items"][0] for one in team.round.answers() if one["value"] == {"stance": "favor"})
    ok(team.open(ids=[discussed]))
    add_label(team.round, "irony")
    recode(team.round, before_version=2)
    assert "Answers to code again: 2" in Client().get(team.page("Ann", "home")).text
    for person in team.people.values():
        person.work({"stance": "irony"})

    def blind(round):
        return sorted(row.value for row in observations(round, blind=True))

    now = round_of(team.round)
    assert blind(as_of_version(now, 1)) == ["against", "favor", "none", "none"]
    assert blind(as_of_version(now, 2)) == ["irony", "irony"]
    assert (blind(now).count("irony"), blind(now).count("favor")) == (2, 1)
    assert {row.value for row in observations(now)} == {"irony"}
