"""Each architecture learns, and what they all share."""

import json
import shutil
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest

from classifiers.estimators import registry
from classifiers.estimators.errors import BadModelFolder, BadSetting
from classifiers.estimators.evaluation.evaluating import evaluate
from classifiers.estimators.recipe import EvaluationPlan, Recipe
from classifiers.estimators.storage import load_model, save_model
from classifiers.estimators.training import predict, train
from tests.classifiers.estimators.neural.made import reply_rows, swapped_rows
from tests.classifiers.estimators.test_models import assert_no_leak
from tests.classifiers.made import judgment_rows, score_rows, stance_rows

NEURAL = [name for name, entry in registry.MODELS.items() if entry.neural and name != "zero-shot"]
QUICK = {"epochs": 4, "patience": 100, "learning_rate": 0.01, "batch": 16, "units": 16}
TRANSFORMER = {"learning_rate": 0.003}


def recipe_of(name, encoder, unlabelled=(), **settings):
    known = registry.setting_names(name)
    quick = QUICK | (TRANSFORMER if "tokens" in known else {})
    settings = {key: value for key, value in quick.items() if key in known} | {"encoder": encoder} | settings
    if registry.estimator_class(name).needs_unlabelled:
        unlabelled = unlabelled or stance_rows(30, seed=5)
    return Recipe(name, settings, unlabelled=unlabelled, threshold=0.5)


def accuracy(trained, rows):
    answers = predict(trained, rows).rows
    return np.mean([answer["predicted"] == row["label"] for answer, row in zip(answers, rows, strict=True)])


@pytest.mark.parametrize("name", NEURAL)
def test_it_learns_and_answers_anything_the_same_after_saving(name, encoder, tmp_path):
    task = registry.entry(name).task
    made = {
        "labels": stance_rows,
        "scores": score_rows,
        "assertions": lambda count, seed: judgment_rows(12, count, seed=seed),
    }
    rows, test = made[task](300, seed=0), made[task](30, seed=1)
    trained = train(rows, recipe_of(name, encoder, **({"epochs": 12} if task == "assertions" else {})))
    if task == "labels":
        assert accuracy(trained, test) > 0.85
    else:
        truth = (
            trained.estimator.reader()(test, "label").y
            if task == "assertions"
            else [float(row["score"]) for row in test]
        )
        guessed = trained.estimator.predict(list({row["item"]: row for row in test}.values()))
        assert np.corrcoef(truth, guessed)[0, 1] > 0.7
    odd = [
        {"text": "", "target": "Trams"},
        {"text": "核电 " * 5000, "target": ""},
        {"text": "\u200b", "target": "x" * 9000},
    ]
    asked = [*({"text": row["text"], "target": "Bike lanes"} for row in test[:3]), *odd]
    save_model(trained, tmp_path)
    answers = predict(load_model(tmp_path), asked)
    assert answers == predict(trained, asked)
    assert [0 <= row["confidence"] <= 1 for row in answers.rows] == [True] * len(asked)
    assert any("no text" in warning for warning in answers.warnings)
    alone = predict(trained, asked[:1]).rows[0]
    assert alone["confidence"] == pytest.approx(answers.rows[0]["confidence"], abs=2e-4)
    assert {file.name for file in tmp_path.iterdir()} == {"model.json", "weights.npz", "weights.safetensors"}


def test_a_transformer_reads_the_target(encoder):
    trained = train(swapped_rows(300), recipe_of("transformer", encoder, epochs=10))
    assert accuracy(trained, swapped_rows(40, seed=1)) > 0.85


def test_a_transformer_reads_the_thread_and_needs_its_encoder_no_more(encoder, tmp_path):
    copy = shutil.copytree(encoder, tmp_path / "copy")
    trained = train(reply_rows(240), recipe_of("transformer", str(copy), context="thread"))
    shutil.rmtree(copy)
    assert trained.estimator.inputs() == ["text", "thread"]
    assert accuracy(trained, reply_rows(20, seed=1)) > 0.85


def test_the_seed_alone_decides_whatever_else_a_worker_runs(encoder):
    def confidences(seed):
        trained = train(stance_rows(30), recipe_of("atgru", encoder, epochs=2, seed=seed))
        return predict(trained, stance_rows(9, seed=1)).rows

    with ThreadPoolExecutor(3) as pool:
        first, other, again = pool.map(confidences, [1, 2, 1])
    assert first == again != other


def test_held_out_labels_reach_no_network(encoder):
    before, after = assert_no_leak(stance_rows(), recipe_of("noisy-student", encoder, epochs=2))
    assert before.confidence.tolist() != after.confidence.tolist()


