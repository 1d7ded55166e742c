import pytest

from tests.support.clients import ok, refusal

QUESTIONS = [
    {"key": "why", "type": "text", "required": False},
    {"key": "hateful", "type": "choice", "options": ["yes", "no"]},
    {"key": "offensive", "type": "scale", "min": 1, "max": 6},
]


@pytest.mark.parametrize(
    ("value", "cause"),
    [
        ({"hateful": True, "offensive": 1}, "Unknown answer to “hateful”"),
        ({"hateful": "yes"}, "“offensive” needs an answer"),
        ({"hateful": "yes", "offensive": 2.5}, "a whole number from 1 to 6"),
        ({"hateful": "yes", "offensive": 1, "stance": "favor"}, "Unknown key “stance”"),
    ],
)
def test_a_wrong_answer_is_refused_with_its_cause(first_screen, value, cause):
    round, person, screen = first_screen("rating", questions=QUESTIONS)
    assert cause in refusal(person.answer(screen, value), 400)
    assert round.answers() == []


def test_something_must_be_asked(api):
    round = {"slug": "a", "kind": "rating", "settings": {"questions": []}}
    assert "at least one question" in refusal(
        api.post("studies/", json={"slug": "s", "rounds": [round]}), 400
    )


def test_a_pair_is_shown_whole_and_its_ratings_are_averaged(api):
    settings = {"questions": [QUESTIONS[0], {"key": "related", "type": "scale", "min": 0, "max": 4}]}
    round = api.launch("rating", [{"id": "p", "text": "car", "text2": "wheel"}], settings=settings)
    for points in (0, 3, 3):
        person = round.join()
        assert person.held()[0]["items"] == [{"id": "p", "text": "car", "text2": "wheel"}]
        person.work({"related": points})
    api.result(round.act("report"))
    [item] = ok(api.get(f"{round.path}report/"))["items"]
    assert (item["mean"], item["median"]) == (2, 3)
