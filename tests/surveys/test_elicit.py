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
