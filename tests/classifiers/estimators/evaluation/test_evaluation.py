import json

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy.stats import pearsonr
from sklearn import metrics
from statsmodels.stats.contingency_tables import mcnemar

from classifiers.estimators.errors import EstimatorError
from classifiers.estimators.evaluation.evaluating import evaluate
from classifiers.estimators.evaluation.metrics import figure, label_draws, score_draws
from classifiers.estimators.evaluation.validation import plan
from classifiers.estimators.problems import pose
from classifiers.estimators.recipe import EvaluationPlan, Recipe
from classifiers.files.examples import read_examples
from tests.classifiers.made import SIGNS, filler, score_rows, specific_rows, stance_rows
from tests.corpora import corpus

LABELS = ["against", "favor", "none"]
WORDS = Recipe(settings={"features": ["words"]})


@settings(derandomize=True, max_examples=25, deadline=None)
@given(st.lists(st.tuples(st.sampled_from(LABELS), st.sampled_from(LABELS)), min_size=1, max_size=30))
def test_label_scores_equal_scikit_learns(pairs):
    truth, predicted = np.array(pairs).T
    (draws,) = label_draws(truth, [predicted], LABELS, 0)
    polar = metrics.f1_score(truth, predicted, labels=LABELS[:2], average="macro", zero_division=0)
    assert draws["f_avg"][0] == pytest.approx(polar)
    assert draws["macro_f1"][0] == pytest.approx(metrics.f1_score(truth, predicted, average="macro"))
    assert draws["micro_f1"][0] == pytest.approx(metrics.f1_score(truth, predicted, average="micro"))
    assert draws["accuracy"][0] == pytest.approx(metrics.accuracy_score(truth, predicted))


def test_intervals_match_the_textbook_ones():
    truth = np.array(["favor"] * 400)
    (draws,) = label_draws(truth, [np.array(["favor"] * 300 + ["none"] * 100)], LABELS, 0)
    accuracy, half = figure(draws["accuracy"], 400, ""), 1.96 * np.sqrt(0.75 * 0.25 / 400)
    assert (accuracy["low"], accuracy["high"]) == pytest.approx((0.75 - half, 0.75 + half), abs=0.005)
    x, y = np.random.default_rng(0).multivariate_normal([1e6, 1e6], [[1, 0.5], [0.5, 1]], 500).T
    (draws,) = score_draws(x, [y], 0)
    r, expected = figure(draws["pearson_r"], 500, ""), pearsonr(x, y)
    assert r["value"] == pytest.approx(expected.statistic)
    assert (r["low"], r["high"]) == pytest.approx(expected.confidence_interval(), abs=0.015)
    assert draws["rmse"][0] == pytest.approx(metrics.root_mean_squared_error(x, y))


def test_the_semeval_majority_baseline_is_the_published_one():
    training, test = (
        read_examples(corpus(f"semeval2016-stance/{name}.csv"))[1] for name in ("train", "test")
    )
    result = evaluate(training, Recipe("majority"), EvaluationPlan(test=test))
    assert result["measures"]["f_avg"]["value"] == pytest.approx(0.652, abs=0.0005)


def test_a_mean_correlates_with_nothing():
    result = evaluate(score_rows(), checks=EvaluationPlan(folds=2))
    assert result["measures"]["pearson_r"]["value"] > 0.7
    assert result["baseline"]["measures"]["pearson_r"]["undefined"]


def test_folds_are_stratified_and_keep_copies_of_a_text_together():
    rows = stance_rows(30) * 2
    trial = plan(pose(rows, Recipe()), EvaluationPlan(), rows)
    assert sorted(trial.held_out().indices) == list(range(60))
    for kept, held in trial.splits.values():
        assert not {rows[index]["text"] for index in kept} & {rows[index]["text"] for index in held}
        assert sorted(rows[index]["label"] for index in held) == sorted(LABELS * 4)


def test_a_wrong_label_heads_the_confident_errors():
    rows = [{"item": "tie", "text": "tied", "target": "Bike lanes", "label": ""}, *stance_rows(90)]
    rows[1]["label"] = "against"
    result = evaluate(rows)
    first = result["errors"][0]
    assert (first["row"], first["item"], first["label"], first["predicted"]) == (1, "0-0", "against", "favor")
    assert np.sum(result["confusion"]["counts"], axis=1).tolist() == [31, 29, 30]
    (favor,) = (told for told in result["telling_features"] if told["label"] == "favor")
    words = [feature["feature"] for feature in favor["features"] if feature["set"] == "words"]
    assert words[0] in SIGNS["favor"]
    assert (result["profile"]["none"]["tokens"], result["profile"]["none"]["vocabulary"]) == (180, 14)


