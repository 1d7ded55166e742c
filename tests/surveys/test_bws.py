import pytest

from tests.gold.made import release
from tests.support.clients import ok, refusal, some_items

TUPLES = [["i5", "i1", "i3"], ["i0", "i1", "i2"], ["i4", "i3", "i2"], ["i0", "i4", "i5"]]
VOTES = {"i5": True, "i1": False, "i3": True}


def first_and_last(screen):
    ids = sorted(item["id"] for item in screen["items"])
    return {"best": ids[0], "worst": ids[-1]}


@pytest.mark.parametrize(
    ("value", "cause"),
    [
        ({"best": "i5", "worst": "i5", "agree": VOTES}, "Best and worst must be different"),
        ({"best": "i0", "worst": "i5", "agree": VOTES}, "“best” must be the id of an item in this tuple"),
        ({"best": "i5", "agree": VOTES}, "“worst” must be the id"),
        ({"best": "i5", "worst": "i1"}, "“agree” must be an object"),
        (
            {"best": "i5", "worst": "i1", "agree": {"i5": True, "i1": True}},
            "for the item “i3” must be true or false",
        ),
        ({"best": "i5", "worst": "i1", "agree": {**VOTES, "i0": True}}, "Unknown key “i0”"),
    ],
)
def test_a_wrong_answer_is_refused_with_its_cause(first_screen, value, cause):
    round, person, screen = first_screen("bws", tuples=TUPLES[:1], ask_agreement=True)
    assert cause in refusal(person.answer(screen, value), 400)
    assert round.answers() == []


@pytest.mark.parametrize(
    ("items", "settings", "cause"),
    [
        (3, {}, "Too few items for a tuple: this round has 3, and a tuple needs 4"),
        (6, {"within_topics": True}, "the item “i0” has no topic"),
        (
            [*some_items(4, topic="A"), {"id": "b", "text": "B", "topic": "B"}],
            {"within_topics": True},
            "“B” has 1",
        ),
        (5, {"tuples": TUPLES}, "Tuple 1 names “i5”, which is none of this round's items"),
    ],
)
def test_a_round_without_its_tuples_does_not_open(api, items, settings, cause):
    study = api.create({"slug": "main", "kind": "bws", "settings": settings}, items=items)
    assert cause in refusal(api.post(f"studies/{study}/rounds/main/open/"), 400)
    assert ok(api.get(f"studies/{study}/rounds/main/"))["state"] == "draft"


@pytest.mark.parametrize(
    ("tuples", "cause"),
    [
        ([["a", "b", "c"], ["a", "b", "b"]], "Tuple 2 holds the item “b” twice"),
        ([["a", "b", "c"], ["a", "b", "c", "d"]], "Tuple 2 has 4 items, but the first has 3"),
        ([["a", "b"]], "at least 3 items"),
    ],
)
def test_unsound_tuples_are_refused_in_the_document(api, tuples, cause):
    round = {"slug": "a", "kind": "bws", "settings": {"tuples": tuples}}
    assert cause in refusal(api.post("studies/", json={"slug": "s", "rounds": [round]}), 400)


def test_given_tuples_are_cut_into_lists_in_their_order(api):
    round = api.launch("bws", 6, lists=2, order="listed", settings={"tuples": TUPLES})
    for number in ("1", "2"):
        round.join(list=number).work(first_and_last)
    assert [set(answer["items"]) for answer in round.answers()] == [set(ids) for ids in TUPLES]
    assert len({answer["annotator"] for answer in round.answers()[:2]}) == 1


def test_votes_on_the_same_screen_give_support_and_oppose_scores(api):
    round = api.launch("bws", 6, settings={"tuples": TUPLES[:1], "ask_agreement": True})
    round.join().work({"best": "i5", "worst": "i1", "agree": VOTES})
    round.join().work({"best": "i3", "worst": "i5", "agree": {"i5": False, "i1": False, "i3": True}})
    api.result(round.act("report"))
    rows = {row["item"]: row for row in ok(api.get(f"{round.path}report/"))["items"]}
    scores = {item: (rows[item]["support_score"], rows[item]["oppose_score"]) for item in VOTES}
    assert scores == {"i5": (1, 1), "i1": (None, 0.75), "i3": (0.75, None)}
    assert ok(api.get(f"{round.path}report/"))["counts"]["judgments"] == 2
    first = release(round).rows("main.judgments.csv")[0]
    assert [first[f"vote{n}"] for n in (1, 2, 3)] == ["agree", "disagree", "agree"]
