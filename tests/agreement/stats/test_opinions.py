import json

import numpy as np
import pytest
from pytest import approx
from sklearn.metrics.pairwise import cosine_similarity

from agreement import stats
from agreement.stats.inference import bootstrap
from agreement.stats.reliability.split_half import spearman_brown
from agreement.stats.verdict import score_verdict
from tests.agreement.stats.checks import check_report, long_table, value


def table_of(votes):
    return long_table(*(" ".join(["pass", "agree", "disagree"][vote] for vote in row) for row in votes))


@pytest.fixture(scope="module")
def camps():
    """Simulated: 18 people against 12 on the first ten items, and of one mind on the other ten."""
    rng = np.random.default_rng(0)
    views = np.where((np.arange(20)[:, None] < 10) & (np.arange(30) >= 18), -1, 1)
    return views * rng.choice([1, -1, 0], views.shape, p=[0.85, 0.05, 0.1])


def test_scores_leave_passes_out():
    report = stats.agreement_report(*long_table("agree Agree AGREE disagree pass", "pass pass"))
    assert [(row["agreement_score"], row["share_agree"]) for row in report["items"]] == [
        (0.5, 0.75),
        (None, None),
    ]
    assert (value(report, "polarization"), value(report, "judgments_per_item")) == (0.5, 4)
    assert report["counts"]["passes"] == 3


def test_an_unknown_answer_is_refused():
    with pytest.raises(stats.DataError, match=r"'maybe' is not one of the labels \(agree, disagree, pass\)"):
        stats.agreement_scores(*long_table("agree maybe"))


def test_opinion_groups_and_what_divides_and_unites_them(camps):
    report = check_report(stats.agreement_report(*table_of(camps), order=range(600), threshold=0.7))
    found = report["participant_map"]
    assert [person["opinion_group"] for person in found["participants"]] == ["A"] * 18 + ["B"] * 12
    assert {row["item"] for row in found["dividing"]} == {f"i{one:03}" for one in range(10)}
    assert {row["item"] for row in found["uniting"]} == {f"i{one:03}" for one in range(10, 20)}
    assert found["edges"]
    cosine = cosine_similarity(camps.T)
    for edge in found["edges"]:
        assert 0.7 <= edge["similarity"] == approx(cosine[int(edge["first"][1:]), int(edge["second"][1:])])
    assert report["measures"]["split_half"]["range"] == "spread"
    assert value(report["over_time"][-1], "split_half_so_far") == value(report, "split_half")


def test_noise_has_no_opinion_groups():
    report = stats.agreement_report(*table_of(np.random.default_rng(0).choice([1, -1], (30, 40))))
    assert report["participant_map"]["opinion_groups"] == []
    assert "shuffled" in report["participant_map"]["silhouette"]["undefined"]
    assert report["verdict"]["level"] == "unreliable"


def test_nearest_items_are_the_same_block_by_block(camps, monkeypatch):
    monkeypatch.setattr(bootstrap, "CELLS_AT_ONCE", 60)
    cosine = cosine_similarity(camps) - 2 * np.eye(20)
    for row, expected in zip(stats.agreement_report(*table_of(camps))["items"], cosine, strict=True):
        assert [one["similarity"] for one in row["neighbours"]] == approx(np.sort(expected)[::-1][:5])


@pytest.mark.parametrize(
    ("sizes", "total", "hidden"),
    [
        ({"a": 5, "b": 9}, 14, ""),
        ({"a": 4, "b": 9}, 13, "ab"),
        ({"a": 2, "b": 6, "c": 9}, 17, "ab"),
        ({"a": 3, "b": 3, "c": 9}, 15, "ab"),
        ({"a": 6, "b": 9}, 16, "a"),
        ({"a": 2, "b": 9}, 20, "a"),
    ],
)
def test_no_small_group_can_be_had_by_subtraction(sizes, total, hidden):
    assert stats.groups_to_suppress(sizes, total) == set(hidden)


def test_suppressed_groups_leave_no_trace(camps):
    names = ["tiny"] * 2 + ["next"] * 8 + ["left"] * 10 + ["right"] * 10
    context = stats.Context(groups={f"p{one:02}": name for one, name in enumerate(names)})
    opinions = stats.agreement_report(*table_of(camps), context=context)
    twice = [column * 2 for column in table_of(camps)]
    labels = stats.labels_report(*twice, asked=["one"] * 600 + ["two"] * 600, context=context)
    for report in (opinions, labels, stats.correlate_rounds(opinions, opinions)):
        safe = stats.suppress_small_groups(report)
        assert set(safe["groups"]) == {"left", "right"}
        assert not any(word in json.dumps(safe) for word in ('"tiny"', '"next"', '"group"'))
        assert "tiny" in report["groups"]
        assert stats.suppress_small_groups(safe) == safe


def test_a_high_split_half_that_varies_widely_asks_for_more_answers():
    half = {"value": 0.85, "low": 0.4, "high": 0.97, "n": 6, "undefined": None}
    report = {
        "measures": {"split_half": half, "spearman_brown": spearman_brown(half)},
        "counts": {"judgments": 60, "annotators": 10},
    }
    verdict = score_verdict(report | {"items": [], "annotators": [], "topics": {}, "over_time": []})
    assert (verdict["level"], verdict["advice"][0]["code"]) == ("too_early", "more_answers")
