from itertools import combinations

import pytest

from crowd.teams import tasks
from studies.assignment.leases import expire_leases
from studies.models import Allotment, Enrolment
from tests.crowd.teams.coders import FAVOR, Crew
from tests.support.clients import ok, refusal, some_items
from tests.support.in_process import run_queued_jobs
from tests.support.invariants import assert_places_add_up


@pytest.fixture(autouse=True)
def places_add_up(db):
    yield
    assert_places_add_up()


def overlaps(crew):
    return sorted(len(one & other) for one, other in combinations(crew.items().values(), 2))


def outcomes(crew):
    counts = ok(crew.api.get(f"studies/{crew.study}/recruitment/"))["outcomes"]
    return {outcome: count for outcome, count in counts.items() if count}


@pytest.mark.parametrize(("source", "order"), [("invitation", None), ("link", "listed"), ("link", "random")])
def test_the_fastest_leave_the_third_their_share(api, source, order):
    crew = Crew(api, source=source, order=order)
    assert crew["A"].next()["progress"] == {"done": 0, "total": 8}
    crew.finish("ABC")
    assert crew.counts() == {"A": 8, "B": 8, "C": 8}
    assert overlaps(crew) == [4, 4, 4]
    assert "screened_out" not in outcomes(crew)


def test_pairs_overlap_from_the_start(api):
    crew = Crew(api, items=60)
    for name in "ABC":
        crew[name].work(FAVOR, most=4)
    assert overlaps(crew) == [2, 2, 2]


def test_a_queue_sheds_what_is_done_so_that_a_claim_stays_short(api):
    crew = Crew(api, "A", items=40, judgments_per_unit=1)
    crew["A"].work(FAVOR, most=33)
    assert Allotment.objects.count() == 8


def test_single_judgments_and_later_items_are_shared_too(api):
    crew = Crew(api, overlap=0.5)
    crew.finish("A")
    api.result(api.upload(crew.study, some_items(18)[12:]))
    ok(crew.round.act("add-items"))
    crew.finish("ABC")
    assert crew.counts() == {"A": 9, "B": 9, "C": 9}
    assert overlaps(crew) == [3, 3, 3]


def test_a_share_outlasts_a_lease(api):
    crew = Crew(api)
    held = crew["C"].held()
    Enrolment.objects.update(leased_until=1)
    expire_leases()
    crew.finish("AB")
    assert crew["C"].held() == held
    assert crew.left() == {"A": 0, "B": 0, "C": 8}


def test_a_coder_who_is_invited_later_shares_what_is_left(api):
    crew = Crew(api, "AB", items=30, judgments_per_unit=1)
    for name in "AB":
        crew[name].work(FAVOR, most=6)
    crew.invite("C")
    crew.finish("ABC")
    assert crew.counts() == {"A": 12, "B": 12, "C": 6}


@pytest.mark.parametrize("how", ["revoke", "exclude", "withdraw", "off", "never came"])
def test_the_share_of_one_who_goes_passes_to_the_others(api, how):
    crew = Crew(api)
    crew.finish("A")
    if how != "never came":
        crew["C"].work(FAVOR, most=2)
    if how == "exclude":
        ok(
            api.post(
                f"studies/{crew.study}/participants/{crew['C'].pseudonym}/exclude/", json={"reason": "No"}
            )
        )
    elif how == "withdraw":
        ok(crew["C"].post("work/withdraw/"))
    elif how == "off":
        ok(api.put(f"{crew.round.path}team/{crew.id('C')}/", json={"off": True}))
        assert crew["C"].next()["state"] == "finished"
    else:
        assert api.delete(f"studies/{crew.study}/recruits/{crew.id('C')}/").status_code == 204
    crew.finish("AB")
    assert crew.round.progress()["answered"] == 24
    assert crew.counts()["A"] == crew.counts()["B"]


def test_a_skipped_unit_goes_to_the_third_coder(api):
    crew = Crew(api)
    skipped = crew["A"].held()[0]
    ok(crew["A"].answer(skipped, skip="Unclear"))
    crew.finish("ABC")
    assert crew.round.progress()["answered"] == 24
    assert skipped["items"][0]["id"] in crew.items()["B"] & crew.items()["C"]


def test_nobody_invited_is_screened_out_for_lack_of_work(api):
    crew = Crew(api, items=1)
    crew.finish("ABC")
    assert outcomes(crew) == {"completed": 2}
    ok(crew.edit(judgments_per_unit=3))
    crew.finish("C")
    assert outcomes(crew) == {"completed": 3}


def test_a_limit_per_person_is_kept(api):
    crew = Crew(api, max_per_participant=6)
    assert crew.left() == {"A": 6, "B": 6, "C": 6}
    ok(crew.edit(max_per_participant=None))
    assert crew.left() == {"A": 8, "B": 8, "C": 8}


