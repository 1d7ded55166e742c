"""Nobody waits for more than a minute: they get work, the next round, or their code."""

import pytest

from tests.crowd.admission.test_way_in import CODES, FAVOR, launch, outcome
from tests.support.clients import ok
from tests.support.clock import pass_time
from tests.support.invariants import assert_no_surplus_beside_a_free_place, assert_places_add_up

PAID = {"recruitment": {"codes": CODES}}
DONE = ("completed", "DONE1")
ALMOST_A_MINUTE = 50
ONE_EACH = {"judgments_per_unit": 1}


@pytest.fixture(autouse=True)
def places_add_up(db):
    yield
    assert_places_add_up()
    assert_no_surplus_beside_a_free_place()


def chain(api, items, **first):
    rounds = [{"slug": "one", "kind": "stance", "then": "two", **first}, {"slug": "two", "kind": "stance"}]
    return api.open(api.create(*rounds, items=items, **PAID), "one")


def test_the_units_of_someone_who_left_go_to_whoever_has_run_out(api):
    round = launch(api, ONE_EACH, items=12, **PAID)
    leaver, worker = round.join(), round.join()
    on_screen = leaver.held()[0]
    assert worker.work(FAVOR)["state"] == "waiting"
    pass_time(ALMOST_A_MINUTE)
    work = worker.work(FAVOR)
    assert (outcome(work), work["progress"]["done"]) == (DONE, 12)
    assert outcome(ok(leaver.answer(on_screen, FAVOR))) == DONE, "They were only slow, and are paid too."


def test_a_slow_reader_loses_the_unit_on_their_screen_last(api):
    round = launch(api, ONE_EACH, items=6, **PAID)
    reader, worker = round.join(), round.join()
    on_screen = reader.held()[0]
    worker.work(FAVOR)
    pass_time(ALMOST_A_MINUTE)
    assert len(worker.held()) == 4
    ok(reader.answer(on_screen, FAVOR))
    worker.work(FAVOR)
    assert (round.progress()["answered"], round.progress()["surplus"]) == (6, 0)


def test_someone_at_work_keeps_their_units_and_the_other_gets_their_code(api):
    round = launch(api, ONE_EACH, items=8, **PAID)
    steady, quick = round.join(), round.join()
    held = steady.held()
    assert quick.work(FAVOR)["state"] == "waiting"
    for state in ("waiting", "finished"):
        pass_time(ALMOST_A_MINUTE / 2)
        assert steady.held() == held
        assert quick.next()["state"] == state
    assert outcome(quick.next()) == outcome(steady.work(FAVOR)) == DONE


def test_a_chain_goes_on_and_waits_only_once(api):
    round = chain(api, 8, **ONE_EACH)
    steady, quick = round.join(), round.join()
    steady.held()
    assert quick.work(FAVOR)["state"] == "waiting"
    pass_time(ALMOST_A_MINUTE)
    steady.held()
    assert quick.next()["round"]["slug"] == "two"
    assert outcome(quick.work(FAVOR)) == DONE


def test_waiting_in_two_rounds_of_a_chain_does_not_add_up(api):
    round = chain(api, 8, **ONE_EACH)
    steady, quick = round.join(), round.join()
    steady.held()
    quick.work(FAVOR)
    ok(api.post(f"studies/{round.study}/rounds/two/pause/"))
    pass_time(ALMOST_A_MINUTE)
    steady.held()
    assert outcome(quick.next()) == DONE


def test_three_people_who_arrive_together_share_ten_items(api):
    round = launch(api, ONE_EACH, items=10, **PAID)
    people = [round.join() for _ in range(3)]
    assert [len(person.held()) for person in people] == [5, 5, 2]
    assert sorted(person.work(FAVOR)["progress"]["done"] for person in people) == [2, 3, 5]
    assert [outcome(person.next()) for person in people] == [DONE] * 3
    assert (round.progress()["answered"], round.progress()["surplus"]) == (10, 0)


def test_a_latecomer_gets_no_reward_for_the_last_units_of_someone_elses_work(api):
    round = launch(api, ONE_EACH, items=12, **PAID)
    worker, late = round.join(), round.join()
    worker.work(FAVOR, most=7)
    assert late.next()["state"] == "waiting"
    pass_time(ALMOST_A_MINUTE)
    worker.held()
    assert outcome(late.next()) == ("screened_out", "OUT3")


@pytest.mark.parametrize("keys", [{}, {"max_per_participant": 2}, {"lists": 2}])
def test_a_pause_during_the_last_text_gives_the_code_at_once(api, keys):
    round = launch(api, keys, **PAID)
    person = round.join()
    [last] = person.work(FAVOR, most=1 if keys else 3)["assignments"]
    ok(round.act("pause"))
    assert outcome(ok(person.answer(last, FAVOR))) == DONE


def test_a_short_pause_is_waited_out_and_a_long_one_gives_the_code(api):
    round = launch(api, items=9, **PAID)
    person = round.join()
    for resumed in (True, True, False):
        person.work(FAVOR, most=1)
        ok(round.act("pause"))
        assert person.next()["state"] == "waiting"
        pass_time(ALMOST_A_MINUTE / 2)
        assert person.next().items() >= {"state": "waiting", "brief": True}.items()
        if resumed:
            ok(round.act("open"))
    pass_time(ALMOST_A_MINUTE / 2)
    assert outcome(person.next()) == DONE


def test_a_team_without_codes_is_told_of_the_pause_for_as_long_as_it_lasts(api):
    round = api.launch()
    person = round.join()
    person.work(FAVOR, most=1)
    ok(round.act("pause"))
    person.next()
    pass_time(3600)
    assert person.next().items() >= {"state": "waiting", "brief": False}.items()
    ok(round.act("open"))
    assert person.work(FAVOR)["progress"]["done"] == 6


def test_no_break_is_enforced_before_nothing(api):
    round = launch(api, {**ONE_EACH, "blocks": {"size": 2, "break_seconds": 600}}, **PAID)
    assert round.join().work(FAVOR)["step"]["type"] == "break"
    assert outcome(round.join().work(FAVOR)) == DONE
