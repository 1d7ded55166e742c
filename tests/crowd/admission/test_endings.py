"""Whoever works honestly leaves with a code that pays, and the Recruitment pages agree with what happened."""

from importlib import import_module
from pathlib import Path
from types import SimpleNamespace

import pytest
from django.apps import apps
from django.contrib.staticfiles import finders
from django.db import connection

from crowd.admission.outcomes import UPSETTING
from crowd.models import Recruit, Visit
from crowd.recruitment.queries import deserving
from studies.models import Participant
from tests.crowd.admission.test_way_in import AGAINST, CODES, FAVOR, QUIZ, edit, launch, outcome
from tests.studies.assignment.test_surplus import rule
from tests.support.clients import ok
from tests.support.steps import pass_steps, reply_to, take_part

PAID = {"recruitment": {"codes": CODES}}
ONE_CODE = {"recruitment": {"codes": {"completed": "DONE1"}}}
PLATFORM = {"recruitment": {"source": "platform", "id_parameter": "worker", "codes": CODES}}
DONE = ("completed", "DONE1")


def respond(person, reasons):
    """Skip a unit for each reason, and answer one for each None."""
    for reason in reasons:
        unit = person.held()[0]
        work = ok(person.answer(unit, skip=reason) if reason else person.answer(unit, FAVOR))
    return work


def flags(round, person):
    profile = ok(round.researcher.get(f"studies/{round.study}/participants/{person.pseudonym}/"))
    return profile["rounds"][0]["flags"]


def listed(round):
    """The outcomes, on which the summary, the list and the recruitment table must agree."""
    api, study = round.researcher, f"studies/{round.study}"
    outcomes = [row["outcome"] for row in ok(api.get(f"{study}/outcomes/"))["results"]]
    counts = ok(api.get(f"{study}/recruitment/"))["outcomes"]
    assert counts == {name: outcomes.count(name) for name in counts}
    if recruits := ok(api.get(f"{study}/recruits/"))["results"]:
        assert [row["outcome"] for row in recruits] == outcomes
    return outcomes


@pytest.mark.parametrize(
    ("reasons", "ending", "flagged"),
    [
        (["Unclear"] * 6, ("failed_checks", "CHECK5"), True),
        ([None, *["Unclear"] * 5], DONE, True),
        ([UPSETTING] * 6, DONE, True),
        (["Unclear"], DONE, True),
        ([None, "Unclear", UPSETTING], DONE, False),
        ([None, None, None, "Unclear", UPSETTING, UPSETTING], DONE, False),
    ],
)
def test_skipping(api, reasons, ending, flagged):
    round = launch(api, items=len(reasons), **PAID)
    assert outcome(respond(person := round.join(), reasons)) == ending
    assert flags(round, person) == ["skipped"] * flagged


def test_someone_who_skipped_everything_can_go_back_and_answer(api):
    person = launch(api, **PAID).join()
    first = person.held()[0]
    assert respond(person, ["Unclear"] * 4)["farewell"]["skipped"]
    assert outcome(ok(person.answer(first, FAVOR))) == DONE


def test_the_screen_sends_the_reason_that_is_never_held_against_anyone():
    strings = Path(finders.find("standpoint/work/shell/dialogs.js")).read_text()
    assert f'["skipUpsetting", "{UPSETTING}"]' in strings


@pytest.mark.parametrize("replies", [1, 2])
def test_a_round_that_fills_during_the_quiz_pays_whoever_was_taking_it(api, replies):
    round = launch(api, {"quiz": QUIZ, "judgments_per_unit": 1}, **PAID)
    slow = round.join()
    step = slow.next()["step"]
    for _ in range(replies):
        step = ok(reply_to(slow, step, value=FAVOR if step["number"] else None))["step"]
    take_part(round.join(), FAVOR)
    assert outcome(ok(reply_to(slow, step, value=FAVOR))) == DONE


def test_with_one_code_everybody_has_something_to_hand_in(api, signed_in):
    study = {"consent": {"text": "Yes?"}, "screening": [{"attribute": "age", "min": 18}], **ONE_CODE}
    round = launch(api, {"quiz": QUIZ, "judgments_per_unit": 1}, **study)
    declining, young, failing, excluded, worker, late = (
        round.join(age=age) for age in ["30", "9", *["30"] * 4]
    )
    pass_steps(excluded, FAVOR)
    rule(round, excluded, "exclude")
    made = dict(
        outcome(work)
        for work in (
            ok(reply_to(declining, declining.next()["step"], agree=False)),
            pass_steps(young),
            pass_steps(failing, AGAINST),
            excluded.next(),
        )
    )
    assert set(made) == {"no_consent", "screened_out", "failed_quiz", "failed_checks"}
    assert len(set(made.values()) - {"", "DONE1"}) == 4
    assert outcome(take_part(worker, FAVOR)) == DONE
    assert outcome(pass_steps(late)) == ("screened_out", "DONE1"), "No other code is known to pay."
    page = signed_in("ada").get(f"/studies/{round.study}/recruitment/").text
    assert all(code in page for code in made.values())


