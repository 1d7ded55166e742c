"""Frozen encoders, their cache, zero-shot stance, and the choice of a default."""

import shutil
import socket
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest
from scipy import sparse
from sklearn.kernel_ridge import KernelRidge

from classifiers.estimators import registry
from classifiers.estimators.errors import BadExamples, BadModelFolder, BadSetting
from classifiers.estimators.evaluation.evaluating import evaluate
from classifiers.estimators.folds import deal
from classifiers.estimators.neural import embeddings, encoders, extra, frozen, ridge
from classifiers.estimators.problems import pose
from classifiers.estimators.recipe import EvaluationPlan, Recipe, silent
from classifiers.estimators.replications.word_vectors import read_vectors
from classifiers.estimators.storage import load_model, save_model
from classifiers.estimators.training import predict, train
from tests.classifiers.estimators.neural.test_networks import accuracy
from tests.classifiers.estimators.test_models import assert_no_leak
from tests.classifiers.made import judgment_rows, score_rows, stance_rows
from tests.paths import ROOT


def test_a_text_is_read_once_and_the_cache_holds_no_text(encoder, monkeypatch, tmp_path):
    monkeypatch.setenv("STANDPOINT_CACHE", str(tmp_path))
    steps = []
    first = embeddings.sentence_vectors(["splendid plan", "lunch", "splendid plan"], encoder)
    again = embeddings.sentence_vectors(["lunch", "absurd"], encoder, lambda done, step: steps.append(step))
    assert steps[-1] == "Reading texts: 1 of 1"
    assert (first[1] == again[0]).all()
    assert np.linalg.norm(first, axis=1) == pytest.approx(1)
    assert b"splendid" not in next(tmp_path.glob("*/*.sqlite3")).read_bytes()


def test_float32_on_any_processor_gives_nearly_the_same(encoder, monkeypatch, tmp_path):
    import torch

    from classifiers.estimators.neural.backend import reading

    texts = [row["text"] for row in stance_rows(9)]
    usual = embeddings.sentence_vectors(texts, encoder)
    monkeypatch.setenv("STANDPOINT_CACHE", str(tmp_path))
    monkeypatch.setattr(reading, "fast_type", lambda: torch.float32)
    assert (usual * embeddings.sentence_vectors(texts, encoder)).sum(axis=1).min() > 0.999


def test_leaving_one_out_is_exact():
    random = np.random.default_rng(0)
    points, goals = random.normal(size=(12, 5)), random.normal(size=(12, 2))
    _, errors = ridge.exact_fit(points @ points.T, goals, 0.5)
    assert goals[:1] - errors[:1] == pytest.approx(
        KernelRidge(0.5).fit(points[1:], goals[1:]).predict(points[:1])
    )


@pytest.mark.parametrize("targets", [1, 3])
def test_conjugate_gradients_give_the_exact_fit_and_hold_out_each_row(targets, monkeypatch):
    monkeypatch.setattr(ridge, "PENALTIES", (1.5,))
    random, places = np.random.default_rng(0), np.arange(60) * targets // 60
    dense, goals = random.normal(0, 0.4, (60, 6)).astype(np.float32), random.normal(size=(60, 2))
    ngrams, weights = sparse.random(60, 40, 0.1, "csr", rng=random), random.uniform(0.5, 2, 60)
    same = places[:, None] == places
    kernel = dense @ dense.T * (1 + same)
    kernel += ridge.NGRAMS * (ngrams @ ngrams.T).toarray() * np.where(same, 1, ridge.NGRAMS_SHARED)
    design = ridge.Design(dense, ngrams, places)
    fit = design.best_fit(goals, weights, np.zeros(60), 0, silent)
    outputs = ridge.Slopes(design, fit.duals, np.eye(6)).outputs(dense, ngrams, places)
    assert outputs == pytest.approx(kernel @ ridge.exact_fit(kernel, goals, 1.5 / weights).duals, abs=0.02)
    kept = deal(np.zeros(60), ridge.FOLDS, 0) != 2
    duals = ridge.exact_fit(kernel[kept][:, kept], goals[kept], 1.5 / weights[kept]).duals
    assert fit.errors[~kept] == pytest.approx(goals[~kept] - kernel[~kept][:, kept] @ duals, abs=0.02)


