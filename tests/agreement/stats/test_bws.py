from itertools import permutations

import numpy as np
import pytest
from pytest import approx
from scipy.optimize import minimize
from statsmodels.tools.numdiff import approx_hess

from agreement import stats
from agreement.stats.bws import maxdiff
from tests.agreement.stats.checks import by_item, check_report, value


def crowd(items, people, careless=0):
    """Simulated: everybody answers the same 2 N tuples with normal noise; the first few click at random."""
    rng = np.random.default_rng(0)
    shown = np.tile(np.concatenate([rng.permutation(items).reshape(-1, 4) for _ in range(8)]), (people, 1))
    who = np.repeat(np.arange(people), 2 * items)
    felt = shown / items * (who >= careless)[:, None] + rng.normal(0, 0.15, shown.shape)
    names, row = np.char.zfill(shown.astype(str), 3), np.arange(len(shown))
    picks = (names[row, pick].tolist() for pick in (felt.argmax(axis=1), felt.argmin(axis=1)))
    return names.tolist(), *picks, [f"p{one}" for one in who]


def test_an_unfinished_design_divides_by_answered_appearances():
    context = stats.Context(items=list("abcdef"))
    report = check_report(
        stats.bws_report([list("abcd"), ["a", "b", "e", ""]], list("ae"), list("bb"), context=context)
    )
    assert [row["counting_score"] for row in report["items"]] == [0.5, -1, 0, 0, 1, None]
    assert report["items"][-1]["model_score"] is None
    assert report["counts"]["annotators"] is None


def test_best_equal_to_worst_nets_zero_and_the_model_skips_it():
    clean, *_ = stats.bws_scores([list("abc")], ["a"], ["c"])
    found, *_ = stats.bws_scores([list("abc")] * 2, ["a", "a"], ["c", "a"])
    assert (found["counting_score"], found["model_score"]) == (0.5, clean["model_score"])


def test_a_choice_outside_its_tuple_is_refused():
    with pytest.raises(stats.DataError, match="In judgment 1, the worst item '3' is not among those shown"):
        stats.bws_scores([list("abc")], ["a"], ["3"])


def test_the_model_equals_its_definition():
    tuples, best, worst = ["0123", "0123", "124", "3440", "02"], "01432", "32100"

    def loss(u):
        total = u @ u / (2 * 1.5**2)
        for shown, up, down in zip(tuples, best, worst, strict=True):
            pairs = [u[int(i)] - u[int(j)] for i, j in permutations(shown, 2)]
            total += np.logaddexp.reduce(pairs) - u[int(up)] + u[int(down)]
        return total

    expected, centre = minimize(loss, np.zeros(5)).x, np.eye(5) - 1 / 5
    errors = np.sqrt((centre @ np.linalg.inv(approx_hess(expected, loss)) @ centre).diagonal())
    found = stats.bws_scores([list(shown) for shown in tuples], list(best), list(worst))
    assert [row["model_score"] for row in found] == approx(expected, abs=1e-3)
    assert [row["model_score_se"] for row in found] == approx(errors, abs=1e-3)


def test_standard_errors_without_the_inverse(monkeypatch):
    answers = crowd(400, 3)
    exact = np.array([row["model_score_se"] for row in stats.bws_scores(*answers)])
    monkeypatch.setattr(maxdiff, "MOST_ITEMS_INVERTED", 10)
    assert [row["model_score_se"] for row in stats.bws_scores(*answers)] == approx(exact, rel=0.06)


def test_a_random_clicker_is_pointed_out():
    answers = crowd(20, 12, careless=1)
    context = stats.Context(topics={f"{one:03}": "odd" if one % 2 else "even" for one in range(20)})
    report = check_report(stats.bws_report(*answers, order=range(480), context=context))
    assert [row["annotator"] for row in report["annotators"] if row["no_better_than_chance"]] == ["p0"]
    assert "p0" in report["verdict"]["advice"][0]["text"]
    assert report["topics"]["odd"]["measures"]["split_half"]["n"] == 10
    half = value(report, "split_half")
    assert value(report, "spearman_brown") == approx(2 * half / (1 + half))
    assert value(report["over_time"][0], "agreement_with_rest") < value(
        report["over_time"][-1], "agreement_with_rest"
    )
    assert all(
        row["counting_score_low"] < row["counting_score"] < row["counting_score_high"]
        for row in report["items"]
    )


def test_unconnected_items_get_a_warning():
    report = stats.bws_report([list("abc"), list("xyz")], list("ax"), list("cz"))
    assert any("2 sets that no tuple connects" in warning for warning in report["warnings"])


def test_support_and_oppose():
    opinions = (list("aaab"), list("pqrp"), ["agree", "agree", "disagree", "pass"])
    rankings = ([list("abc")] * 4, list("abba"), list("ccac"), list("pqrs"))
    context = stats.Context(groups={"p": "x", "q": "y"})
    found = check_report(stats.support_and_oppose(opinions, rankings, context=context))
    a, b, _ = found["items"]
    assert (a["support_score"], a["support_judgments"], a["oppose_score"], a["oppose_judgments"]) == (
        0.75,
        2,
        1,
        1,
    )
    assert b["support_score"] is b["oppose_score"] is None
    assert by_item(found["groups"]["y"]["items"])["a"]["support_score"] == 0.5
