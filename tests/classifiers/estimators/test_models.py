"""What holds for every model of the base install."""

import json
import pickle
import subprocess
import sys

import numpy as np
import pytest
from sklearn.base import clone
from sklearn.model_selection import cross_val_score

from classifiers.estimators import registry
from classifiers.estimators.errors import BadModelFolder, BadSetting
from classifiers.estimators.evaluation.evaluating import evaluate, train_and_evaluate
from classifiers.estimators.evaluation.validation import plan, run
from classifiers.estimators.features.sets import Terms
from classifiers.estimators.features.term_index import sharing_terms
from classifiers.estimators.problems import TASKS, pose
from classifiers.estimators.recipe import EvaluationPlan, Recipe
from classifiers.estimators.storage import load_model, save_model
from classifiers.estimators.training import predict, train
from tests.classifiers.made import judgment_rows, score_rows, set_rows, specific_rows, stance_rows
from tests.paths import ROOT

DATA = {
    "labels": specific_rows,
    "sets": set_rows,
    "disagreement": judgment_rows,
    "scores": score_rows,
    "judgments": judgment_rows,
    "assertions": judgment_rows,
}
SETTINGS = {"multi-target": {"specific": ["safety", "parking"]}, "factor": {"sweeps": 60}}
BASELINES = {task.baseline for task in TASKS.values()} | {"participant-tendency"}
# tests/neural asks the same of the others.
BASE_MODELS = [name for name, entry in registry.MODELS.items() if not entry.neural]
every_model = pytest.mark.parametrize("name", BASE_MODELS)


def case(name):
    return DATA[registry.entry(name).task](), Recipe(name, SETTINGS.get(name, {}))


@pytest.mark.parametrize("name", sorted(set(BASE_MODELS) - BASELINES))
def test_it_beats_its_baseline(name):
    result = evaluate(*case(name), EvaluationPlan(folds=3, top=0))
    json.dumps(result, allow_nan=False)
    if "mae" in result["gain"]:
        assert result["gain"]["mae"]["high"] < 0
    elif "cross_entropy" in result["gain"]:
        assert result["gain"]["cross_entropy"]["high"] < 0
    else:
        assert result["gain"]["accuracy"]["low"] > 0


@every_model
def test_it_answers_anything_and_the_same_after_saving(name, tmp_path, monkeypatch):
    rows, recipe = case(name)
    strange = {"item": "new", "annotator": "nobody", "target": "Trams", "text": ""}
    asked = [*rows[:5], strange, {**rows[0], "item": "new"}, {**rows[0], "annotator": "", "text": "核电"}]
    trained = train(rows, recipe, release={"study": "bike-lanes", "number": 2})
    save_model(trained, tmp_path)
    monkeypatch.delattr(pickle, "load")
    loaded = load_model(tmp_path)
    answers = predict(loaded, asked)
    assert answers == predict(trained, asked) == predict(train(rows, recipe), asked)
    assert len(answers.rows) == len(asked)
    assert all(0 <= row["confidence"] <= 1 and row["predicted"] != "" for row in answers.rows)
    assert answers.warnings or name in BASELINES
    assert loaded.about["release"] == {"study": "bike-lanes", "number": 2}
    assert predict(loaded, asked[2:3]).rows == answers.rows[2:3]


@every_model
def test_it_gives_each_labels_probability_or_says_that_it_has_none(name):
    rows, recipe = case(name)
    trained = train(rows, recipe)
    if not (labels := trained.about["labels"]):
        with pytest.raises(BadSetting, match="no probabilities"):
            predict(trained, rows, probabilities=True)
        return
    for row in predict(trained, rows[:4], probabilities=True).rows:
        chances = {label: row[f"probability:{label}"] for label in labels}
        if trained.about["task"] != "sets":
            assert sum(chances.values()) == pytest.approx(1, abs=1e-4)
            assert chances[row["predicted"]] == pytest.approx(row["confidence"], abs=1e-4)


def answers_to_second_half(rows, recipe):
    problem = pose(rows, recipe)
    return run(problem, plan(problem, EvaluationPlan(group="half"), rows)).answers