@pytest.mark.parametrize("targets", [("Bike lanes",), ("Tolls", "Bike lanes")])
def test_landmarks_continue_the_exact_model(targets, encoder, monkeypatch):
    """With one penalty, and all rows but one as landmarks, the two ways solve nearly the same problem."""
    rows = [{**row, "score": str(len(row["label"]))} for row in stance_rows(45, targets)]
    asked = [*stance_rows(9, targets, seed=1), {"text": "absurd plan", "target": "Trams"}]
    recipe = Recipe("frozen-regression", {"encoder": encoder, "weight": 2}, "score")
    monkeypatch.setattr(ridge, "PENALTIES", (1.5,))
    exact = train(rows, recipe).estimator
    monkeypatch.setattr(frozen, "LANDMARKS", len(rows) - 1)
    stepped = train(rows, recipe).estimator
    assert hasattr(exact, "duals_")
    assert not hasattr(stepped, "duals_")
    assert stepped.outputs(asked) == pytest.approx(exact.outputs(asked), abs=0.1)
    first, second = (
        [told["features"][0]["weight"] for told in model.telling_features(1)] for model in (exact, stepped)
    )
    assert first == pytest.approx(second, rel=0.05)


def test_with_many_rows_it_learns_from_all_and_keeps_only_the_landmarks(encoder, monkeypatch, tmp_path):
    monkeypatch.setattr(frozen, "LANDMARKS", 20)
    targets, seen = ("Tolls", "Bike lanes"), []
    recipe, test = Recipe("frozen-encoder", {"encoder": encoder}), stance_rows(30, targets, seed=1)
    trained = train(stance_rows(90, targets) * 2, recipe, progress=lambda done, step: seen.append(done))
    save_model(trained, tmp_path)
    assert seen == sorted(seen)
    assert len(trained.estimator.states_.tensors["states"]) == 20
    assert accuracy(trained, test) > 0.95
    assert predict(load_model(tmp_path), test) == predict(trained, test)
    assert_no_leak(stance_rows(), recipe)


def test_the_frozen_encoder_alone_tells_labels_and_targets_apart(entailment):
    targets = ("Bike lanes", "Tolls")
    rows, test = (
        [{**row, "text": row["text"].split()[-1]} for row in stance_rows(60, targets, seed)]
        for seed in (0, 1)
    )
    settings = {"encoder": entailment, "features": []}
    assert accuracy(train(rows, Recipe("frozen-encoder", settings)), test) > 0.85


def test_the_frozen_encoder_has_ablations_and_telling_words_and_leaks_nothing(encoder):
    recipe = Recipe("frozen-encoder", {"encoder": encoder})
    result = evaluate(stance_rows(), recipe, EvaluationPlan(folds=2, ablation=True))
    assert [part["without"] for part in result["ablation"]] == ["words", "characters", "encoder"]
    favor = next(told for told in result["telling_features"] if told["label"] == "favor")
    assert {"splendid", "welcome", "overdue", "wonderful"} & {each["feature"] for each in favor["features"]}
    assert_no_leak(stance_rows(), recipe)


def test_a_model_refuses_an_encoder_that_has_changed(encoder, tmp_path):
    from tests.classifiers.estimators.neural.tiny import save_encoder

    copy = shutil.copytree(encoder, tmp_path / "copy")
    trained = train(stance_rows(), Recipe("frozen-encoder", {"encoder": str(copy)}))
    save_encoder(copy, seed=1)
    with pytest.raises(BadSetting, match="has changed"):
        predict(trained, stance_rows(3))


@pytest.mark.parametrize("file", ["config.json", "model.safetensors", "tokenizer.json"])
def test_a_damaged_encoder_is_named(file, encoder, tmp_path, monkeypatch):
    monkeypatch.setenv("STANDPOINT_CACHE", str(tmp_path))
    copy = shutil.copytree(encoder, tmp_path / "copy")
    (copy / file).write_bytes((copy / file).read_bytes()[:40])
    with pytest.raises(BadSetting, match=r"encoder '.*copy' cannot be"):
        train(stance_rows(), Recipe("frozen-encoder", {"encoder": str(copy)}))


@pytest.mark.parametrize(("name", "message"), [("no/such", "could not be downloaded"), ("./a b", "neither")])
def test_an_encoder_that_was_named_is_never_replaced(name, message, by_default):
    with pytest.raises(BadSetting, match=message):
        train(stance_rows(), Recipe(settings={"encoder": name}))


def test_zero_shot_needs_no_labels(entailment, tmp_path):
    rows = [{**row, "text": row["text"].split()[-1], "target": "trams"} for row in stance_rows(30)]
    recipe = Recipe("zero-shot", {"encoder": entailment, "threshold": 0})
    save_model(train([{"text": "lunch", "target": "trams"}], recipe), tmp_path)
    assert accuracy(load_model(tmp_path), rows) == 1
    assert predict(load_model(tmp_path), [{"text": "absurd"}, {"text": ""}]).rows[1]["predicted"] == "none"
    spelt = [
        {**row, "label": {"favor": "FAVOR", "against": "AGAINST", "none": "?"}[row["label"]]} for row in rows
    ]
    assert evaluate(spelt, recipe, EvaluationPlan(folds=2))["measures"]["accuracy"]["value"] == 1


