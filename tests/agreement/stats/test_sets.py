"""Sets of labels, against the `krippendorff` package and a computation by pairs."""

from itertools import permutations
from random import Random

import krippendorff
import numpy as np
import pytest

from agreement import stats

OPTIONS = ["cost", "safety", "health", "noise"]
PEOPLE = ["ann", "bo", "cy"]


def answers(seed=0, items=40, slips=0.1, noisy=()):
    rng, rows = Random(seed), []
    for item in range(items):
        truth = {option: rng.random() < 0.35 for option in OPTIONS}
        for person in PEOPLE[: rng.choice([1, 2, 3, 3, 3])]:
            wrong = {option: rng.random() < (0.5 if option in noisy else slips) for option in OPTIONS}
            rows.append((f"i{item}", person, [one for one in OPTIONS if truth[one] != wrong[one]]))
    return [list(column) for column in zip(*rows, strict=True)]


def masi(one, other):
    """Passonneau's weights, 2/3 and 1/3. Some versions of NLTK round them to 0.67 and 0.33."""
    if one == other:
        return 0
    weight = 2 / 3 if one <= other or other <= one else 1 / 3
    return 1 - len(one & other) / len(one | other) * weight


def alpha_by_pairs(items, values, distance):
    units = [[value for own, value in zip(items, values, strict=True) if own == item] for item in set(items)]
    units = [unit for unit in units if len(unit) > 1]
    every = [value for unit in units for value in unit]
    observed = sum(distance(*pair) / (len(unit) - 1) for unit in units for pair in permutations(unit, 2))
    return 1 - (len(every) - 1) * observed / sum(distance(*pair) for pair in permutations(every, 2))


def library_alpha(items, people, sets, option, lacking=None):
    matrix = np.full((len(PEOPLE), len(set(items))), np.nan)
    for row, (item, person, ticked) in enumerate(zip(items, people, sets, strict=True)):
        if not lacking or option not in lacking[row]:
            matrix[PEOPLE.index(person), int(item[1:])] = option in ticked
    return krippendorff.alpha(matrix, level_of_measurement="nominal")


def alpha_of(report, option):
    return report["labels"][option]["measures"]["krippendorff_alpha"]


def test_alpha_per_option_is_the_librarys_and_masi_alpha_that_of_all_pairs():
    given = answers()
    report = stats.sets_report(*given)
    assert [] in given[2]
    for option in OPTIONS:
        found = alpha_of(report, option)
        assert found["value"] == pytest.approx(library_alpha(*given, option), abs=1e-12)
        assert found["low"] < found["value"] < found["high"]
    expected = alpha_by_pairs(given[0], list(map(set, given[2])), masi)
    assert report["measures"]["masi_alpha"]["value"] == pytest.approx(expected)
    assert stats.masi_alpha(*given)["value"] == pytest.approx(expected)
    assert (
        report["verdict"]["measure"] == "masi_alpha" and "per option, α runs" in report["verdict"]["headline"]
    )


def test_an_option_that_was_not_offered_is_missing_and_never_unticked():
    items, people, sets = answers()
    lacking = [["noise"] * (row % 3 == 0) for row in range(len(sets))]
    sets = [[one for one in ticked if one not in gaps] for ticked, gaps in zip(sets, lacking, strict=True)]
    report = stats.sets_report(items, people, sets, not_offered=lacking)
    assert alpha_of(report, "noise")["value"] == pytest.approx(
        library_alpha(items, people, sets, "noise", lacking)
    )
    assert report["labels"]["noise"]["offered"] == lacking.count([])
    pairs = [(set(ticked), set(gaps)) for ticked, gaps in zip(sets, lacking, strict=True)]
    expected = alpha_by_pairs(items, pairs, lambda a, b: masi(a[0] - b[1], b[0] - a[1]))
    assert report["measures"]["masi_alpha"]["value"] == pytest.approx(expected)


def test_an_option_that_is_ticked_at_random_is_named_and_others_are_not():
    def advice(**noise):
        found = stats.sets_report(*answers(items=150, slips=0.02, **noise))["verdict"]["advice"]
        return [one["text"] for one in found if one["code"] == "weak_option"]

    assert not advice()
    assert "“noise”" in advice(noisy=["noise"])[0]


def test_the_order_of_rows_and_labels_changes_no_figure():
    given = answers()
    again = [column[::-1] for column in (*given[:2], [one[::-1] for one in given[2]])]
    assert stats.sets_report(*given)["measures"] == stats.sets_report(*again)["measures"]


@pytest.mark.parametrize(
    ("sets", "labels", "unsettled", "undecided"),
    [
        ([["a", "b"], ["a"], ["a", "c"]], ["a"], None, []),
        ([["a", "b"], ["a"]], None, "tie", ["b"]),
        ([["a"], ["b"], ["c"]], None, "outside_limits", []),
        ([["a", "b"], ["b", "c"], ["a", "c"]], None, "outside_limits", []),
        ([["none"], ["none"], ["a"]], ["none"], None, []),
        ([None, None], None, None, []),
    ],
)
def test_each_option_is_settled_by_itself_and_the_set_must_be_an_answer(sets, labels, unsettled, undecided):
    question = stats.SetQuestion(options=["a", "b", "c", "none"], exclusive=["none"], fewest=1, most=2)
    (row,) = stats.majority_sets(["x"] * len(sets), PEOPLE[: len(sets)], sets, question=question)
    assert (row["labels"], row["unsettled"], row["undecided"]) == (labels, unsettled, undecided)


def test_a_minimum_share_holds_for_leaving_an_option_out_too():
    given = ["x"] * 3, PEOPLE, [["a", "b"], ["a"], ["a"]]
    (row,) = stats.majority_sets(*given, question=stats.SetQuestion(min_share=0.8))
    assert (row["unsettled"], row["undecided"], row["shares"]) == (
        "below_minimum",
        ["b"],
        {"a": 1, "b": 1 / 3},
    )


def test_groups_are_compared_option_by_option():
    people = [f"p{number}" for number in range(12)]
    rows = [(f"i{n}", one, ["a"] + ["b"] * (at % 2)) for n in range(8) for at, one in enumerate(people)]
    context = stats.Context(groups={one: "xy"[at % 2] for at, one in enumerate(people)}, grouped_by="side")
    report = stats.sets_report(*zip(*rows, strict=True), context=context)
    assert report["groups"]["y"]["shares"] == {"a": 1, "b": 1}
    assert {one["outcome"] for one in report["comparisons"][0]["differences"]} == {"b"}


@pytest.mark.parametrize("sets", [[], [[], []], [["a"], ["a"]], [None, ["a"]]])
def test_too_little_gives_no_figure_and_no_error(sets):
    report = stats.sets_report(["x"] * len(sets), PEOPLE[: len(sets)], sets)
    assert report["measures"]["masi_alpha"]["undefined"] and report["verdict"]["level"] == "too_early"


def test_a_text_and_an_unknown_option_are_refused():
    with pytest.raises(stats.DataError, match="'cost' is a text"):
        stats.sets_report(["x"], ["ann"], ["cost"])
    with pytest.raises(stats.DataError, match="'c' is not one of the options"):
        stats.sets_report(["x"], ["ann"], [["c"]], question=stats.SetQuestion(options=["a", "b"]))