def assert_no_leak(rows, recipe, by_item=True):
    random = np.random.default_rng(0)
    items = sorted({row["item"] for row in rows})
    halves = dict(zip(items, random.permutation(len(items)) % 2, strict=True))
    rows = [{**row, "half": str(halves[row["item"]] if by_item else random.integers(2))} for row in rows]
    shuffled = [dict(row) for row in rows]
    held = [row for row in shuffled if row["half"] == "1"]
    for column in {"label", "score", "safety", "parking"} & rows[0].keys():
        for row, value in zip(held, random.permutation([row[column] for row in held]), strict=True):
            row[column] = str(value)
    before, after = answers_to_second_half(rows, recipe), answers_to_second_half(shuffled, recipe)
    count = len({row["item"] for row in held}) if by_item else len(held)
    assert rows != shuffled
    assert before.predicted[-count:].tolist() == after.predicted[-count:].tolist()
    assert before.confidence[-count:].tolist() == after.confidence[-count:].tolist()
    return before, after


@every_model
def test_shuffling_the_held_out_labels_changes_no_prediction(name):
    before, after = assert_no_leak(*case(name), by_item=registry.entry(name).task != "judgments")
    # The other half's model is trained on the shuffled labels, which shows that the test can fail.
    assert before.confidence.tolist() != after.confidence.tolist() or name in BASELINES


def test_learned_features_and_self_training_leak_nothing_either():
    rows = stance_rows(48, ["Bike lanes", "Tolls"])
    settings = {"features": ["words", "stance-lexicon", "related"]}
    assert_no_leak(rows, Recipe("ngram-svm", settings, unlabelled=rows + stance_rows(seed=1), threshold=0.4))


@every_model
def test_it_can_be_cloned(name):
    estimator = registry.build(name, {"seed": 7})
    assert clone(estimator).get_params() == estimator.get_params()


def test_scikit_learn_can_cross_validate_it():
    rows = stance_rows()
    scores = cross_val_score(registry.build("ngram-svm"), rows, [row.pop("label") for row in rows], cv=2)
    assert scores.min() > 0.8


def test_progress_rises_and_can_cancel():
    rows, seen = stance_rows(30, ["Bike lanes", "Tolls"]), []
    evaluate(
        rows,
        checks=EvaluationPlan(folds=2, learning_curve=True),
        progress=lambda done, step: seen.append(done),
    )
    assert seen == sorted(seen)
    assert (seen[0], seen[-1]) == (0, 1)

    def cancel(done, step):
        if done > 0:
            raise InterruptedError

    with pytest.raises(InterruptedError):
        train(rows, progress=cancel)


@pytest.mark.parametrize(
    ("file", "change", "message"),
    [
        ("weights.npz", lambda content: content[:-9], "damaged"),
        ("model.json", lambda content: content[:-9], "damaged"),
        (
            "model.json",
            lambda content: content.replace(b'"format_version": 1', b'"format_version": 2'),
            "has format 2",
        ),
        ("model.json", lambda content: content.replace(b'"majority"', b'"mean"'), "damaged"),
    ],
)
def test_a_changed_folder_is_refused(tmp_path, file, change, message):
    save_model(train(stance_rows(), Recipe("majority")), tmp_path)
    (tmp_path / file).write_bytes(change((tmp_path / file).read_bytes()))
    with pytest.raises(BadModelFolder, match=message):
        load_model(tmp_path)


def test_saving_overwrites_nothing_but_a_model(tmp_path):
    (tmp_path / "model.json").write_text("{}")
    for place in (tmp_path, tmp_path / "model.json", tmp_path / "model.json" / "inside"):
        with pytest.raises(BadModelFolder):
            save_model(train(stance_rows(), Recipe("majority")), place)
    assert (tmp_path / "model.json").read_text() == "{}"


def test_the_registry_imports_no_numeric_library():
    script = "import sys, classifiers.estimators.registry, classifiers.estimators.recipe; print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", script], text=True, cwd=ROOT)
    assert not {"numpy", "scipy", "sklearn"} & set(loaded.split())


def test_sharing_the_work_of_training_and_evaluation_changes_neither():
    rows, checks = stance_rows(40), EvaluationPlan(folds=2)
    trained, result = train_and_evaluate(rows, Recipe(), checks, {}, lambda done, step: None)
    assert result == evaluate(rows, checks=checks)
    assert predict(trained, rows).rows == predict(train(rows), rows).rows


def test_a_model_knows_no_term_of_texts_that_were_read_beside_it():
    own, other = [{"text": "more lanes"}, {"text": "lanes"}], [{"text": "secret lanes"}]
    alone = Terms("words")
    expected = alone.fit_transform(own).toarray()
    with sharing_terms():
        Terms("words").fit_transform(other)
        terms = Terms("words")
        assert (terms.fit_transform(own).toarray() == expected).all()
    assert terms.names == alone.names == ["lanes", "more", "more lanes", "(unknown)"]