def test_cross_target_shows_what_transfers():
    rows = stance_rows(45, ["Bike lanes", "Parking", "Trams"])
    rows += [{**row, "target": "Tolls"} for row in stance_rows(30, seed=1) if row["label"] == "favor"]
    result = evaluate(rows, WORDS, EvaluationPlan(folds=2, cross_target=True))
    scores = {(pair["trained_on"], pair["tested_on"]): pair["score"] for pair in result["cross_target"]}
    assert len(scores) == 12
    assert scores["Bike lanes", "Trams"]["value"] > 0.8
    assert scores["Bike lanes", "Parking"]["value"] < 0.2
    assert "one class only" in scores["Tolls", "Trams"]["undefined"]
    assert list(result["targets"]) == ["Bike lanes", "Parking", "Tolls", "Trams"]


def test_leaving_a_group_out_reports_each_group():
    rows = [{**row, "video": "ab"[index < 40]} for index, row in enumerate(stance_rows(70))]
    groups = evaluate(rows, WORDS, EvaluationPlan(group="video"))["groups"]
    assert {name: own["measures"]["accuracy"]["n"] for name, own in groups.items()} == {"a": 30, "b": 40}


def test_ablation_finds_the_set_that_matters():
    recipe = Recipe(settings={"features": ["words", "punctuation"]})
    result = evaluate(stance_rows(120), recipe, EvaluationPlan(folds=3, ablation=True))
    changes = {part["without"]: part["change"] for part in result["ablation"]}
    assert changes["words"]["high"] < -0.3
    assert changes["punctuation"]["value"] == 0


def many_signs(count, signs, seed):
    random = np.random.default_rng(seed)
    labels = random.choice(LABELS, count)
    return [{"text": f"{filler(random)} {label}{random.integers(signs)}", "label": label} for label in labels]


@pytest.mark.parametrize(("signs", "verdict"), [(60, "rising"), (1, "flat")])
def test_the_learning_curve_says_whether_more_labels_would_help(signs, verdict):
    checks = EvaluationPlan(test=many_signs(300, signs, 1), learning_curve=True)
    curve = evaluate(many_signs(320, signs, 0), WORDS, checks)["learning_curve"]
    assert [point["examples"] for point in curve["points"]] == [40, 80, 160, 320]
    assert curve["verdict"] == verdict


def test_the_smallest_data_gives_reasons_and_never_nan():
    rows = [row for row in stance_rows(12) if row["label"] != "none"]
    result = evaluate(rows, WORDS, EvaluationPlan(folds=2, learning_curve=True, compare=Recipe("majority")))
    json.dumps(result, allow_nan=False)
    assert result["learning_curve"]["gain"]["undefined"]


def test_the_paired_test_and_the_oracle():
    result = evaluate(stance_rows(), WORDS, EvaluationPlan(folds=3, compare=Recipe("majority")))
    rival, counts = result["comparison"], result["comparison"]["mcnemar"]
    assert rival["p"] < 0.01
    table = [[0, counts["only_first_right"]], [counts["only_second_right"], 0]]
    assert counts["p"] == pytest.approx(mcnemar(table).pvalue)
    either = result["measures"]["accuracy"]["value"] + counts["only_second_right"] / 60
    assert rival["oracle"]["accuracy"]["value"] == pytest.approx(either)
    same = evaluate(stance_rows(), WORDS, EvaluationPlan(folds=2, compare=WORDS))["comparison"]
    assert (same["difference"]["value"], same["p"], same["mcnemar"]["p"]) == (0, 1, 1)


def test_gold_specific_stances_are_read_and_each_target_is_scored():
    recipe = Recipe("multi-target", {"specific": ["safety", "parking"], "stances": "gold"})
    rows = specific_rows(120)
    for row in rows:
        row["text"] = row["text"].rpartition(" ")[0]
    result = evaluate(rows, recipe, EvaluationPlan(folds=2))
    assert result["measures"]["accuracy"]["value"] == 1
    assert result["specific"]["parking"]["measures"]["accuracy"]["value"] > 0.9
    assert result["specific"]["safety"]["measures"]["accuracy"]["value"] < 0.6


@pytest.mark.parametrize(
    ("rows", "checks", "message"),
    [
        (stance_rows(9), EvaluationPlan(), r"Too few examples for 5 folds \(3 'favor'"),
        (stance_rows(3) * 9, EvaluationPlan(), "only 3 are distinct"),
        (stance_rows(), EvaluationPlan(folds=1), "from 2 to 100"),
        (stance_rows(), EvaluationPlan(group="target"), "has 1 value"),
        (stance_rows(), EvaluationPlan(group="video"), "needs a column 'video'"),
        (specific_rows(), EvaluationPlan(cross_target=True), "has 1 target"),
        (stance_rows(), EvaluationPlan(ablation=True), "at least two feature sets"),
        (stance_rows(), EvaluationPlan(compare=Recipe("factor")), "cannot be compared"),
        (stance_rows(), EvaluationPlan(test=[{"text": "x", "label": "FAVOR"}]), "Spell them alike"),
        (stance_rows(), EvaluationPlan(test=[{"text": "x"}]), "test data cannot be used"),
        (stance_rows(), EvaluationPlan(test=[]), "test data cannot be used"),
    ],
)
def test_an_impossible_evaluation_is_refused_with_the_cause(rows, checks, message):
    with pytest.raises(EstimatorError, match=message):
        evaluate(rows, WORDS, checks)
