"""Training, quizzes and checks with sets, follow-ups and text alone."""

import pytest

from crowd.quality.evidence import _differ
from studies.checks.expected import meets
from studies.checks.units import Place, known_unit, right_answer
from studies.models import Round
from tests.gold.made import simulate
from tests.support.clients import ok, refusal
from tests.support.steps import pass_steps, reply_to

FRAMES = ["cost", "safety", "space", {"key": "other", "exclusive": True}]
QUESTIONS = [
    {"key": "frames", "type": "multiple", "options": FRAMES, "show_if": {"stance": ["favor", "against"]}},
    {"key": "risk", "type": "scale", "show_if": {"frames": ["safety"]}},
]
WRITING = {"kind": "rating", "settings": {"questions": [{"key": "paraphrase", "type": "text"}]}}


def draft(api, **round):
    round = {"slug": "main", "kind": "stance", "settings": {"questions": QUESTIONS}} | round
    return api.create(round, items=3)


def expecting(api, expected):
    round = Round.objects.get(study__slug=draft(api, training=[{"texts": "A text", "expected": expected}]))
    return round, known_unit(round, Place("training", 1))


@pytest.mark.parametrize(
    ("written", "right"),
    [
        ("cost", [["cost"]]),
        (["safety", "cost"], [["cost", "safety"]]),
        ([["cost"], ["safety", "cost"]], [["cost"], ["cost", "safety"]]),
        ([["cost"], "safety"], [["cost"], ["safety"]]),
    ],
)
def test_a_list_of_keys_is_one_set_and_a_list_of_lists_allows_several(api, written, right):
    _, unit = expecting(api, {"stance": ["favor", "against"], "frames": written})
    given = [["cost"], ["safety"], ["cost", "safety"], ["cost", "safety", "space"]]
    assert {str(one) for one in given if meets(unit.expected, {"stance": "against", "frames": one})} == set(
        map(str, right)
    )


def test_a_follow_up_can_be_expected_without_what_leads_to_it(api):
    round, unit = expecting(api, {"risk": "4"})
    for given in (None, {"stance": "none"}, {"stance": "against", "frames": ["other"]}):
        answer = right_answer(round, unit, given)
        assert answer["risk"] == 4
        assert "safety" in answer["frames"]
    assert answer["stance"] == "against"


@pytest.mark.parametrize(
    ("expected", "cause"),
    [
        (
            {"stance": "none", "frames": ["cost"]},
            "“frames” cannot be expected, because an expected answer to “stance” hides it",
        ),
        (
            {"stance": ["favor", "none"], "risk": 3},
            "“risk” cannot be expected, because an expected answer to “stance” hides it",
        ),
        ({"frames": ["cost", "other"]}, "“Other” cannot be ticked with another answer"),
        ({"frames": ["costs"]}, "Did you mean “cost”?"),
    ],
)
@pytest.mark.parametrize("part", ["quiz", "checks"])
def test_what_nobody_could_answer_keeps_the_round_from_opening(api, part, expected, cause):
    study = draft(api, **{part: {"units": [{"texts": "A text", "expected": expected}]}})
    assert cause in refusal(api.post(f"studies/{study}/rounds/main/open/"), 400)


def test_feedback_names_what_differed_and_makes_up_no_follow_up(api):
    training = [{"texts": "A text", "expected": {"stance": "favor", "frames": ["safety"]}}]
    person = api.open(draft(api, training=training), "main").join()
    step = pass_steps(person, until="training")["step"]
    feedback = ok(reply_to(person, step, value={"stance": "favor", "frames": ["cost"]}))["step"]["feedback"]
    assert (feedback["correct"], feedback["missed"]) == (False, ["frames"])
    assert feedback["value"] == {"stance": "favor", "frames": ["safety"]}


def test_an_attention_check_names_the_whole_set(api):
    check = {"attention": True, "texts": "Please choose “Cost”.", "expected": {"frames": ["cost", "space"]}}
    study = draft(api, checks={"units": [check]})
    assert "reads “Cost + Space”" in refusal(api.post(f"studies/{study}/rounds/main/open/"), 400)
    for text in ("Please choose “{answer}”.", "Please choose “Space” and “Cost”."):
        api.open(draft(api, checks={"units": [check | {"texts": text}]}), "main")


def test_simulated_people_pass_a_quiz_and_checks_with_follow_ups(api):
    units = [{"texts": "A text", "expected": {"frames": ["safety"], "risk": 2}}]
    round = api.open(
        draft(api, training=units, quiz={"units": units}, checks={"units": units, "share": 1}), "main"
    )
    simulate(round, 2)
    assert round.progress()["answered"] == 6


@pytest.mark.parametrize(
    ("again", "differs"),
    [
        ({"stance": "favor", "frames": ["cost"]}, False),
        ({"stance": "favor", "frames": ["space"]}, True),
        ({"stance": "none"}, True),
    ],
)
def test_a_repeat_may_waver_on_one_option_and_on_what_follows_from_it(api, again, differs):
    round = Round.objects.get(study__slug=draft(api))
    assert _differ(round, {"stance": "favor", "frames": ["cost", "safety"], "risk": 3}, again) is differs


def test_text_alone_is_practised_without_a_verdict_and_checked_by_dictation(api):
    check = {"attention": True, "texts": "Type the word {answer}.", "expected": {"paraphrase": "blue"}}
    training = [{"texts": "A text", "explanation": "One could say: some words."}]
    person = api.open(
        study := draft(api, **WRITING, training=training, checks={"units": [check]}), "main"
    ).join()
    step = pass_steps(person, until="training")["step"]
    feedback = ok(reply_to(person, step, value={"paraphrase": "My words"}))["step"]["feedback"]
    assert (feedback["correct"], feedback["value"]) == (None, {"paraphrase": "My words"})
    unit = known_unit(Round.objects.get(study__slug=study), Place("checks.units", 1))
    assert unit.items[0]["text"] == "Type the word blue."
    assert [meets(unit.expected, {"paraphrase": typed}) for typed in (" Blue.", "red")] == [True, False]


def test_a_paraphrase_cannot_be_expected_in_a_quiz(api):
    study = draft(api, **WRITING, quiz={"units": [{"texts": "A text", "expected": {"paraphrase": "Words"}}]})
    assert "use practice screens" in refusal(api.post(f"studies/{study}/rounds/main/open/"), 400)
