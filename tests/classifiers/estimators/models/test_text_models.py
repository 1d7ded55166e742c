from collections import Counter

import numpy as np
import pytest

from classifiers.estimators import folds
from classifiers.estimators.errors import BadSetting
from classifiers.estimators.evaluation.evaluating import evaluate
from classifiers.estimators.features.cues import lexicon_hits
from classifiers.estimators.models.learners import LinearMargin
from classifiers.estimators.recipe import EvaluationPlan, Recipe
from classifiers.estimators.storage import load_model, save_model
from classifiers.estimators.training import predict, train
from tests.classifiers.made import filler, stance_rows


def predicted(trained, rows):
    return [row["predicted"] for row in predict(trained, rows).rows]


def marked(yes, no, count=40, seed=0):
    """Filler, with what is in `yes` added to half of the rows and what is in `no` to the others."""
    random, rows = np.random.default_rng(seed), []
    for index in range(count):
        mark = yes if index % 2 else no
        text = f"{filler(random)} {mark.get('text', '')}"
        rows.append({"target": "Bike lanes", **mark, "text": text, "label": "yes" if index % 2 else "no"})
    return rows


@pytest.mark.parametrize(
    ("settings", "trained_on", "asked"),
    [
        ({"features": ["characters"]}, "我反对核电", "我反对核电站"),
        ({"features": ["bigrams"]}, "ban cars", "ban cars now"),
        ({"features": ["shape"]}, "#StopIt", "#BanCars"),
        ({"features": ["length"]}, "and so on " * 9, "far too long " * 9),
        ({"features": ["punctuation"]}, ":)", "🙂"),
        ({"features": ["negation"]}, "never", "isn’t"),
        ({"features": ["target"]}, "lanes", "#MoreBikes"),
        ({"features": ["stance-lexicon"]}, "splendid", "Splendid"),
        ({"features": [], "lexicons": {"rude": {"oaf": 1, "utter fool": 1}}}, "oaf", "Utter  FOOL!"),
        ({"features": [], "reference": ["tolls and fees"]}, "tolls", "fees"),
    ],
)
def test_each_feature_set_picks_up_its_cue_and_survives_saving(settings, trained_on, asked, tmp_path):
    save_model(train(marked({"text": trained_on}, {}), Recipe(settings=settings)), tmp_path)
    rows = marked({"text": asked}, {}, 4, seed=1)
    assert predicted(load_model(tmp_path), rows) == ["no", "yes", "no", "yes"]


def test_another_questions_label_is_a_feature():
    rows = marked({"sentiment": "positive"}, {"sentiment": "negative"})
    trained = train(rows, Recipe(settings={"columns": ["sentiment"]}))
    asked = [{"text": "the plan", "sentiment": value} for value in ("positive", "negative", "new")]
    assert predicted(trained, asked)[:2] == ["yes", "no"]


def test_a_reply_is_read_with_its_ancestors():
    def thread(rows):
        roots = [{**row, "item": f"root{n}", "parent": "", "label": ""} for n, row in enumerate(rows)]
        return roots + [
            {**row, "item": str(n), "parent": f"root{n}", "text": "so true"} for n, row in enumerate(rows)
        ]

    trained = train(thread(stance_rows(150)), Recipe(settings={"features": ["words", "thread"]}))
    asked = stance_rows(30, seed=1)
    right = np.array(predicted(trained, thread(asked))[30:]) == [row["label"] for row in asked]
    assert right.mean() > 0.8
    assert predicted(trained, [{"item": "a", "parent": "a", "text": "a loop"}])


def test_a_related_targets_predictions_teach_words_that_a_target_never_saw(tmp_path):
    rows = stance_rows(90) + [
        {**row, "target": "Trams"} for row in stance_rows(90, seed=1) if "splendid" not in row["text"]
    ]
    save_model(train(rows, Recipe(settings={"features": ["related"]})), tmp_path)
    assert predicted(load_model(tmp_path), [{"text": "splendid", "target": "Trams"}]) == ["favor"]


def test_lexicons_match_whole_words_and_phrases():
    lexicons = {"a": {"ass": 1, "Dumb ass": 2}, "b": {"ass": -1, "!": 5}}
    assert lexicon_hits(lexicons, ["a class", "dumb ass, ass"]) == [{"a": 0, "b": 0}, {"a": 4, "b": -2}]


