"""Rounds whose design rests on a removed item can still be finished."""

import pytest

from studies.removal.actions import remove_items
from studies.rounds import units
from tests.classifiers.active import test_active_learning as learning
from tests.gold.made import release, vote
from tests.planning.adaptive.crowds import labelling, ranking, work_through
from tests.studies.removal.made import (
    FAVOR,
    SECRET,
    ids_in,
    in_order,
    remove,
    report_of,
    tables_holding,
    with_secret,
)
from tests.support.clients import ok, refusal
from tests.support.in_process import round_of
from tests.support.invariants import assert_places_add_up
from tests.support.steps import pass_steps, reply_to, take_part


def is_full(round):
    progress = round.progress()
    return 0 < progress["needed"] == progress["answered"]


def example(key):
    return {"items": [key], "expected": FAVOR}


@pytest.mark.parametrize("gone", [["i0"], ["i3"], ["i2", "i3", "i7"]])
def test_best_worst_tuples_go_on_with_their_other_items(api, gone):
    round = api.launch("bws", 8, judgments_per_unit=3, settings={"ask_agreement": True})

    def rank(assignment):
        return in_order(assignment) | {"agree": dict.fromkeys(ids_in([assignment]), True)}

    vote(round, rank)
    before = {one["assignment"]: one["items"] for one in round.answers()}
    working = round.join()
    outbox = working.held()
    remove(round, *gone)
    for one in round.answers():
        assert one["items"] == [key for key in before[one["assignment"]] if key not in gone]
    assert not set(gone) & set(ids_in(working.held()))
    for assignment in outbox:
        ok(working.answer(assignment, rank(assignment)))
    assert working.work(rank)["state"] == round.join().work(rank)["state"] == "finished"
    assert is_full(round) and not any(key in str(round.answers()) for key in gone)
    assert_places_add_up()
    report = report_of(round)
    scores = {row["item"]: row["counting_score"] for row in report["items"]}
    assert scores.keys() == {f"i{n}" for n in range(8)} - set(gone) and None not in scores.values()
    assert report["left_out"]["removed_items"] == len(gone)
    assert release(round).column("item").keys() == scores.keys()


def test_a_closed_best_worst_round_keeps_the_judgments_that_did_not_pick_it(api, signed_in):
    tuples = [["i1", "i2", "i3"], ["i0", "i1", "i2"], ["i0", "i2", "i3"]]
    round = api.launch("bws", 4, judgments_per_unit=2, settings={"tuples": tuples, "tuple_size": 3})
    vote(round, in_order, in_order)
    ok(round.act("close"))
    assert (
        "2 judgments are erased" in signed_in("ada").get(f"/studies/{round.study}/items/remove/?item=1").text
    )
    remove(round, "i1")
    left_out = report_of(round)["left_out"]
    assert (left_out["judgments"], left_out["shortened_judgments"], len(round.answers())) == (2, 2, 4)
    assert is_full(round)


def test_a_repeat_outlives_the_answer_that_picked_it(api):
    round = api.launch("bws", 6, judgments_per_unit=1, repeats=0.5)
    person = round.join()
    person.work(in_order, most=5)
    remove(round, "i0")
    assert person.work(in_order)["state"] == "finished" and is_full(round)


def test_an_adaptive_best_worst_round_plans_without_it(api):
    round = api.launch("bws", 12, settings={"design": "adaptive", "budget": 60})
    work_through(round_of(round), [{}] * 2, ranking(), plan_every=10, most=20)
    remove(round, "i0", "i5")
    round_of(round).enrolments.update(leased_until=1)
    work_through(round_of(round), [{}] * 2, ranking(), plan_every=10)
    assert is_full(round) and len(report_of(round)["items"]) == 10
    assert not {"i0", "i5"} & {key for one in round.answers() for key in one["items"]}


def test_an_adaptive_round_stays_within_its_budget(api):
    round = api.launch(items=10, judgments_per_unit=5, adaptive={"budget": 30})
    work_through(round_of(round), [{}] * 2, labelling, plan_every=5, most=20)
    remove(round, "i0", "i1")
    round_of(round).enrolments.update(leased_until=1)
    work_through(round_of(round), [{}] * 5, labelling, plan_every=1)
    report = report_of(round)
    assert report["adaptive"]["items"] == len(report["items"]) == 8
    assert 16 <= len(round.answers()) <= 30 - report["left_out"]["judgments"] and is_full(round)


