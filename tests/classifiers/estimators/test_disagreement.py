"""`soft-labels` and `per-annotator`, on simulated camps."""

import io
import json

import numpy as np
import pytest
from sklearn.metrics import log_loss

from classifiers.estimators.errors import BadExamples, BadModelFolder, BadSetting
from classifiers.estimators.evaluation.evaluating import evaluate
from classifiers.estimators.evaluation.validation import dealt, plan
from classifiers.estimators.neural import encoders, extra
from classifiers.estimators.problems import pose
from classifiers.estimators.recipe import EvaluationPlan, Recipe
from classifiers.estimators.storage import load_model, save_model
from classifiers.estimators.training import predict, train
from tests.classifiers.made import camp_rows, filler, judgment_rows, stance_rows

SPLENDID, DREADFUL = ({"text": f"the city plan today really {word}"} for word in ("splendid", "dreadful"))
both_models = pytest.mark.parametrize("name", ["soft-labels", "per-annotator"])


def agreeing(trained, *rows):
    return [row["probability:agree"] for row in predict(trained, rows, probabilities=True).rows]


def test_soft_labels_learns_the_shares_even_without_annotators():
    rows = [{"text": row["text"], "label": row["label"]} for row in judgment_rows(24, 90)]
    assert agreeing(train(rows, Recipe("soft-labels")), SPLENDID, DREADFUL) == pytest.approx(
        [0.65, 0.35], abs=0.1
    )


@pytest.mark.parametrize(("people", "items", "share"), [(10, 90, 1), (60, 300, 0.05)])
def test_even_camps_are_told_apart_by_person_and_by_group(people, items, share):
    """The shares say nothing here. In the crowd, a text has about three judgments."""
    trained = train(camp_rows(people, items, share), Recipe("per-annotator"))
    for asked in (
        {"annotator": "Person 0"},
        {"group": "cyclists"},
        {"annotator": "new", "group": "cyclists"},
    ):
        high, low = agreeing(trained, SPLENDID | asked, DREADFUL | asked)
        assert high > 0.75 > 0.25 > low
    assert agreeing(trained, SPLENDID | {"annotator": "Person 1", "group": "cyclists"})[0] < 0.25
    strangers = [
        SPLENDID | one for one in ({}, {"annotator": ""}, {"annotator": "new"}, {"group": "walkers"})
    ]
    (population,) = set(agreeing(trained, *strangers))
    assert population == pytest.approx(0.5, abs=0.15)
    assert [warning[:20] for warning in predict(trained, strangers).warnings] == [
        "1 row has a group th",
        "1 row has an annotat",
    ]


def test_a_saved_model_has_no_names_and_no_small_group(tmp_path):
    rows = [
        row | {"group": "walkers"} if row["annotator"] == "Person 0" else row for row in camp_rows(17, 30)
    ]
    save_model(trained := train(rows, Recipe("per-annotator")), tmp_path)
    with np.load(io.BytesIO((tmp_path / "weights.npz").read_bytes())) as arrays:
        saved = (
            b"".join(array.tobytes() for array in arrays.values()) + (tmp_path / "model.json").read_bytes()
        )
    # The cyclists go too, since all but the others would be the one walker.
    assert trained.estimator.groups_ == ["drivers"]
    assert not [word for word in (b"Person", b"walkers", b"cyclists") if word in saved]
    assert "2 groups of 'group', which would pick out fewer than 5" in trained.about["warnings"][0]
    assert len(train(rows, Recipe("per-annotator", {"min_group": 1})).estimator.groups_) == 3


def test_cross_entropy_is_that_of_the_predicted_probabilities():
    rows, test, recipe = judgment_rows(9, 30), judgment_rows(9, 15, 0.7, seed=1), Recipe("per-annotator")
    result, truth = (
        evaluate(rows, recipe, EvaluationPlan(test=test)),
        [row["label"] == "agree" for row in test],
    )
    usual = np.mean([row["label"] == "agree" for row in rows])
    expected = log_loss(truth, agreeing(train(rows, recipe), *test)), log_loss(truth, [usual] * len(test))
    found = [part["measures"]["cross_entropy"]["value"] for part in (result, result["baseline"])]
    assert found == pytest.approx(expected, abs=1e-5)
    test[0]["label"] = "unsure"
    json.dumps(evaluate(rows, recipe, EvaluationPlan(test=test)), allow_nan=False)