def test_each_target_has_its_own_model_and_small_ones_share_one():
    rows = [
        *stance_rows(45, ["Bike lanes", "Parking"]),
        {"text": "lunch", "target": "Trams", "label": "none"},
    ]
    trained = train(rows)
    asked = [{"text": "splendid welcome", "target": target} for target in ("Bike lanes", "PARKING")]
    assert predicted(trained, [*asked, {"text": "football", "target": "Trams"}]) == [
        "favor",
        "against",
        "none",
    ]
    assert "'Trams'" in trained.about["warnings"][0]
    assert "1 row has no target" in predict(trained, [{"text": "football"}]).warnings[0]


@pytest.mark.parametrize("model", ["ngram-svm", "maxent", "stacked", "rbf-svm"])
def test_a_handful_of_examples_is_learned(model):
    texts = {"I love it": "favor", "a great idea": "favor", "I hate it": "against", "awful plan": "against"}
    rows = [{"text": text, "label": label} for text, label in (texts | {"lunch time": "none"}).items()]
    assert predicted(train(rows, Recipe(model)), rows) == [row["label"] for row in rows]


@pytest.mark.parametrize("model", ["ngram-svm", "maxent", "stacked", "rbf-svm"])
def test_confidence_is_the_chance_of_being_right(model):
    def noisy(count, seed):
        random = np.random.default_rng(seed)
        rows = stance_rows(count, seed=seed)
        return [
            row | {"label": random.choice(rows)["label"]} if random.random() < 0.45 else row for row in rows
        ]

    result = evaluate(noisy(300, 0), Recipe(model), EvaluationPlan(test=noisy(600, 1), top=0))
    confidence = sum(tenth["confidence"] * tenth["n"] for tenth in result["calibration"]) / 600
    assert confidence == pytest.approx(result["measures"]["accuracy"]["value"], abs=0.07)


def test_the_stacked_model_takes_any_neutral_label():
    rows = [row | {"label": row["label"].replace("none", "irrelevant")} for row in stance_rows()]
    with pytest.raises(BadSetting, match="setting 'neutral'"):
        train(rows, Recipe("stacked"))
    trained = train(rows, Recipe("stacked", {"neutral": "irrelevant"}))
    assert predicted(trained, [{"text": "football"}, {"text": "absurd"}]) == ["irrelevant", "against"]


def test_self_training_is_balanced_capped_and_marked():
    pool = stance_rows(60, seed=1) + [row for row in stance_rows(90, seed=2) if row["label"] == "favor"]
    truth = {row["item"]: row.pop("label") for row in pool}
    added = train(stance_rows(45), Recipe(unlabelled=pool, threshold=0.6, cap=7)).model_labelled
    assert Counter(row["label"] for row in added) == {"favor": 7, "against": 7, "none": 7}
    assert all(row["confidence"] >= 0.6 and row["source"] == "model-labelled" for row in added)
    assert all(row["label"] == truth[row["item"]] for row in added)
    timid = train(stance_rows(45), Recipe(unlabelled=pool, threshold=1))
    assert "added nothing" in timid.about["warnings"][0]


def test_large_data_are_calibrated_on_fewer_inner_folds(monkeypatch):
    rows, asked = stance_rows(300), stance_rows(90, seed=1)
    fits, learn = [], LinearMargin.learn
    monkeypatch.setattr(LinearMargin, "learn", lambda *given: fits.append(len(given[2])) or learn(*given))
    on_all = predict(train(rows, Recipe(model="ngram-svm")), asked).rows
    monkeypatch.setattr(folds, "ENOUGH_HELD_OUT", 100)
    on_two = predict(train(rows, Recipe(model="ngram-svm")), asked).rows
    assert fits == [240] * 5 + [300] + [240] * 2 + [300]
    assert [row["predicted"] for row in on_two] == [row["predicted"] for row in on_all]
    confidence = [np.mean([row["confidence"] for row in answers]) for answers in (on_two, on_all)]
    assert confidence[0] == pytest.approx(confidence[1], abs=0.03)
