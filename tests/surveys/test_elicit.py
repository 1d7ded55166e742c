import pytest

from tests.support.clients import ok, refusal

FIRST = {"text": "Bike lanes save lives."}


@pytest.mark.parametrize(
    ("second", "cause"),
    [
        ([], "must be a list of 2"),
        (["Cars need room."], "must be an object"),
        ([{"text": "  No.        "}], "Assertion 2 must be a text of 10 to 300 characters"),
        ([{"text": "x" * 301}], "10 to 300 characters"),
        ([{"text": "bike lanes save lives. "}], "Assertion 2 repeats assertion 1"),
        ([{"text": "Cars need room.", "pasted": "no"}], "“pasted” of assertion 2"),
    ],
)
def test_a_wrong_answer_is_refused_with_its_cause(first_screen, second, cause):
    round, person, screen = first_screen("elicit", (), prompts=["Bike lanes"], count=2)
    assert cause in refusal(person.answer(screen, {"assertions": [FIRST, *second]}), 400)
    assert round.answers() == []


def test_each_prompt_is_a_screen_and_the_study_needs_no_items(first_screen):
    prompts = ["Bike lanes", {"topic": "Tolls", "text": "What speaks against tolls?"}]
    round, person, screen = first_screen("elicit", (), prompts=prompts, count=1)
    assert screen["items"] == [{"id": "prompt-1", "text": "Bike lanes", "topic": "Bike lanes"}]
    [screen] = ok(person.answer(screen, {"assertions": [FIRST]}))["assignments"]
    assert screen["items"] == [{"id": "prompt-2", **prompts[1]}]
    assert round.answers()[0]["value"] == {"assertions": [{**FIRST, "pasted": False}]}


def test_an_optional_prompt_takes_fewer_assertions_or_none(api):
    settings = {"prompts": ["Parking", {"topic": "Anything else", "required": False}], "count": 2}
    round = api.launch("elicit", (), settings=settings)
    one = {"assertions": [{"text": "Parking costs too much."}]}
    for last in (one, {"assertions": []}):
        person = round.join()
        required, optional = sorted(person.held(), key=lambda screen: screen["items"][0]["id"])
        assert "a list of 2." in refusal(person.answer(required, one), 400)
        ok(person.answer(optional, last))
    assert [len(answer["value"]["assertions"]) for answer in round.answers()] == [1, 0]
    api.result(round.act("report"))
    api.result(api.post(f"studies/{round.study}/releases/", json={}))
