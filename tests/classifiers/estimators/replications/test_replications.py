import json

import numpy as np
import pytest

from classifiers.display.terminal import summary
from classifiers.estimators.evaluation.evaluating import evaluate
from classifiers.estimators.recipe import EvaluationPlan
from classifiers.estimators.replications.hybrid import Router
from classifiers.estimators.training import train
from tests.classifiers.estimators.neural.made import two_sided_rows
from tests.classifiers.estimators.neural.test_networks import (
    accuracy,
    recipe_of,
)
from tests.classifiers.made import FILLER, SIGNS, stance_rows


@pytest.mark.parametrize("name", ["tan", "atgru", "gcae"])
def test_a_target_aware_network_reads_the_target(name, encoder):
    trained = train(two_sided_rows(240), recipe_of(name, encoder, epochs=25, patience=100, batch=32))
    assert accuracy(trained, two_sided_rows(40, seed=1)) > 0.85


@pytest.mark.parametrize("name", ["bilstm", "kim-cnn"])
def test_the_others_cannot_but_keep_an_output_layer_for_each_frequent_target(name, encoder):
    blind = train(two_sided_rows(40), recipe_of(name, encoder, epochs=1))
    assert accuracy(blind, two_sided_rows(40, seed=1)) == 0.5
    targets = ("Bike lanes", "Tolls")
    trained = train(stance_rows(240, targets), recipe_of(name, encoder, batch=32, epochs=8))
    assert accuracy(trained, stance_rows(30, targets, seed=1)) > 0.85


def test_the_student_learns_a_word_that_only_unlabelled_texts_have(encoder):
    rows = [row for row in stance_rows(240) if "overdue" not in row["text"]]
    pool = [{"text": f"{row['text']} overdue"} for row in stance_rows(90, seed=2) if row["label"] == "favor"]
    trained = train(rows, recipe_of("noisy-student", encoder, pool))
    assert {row["source"] for row in trained.model_labelled} == {"model-labelled"}
    assert len(trained.model_labelled) == trained.about["self_training"]["model_labelled"] > 15
    assert (
        accuracy(
            trained, [{"text": f"the plan today {word} city overdue", "label": "favor"} for word in FILLER]
        )
        > 0.85
    )


def test_the_router_follows_its_tree():
    signs = np.random.default_rng(0).random((200, 3))
    better = ((signs[:, 1] > 0.5) & (signs[:, 2] > 0.3)).astype(int)
    assert (Router(signs, better, 0).choose(signs) == better).mean() > 0.97
    assert not Router(signs[:0], better[:0], 0).choose(signs).any()


def test_the_hybrid_stands_beside_its_parts_and_their_oracle(encoder):
    random = np.random.default_rng(0)
    rows = [
        {**row, "label": random.choice(list(SIGNS))} if random.random() < 0.4 else row
        for row in stance_rows()
    ]
    result = evaluate(rows, recipe_of("hybrid", encoder, epochs=1), EvaluationPlan(folds=2))
    json.dumps(result, allow_nan=False)
    svm, bilstm, oracle = (part["score"]["value"] for part in result["details"])
    assert oracle > max(svm, bilstm, result["measures"]["f_avg"]["value"])
    assert "The oracle" in "\n".join(summary(result))


@pytest.mark.parametrize("header", ["", "12 4\n"])
def test_a_network_learns_from_a_file_of_word_vectors(header, encoders, tmp_path):
    lines = [
        f"{word.title()} {' '.join(map(str, np.eye(4)[place]))}"
        for place, words in enumerate(SIGNS.values())
        for word in words
    ]
    (file := tmp_path / "vectors.txt").write_text(header + "\n".join(lines))
    rows = [row for row in stance_rows(300) if "overdue" not in row["text"]]
    trained = train(rows, recipe_of("kim-cnn", "no/download", vectors=str(file)))
    file.unlink()
    assert accuracy(trained, [{"text": "The plan, overdue!", "label": "favor"}, *stance_rows(9, seed=1)]) == 1
