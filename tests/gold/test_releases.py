import pytest

from tests.gold.made import release, simulate, vote

F, A, N = "favor", "against", "none"


def test_gold_is_the_majority_and_a_tie_is_left_out_with_its_reason(api, signed_in):
    round = api.launch(items=4, settings={"target": "Bike lanes"})
    vote(round, [F, F, F], [F, A, A], [F, A, N])
    made = release(round)
    first, second = made.rows()
    assert list(first)[:4] == ["item", "text", "target", "label"]
    assert (first["label"], first["target"], first["share"]) == (F, "Bike lanes", "1.0")
    assert [second[key] for key in ("label", "votes", "judgments", "decided_by")] == [A, "2", "3", "majority"]
    assert made.column("reason", "main.exclusions.csv") == {"i2": "tie", "i3": "unanswered"}
    assert b"Release 1" in signed_in("ada").get(f"/studies/{round.study}/releases/").content


@pytest.mark.parametrize("kind", ["stance", "spans", "agreement", "bws"])
def test_simulated_participants_are_marked_everywhere(api, kind):
    round = api.launch(kind, settings={"targets": ["parking", "safety"]} if kind == "spans" else {})
    simulate(round, 3)
    made = release(round)
    for name in ("main.csv", "main.judgments.csv", "study.participants.csv"):
        assert {row["simulated"] for row in made.rows(name)} == {"true"}
    assert b"Simulated participants" in made.file("README.md")
