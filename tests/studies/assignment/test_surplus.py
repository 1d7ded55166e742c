"""A surplus answer takes a place whenever one comes free."""

from importlib import import_module
from types import SimpleNamespace

import pytest
from django.apps import apps
from django.db import connection
from django.db.models import F

from studies.assignment.leases import expire_leases
from studies.assignment.places import add_places
from studies.assignment.replanning import UnitPlaces, move_places
from studies.models import Assignment, Quota
from studies.observations import answers_stamp
from tests.support.clients import ok
from tests.support.clock import pass_time
from tests.support.in_process import round_of
from tests.support.invariants import assert_no_surplus_beside_a_free_place, assert_places_add_up

FAVOR = {"stance": "favor"}


@pytest.fixture(autouse=True)
def places_add_up(db):
    yield
    assert_places_add_up()
    assert_no_surplus_beside_a_free_place()


def rule(round, person, ruling):
    path = f"studies/{round.study}/participants/{person.pseudonym}/{ruling}/"
    ok(round.researcher.post(path, json={"reason": "Careless"} if ruling == "exclude" else None))


def counted(round):
    return [one["annotator"] for one in round.answers() if not one["surplus"] and not one["excluded"]]


@pytest.fixture
def scene(api):
    """One place, which `quick` holds, and `slow`'s surplus answer."""
    round = api.launch(items=1, judgments_per_unit=1)
    slow, quick = round.join(), round.join()
    [late] = slow.held()
    pass_time(1000)
    [held] = quick.held()
    ok(slow.answer(late, FAVOR))
    assert round.progress()["surplus"] == 1
    return SimpleNamespace(round=round, slow=slow, quick=quick, held=held, late=late)


def test_reinstated_answers_fill_the_places_of_someone_who_is_excluded_later(api):
    round = api.launch(items=12, judgments_per_unit=2)
    a, b = round.join(), round.join()
    a.work(FAVOR)
    b.work(FAVOR, most=5)
    rule(round, a, "exclude")
    round.join().work(FAVOR)
    rule(round, a, "reinstate")
    rule(round, b, "exclude")
    progress = round.progress()
    assert (progress["answered"], progress["needed"], progress["surplus"]) == (24, 24, 0)


FREEING = {
    "a skip": lambda scene: ok(scene.quick.answer(scene.held, skip="Unclear")),
    "an exclusion": lambda scene: rule(scene.round, scene.quick, "exclude"),
    "a withdrawal": lambda scene: ok(scene.quick.post("work/withdraw/")),
    "a lease that runs out": lambda scene: (pass_time(1000), expire_leases()),
    "an added place": lambda scene: add_places(round_of(scene.round), ["i0"]),
    "a planner's place": lambda scene: move_places(
        round_of(scene.round), [], [UnitPlaces(Quota.objects.get().unit_id, 1, 2)], {"|1|": 1}, None
    ),
}


@pytest.mark.parametrize("cause", FREEING)
def test_every_freed_place_goes_to_the_surplus_answer_and_makes_reports_stale(scene, cause):
    before = answers_stamp(round_of(scene.round))
    FREEING[cause](scene)
    assert counted(scene.round) == [scene.slow.pseudonym]
    assert answers_stamp(round_of(scene.round)) != before


def test_the_answer_of_someone_excluded_takes_the_place_only_once_they_are_reinstated(scene):
    rule(scene.round, scene.slow, "exclude")
    ok(scene.quick.answer(scene.held, skip="Unclear"))
    assert Quota.objects.get().taken == 0
    rule(scene.round, scene.slow, "reinstate")
    assert counted(scene.round) == [scene.slow.pseudonym]


def test_a_place_of_another_group_does_not_fit(api):
    round = api.launch(items=1, quota={"attribute": "side", "counts": {"left": 1, "right": 1}})
    slow, quick, other = (round.join(side=side) for side in ("left", "left", "right"))
    [late] = slow.held()
    pass_time(1000)
    quick.work(FAVOR)
    ok(slow.answer(late, FAVOR))
    ok(other.answer(other.held()[0], skip="Unclear"))
    assert counted(round) == [quick.pseudonym]


def test_in_a_closed_round_only_what_came_before_the_close_moves_up(scene):
    ok(scene.quick.answer(scene.held, FAVOR))
    ok(scene.round.act("close"))
    rule(scene.round, scene.quick, "exclude")
    assert counted(scene.round) == [scene.slow.pseudonym]


def test_what_came_after_the_close_counts_when_the_round_reopens(api):
    round = api.launch(items=1)
    person = round.join()
    [held] = person.held()
    ok(round.act("close"))
    ok(person.answer(held, FAVOR))
    rule(round, person, "exclude")
    rule(round, person, "reinstate")
    assert counted(round) == []
    ok(round.act("open"))
    assert counted(round) == [person.pseudonym]


def test_a_round_that_was_stored_with_surplus_beside_empty_places_is_repaired(scene):
    Assignment.objects.filter(state="leased").update(state="expired")
    Quota.objects.update(taken=F("taken") - 1)
    migration = import_module("studies.migrations.0007_surplus_takes_free_places")
    migration.admit_surplus(apps, SimpleNamespace(connection=connection))
    assert counted(scene.round) == [scene.slow.pseudonym]
