from random import Random

import pytest
from pydantic import ValidationError

from studies.errors import Refusal
from studies.kinds import Shape
from studies.kinds.questions import Multiple, check_answers, flatten_answers
from studies.kinds.respondents import Respondent

OPTIONS = ["cost", "safety", "health", {"key": "none", "exclusive": True}]


def frames(**keys):
    return Multiple.model_validate({"key": "frames", "options": OPTIONS} | keys)


def test_the_keys_are_stored_in_the_order_of_the_options_and_flattened_as_one_row():
    value = check_answers([frames()], {"frames": ["health", "cost"]})
    assert value == {"frames": ["cost", "health"]}
    assert list(flatten_answers([frames()], "a", value)) == [("a", "frames", ("cost", "health"))]


def test_ticking_nothing_is_an_answer_where_it_is_allowed_and_leaving_it_out_is_not():
    asked = [frames(min=0, required=False)]
    assert list(flatten_answers(asked, "a", check_answers(asked, {"frames": []}))) == [("a", "frames", ())]
    assert not list(flatten_answers(asked, "a", check_answers(asked, {})))


def test_an_exclusive_option_is_a_whole_answer():
    assert frames(min=2).check(["none"]) == ["none"]


@pytest.mark.parametrize(
    ("value", "cause"),
    [
        ("cost", "must be a list"),
        ([], "at least 1"),
        (["cost", "cost"], "twice"),
        (["cots"], "Did you mean “cost”"),
        ([["cost"]], "Unknown answer"),
        (["cost", "none"], "“None” cannot be ticked with another"),
        (["cost", "safety", "health"], "at most 2"),
    ],
)
def test_a_wrong_answer_is_refused_with_its_cause(value, cause):
    with pytest.raises(Refusal, match=cause):
        frames(max=2).check(value)


@pytest.mark.parametrize(
    ("keys", "cause"),
    [
        ({"min": 3, "max": 2}, "must not be more than the most"),
        ({"min": 4}, "only 3 can be combined"),
        ({"options": [{"key": key, "exclusive": True} for key in "ab"]}, "Every option is exclusive"),
        ({"options": ["a", "a"]}, "used twice"),
    ],
)
def test_a_question_that_nobody_could_answer_is_refused(keys, cause):
    with pytest.raises(ValidationError, match=cause):
        frames(**keys)


@pytest.mark.parametrize("keys", [{}, {"min": 2, "max": 2}, {"max": 1}, {"options": ["a", "b"]}])
def test_simulated_answers_are_valid(keys):
    question, respondent = frames(**keys), Respondent(Random(0), care=0.5)
    for item in range(40):
        answer = question.simulate(str(item), respondent)
        assert question.check(answer) == answer


def test_a_set_is_put_in_words():
    variable = frames().variable()
    assert (variable.shape, variable.exclusive, variable.fewest) == (Shape.SETS, ("none",), 1)
    assert Shape.SETS.traits.in_words(variable, ("cost", "health"), named=True) == "Frames: Cost, Health"
