import subprocess
import sys
import tracemalloc

import numpy as np
import pytest
from pytest import approx

from agreement import stats
from agreement.stats.inference import bootstrap
from agreement.stats.reliability import coefficients
from tests.agreement.stats.checks import by_item, check_report, long_table, value
from tests.paths import ROOT


def crowd(skills, items=200, seed=0):
    """Simulated annotators who know the true label as often as their skill says, and otherwise guess."""
    rng = np.random.default_rng(seed)
    truth = rng.integers(3, size=(items, 1))
    shape = (items, np.shape(skills)[-1])
    said = np.where(rng.random(shape) < skills, truth, rng.integers(3, size=shape))
    return long_table(*(" ".join(map(str, unit)) for unit in said)), truth.ravel().astype(str)


def advice(report):
    return [one["code"] for one in report["verdict"]["advice"]]


def test_one_label_only():
    report = check_report(stats.labels_report(*long_table(*["favor favor"] * 12)))
    assert value(report, "percent_agreement") == 1
    for name in ("fleiss_kappa", "cohen_kappa", "krippendorff_alpha"):
        assert "All answers are the same" in report["measures"][name]["undefined"]
    assert report["verdict"]["level"] == "undefined"


def test_missing_answers_are_no_category():
    report = stats.labels_report(*long_table("F F -", "A A A", "N - N"))
    assert value(report, "krippendorff_alpha") == 1
    assert "unequal" in report["warnings"][0]


def test_no_shared_items():
    report = stats.labels_report(*long_table("a -", "b -", "- a", "- b"))
    assert {one["undefined"] for one in report["measures"].values()} == {coefficients.NO_PAIRS}


@pytest.mark.parametrize("level", ["ordinal", "interval", "ratio"])
def test_many_values_take_little_memory(level):
    pairs = (
        10
        + np.random.default_rng(0).normal(size=(1200, 1))
        + np.random.default_rng(1).normal(0, 0.5, (1200, 2))
    )
    table = long_table(*(f"{a} {b}" for a, b in pairs))
    tracemalloc.start()
    report = stats.labels_report(*table, questions=[stats.Question(level=level)])
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    alpha = check_report(report)["measures"]["krippendorff_alpha"]
    # Signal with variance 1 under noise with variance 0.25.
    assert (alpha["low"], alpha["high"]) == approx((0.78, 0.82), abs=0.04)
    assert peak < 250e6


@pytest.mark.parametrize(
    ("module", "limit"), [(bootstrap, "MOST_CLASSES"), (coefficients, "MOST_LABELS_RESAMPLED")]
)
def test_shortcuts_for_large_studies_give_the_same_interval(monkeypatch, module, limit):
    ratings = np.random.default_rng(0).integers(1, 30, (900, 3)).cumsum(axis=1)
    table, question = (
        long_table(*(" ".join(map(str, unit)) for unit in ratings)),
        stats.Question(level="interval"),
    )
    plain = stats.krippendorff_alpha(*table, question)
    monkeypatch.setattr(module, limit, 400 if module is bootstrap else 10)
    assert stats.krippendorff_alpha(*table, question) == approx(plain, abs=0.006)


def test_ids_and_labels_stay_text():
    items = ["007", "7", "1234567890123456789"]
    rows = stats.majority_labels(items, ["NA"] * 3, ["None", "NA", "nan"])
    assert {row["item"]: row["label"] for row in rows} == dict(zip(items, ["None", "NA", "nan"], strict=True))


def test_rewording_a_label_or_reordering_rows_changes_nothing():
    table, _ = crowd([0.8] * 3)
    report = stats.labels_report(*table)
    assert stats.labels_report(*(column[::-1] for column in table)) == report
    reworded = stats.labels_report(*table[:2], [label.replace("0", "pro") for label in table[2]])
    assert value(reworded, "fleiss_kappa") == approx(value(report, "fleiss_kappa"))
    other_seed = stats.labels_report(*table, context=stats.Context(seed=1))
    assert other_seed["measures"]["fleiss_kappa"]["low"] != report["measures"]["fleiss_kappa"]["low"]


def test_the_latest_of_repeated_answers_stands():
    report = stats.labels_report(["i"] * 3, ["p"] * 3, ["a", "b", "c"], order=[2, 3, 1])
    assert (report["items"][0]["label"], report["counts"]["judgments"]) == ("b", 1)
    assert "again: 2" in report["warnings"][0]


def test_majority():
    table = long_table("a a b", "a b", "a a b c")
    found = stats.majority_labels(*table, min_share=0.67, all_items=["unseen"])
    assert [(row["label"], row["votes"], row["share"], row["disputed"]) for row in found] == [
        (None, 0, None, False),
        ("a", 2, 2 / 3, False),
        (None, 1, 0.5, True),
        (None, 2, 0.5, True),
    ]
    assert stats.majority_labels(*table)[2]["label"] == "a"


def test_scales_in_words_and_numbers():
    question = stats.Question(level="ordinal", labels=["low", "mid", "high"])
    assert stats.scale_scores(*long_table("low high high"), question=question)[0]["median"] == 3
    report = stats.labels_report(*long_table("2 2.0", "10 10"), questions=[stats.Question(level="ordinal")])
    assert report["distribution"] == {"2": 2, "10": 2}


