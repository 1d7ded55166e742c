import pytest

from tests.support.clients import ok, refusal


@pytest.mark.parametrize(
    ("allow_pass", "value"),
    [
        (False, {"agree": None}),
        (False, {"agree": 1}),
        (False, {"agree": "true"}),
        (True, {}),
        (True, {"agree": 0}),
    ],
)
def test_only_true_and_false_are_votes(first_screen, allow_pass, value):
    round, person, screen = first_screen("agreement", allow_pass=allow_pass)
    assert "must be true or false" in refusal(person.answer(screen, value), 400)
    assert round.answers() == []


def test_a_pass_is_kept_and_enters_no_score(api):
    round = api.launch("agreement", 1, judgments_per_unit=5, settings={"allow_pass": True})
    votes = [True, True, True, False, None]
    for vote in votes:
        round.join().work({"agree": vote})
    assert [answer["value"]["agree"] for answer in round.answers()] == votes
    api.result(round.act("report"))
    assert ok(api.get(f"{round.path}report/"))["items"][0]["agreement_score"] == 0.5