def test_a_budget_of_money_is_not_overspent_on_latecomers(api):
    recruitment = {**ONE_CODE["recruitment"], "pay": {"reward_cents": 100}}
    round = launch(api, {"closing": {"cents": 100}}, recruitment=recruitment)
    round.join().work(FAVOR, most=1)
    ending, code = outcome(round.join().next())
    assert ending == "screened_out" and code not in ("", "DONE1")


@pytest.mark.parametrize("change", [{"consent": {"text": "Second."}}, {"warning": "Some are rude."}])
def test_declining_new_terms_after_eleven_of_twelve_answers_earns_the_code(api, change):
    rounds = [{"slug": "main", "kind": "stance", "then": "more"}, {"slug": "more", "kind": "stance"}]
    round = api.open(api.create(*rounds, items=12, consent={"text": "First."}, **PAID), "main")
    pass_steps(person := round.join())
    person.work(FAVOR, most=11)
    ok(edit(round, **change))
    work = ok(reply_to(person, person.next()["step"], agree=False))
    assert (outcome(work), work["farewell"]["left"]) == (DONE, True)
    for entered in (round, api.open(round.study, "more")):
        assert outcome(person.enter(entered).next()) == DONE
    assert (round.progress()["answered"], listed(round)) == (11, ["completed"])


def test_failing_the_quiz_of_a_later_round_does_not_cost_the_pay_for_an_earlier_one(api):
    rounds = [
        {"slug": "main", "kind": "stance", "then": "more"},
        {"slug": "more", "kind": "stance", "quiz": QUIZ},
    ]
    round = api.open(api.create(*rounds, items=3, **PAID), "main")
    assert outcome(take_part(round.join(), AGAINST)) == DONE
    assert ok(api.get(f"studies/{round.study}/rounds/more/"))["progress"]["answered"] == 0


def test_the_recruitment_pages_follow_an_exclusion_after_the_end(api, signed_in):
    round = launch(api, **PLATFORM)
    (person := round.join(worker="w1")).work(FAVOR)
    browser, people = signed_in("ada"), f"/studies/{round.study}/recruitment/people/"
    rule(round, person, "exclude")
    assert listed(round) == ["failed_checks"]
    assert "Failed checks" in (page := browser.get(people).text) and "Careless" in page
    assert ok(api.get(f"studies/{round.study}/recruitment/"))["pay"]["median_seconds"]["n"] == 0
    rule(round, person, "reinstate")
    assert listed(round) == ["completed"]
    assert "Failed checks" not in browser.get(people).text


@pytest.mark.parametrize(
    ("study", "answers", "afterwards"), [(PAID, 1, ""), (PAID, 4, "completed"), (PLATFORM, 1, "completed")]
)
def test_someone_who_was_sent_away_and_is_reinstated_is_no_longer_listed_as_failed(
    api, study, answers, afterwards
):
    round = launch(api, **study)
    person = round.join(worker="w1")
    last = person.work(FAVOR, most=answers - 1)["assignments"][0]
    rule(round, person, "exclude")
    assert listed(round) == ["failed_checks"]
    assert outcome(ok(person.answer(last, FAVOR)))[0] == "failed_checks"
    rule(round, person, "reinstate")
    assert listed(round) == [afterwards]
    assert deserving(Recruit.objects.all()).count() == (study is PLATFORM)
    assert outcome(person.work(FAVOR)) == DONE


def test_stored_outcomes_that_contradict_the_answers_are_repaired(api):
    round = launch(api, {"judgments_per_unit": 9}, **PAID)
    stored = [("failed_checks", None), ("failed_checks", 1), ("no_consent", 1), ("no_consent", 0)]
    for ending, answers in stored:
        (person := round.join()).work(FAVOR, most=answers)
        row = Participant.objects.get(pseudonym=person.pseudonym)
        Visit.objects.update_or_create(participant=row, defaults={"outcome": ending})
    migration = import_module("crowd.migrations.0003_outcomes_follow_answers")
    migration.follow_answers(apps, SimpleNamespace(connection=connection))
    assert listed(round) == ["completed", "", "completed", "no_consent"]


def test_a_failed_quiz_shows_among_the_participants(api, signed_in):
    round = api.open(api.create({"slug": "main", "kind": "stance", "quiz": QUIZ}, items=3, **PAID), "main")
    take_part(person := round.join(), AGAINST)
    browser, people = signed_in("ada"), f"/studies/{round.study}/participants/"
    assert "failed the quiz" in browser.get(people).text
    assert "Failed the quiz: 0 of" in browser.get(f"{people}one/", {"id": person.pseudonym}).text