def test_dawid_skene_beats_the_majority_by_knowing_whom_to_trust():
    table, truth = crowd([0.95, 0.9, 0.1, 0.1, 0.1], items=500)
    report = stats.labels_report(*table)
    majority, model = (
        np.mean(truth == [row[key] for row in report["items"]]) for key in ("label", "model_label")
    )
    assert majority < 0.9 < model
    assert report["annotators"][0]["model_accuracy"] > 0.85 > 0.5 > report["annotators"][4]["model_accuracy"]
    assert np.sum(report["annotators"][4]["confusion"], axis=1) == approx(1, abs=1e-5)
    assert by_item(stats.dawid_skene_labels(*table, all_items=["unseen"]))["unseen"]["model_label"] is None


def test_verdict_names_a_careless_annotator():
    report = stats.labels_report(*crowd([0.95, 0.95, 0.95, 0])[0])
    assert (report["verdict"]["level"], advice(report)[0]) == ("unreliable", "check_annotators")
    assert "p03" in report["verdict"]["advice"][0]["text"]
    assert advice(stats.labels_report(*crowd([0.97] * 4)[0])) == []


def test_verdict_names_confused_labels():
    report = stats.labels_report(
        *long_table(*["favor favor", "against none", "none none", "none against"] * 40)
    )
    assert "“against” and “none”" in report["verdict"]["advice"][0]["text"]
    assert report["disputed"][0]["answers"] == {"against": 1, "none": 1}


def test_drift_and_a_weak_topic_are_found():
    table, _ = crowd(np.repeat([[1.0] * 3, [0.4] * 3], 100, axis=0))
    context = stats.Context(topics={item: "easy" if item < "i100" else "hard" for item in table[0]})
    report = stats.labels_report(*table, order=range(600), context=context)
    series = [value(row, "krippendorff_alpha") for row in report["over_time"]]
    assert series[0] == 1 > 0.4 > series[-1]
    assert np.mean(series) == approx(value(report, "krippendorff_alpha"))
    assert set(advice(report)[:2]) == {"drift", "weak_topic"}


def test_several_questions():
    stance, tone = long_table("f f", "a a", "f f", "a a"), long_table("+ +", "x x", "+ x", "x -")
    columns = [first + second for first, second in zip(stance, tone, strict=True)]
    steps = []
    context = stats.Context(progress=lambda done, step: steps.append(done))
    report = stats.labels_report(*columns, asked=["stance"] * 8 + ["tone"] * 8, context=context)
    assert value(report, "percent_agreement") == 1
    assert value(report["questions"]["tone"], "percent_agreement") == approx(2 / 3)
    assert (report["joint"]["counts"]["judgments"], value(report["joint"], "percent_agreement")) == (
        7,
        approx(2 / 3),
    )
    (cross,) = report["cross_tables"]
    assert (cross["answers"], cross["items"]) == ([[0, 3], [3, 1]], [[0, 2], [1, 0]])
    assert steps == sorted(steps) and steps[-1] == 1


@pytest.mark.parametrize(
    ("columns", "options", "message"),
    [
        ((["i"], [], ["a"]), {}, "differ in length"),
        ((["i", ""], ["p", "p"], ["a", "a"]), {}, "Judgment 2 names no item"),
        (([7], ["p"], ["a"]), {}, "must be text"),
        ((["i"], ["p"], ["inf"]), {"level": "interval"}, "'inf' is not a number"),
        ((["i"], ["p"], ["-1"]), {"level": "ratio"}, "no negative values"),
        ((["i"], ["p"], ["c"]), {"labels": ["a", "b"]}, "'c' is not one of the labels"),
        ((["i"], ["p"], ["a"]), {"level": "binary"}, "no level of measurement"),
    ],
)
def test_bad_input_names_its_cause(columns, options, message):
    with pytest.raises(stats.DataError, match=message):
        stats.labels_report(*columns, questions=[stats.Question(**options)])


def test_importing_the_statistics_loads_no_heavy_library():
    code = (
        "import sys; from agreement.stats import *;"
        "print({'django', 'scipy.stats', 'sklearn', 'statsmodels'} & set(sys.modules))"
    )
    assert subprocess.check_output([sys.executable, "-c", code], cwd=ROOT).strip() == b"set()"


def test_a_harsh_rater_shows_in_the_offset():
    report = stats.labels_report(*long_table("1 3 3", "2 4 -"), questions=[stats.Question(level="interval")])
    assert [row["offset"] for row in report["annotators"]] == [-2, 1.5, 1]


@pytest.mark.parametrize("people", [1, 2])
def test_dawid_skene_keeps_rare_labels_that_nobody_contradicts(people):
    truth = ["a"] * 300 + ["b"] * 10 + ["c"] * 2
    found = stats.dawid_skene_labels(*long_table(*(f"{label} " * people for label in truth)))
    assert [row["model_label"] for row in found] == truth


def test_dawid_skene_does_not_explain_lone_answers_away():
    said = np.random.default_rng(0).choice(["a", "b", "c"], 300, p=[0.85, 0.1, 0.05]).tolist()
    found = stats.dawid_skene_labels([f"{one:03}" for one in range(300)], list("pqrstuvwxy") * 30, said)
    assert [row["model_label"] for row in found] == said