def test_zero_shot_says_what_it_cannot_do(encoder, entailment):
    with pytest.raises(BadSetting, match="no output for entailment"):
        train(stance_rows(), Recipe("zero-shot", {"encoder": encoder}))
    hate = [{**row, "label": f"not {row['label']}"} for row in stance_rows()]
    with pytest.raises(BadExamples, match="knows favor, against"):
        train(hate, Recipe("zero-shot", {"encoder": entailment}))


def test_the_default_suits_the_data(monkeypatch):
    def chosen(rows, **settings):
        problem = pose(rows, Recipe(settings=settings))
        return problem.model, getattr(problem.estimator, "encoder", None)

    rows = stance_rows()
    monkeypatch.setattr(extra, "installed", lambda: True)
    monkeypatch.setattr(encoders, "locate", Path)
    assert chosen(rows) == ("ngram-svm", None)
    monkeypatch.delenv("STANDPOINT_NEURAL_DEFAULTS")
    assert chosen(rows) == ("frozen-encoder", encoders.ENTAILMENT)
    assert chosen([{**row, "target": ""} for row in rows]) == ("frozen-encoder", encoders.SMALL)
    long = [{**row, "text": row["text"] * 40} for row in stance_rows(900)]
    assert chosen(long) == chosen(rows * 200) == ("frozen-encoder", encoders.ENTAILMENT)
    german = [{**row, "text": "Das ist in der Stadt so nicht gewollt"} for row in rows]
    assert chosen(german) == ("frozen-encoder", encoders.MULTILINGUAL)
    assert chosen(score_rows()) == ("frozen-regression", encoders.SMALL)
    assert chosen(rows, cost=1) == ("ngram-svm", None)
    assert chosen(judgment_rows()) == ("factor", None)
    monkeypatch.setattr(extra, "installed", lambda: False)
    assert chosen(rows) == ("ngram-svm", None)


def test_without_the_extra_it_says_how_to_install_it(monkeypatch, tmp_path):
    monkeypatch.setattr(extra, "installed", lambda: False)
    for name in (name for name, entry in registry.MODELS.items() if entry.neural):
        with pytest.raises(BadSetting, match=r"pip install '\.\[neural\]'"):
            train(stance_rows(), Recipe(name))
    (tmp_path / "model.json").write_text('{"kind": "standpoint-model", "format_version": 1, "model": "tan"}')
    with pytest.raises(BadModelFolder, match=r"\.\[neural\]"):
        load_model(tmp_path)


def test_a_default_whose_hub_never_replies_falls_back_and_says_so(by_default, monkeypatch, tmp_path):
    import huggingface_hub
    from huggingface_hub import constants

    with socket.create_server(("127.0.0.1", 0)) as mute:
        hub = huggingface_hub.HfApi(f"http://127.0.0.1:{mute.getsockname()[1]}")
        monkeypatch.setattr(huggingface_hub, "repo_info", hub.repo_info)
        monkeypatch.setattr(huggingface_hub, "snapshot_download", hub.snapshot_download)
        monkeypatch.setattr(constants, "HF_HUB_OFFLINE", False)
        monkeypatch.setattr(constants, "HF_HUB_CACHE", str(tmp_path))
        monkeypatch.setattr(encoders, "HUB_SECONDS", 0.1)
        monkeypatch.setenv("NO_PROXY", "*")
        about = train(stance_rows()).about
    assert about["model"] == "ngram-svm"
    assert "could not be downloaded" in about["warnings"][0]


def test_only_the_backend_imports_the_extra():
    script = """
import sys
from classifiers.estimators import registry, storage
from classifiers.estimators.evaluation import evaluating
from classifiers.estimators.neural import embeddings
[registry.describe_settings(name) for name in registry.MODELS]
print(*sys.modules)
"""
    loaded = subprocess.check_output([sys.executable, "-c", script], text=True, cwd=ROOT)
    assert not {*extra.PACKAGES, "huggingface_hub", "tokenizers"} & set(loaded.split())


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (b"plan 1 2\ncity 1\n", "line 2: expected a word and 2 numbers"),
        (b"plan 1 2\ncity 1 2 3\n", "line 2: expected a word and 2 numbers"),
        (b"plan 1 nan\n", "line 1"),
        (b"plan 1,5 2,5\n", "line 1"),
        (b"\x1f\x8b\x08\xff", "not UTF-8 text"),
        (b"stadt 1 2\n", "no vector for any word"),
        (b"", "no vector for any word"),
    ],
)
def test_bad_word_vectors_are_refused(content, message, tmp_path):
    (tmp_path / "vectors.txt").write_bytes(content)
    with pytest.raises(BadSetting, match=message):
        read_vectors(tmp_path / "vectors.txt", {"plan"})