def test_no_split_parts_the_judgments_of_a_text():
    problem = pose(rows := judgment_rows(6, 30), Recipe("soft-labels"))
    items = np.array([row["item"] for row in rows])
    for kept, held in plan(problem, EvaluationPlan(), rows).splits.values():
        assert set(items[kept]).isdisjoint(items[held])
    assert len(set(zip(items, dealt(problem, problem.examples, 8), strict=True))) == 30
    assert (
        "do not hold for new texts"
        in plan(problem, EvaluationPlan(group="annotator"), rows).examples.warnings[0]
    )


def test_less_is_better_in_every_part_of_an_evaluation():
    checks = EvaluationPlan(folds=3, learning_curve=True, compare=Recipe("soft-labels"))
    result = evaluate(camp_rows(10, 60), Recipe("per-annotator"), checks)
    rival, curve = result["comparison"], result["learning_curve"]
    assert (result["verdict"]["level"], rival["better"], curve["verdict"]) == ("better", "this", "rising")
    assert rival["oracle"]["cross_entropy"]["value"] < result["measures"]["cross_entropy"]["value"]


@both_models
@pytest.mark.parametrize("seed", range(3))
def test_texts_that_say_nothing_are_not_called_better(name, seed):
    """People differ in how often they agree, and items in how many agree, but the words are random."""
    random = np.random.default_rng(seed)
    rows = [
        {"item": str(item), "text": text, "annotator": str(person), "label": "agree" if said else "disagree"}
        for item in range(60)
        for text, appeal in [(filler(random), random.normal())]
        for person, said in enumerate(random.logistic(size=8) < appeal + np.linspace(-3, 3, 8))
    ]
    verdict = evaluate(rows, Recipe(name), EvaluationPlan(folds=3, top=0))["verdict"]
    assert verdict["level"] != "better"
    assert ("not been shown to learn anything from the texts" in verdict["text"]) == (name == "per-annotator")


def test_odd_data_is_explained():
    rows = camp_rows(4, 12)
    with pytest.raises(BadExamples, match="needs a column 'annotator'"):
        train(stance_rows(), Recipe("per-annotator"))
    with pytest.raises(BadExamples, match=r"Data row 5: the annotator has another 'item'"):
        train(rows, Recipe("per-annotator", {"group": "item"}))
    assert "one judgment only" in train(stance_rows(), Recipe("soft-labels")).about["warnings"][0]
    assert (
        "--items names"
        in train([rows[0] | {"text": ""}, *rows[1:]], Recipe("soft-labels")).about["warnings"][1]
    )
    graded = [row | {"label": "pass" if row["label"] == "agree" else "fail"} for row in rows]
    assert train(graded, Recipe("soft-labels")).about["labels"].keys() == {"pass", "fail"}
    rows[0]["label"] = "pass"
    assert train(rows, Recipe("soft-labels")).about["labels"].keys() == {"agree", "disagree"}


@both_models
def test_it_reads_an_encoder_where_there_is_one(name, encoder, by_default, monkeypatch, tmp_path):
    rows = camp_rows(4, 30)
    monkeypatch.setattr(encoders, "sentence_encoder_for", lambda texts: encoder)
    save_model(trained := train(rows, Recipe(name)), tmp_path)
    plain = train(rows, Recipe(name, {"encoder": "none"}))
    assert trained.about["settings"]["encoder"] == encoder
    assert agreeing(load_model(tmp_path), *rows) == agreeing(trained, *rows) != agreeing(plain, *rows)

    monkeypatch.setattr(encoders, "sentence_encoder_for", lambda texts: "./not there")
    fallen = train(rows, Recipe(name))
    assert "reads n-grams alone" in fallen.about["warnings"][0]
    assert agreeing(fallen, *rows) == agreeing(plain, *rows)

    monkeypatch.setattr(extra, "installed", lambda: False)
    assert agreeing(train(rows, Recipe(name)), *rows) == agreeing(plain, *rows)
    with pytest.raises(BadModelFolder, match="needs PyTorch"):
        load_model(tmp_path)
    with pytest.raises(BadSetting, match="needs PyTorch"):
        train(rows, Recipe(name, {"encoder": encoder}))


def test_many_texts_need_no_encoder_either(monkeypatch):
    monkeypatch.setattr("classifiers.estimators.neural.frozen.LANDMARKS", 10)
    trained = train(camp_rows(10, 90), Recipe("per-annotator"))
    high, low = agreeing(trained, SPLENDID | {"group": "cyclists"}, SPLENDID | {"group": "drivers"})
    assert high > 0.75 > 0.25 > low
