import pytest

from tests.support.clients import ok, refusal

QUESTIONS = [
    {"key": "sentiment", "type": "choice", "options": ["positive", "negative"], "allow_decline": True},
    {"key": "strength", "type": "scale", "min": 1, "max": 6},
    {"key": "note", "type": "text", "required": False, "max_length": 10},
]
WHOLE = {"stance": "favor", "sentiment": "positive", "strength": 6}


@pytest.mark.parametrize(
    ("value", "cause"),
    [
        ({**WHOLE, "stance": "favour"}, "Unknown stance label “favour”. Did you mean “favor”?"),
        ({**WHOLE, "stance": ["favor"]}, "Unknown stance label"),
        ({"sentiment": "positive", "strength": 6}, "The stance label is missing"),
        ({"stance": "favor", "strength": 6}, "“sentiment” needs an answer"),
        ({**WHOLE, "strength": None}, "“strength” needs an answer"),
        ({**WHOLE, "strength": 7}, "a whole number from 1 to 6"),
        ({**WHOLE, "strength": True}, "a whole number from 1 to 6"),
        ({**WHOLE, "note": "x" * 11}, "10 characters at most"),
        ({**WHOLE, "strenght": 1}, "Did you mean “strength”?"),
    ],
)
def test_a_wrong_answer_is_refused_with_its_cause(first_screen, value, cause):
    round, person, screen = first_screen("stance", questions=QUESTIONS)
    assert cause in refusal(person.answer(screen, value), 400)
    assert round.answers() == []


def test_further_questions_may_be_declined_or_left_out_where_allowed(first_screen):
    round, person, screen = first_screen("stance", questions=QUESTIONS)
    ok(person.answer(screen, {**WHOLE, "sentiment": None}))
    assert round.answers()[0]["value"] == {"stance": "favor", "sentiment": None, "strength": 6}


def test_no_further_question_is_called_stance(api):
    round = {"slug": "a", "kind": "stance", "settings": {"questions": [{"key": "stance", "type": "text"}]}}
    assert "main question" in refusal(api.post("studies/", json={"slug": "s", "rounds": [round]}), 400)


def test_a_reply_comes_with_its_thread_and_own_target_but_no_other_column(first_screen):
    items = [
        {"id": "c", "text": "Not in winter.", "parent": "b", "target": "Cycling", "label": "against"},
        {"id": "b", "text": "Take the bike.", "parent": "a"},
        {"id": "a", "text": "No parking left."},
    ]
    _, _, screen = first_screen("stance", items, target="Bike lanes")
    assert screen["items"] == [{"id": "c", "text": "Not in winter.", "target": "Cycling"}]
    assert screen["thread"] == [
        {"id": "a", "text": "No parking left."},
        {"id": "b", "text": "Take the bike."},
    ]
