from collections import Counter
from random import Random

from hypothesis import given
from hypothesis import strategies as st

from gold.options import Splits
from gold.releases.building.splits import Candidate, place_items
from tests.gold.made import release, vote


def text(number):
    return "".join(Random(number).choices("abcdefghijklmnop ", k=40))


def candidates(count, label=lambda n: n % 10 == 0, link=lambda n: ()):
    return {str(n): Candidate(text(n), link(n), [(), (label(n),)]) for n in range(count)}


def test_each_label_is_split_in_proportion_and_the_seed_decides():
    placed, warnings = place_items(items := candidates(400), Splits(), 1, {})
    assert Counter(placed.values()) == {"train": 280, "validation": 40, "test": 80} and not warnings
    rare = Counter(split for key, split in placed.items() if int(key) % 10 == 0)
    assert all(abs(rare[split] - 40 * share) <= 1 for split, share in Splits().shares.items())
    assert place_items(items, Splits(), 1, {})[0] == placed != place_items(items, Splits(), 2, {})[0]


def test_strata_of_one_item_do_not_all_go_to_training():
    placed, _ = place_items(candidates(100, label=lambda n: n), Splits(), 0, {})
    assert 68 <= Counter(placed.values())["train"] <= 72


def test_three_groups_fill_three_splits_with_a_warning():
    placed, warnings = place_items(candidates(30, link=lambda n: [str(n % 3)]), Splits(), 0, {})
    assert set(Counter(placed.values()).values()) == {10} and "instead of 70%" in warnings[0]


@given(
    st.lists(st.tuples(st.integers(0, 30), st.integers(0, 30)), min_size=1, max_size=30), st.integers(0, 30)
)
def test_related_items_stay_together_and_placed_ones_stay_put(rows, known):
    items = {
        str(n): Candidate(text(like) + str(n % 10), [str(link)], [()]) for n, (like, link) in enumerate(rows)
    }
    whole, _ = place_items(items, Splits(), 0, {})
    for side in (0, 1):
        assert len({(row[side], whole[str(n)]) for n, row in enumerate(rows)}) == len(
            {row[side] for row in rows}
        )
    earlier, _ = place_items(dict(list(items.items())[: known + 1]), Splits(), 0, {})
    later, _ = place_items(items, Splits(), 7, earlier)
    assert earlier.items() <= later.items()


def test_a_new_item_that_is_related_to_two_splits_gets_neither():
    items = {"a": Candidate(text(1), [], [()]), "b": Candidate(text(2), ["t"], [()])}
    items["new"] = Candidate(text(1) + "!", ["t"], [()])
    placed, warnings = place_items(items, Splits(), 0, {"a": "train", "b": "test"})
    assert placed == {"a": "train", "b": "test"} and "new ones (1) get none" in warnings[0]


def test_threads_stay_together_and_splits_last_across_releases(api):
    rows = [{"id": str(n), "text": text(n), "parent": str(n - 1) if n % 3 else ""} for n in range(30)]
    round = api.launch(items=rows, judgments_per_unit=1)
    (person,) = vote(round, ["favor", "against"] * 10)
    first = release(round, splits={"group_by": "thread"}).column("split")
    release(round)
    person.work({"stance": "none"})
    made = release(round, seed=9, splits={"group_by": "thread"})
    later = made.column("split")
    assert first.items() <= later.items() and set(later.values()) == {"train", "validation", "test"}
    assert all(later[str(n)] == later[str(n - n % 3)] for n in range(30))
    assert made.column("split", "main.test.csv") == {key: "test" for key in later if later[key] == "test"}
    assert release(round, seed=9, splits={"redraw": True}).column("split") != later
