"""Ticked options and follow-ups in the questionnaire."""

import pytest

from tests.gold.made import participant, simulate
from tests.support.clients import ok, refusal
from tests.support.steps import reply_to

ROUND = {"slug": "main", "kind": "stance"}
MODES = {"key": "modes", "type": "multiple", "options": ["car", "bike", "bus"]}
DAYS = {"key": "days", "type": "scale", "max": 7, "show_if": {"modes": ["bike"]}}


def answered(round, **value):
    person = round.join()
    return person, ok(reply_to(person, person.next()["step"], value=value))


def test_ticks_become_one_attribute_of_which_any_option_passes_the_screening(api):
    screening = [{"attribute": "modes", "allow": ["bike", "bus"]}]
    round = api.open(api.create(ROUND, items=3, questionnaire=[MODES, DAYS], screening=screening), "main")
    people = [
        answered(round, modes=["bike", "car"], days=2),
        answered(round, modes=["bus"]),
        answered(round, modes=["car"]),
    ]
    assert [work["state"] for _, work in people] == ["working", "working", "finished"]
    assert [participant(one).attributes for one, _ in people[:2]] == [
        {"modes": "car;bike", "days": "2"},
        {"modes": "bus"},
    ]


def test_a_follow_up_that_is_added_later_is_asked_only_of_those_it_applies_to(api):
    round = api.open(api.create(ROUND, items=3, questionnaire=[MODES]), "main")
    (cyclist, _), (driver, _) = answered(round, modes=["car", "bike"]), answered(round, modes=["car"])
    path = f"studies/{round.study}/"
    ok(api.put(path, json=ok(api.get(path)) | {"questionnaire": [MODES, DAYS]}))
    assert driver.next()["state"] == "working"
    step = cyclist.next()["step"]
    assert [(one["key"], one["show_if"]) for one in step["questions"]] == [("days", {})]
    assert ok(reply_to(cyclist, step, value={"days": 3}))["state"] == "working"


def test_simulated_people_find_their_way_to_the_quota(api):
    quota = {"quota": {"attribute": "days", "counts": {"7": 2}}}
    round = api.open(api.create(ROUND | quota, items=2, questionnaire=[MODES, DAYS]), "main")
    simulate(round, 2)
    assert round.progress()["answered"] == 4


@pytest.mark.parametrize(
    ("round", "study", "cause"),
    [
        ({"quota": {"attribute": "modes", "counts": {"car": 2}}}, {}, "would be in two groups"),
        ({}, {"screening": [{"attribute": "modes", "min": 1}]}, "Name those that pass"),
        ({}, {"screening": [{"attribute": "modes", "allow": ["bikes"]}]}, "Did you mean “bike”"),
        ({}, {"questionnaire": [MODES | {"options": ["a;b", "c"]}]}, "stands between ticked options"),
    ],
)
def test_what_cannot_go_by_ticks_is_refused(api, round, study, cause):
    slug = api.create(ROUND | round, items=2, **{"questionnaire": [MODES]} | study)
    assert cause in refusal(api.post(f"studies/{slug}/rounds/main/open/"), 400)