def test_active_learning_goes_on(api):
    round, decide = learning.launch(api, 80)
    person = round.join()
    person.work(decide, most=30)
    learning.retrain(round)
    gone = {*learning.held_out(round)[:2], *ids_in(person.held()[:2]), *map(str, range(10))}
    remove(round, *gone)
    person.work(decide, most=10)
    assert learning.retrain(round)["placed"]
    assert person.work(decide)["state"] == "finished"
    assert len(round.answers()) == 80 - len(gone) and is_full(round)


def test_units_that_are_still_being_built_lose_it_too(api, monkeypatch):
    study, plan = (
        api.create({"slug": "main", "kind": "stance", "judgments_per_unit": 1}, items=4),
        units.plan_units,
    )

    def plan_and_remove(round, *which):
        planned = list(plan(round, *which))
        remove_items(round.study, ["i1"])
        return planned

    monkeypatch.setattr(units, "plan_units", plan_and_remove)
    round = api.open(study, "main")
    assert round.join().work(FAVOR)["progress"] == {"done": 3, "total": 3} and is_full(round)


def test_a_check_on_it_ends_and_the_others_keep_their_meaning(api):
    checks = [example("i0"), example("i1"), example("i2") | {"attention": True}]
    round = api.launch(items=9, judgments_per_unit=3, checks={"share": 1, "units": checks})
    done, holding = round.join(), round.join()
    done.work({"stance": "against"})
    held = holding.held()
    remove(round, "i0", "i1")
    for assignment in held:
        ok(holding.answer(assignment, FAVOR))
    holding.work(FAVOR)
    round.join().work(FAVOR)
    assert [one["items"] for one in round.answers() if one["purpose"] == "check"] == [["i2"]] * 3
    assert [
        one["items"] for one in ok(api.get(f"studies/{round.study}/"))["rounds"][0]["checks"]["units"]
    ] == [["i2"]]
    remove(round, "i2")
    assert round.join().work(FAVOR)["state"] == "finished" and is_full(round)


def test_training_and_the_quiz_go_on_without_it(api):
    training = [example("i1") | {"explanation": "Quince Lane is praised."}, example("i0")]
    quiz = {"units": [example("i2"), {"texts": [SECRET], "expected": FAVOR}, example("i3")], "pass_mark": 3}
    round = api.launch(items=with_secret(8), training=training, quiz=quiz)
    passed, learning = round.join(), round.join()
    assert pass_steps(passed, FAVOR)["state"] == "working"
    shown = learning.next()["step"]
    remove(round, "i1")
    assert tables_holding("Quince") == set() and passed.next()["state"] == "working"
    refusal(reply_to(learning, shown, value=FAVOR, item="i1"), 409)
    step = learning.next()["step"]
    assert (step["number"], step["total"], ids_in([step["assignment"]])) == (1, 1, ["i0"])
    assert take_part(learning, FAVOR)["progress"]["done"] == 4


def test_a_draft_keeps_its_examples_for_a_corrected_upload(api):
    check = {"items": ["i0", "i1", "i2", "i3"], "expected": {"best": SECRET}}
    study = api.create({"slug": "main", "kind": "bws", "checks": {"units": [check]}}, items=with_secret(8))
    ok(api.post(f"studies/{study}/items/remove/", json={"ids": ["i1"]}))
    assert tables_holding("Quince") == set()
    assert "“i1” has been removed" in refusal(api.post(f"studies/{study}/rounds/main/open/"), 400)
    api.result(api.upload(study, [{"id": "i1", "text": "Ann lives nearby."}]))
    assert round_of(api.open(study, "main")).units.get(position=-1).expected == {"best": ["i1"]}


@pytest.mark.parametrize("kind", ["stance", "agreement", "bws"])
def test_a_round_that_loses_every_item_still_answers(api, signed_in, kind):
    round = api.launch(kind, 5)
    person = round.join()
    person.work({"stance": FAVOR, "agreement": {"agree": True}, "bws": in_order}[kind], most=2)
    remove(round, *(f"i{n}" for n in range(5)))
    assert person.next()["state"] == "finished" and round.progress()["needed"] == 0
    assert report_of(round)["left_out"]["removed_items"] == 5
    owner = signed_in("ada")
    for page in ("", "items/", *(f"rounds/main/{tab}" for tab in ("", "report/", "curate/", "preview/"))):
        assert owner.get(f"/studies/{round.study}/{page}", follow=True).status_code == 200, page
