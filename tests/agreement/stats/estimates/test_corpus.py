"""Estimates from plain columns, on a made-up corpus whose truth is known."""

import json
from datetime import date

import numpy as np
import pytest

from agreement.stats import DataError, Question, alternative_annotator_test, corpus_estimates, labels_needed
from agreement.stats.estimates.periods import period_namer, read_date

IDS = [f"i{number}" for number in range(4000)]
TRUTH = {item: "against" if n % 3 else "favor" for n, item in enumerate(IDS)}
MODEL = {item: "against" if n % 5 < 2 else TRUTH[item] for n, item in enumerate(IDS)}
FAVOR = np.mean([label == "favor" for label in TRUTH.values()])


def estimated(predictions=MODEL, sample=IDS[:200], truth=TRUTH, **options):
    result = corpus_estimates(
        sample, ["ann"] * len(sample), [truth[item] for item in sample], predictions, **options
    )
    return json.loads(json.dumps(result, allow_nan=False))


def holds(figure, value):
    return figure["low"] <= value <= figure["high"]


def test_the_estimate_is_that_of_power_tuned_prediction_powered_inference():
    y, f = (np.array([one[item] == "favor" for item in IDS], dtype=float) for one in (TRUTH, MODEL))
    slope = np.cov(y[:200], f[:200])[0, 1] / f[:200].var(ddof=1)
    rest = y[:200] - slope * f[:200]
    favor = estimated()["shares"]["favor"]
    assert favor["estimate"]["value"] == pytest.approx(slope * f.mean() + rest.mean())
    wald = 2 * 1.96 * np.sqrt(rest.var() / 200 * (1 - 200 / 4000))
    assert favor["estimate"]["high"] - favor["estimate"]["low"] == pytest.approx(wald, rel=0.06)
    assert (favor["people_alone"]["value"], favor["model_alone"]["value"]) == pytest.approx(
        (y[:200].mean(), f.mean())
    )
    assert holds(favor["estimate"], FAVOR)
    assert favor["worth"] > 1.5


def test_a_model_that_says_one_thing_leaves_peoples_own_estimate():
    favor = estimated(dict.fromkeys(IDS, "favor"))["shares"]["favor"]
    assert (favor["estimate"], favor["worth"]) == (favor["people_alone"], 1)


def test_a_sample_of_everything_leaves_no_doubt():
    figure = estimated(sample=IDS)["shares"]["favor"]["estimate"]
    assert [figure["low"], figure["value"], figure["high"]] == pytest.approx([FAVOR] * 3)


def test_a_sample_with_one_label_says_how_common_others_could_be():
    result = estimated(truth=dict.fromkeys(IDS, "against"))
    favor = result["shares"]["favor"]["estimate"]
    assert favor["value"] == 0
    assert 0.01 < favor["high"] < 0.02
    assert any("every sampled item" in warning for warning in result["warnings"])


def test_labels_are_matched_across_spellings_and_other_words_are_named():
    assert estimated({item: f' "{label.upper()}."' for item, label in MODEL.items()}) == estimated()
    result = estimated({item: label.replace("favor", "pro") for item, label in MODEL.items()})
    assert holds(result["shares"]["favor"]["estimate"], FAVOR)
    assert "“pro”" in result["warnings"][-1]
    with pytest.raises(DataError, match="None of the model's labels"):
        estimated({item: label[0] for item, label in MODEL.items()})
    with pytest.raises(DataError, match="'i0', are not among"):
        estimated({item: MODEL[item] for item in IDS[1:]})


def test_items_that_the_model_left_unanswered_are_still_estimated():
    shy = {item: None if TRUTH[item] == "favor" and n % 2 else MODEL[item] for n, item in enumerate(IDS)}
    result = estimated(shy)
    assert holds(result["shares"]["favor"]["estimate"], FAVOR)
    assert result["model_used"]
    assert "unanswered" in result["warnings"][0]


def test_a_model_that_labelled_only_the_sample_is_not_used():
    result = estimated(dict.fromkeys(IDS) | {item: TRUTH[item] for item in IDS[:200]})
    assert result["shares"]["favor"]["estimate"] == result["shares"]["favor"]["people_alone"]
    assert not result["model_used"]
    assert "let it label every item" in result["warnings"][0]


def test_a_picked_sample_is_noticed_unless_its_strata_are_given():
    picked = [
        item for label in ("favor", "against") for item in [one for one in IDS if MODEL[one] == label][:100]
    ]
    assert "not drawn at random" in estimated(sample=picked)["warnings"][0]
    result = estimated(sample=picked, strata=MODEL)
    assert holds(result["shares"]["favor"]["people_alone"], FAVOR)
    assert not result["warnings"]


def test_a_group_with_too_few_labels_has_a_reason_and_is_not_compared():
    groups = {item: "2023" if n % 2 else "2024" for n, item in enumerate(IDS)} | dict.fromkeys(
        IDS[197:300], "2025"
    )
    result = estimated(groups=groups)
    assert "labelled 3 of these" in result["groups"]["2025"]["shares"]["favor"]["estimate"]["undefined"]
    assert {(one["first"], one["second"], one["clear"]) for one in result["differences"]} == {
        ("2023", "2024", False)
    }
    with pytest.raises(DataError, match="choose a period"):
        estimated(groups=dict(zip(IDS, IDS, strict=True)))


def test_a_scales_mean_is_corrected_even_by_a_model_on_another_scale():
    ratings = np.random.default_rng(1).integers(1, 8, len(IDS))
    scores = ratings / 10 + np.random.default_rng(2).normal(0, 0.1, len(IDS))
    truth, model = dict(zip(IDS, ratings.astype(str), strict=True)), dict(zip(IDS, scores, strict=True))
    mean = estimated(model, truth=truth, question=Question(level="interval"))["mean"]
    assert holds(mean["estimate"], ratings.mean())
    assert mean["worth"] > 3


def test_the_labels_that_a_precision_takes_reach_it():
    more = labels_needed(estimated(), 0.02)
    figure = estimated(sample=IDS[: 200 + more])["shares"]["favor"]["estimate"]
    assert (figure["high"] - figure["low"]) / 2 == pytest.approx(0.02, rel=0.12)
    assert labels_needed(estimated(), 0.5) == 0


def test_on_a_scale_the_alternative_annotator_test_goes_by_distance():
    rng, true = np.random.default_rng(0), np.arange(60) % 5 + 2.0
    values = [str(int(one + rng.integers(-1, 2))) for _ in range(3) for one in true]
    given = IDS[:60] * 3, [name for name in "abc" for _ in true], values
    for shift, passed in ((0, True), (2, False)):
        model = dict(zip(IDS, true + shift, strict=False))
        assert alternative_annotator_test(*given, model, Question(level="interval"))["passed"] is passed
    assert "Nobody has answered 30" in estimated()["alt_test"]["undefined"]


def test_dates_are_read_only_where_they_have_one_meaning():
    for cell in (
        "2024-06-09T23:00:00-05:00",
        "9.6.2024",
        "9 Jun 2024",
        "1717934400",
        "Sun Jun 09 12:00:00 +0000 2024",
    ):
        assert read_date(cell) == date(2024, 6, 9)
    assert [read_date(cell) for cell in ("06/09/2024", "2024-13-01", "")] == [None] * 3
    names = [period_namer(one)("2024-06-09") for one in ("quarter", "week", "2024-06-10")]
    assert names == ["2024-Q2", "2024-W23", "before 2024-06-10"]