def test_checks_are_spread_over_the_share(api):
    units = [{"texts": f"Check {n}", "expected": FAVOR} for n in range(6)]
    crew = Crew(api, checks={"share": 0.25, "units": units})
    assert crew["A"].next()["progress"]["total"] == 10
    assert crew.left()["A"] == 8
    assert crew["A"].work(FAVOR)["progress"] == {"done": 10, "total": 10}


def test_people_from_the_open_link_work_beside_the_team(api):
    crew = Crew(api, items=6, source="link", max_per_participant=4)
    crew.round.join().work(FAVOR, most=3)
    crew.finish("ABC")
    assert sum(crew.counts().values()) == 8
    assert all(crew.counts().values())
    for _ in range(3):
        crew.round.join()
    assert "open link" in crew.team()["why_not"]


@pytest.mark.parametrize(
    "design", [{"kind": "agreement"}, {"lists": 2}, {"adaptive": {}, "judgments_per_unit": 3}]
)
def test_other_designs_go_to_whoever_asks_first(api, design):
    crew = Crew(api, **design)
    assert crew["A"].held()
    assert set(crew.left().values()) == {None}
    assert "cannot be shared" in refusal(api.put(f"{crew.round.path}team/", json={"shared": True}), 409)


def test_sharing_can_be_switched_off_and_on(api):
    crew = Crew(api)
    crew.finish("A")
    assert not ok(api.put(f"{crew.round.path}team/", json={"shared": False}))["shared"]
    crew.finish("A")
    assert ok(api.put(f"{crew.round.path}team/", json={"shared": True}))["shared"]
    crew.finish("BC")
    assert crew.counts() == {"A": 12, "B": 6, "C": 6}


def test_a_large_round_is_dealt_by_a_job(api, monkeypatch):
    monkeypatch.setattr(tasks, "DEALT_AT_ONCE", 5)
    crew = Crew(api)
    assert crew["A"].next()["state"] == "waiting"
    run_queued_jobs()
    assert crew["A"].next()["progress"]["total"] == 8
    ok(api.post(f"studies/{crew.study}/participants/{crew['C'].pseudonym}/exclude/", json={"reason": "No"}))
    tasks.keep_rounds_shared()
    run_queued_jobs()
    assert crew["A"].next()["progress"]["total"] == 12


def give(crew, name, *items):
    return crew.api.post(f"{crew.round.path}team/give/", json={"coder": crew.id(name), "items": items})


def move(crew, name, **more):
    return crew.api.post(f"{crew.round.path}team/move/", json={"coder": crew.id(name), **more})


def test_given_items_come_first_and_are_part_of_the_share(api):
    crew = Crew(api, order="listed", judgments_per_unit=1)
    assert api.result(give(crew, "C", "i9", "i10"))["given"] == 2
    assert "no item “x”" in refusal(give(crew, "C", "i1", "x"), 400)
    crew.finish("AB")
    assert [one["items"][0]["id"] for one in crew["C"].held()[:2]] == ["i9", "i10"]
    crew.finish("C")
    assert crew.counts() == {"A": 4, "B": 4, "C": 4}
    own = min(crew.items()["A"])
    assert api.result(give(crew, "A", "i9", own)) == {
        "given": 1,
        "added": 1,
        "done_already": 1,
        "not_in_round": 0,
    }
    crew.finish("A")
    assert crew.round.progress()["answered"] == 13


def test_a_given_item_reaches_its_coder_though_a_crowd_has_filled_it(api):
    crew = Crew(api, "A", items=2, source="link", judgments_per_unit=1)
    api.result(give(crew, "A", "i1"))
    for _ in range(2):
        crew.round.join().work(FAVOR)
    crew.finish("A")
    assert crew.items() == {"A": {"i1"}}


def test_moved_work_stays_moved(api):
    crew = Crew(api)
    assert api.result(move(crew, "C", to=crew.id("A"), units=3)) == {"moved": 3, "kept": 5}
    crew["C"].work(FAVOR, most=1)
    assert crew.left() == {"A": 11, "B": 8, "C": 4}
    assert api.result(move(crew, "C")) == {"moved": 4, "kept": 0}
    assert "different" in refusal(move(crew, "C", to=crew.id("C")), 400)
    crew.finish("CAB")
    assert crew.counts()["C"] == 1
    assert crew.round.progress()["answered"] == 24


def test_a_part_of_the_work_moves_though_the_coder_holds_it(api):
    crew = Crew(api, items=6)
    crew["C"].work(FAVOR, most=1)
    assert len(crew["C"].held()) == 3
    assert api.result(move(crew, "C", units=2)) == {"moved": 2, "kept": 1}
    assert crew.left()["C"] == 1
    crew.finish("ABC")
    assert crew.round.progress()["answered"] == 12


def test_the_home_page_counts_work_that_came_after_finishing(api):
    crew = Crew(api, items=6)
    crew.finish("A")

    def progress():
        [round] = ok(crew["A"].get("work/home/"))["rounds"]
        return round["done"], round["total"]

    assert progress() == (4, 4)
    api.result(move(crew, "C", to=crew.id("A")))
    assert progress() == (4, 6)
