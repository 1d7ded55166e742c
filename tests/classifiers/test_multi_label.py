"""Learning sets of labels: from rows, from files and from a release."""

import json

import numpy as np
import pytest
from sklearn.metrics import accuracy_score, f1_score

from classifiers.estimators.evaluation.evaluating import evaluate
from classifiers.estimators.evaluation.sets import set_draws
from classifiers.estimators.recipe import EvaluationPlan
from classifiers.estimators.set_cells import written
from classifiers.estimators.training import predict, train
from studies.errors import Refusal
from tests.classifiers.lab import Lab
from tests.classifiers.made import FRAMES, set_rows, write
from tests.classifiers.test_commands import command, parsed
from tests.support.clients import refusal

QUESTION = {"key": "frames", "type": "multiple", "options": [*FRAMES, {"key": "none", "exclusive": True}]}


def test_the_scores_are_scikit_learns():
    true, guess = np.random.default_rng(0).random((2, 50, 3)) < 0.4
    cells = [np.array([written(np.array(list("abc"))[row].tolist()) for row in one]) for one in (true, guess)]
    (draws,) = set_draws(cells[0], cells[1:], list("abc"), 0, None)
    for average in ("macro", "micro"):
        assert draws[f"{average}_f1"][0] == pytest.approx(f1_score(true, guess, average=average))
    assert draws["f1:b"][0] == pytest.approx(f1_score(true[:, 1], guess[:, 1]))
    assert draws["accuracy"][0] == pytest.approx(accuracy_score(true, guess))


def test_the_verdict_tells_a_signal_from_none():
    learned, guessed = (
        evaluate(set_rows(signal=one), checks=EvaluationPlan(folds=2)) for one in (True, False)
    )
    assert (learned["model"], learned["verdict"]["level"]) == ("multi-label", "better")
    assert list(learned["labels"]) == ["cost", "noise", "none", "safety"]
    assert guessed["verdict"]["level"] != "better" and not guessed["guessing"]["ruled_out"]


def test_it_gives_only_sets_of_a_kind_that_it_has_seen():
    rows = [row for row in set_rows(80) if len(json.loads(row["label"])) < 3]
    asked = [{"text": text} for text in (" ".join(FRAMES.values()), "expensive", "the plan", "", "zzz")]
    answers = [row["predicted"] for row in predict(train(rows), asked).rows]
    assert (len(answers[0]), answers[1], answers[2]) == (2, ["cost"], ["none"])
    assert all(one and (one == ["none"] or "none" not in one) for one in answers)


def test_an_option_that_was_not_offered_is_neither_learned_nor_scored_as_absent():
    rows = [row | {"undecided": "[]"} for row in set_rows(90)]
    for row in rows[:60]:
        row |= {"label": written(set(json.loads(row["label"])) - {"noise"}), "undecided": '["noise"]'}
    result = evaluate(rows, checks=EvaluationPlan(folds=3))
    assert result["labels"]["noise"]["f1"]["value"] > 0.8
    assert all("\n" not in error["label"] for error in result["errors"])


@pytest.mark.parametrize(("column", "mark"), [("label", ";"), ("labels", "|"), ("frames", ", ")])
def test_a_file_trains_predicts_and_is_evaluated(tmp_path, column, mark):
    rows = [{"text": row["text"], column: mark.join(json.loads(row["label"]))} for row in set_rows()]
    file, named = write(tmp_path / "posts.csv", rows), ["--label", column] * (column == "frames")
    assert "Trained multi-label on 60 examples" in command("train", file, *named, "--out", tmp_path / "m")[0]
    asked = write(tmp_path / "new.csv", [{"text": "expensive and dangerous"}])
    (answer,) = parsed(command("predict", tmp_path / "m", asked)[0])
    assert answer["predicted"] == '["cost", "safety"]' and float(answer["probability:noise"]) < 0.5
    if named:
        assert command("evaluate", file, *named, "--folds", 2)[0].startswith("Better than the baseline")


def test_a_file_whose_labels_may_be_sets_gets_a_question(tmp_path):
    rows = [{"text": f"Text {n}", "label": ["a;b", "c"][n % 2]} for n in range(8)]
    with pytest.raises(Refusal, match=r"one label or several(.|\n)*--label-separator ';'"):
        command("train", write(tmp_path / "posts.csv", rows), "--out", tmp_path / "m")


def test_a_release_trains_a_model_that_labels_items_and_answers_the_round(api, signed_in, tmp_path):
    def answer(row):
        return {"frames": json.loads(row["label"])}

    new = [{"item": "new", "text": "deafening and expensive"}]
    lab = Lab.labelled(
        api, set_rows(40), new, answer=answer, kind="rating", settings={"questions": [QUESTION]}
    )
    assert "Choose one of: multi-label" in refusal(lab.start(model="ngram-svm"), 400)
    model = lab.train(evaluation={"folds": 2, "learning_curve": True, "ablation": True})
    assert lab.predict(model, {"text": "dangerous"})["rows"][0]["predicted"] == ["safety"]
    assert api.result(api.post(model + "labels/"))["labels"] == [["cost", 1], ["noise", 1]]
    client = signed_in("ada")
    assert "Micro-F1" in client.get(f"/{model}").text and "cost, noise" in client.get(f"/{model}labels/").text
    assert "multi-label" in client.get(f"/{lab.path}models/").text
    api.result(
        api.post(f"{lab.round.path}model-annotators/", json={"model": f"trained:{model.split('/')[-2]}"})
    )
    (tmp_path / "release.zip").write_bytes(api.get(f"{lab.path}releases/1/release.zip").content)
    assert "multi-label on 40" in command("train", tmp_path / "release.zip", "--out", tmp_path / "m")[0]


def test_a_follow_up_question_is_learned_only_from_the_items_that_lead_to_it(api):
    rows = set_rows(40)
    shown = [row["item"] for row in rows[::4] + rows[1::4]]

    def answer(row):
        return (
            {"stance": "favor", "frames": json.loads(row["label"])}
            if row["item"] in shown
            else {"stance": "none"}
        )

    settings = {"questions": [QUESTION | {"show_if": {"stance": ["favor"]}}]}
    lab = Lab.labelled(api, rows, [{"item": "new", "text": "expensive"}], answer=answer, settings=settings)
    model = lab.train(label="frames.labels")
    about = lab.get(model)["about"]
    assert about["examples"] == 20 and "only from items where “stance” is “favor”" in about["warnings"][0]
    assert api.result(api.post(model + "labels/"))["count"] == 1
