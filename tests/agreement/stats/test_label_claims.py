"""Single sentences of reports on labels. How often they are false is measured in `test_claims.py`."""

from importlib.metadata import version

import numpy as np
import pytest
from pytest import approx

from agreement import stats
from agreement.display.methods.paragraph import methods_paragraph
from agreement.stats import libraries
from benchmarks.claims.coders import Design
from tests.agreement.stats.checks import check_report, long_table, value


def test_ten_agreeing_items_are_no_proof():
    report = stats.labels_report(*long_table(*["a a", "b b"] * 5))
    (pair,) = report["pairwise"]["pairs"]
    assert report["measures"]["percent_agreement"]["low"] == approx(0.05 ** (1 / 10), abs=0.025)
    for low in (pair["cohen_kappa_low"], report["measures"]["cohen_kappa"]["low"]):
        assert 0.3 < low < 0.667
    assert report["verdict"]["level"] != "reliable"
    assert "more items with two or more answers would settle it" in report["verdict"]["advice"][0]["text"]
    assert stats.labels_report(*long_table(*["a a", "b b"] * 10))["verdict"]["level"] == "reliable"


def test_rounding_does_not_carry_alpha_across_a_threshold():
    report = stats.labels_report(*long_table(*["a a", "b b"] * 449, *["a b", "b a"] * 51))
    assert report["verdict"]["level"] == "tentative"
    assert "α = 0.796," in report["verdict"]["headline"]
    assert "was 0.796 (" in methods_paragraph(report)


def test_the_interval_says_whom_it_holds_for():
    rng = np.random.default_rng(0)
    team, crowd = (
        Design(300, 3, 3).draw(rng).report(),
        Design(300, 40, 5, 0.55, crowd=True).draw(rng).report(),
    )
    assert "for these annotators" in team["verdict"]["headline"]
    assert "hold for these annotators" in methods_paragraph(team)
    assert "hold for other annotators" in methods_paragraph(crowd)
    ours, theirs = (report["measures"]["krippendorff_alpha"] for report in (team, crowd))
    assert ours["low"] == ours["low_by_items"]
    assert theirs["low"] < theirs["low_by_items"] - 0.03


@pytest.mark.parametrize("level", ["nominal", "ordinal", "interval", "ratio"])
def test_a_library_is_named_only_where_it_gave_the_figure(level, monkeypatch):
    table, asked = long_table("1 1 2", "2 2 7", "7 7 7", "0 1 0"), [stats.Question(level=level)]
    theirs = stats.labels_report(*table, questions=asked)
    monkeypatch.setattr(libraries, "MOST_CELLS", 0)
    ours = stats.labels_report(*table, questions=asked)
    for name, library in (("krippendorff_alpha", "krippendorff"), ("fleiss_kappa", "statsmodels")):
        assert value(ours, name) == approx(value(theirs, name), abs=1e-12)
        assert f"from {library} {version(library)}" in methods_paragraph(theirs)
        assert f"from {library}" not in methods_paragraph(ours)
    assert f"SciPy {version('scipy')}" in methods_paragraph(ours)


def test_equal_ratings_borrow_their_spread_from_other_items():
    same, *_ = stats.scale_scores(*long_table("3 3 3", "1 2 4", "2 4 5"))
    assert same["mean_low"] < 2.5 < 3.5 < same["mean_high"]
    assert stats.scale_scores(*long_table("3 3 3"))[0]["mean_low"] is None


def test_a_split_of_ten_is_more_disputed_than_a_split_of_two():
    report = stats.labels_report(*long_table("a b", "a b " * 5, *["a a", "b b"] * 5))
    assert [row["judgments"] for row in report["disputed"]] == [10, 2]


def test_one_time_for_all_answers_is_no_order():
    study = Design(40).draw(np.random.default_rng(0))
    report = study.report(order=["2024-05-01"] * 80)
    assert (report["over_time"], report["drift"]) == ([], None)


@pytest.mark.parametrize("each", [2, 8])
def test_counts_per_label_say_nothing_of_persons(each):
    study = Design(60, each, each).draw(np.random.default_rng(0))
    names = [f"unnamed {place + 1}" for place in range(each)] * 60
    up, down = (
        check_report(stats.labels_report(study.columns[0], names, list(map(str, said.ravel()))))
        for said in (np.sort(study.said), -np.sort(-study.said))
    )
    assert up == down
    assert (up["annotators"], up["pairwise"]["pairs"], up["counts"]["annotators"]) == ([], [], None)
    assert value(up, "cohen_kappa") is None
    assert value(up, "krippendorff_alpha") == approx(study.alpha()["value"])
    assert f"{60 * each} judgments of 60 items, " in methods_paragraph(up)


def test_one_top_rating_does_not_outrank_many_high_ones():
    lone, many, *_ = stats.scale_scores(*long_table("5", "5 5 5 5 4 4", *["1 2 4", "2 3 5", "1 1 3"] * 4))
    assert lone["mean"] > many["mean"]
    assert lone["shrunk_score"] < many["shrunk_score"]


def test_each_target_has_a_level_of_its_own():
    table = long_table(*["a a", "b b"] * 15, *["a a", "a b", "b a", "b b"] * 10, "a a", "b b")
    targets = {f"i{item:03}": "clear" if item < 30 else "vague" if item < 70 else "new" for item in range(72)}
    found = stats.labels_report(*table, context=stats.Context(targets=targets))["targets"]
    levels = {name: part["trust"] for name, part in found.items()}
    assert levels == {"clear": "reliable", "vague": "unreliable", "new": "too_early"}