def test_training_stops_early_and_keeps_its_best_epoch(encoder):
    random, steps = np.random.default_rng(0), []
    rows = [{**row, "label": random.choice(["a", "b"])} for row in stance_rows()]
    recipe = recipe_of("kim-cnn", encoder, epochs=200, patience=2)
    best = train(rows, recipe, progress=lambda done, step: steps.append((done, step))).estimator.best_epoch_
    assert steps[-2][1] == f"Epoch {best + 2} of at most 200"
    assert [done for done, _ in steps] == sorted(done for done, _ in steps)


def test_progress_can_cancel_within_an_epoch(encoder):
    def cancel(done, step):
        if done > 0:
            raise InterruptedError(step)

    with pytest.raises(InterruptedError, match="Epoch 1 "):
        train(stance_rows(), recipe_of("transformer", encoder), progress=cancel)


def test_a_rare_label_weighs_as_much_as_a_frequent_one(encoder):
    from classifiers.estimators.neural.backend.classifying import ask

    rows = [{"text": "the plan", "label": "rare" if index % 10 == 0 else "usual"} for index in range(600)]
    model = train(rows, recipe_of("kim-cnn", encoder, epochs=1, batch=8, learning_rate=0.003)).estimator
    rare, usual = ask(model.empty_network, 2, model.targets_, model.weights_, rows[:1])[0]
    assert abs(rare - usual) < np.log(9) / 2


def test_the_adversary_makes_two_domains_look_alike(encoder):
    from classifiers.estimators.neural.backend import classifying, loop

    rows = stance_rows(240)
    foreign = [{**row, "target": "tolls trams tolls trams"} for row in stance_rows(90, seed=1)]

    def gap(strength):
        trained = train(rows, recipe_of("domain-adversarial", encoder, foreign, strength=strength, epochs=4))
        assert trained.about["self_training"] is None
        labeller = classifying.LabellingNetwork(trained.estimator.empty_network(), 3, [])
        loop.restore(labeller, trained.estimator.weights_)
        one, other = (labeller.body(labeller.body.samples(each)).detach() for each in (rows, foreign))
        return float((one.mean(0) - other.mean(0)).norm() / one.std(0).norm())

    assert gap(0.1) < gap(0) * 0.8


def test_they_say_that_they_need_unlabelled_texts(encoder):
    with pytest.raises(BadSetting, match="--unlabelled"):
        train(stance_rows(), Recipe("noisy-student", {"encoder": encoder}))


def test_the_siamese_network_gives_both_splits(encoder):
    result = evaluate(
        judgment_rows(12, 240), recipe_of("siamese", encoder, epochs=12, batch=32), EvaluationPlan(folds=2)
    )
    json.dumps(result, allow_nan=False)
    new, person, baseline, by_pair, score = (part["score"] for part in result["details"])
    assert by_pair["value"] > new["value"] > 0.4
    assert new["low"] < new["value"] < new["high"]
    assert person["low"] > baseline["value"]
    assert score["value"] > 0.7


def test_the_siamese_network_speaks_for_a_person_a_group_or_another_score(encoder):
    rows = [
        {**row, "camp": str(int(row["annotator"][1:]) % 3), "hate": str(int("dreadful" in row["text"]))}
        for row in judgment_rows(12, 90)
    ]
    praise = [
        {"text": "the plan today really city splendid", "annotator": who} for who in ("p0", "p1", "new")
    ]

    def answers(asked=praise, **settings):
        return predict(train(rows, recipe_of("siamese", encoder, epochs=20, **settings)), asked)

    everyone = answers()
    assert [row["judgment"] for row in everyone.rows] == ["disagree", "agree", "agree"]
    assert "unknown annotator" in everyone.warnings[0]
    assert answers(group="camp=0").rows[0]["predicted"] < 0 < everyone.rows[0]["predicted"]
    kind, hateful = answers([praise[0], {"text": "the plan today really city dreadful"}], scores="hate").rows
    assert 0 <= kind["predicted"] < hateful["predicted"] <= 1


def test_held_out_judgments_reach_no_siamese_network(encoder):
    assert_no_leak(judgment_rows(6, 30), recipe_of("siamese", encoder, epochs=2))


def test_changed_weights_are_refused(encoder, tmp_path):
    save_model(train(stance_rows(), recipe_of("gcae", encoder, epochs=1)), tmp_path)
    file = tmp_path / "weights.safetensors"
    file.write_bytes(file.read_bytes()[:-4] + b"1234")
    with pytest.raises(BadModelFolder, match="damaged"):
        load_model(tmp_path)


@pytest.mark.parametrize("name", ["hybrid", "transformer", "frozen-encoder"])
def test_two_examples_of_each_label_are_enough_to_train(name, encoder):
    rows = [row for row in stance_rows(6) if row["label"] != "none"]
    assert len(predict(train(rows, recipe_of(name, encoder)), rows).rows) == 4
