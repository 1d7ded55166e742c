"""What an evaluation may claim. `benchmarks/claims/classifiers.py` measures how often it is wrong."""

import numpy as np
import pytest
from scipy.stats import fisher_exact

from benchmarks.claims.corpora import labelled
from benchmarks.classifiers import atheism
from classifiers.display.terminal import summary
from classifiers.estimators.evaluation.chance import chance_p
from classifiers.estimators.evaluation.evaluating import evaluate
from classifiers.estimators.recipe import EvaluationPlan, Recipe
from tests.classifiers.made import stance_rows
from tests.corpora import corpus

WORDS = Recipe("ngram-svm", {"features": ["words"]})


def test_guessing_beats_the_constant_and_is_not_called_better():
    """Every answer is a copy of a column that has nothing to do with the label."""
    random, labels = np.random.default_rng(0), ["favor", "against", "none"]
    training = [
        {"text": f"t{n}", "label": label, "a": label} for n, label in enumerate([*labels * 20, "none"])
    ]
    test = [{"text": f"u{n}", "label": random.choice(labels), "a": random.choice(labels)} for n in range(300)]
    checks = EvaluationPlan(test=test, compare=Recipe("majority"), learning_curve=True)
    result = evaluate(training, Recipe("ngram-svm", {"features": [], "columns": ["a"]}), checks)
    assert result["gain"]["f_avg"]["low"] > 0.2 and result["comparison"]["p"] < 0.01
    assert (result["verdict"]["level"], result["comparison"]["better"]) == ("unclear", None)
    assert "may be guessing" in result["learning_curve"]["advice"]
    lines = list(summary(result))
    assert lines[0] == "Not clearly better than the baseline" and "shuffled" in lines[1]
    assert not any("telling" in line for line in lines)


def test_the_test_is_fishers_for_two_labels():
    truth = np.repeat(["a", "b"], 20)
    predicted = np.repeat(["a", "b", "a", "b"], [13, 7, 8, 12])
    exact = fisher_exact([[13, 7], [8, 12]], alternative="greater").pvalue
    assert chance_p(truth, predicted, np.zeros(40), 0) == pytest.approx(exact, abs=0.03)


@pytest.mark.parametrize("values", [["a", "b"], [0.0, 1.0]])
def test_knowing_only_each_targets_habit_is_guessing(values):
    random, targets = np.random.default_rng(1), np.repeat([0, 1], 150)
    truth, predicted = (np.array(values)[targets ^ (random.random(300) < 0.15)] for _ in range(2))
    assert chance_p(truth, predicted, np.zeros(300), 0) < 0.01 < 0.1 < chance_p(truth, predicted, targets, 0)


def test_copies_of_a_text_narrow_no_interval():
    training, test = (labelled(np.random.default_rng(seed), 80, 0.2) for seed in (0, 1))
    once, often = (
        evaluate(training, WORDS, EvaluationPlan(test=test * n))["measures"]["accuracy"] for n in (1, 6)
    )
    assert (often["low"], often["high"]) == pytest.approx((once["low"], once["high"]), abs=0.025)


def test_twelve_right_of_twelve_leaves_doubt():
    training, test = (
        [{"text": f"{label}ish", "label": label} for label in ["favor", "against"] * n] for n in (20, 6)
    )
    test = [row | {"text": f"{row['text']} x{number}"} for number, row in enumerate(test)]
    accuracy = evaluate(training, WORDS, EvaluationPlan(test=test))["measures"]["accuracy"]
    assert accuracy["value"] == accuracy["high"] == 1 and accuracy["low"] < 0.85


def test_groups_with_one_label_each_are_tested_as_wholes():
    rows = [{**row, "author": str(number % 15)} for number, row in enumerate(stance_rows(90))]
    assert evaluate(rows, WORDS, EvaluationPlan(group="author", top=0))["verdict"]["level"] == "better"


def test_the_svm_still_beats_the_baseline_on_atheism():
    corpus("atheism/atheism stance corpus.txt")
    result = evaluate(atheism()[0], Recipe("ngram-svm"), EvaluationPlan(folds=2, top=0))
    assert result["verdict"]["level"] == "better" and result["gain"]["micro_f1"]["low"] > 0.15
