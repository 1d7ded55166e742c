import pytest

from benchmarks.classifiers import judgments
from classifiers.estimators.evaluation.evaluating import evaluate
from classifiers.estimators.recipe import EvaluationPlan, Recipe
from classifiers.estimators.training import predict, train
from tests.classifiers.made import judgment_rows
from tests.corpora import corpus

QUICK = Recipe("factor", {"sweeps": 100})


@pytest.mark.parametrize(
    ("model", "accuracy"),
    [
        # 0.584 in the reference, which gives ties to "agree" and not to the more frequent judgment.
        ("participant-tendency", 0.589),
        ("item-majority", 0.777),
        ("nearest-participant", 0.773),
        ("nearest-item", 0.795),
    ],
)
def test_the_simple_rules_reach_their_reference_values_on_femhate(model, accuracy):
    corpus("femhate")
    rows, checks = judgments("femhate")
    result = evaluate(rows, Recipe(model), checks)
    assert result["measures"]["accuracy"]["value"] == pytest.approx(accuracy, abs=0.004)


def test_the_factor_model_finds_the_camps_in_a_small_sparse_matrix():
    rows = judgment_rows(30, 30, share=0.4)
    result = evaluate(rows, QUICK, EvaluationPlan(folds=3, compare=Recipe("item-majority")))
    assert result["comparison"]["difference"]["low"] > 0


def test_an_unseen_participant_gets_the_items_leaning():
    trained = train(judgment_rows(), QUICK)
    answers = predict(trained, [{"item": item, "annotator": "new"} for item in ("0-1", "0-2")])
    assert [row["predicted"] for row in answers.rows] == ["disagree", "agree"]
    assert answers.rows[0]["confidence"] < answers.rows[1]["confidence"]
    assert "2 rows have a participant that was not in the training data ('new')" in answers.warnings[0]


def test_passes_are_left_out_and_the_last_judgment_stands():
    rows = judgment_rows(6, 6)
    about = train([*rows, rows[0] | {"label": "pass"}, rows[1]], Recipe("item-majority")).about
    assert (about["examples"], set(about["labels"]), len(about["warnings"])) == (35, {"agree", "disagree"}, 2)


def test_more_than_two_labels_can_be_predicted():
    rows = [row | {"label": "unsure"} if row["annotator"] == "p1" else row for row in judgment_rows(9, 12)]
    answers = predict(train(rows, QUICK), [{"item": "0-2", "annotator": name} for name in ("p1", "p2")])
    assert [row["predicted"] for row in answers.rows] == ["unsure", "agree"]


def test_new_assertions_are_held_out_whole():
    result = evaluate(judgment_rows(), Recipe("similar-assertions"))
    assert result["counts"] == {"examples": 30, "held_out": 30}
