"""Models against gold: the figures beside scikit-learn's, and how often intervals and verdicts are wrong."""

import numpy as np
import pytest
from sklearn import metrics

from agreement.stats.accuracy.scores import AgainstGold, compare_against_gold, score_against_gold
from benchmarks.model_scores import LABELS, comparisons, coverage, made_up, table_of


def test_the_figures_are_scikit_learn_s_with_no_answer_as_an_error():
    rng = np.random.default_rng(0)
    gold, (said, _) = made_up(rng, 200, 0.7, 0.7)
    said[:20], weights = -1, rng.integers(1, 5, 200).astype(float)
    found = score_against_gold(table_of(gold, said, weights))
    assert found["accuracy"]["value"] == pytest.approx(
        metrics.accuracy_score(gold, said, sample_weight=weights)
    )
    assert found["accuracy_answered"]["n"] == 180 and found["unanswered"] == 20
    *theirs, _ = metrics.precision_recall_fscore_support(gold, said, labels=[0, 1, 2], sample_weight=weights)
    for name, values in zip(("precision", "recall", "f1"), theirs, strict=True):
        assert [one[name]["value"] for one in found["labels"]] == pytest.approx(values)
    assert found["macro_f1"]["value"] == pytest.approx(theirs[2].mean())
    assert (
        found["confusion"]["counts"]
        == metrics.confusion_matrix(gold, said, labels=[0, 1, 2, -1])[:3].tolist()
    )


def test_a_flawless_model_has_an_interval_and_no_items_have_a_reason():
    gold = np.arange(30) % 3
    table = table_of(gold, gold)
    for name in ("accuracy", "macro_f1"):
        figure = score_against_gold(table)[name]
        assert figure["value"] == figure["high"] == 1 and 0.7 < figure["low"] < 0.97
        assert "No item" in score_against_gold(table.on(gold < 0))[name]["undefined"]
    same = compare_against_gold(table, table)
    assert same["level"] == "unclear" and same["difference"]["low"] < 0 < same["difference"]["high"]
    assert "takes 20" in compare_against_gold(*[table.on(gold < 1)] * 2)["difference"]["undefined"]


def test_a_set_is_right_only_as_a_whole_and_an_option_that_was_not_offered_is_no_error():
    gold = np.array([[1, 1, 0], [0, 0, 0], [1, 0, np.nan], [0, 0, 0]])
    said = np.array([[1, 0, 0], [0, 0, 0], [1, 0, 1], [np.nan] * 3])
    found = score_against_gold(AgainstGold(LABELS, gold, said, np.ones(4), sets=True))
    assert (found["accuracy"]["value"], found["macro_f1"]["value"], found["confusion"]) == (0.5, 0.5, None)


@pytest.mark.parametrize("design", ["labels", "weighted", "scale"])
def test_a_difference_is_seldom_invented_and_a_real_one_is_found(design):
    none = comparisons(design, 100, 0, 100)
    assert none["unclear"] >= 0.92 and none["macro F1 differs"] <= 0.08
    real = comparisons(design, 300, 0.15, 30)
    assert real["better"] >= 0.8 and not real["worse"]


def test_the_intervals_cover():
    assert min(coverage(60, 0.8, 100).values()) >= 0.9
