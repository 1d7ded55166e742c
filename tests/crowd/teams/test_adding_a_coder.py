import json

import pytest

from tests.crowd.teams.coders import FAVOR, Crew
from tests.support.clients import ok, refusal
from tests.support.invariants import assert_no_surplus_beside_a_free_place, assert_places_add_up


def added(crew, judgments):
    return crew.api.get(f"{crew.round.path}added-work/", params={"judgments_per_unit": judgments})


def test_a_third_coder_joins_a_finished_round(api, signed_in):
    crew = Crew(api, "AB", items=4)
    crew.finish("AB")
    document = ok(api.get(f"studies/{crew.study}/"))
    document["rounds"][0]["judgments_per_unit"] = 3
    check = {"action": "check", "document": json.dumps(document), "round": "main", "screen": "item"}
    reply = signed_in("ada").post(f"/studies/{crew.study}/document/check/", check).json()
    assert reply["added"]["main"].startswith("This adds 4 judgments, on 4 units.")
    assert crew.round.progress()["needed"] == 8

    ok(crew.edit(judgments_per_unit=3))
    crew.invite("C")
    crew.finish("ABC")
    assert crew.counts() == {"A": 4, "B": 4, "C": 4}
    assert_places_add_up()


@pytest.mark.parametrize(("before", "needed"), [(1, 10), (2, 13)])
def test_only_the_units_for_several_people_grow(api, before, needed):
    crew = Crew(api, items=10, overlap=0.3, judgments_per_unit=before)
    assert ok(added(crew, 3))["judgments"] == 16 - needed
    ok(crew.edit(judgments_per_unit=3))
    assert crew.round.progress()["needed"] == 16


def test_a_late_answer_fills_a_new_place(api):
    crew = Crew(api, "AB", items=1, judgments_per_unit=1)
    (held,) = crew["A"].held()
    ok(api.put(f"{crew.round.path}team/{crew.id('A')}/", json={"off": True}))
    crew.finish("B")
    ok(crew["A"].answer(held, FAVOR))
    assert crew.round.progress()["surplus"] == 1
    ok(crew.edit(judgments_per_unit=2))
    assert crew.round.progress()["answered"] == 2
    assert_no_surplus_beside_a_free_place()


def test_what_cannot_be_raised_says_why(api):
    crew = Crew(api)
    assert "not lowered" in refusal(crew.edit(judgments_per_unit=1), 409)
    ok(crew.round.act("close"))
    assert "Open it again" in refusal(crew.edit(judgments_per_unit=3), 409)
    assert "adaptive" in refusal(added(Crew(api, adaptive={}, judgments_per_unit=3), 4), 409)
