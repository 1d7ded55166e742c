from random import Random

import pytest

from studies.documents.reading import validated
from studies.errors import Refusal
from studies.kinds import kinds
from studies.kinds.follow_ups import without_hidden
from studies.kinds.respondents import Respondent
from studies.schema.study import StudyDocument

STANCE, ITEMS = kinds()["stance"], [{"id": "a", "text": "A text"}]
FRAMES = {"key": "frames", "type": "multiple", "options": ["cost", "safety"]}
CHAIN = [
    {**FRAMES, "show_if": {"stance": ["favor", "against"]}},
    {"key": "risk", "type": "scale", "show_if": {"frames": "safety"}},
    {"key": "why", "type": "text", "show_if": {"risk": [4, 5], "stance": ["against"]}},
]
SETTINGS = STANCE.Settings(questions=CHAIN)


def yes_or_no(key, **show_if):
    return {"key": key, "type": "choice", "options": ["yes", "no"], "show_if": show_if}


@pytest.mark.parametrize(
    "value",
    [
        {"stance": "none"},
        {"stance": "favor", "frames": ["cost"]},
        {"stance": "favor", "frames": ["cost", "safety"], "risk": 5},
        {"stance": "against", "frames": ["safety"], "risk": 4, "why": "Crashes"},
    ],
)
def test_just_what_is_shown_is_required(value):
    assert STANCE.validate(SETTINGS, ITEMS, {"why": None} | value) == value
    with pytest.raises(Refusal, match=r"needs an answer|is missing"):
        STANCE.validate(SETTINGS, ITEMS, dict(list(value.items())[:-1]))


def test_an_answer_to_a_hidden_question_is_refused_and_not_dropped_unseen():
    with pytest.raises(Refusal, match="“frames” is asked only if “stance” is “favor” or “against”"):
        STANCE.validate(SETTINGS, ITEMS, {"stance": "none", "frames": ["cost"]})


def test_hiding_a_question_hides_what_it_leads_to():
    value = {"stance": "none", "frames": ["safety"], "risk": 5, "why": "Crashes"}
    assert without_hidden(STANCE.variables(SETTINGS), value) == {"stance": "none"}


def test_simulated_people_and_the_schema_for_models_follow_the_conditions():
    values = [STANCE.simulate(SETTINGS, ITEMS, Respondent(Random(seed), care=0)) for seed in range(200)]
    assert [STANCE.validate(SETTINGS, ITEMS, value) for value in values] == values
    assert {len(value) for value in values} == {1, 2, 3, 4}
    schema = STANCE.answer_schema(SETTINGS, ITEMS)
    assert schema["required"] == ["stance"]
    assert schema["properties"]["risk"]["description"] == "Risk (Only if “frames” is “safety”.)"


@pytest.mark.parametrize(
    ("asked", "index", "cause"),
    [
        ([yes_or_no("a", a=["yes"])], 0, "depends on itself"),
        ([yes_or_no("a", c=["yes"]), yes_or_no("b", a=["yes"]), yes_or_no("c", b=["yes"])], 0, "circular"),
        ([yes_or_no("a", b=["yes"]), yes_or_no("b")], 0, "a later question"),
        ([yes_or_no("hate"), yes_or_no("b", hat=["yes"])], 1, "no question here. Did you mean “hate”"),
        ([yes_or_no("a"), yes_or_no("b", a=["yess"])], 1, "“yess” is no answer to “a”. Did you mean “yes”"),
        ([yes_or_no("a"), yes_or_no("b", a=[])], 1, "at least one answer"),
        ([{"key": "a", "type": "number"}, yes_or_no("b", a=["1"])], 1, "typed in"),
        ([yes_or_no("a"), yes_or_no("b", a="yes"), yes_or_no("c", a="no", b="no")], 2, "never be shown"),
    ],
)
@pytest.mark.parametrize("kind", ["stance", "rating", None])
def test_a_condition_that_cannot_work_is_refused_at_its_place(kind, asked, index, cause):
    round = {"slug": "r", "kind": kind, "settings": {"questions": asked}}
    with pytest.raises(Refusal, match=cause) as refused:
        validated(StudyDocument, {"slug": "s"} | ({"rounds": [round]} if kind else {"questionnaire": asked}))
    place = "rounds[0].settings.questions" if kind else "questionnaire"
    assert refused.value.faults[0].field == f"{place}[{index}].show_if"
