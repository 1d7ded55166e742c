"""An attention check asks for its button by the name that the screen gives it."""

import pytest

from studies.models import Unit
from tests.support.clients import ok

ASKING = "Please choose “{answer}”."
TWO = {
    "questions": [
        {"key": "rude", "type": "choice", "options": ["yes", "no"]},
        {"key": "a", "type": "scale"},
    ]
}


def checked(expected, texts=ASKING, attention=True):
    return {"units": [{"texts": texts, "expected": expected, "attention": attention}]}


def shown():
    return [item["text"] for item in Unit.objects.get(position=-1).own_items]


@pytest.mark.parametrize(
    ("kind", "more", "expected", "name"),
    [
        ("stance", {}, {"stance": "against"}, "Against"),
        ("stance", {"language": "de"}, {"stance": ["none", "favor"]}, "Weder noch"),
        ("stance", {"settings": {"labels": ["a", {"key": "b", "name": "反对"}]}}, {"stance": "b"}, "反对"),
        ("agreement", {}, {"agree": "false"}, "Disagree"),
        ("agreement", {"language": "de"}, {"agree": True}, "Stimme zu"),
        ("rating", {"settings": TWO}, {"a": 2}, "2"),
        ("rating", {"settings": TWO}, {"a": 2, "rude": "no"}, "No"),
        ("rating", {"settings": TWO, "language": "de"}, {"rude": "no"}, "Nein"),
        ("stance", {"strings": {"option.against": "Opposed"}}, {"stance": "against"}, "Opposed"),
    ],
)
def test_the_text_names_the_expected_button(api, kind, more, expected, name):
    api.launch(kind, checks=checked(expected), **more)
    assert shown() == [f"Please choose “{name}”."]


def test_any_other_text_stays_as_it_was_written(api):
    api.launch(checks=checked({"stance": "against"}, attention=False))
    assert shown() == [ASKING]


def test_the_check_follows_a_rewording_after_the_round_has_opened(api):
    texts = ["Choose “{best}”.", "Choose “{worst}”.", "Not this.", "Nor this."]
    round = api.launch("bws", checks=checked({"best": texts[0], "worst": texts[1]}, texts))
    assert shown()[:2] == ["Choose “Best”.", "Choose “Worst”."]
    document = ok(api.get(f"studies/{round.study}/"))
    document["rounds"][0]["settings"]["worst_label"] = "Mildest"
    ok(api.put(f"studies/{round.study}/", json=document))
    assert shown() == ["Choose “Best”.", "Choose “Mildest”.", *texts[2:]]
    unit = Unit.objects.get(position=-1)
    assert unit.expected == {"best": unit.items[:1], "worst": unit.items[1:2]}
