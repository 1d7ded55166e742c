"""On random data with gaps, the figures equal those of established libraries."""

import krippendorff
import numpy as np
import pytest
from hypothesis import assume, given, settings
from hypothesis import strategies as st
from pytest import approx
from scipy import stats as scipy_stats
from statsmodels.stats import inter_rater, multitest, proportion

from agreement import stats
from agreement.stats.inference.significance import adjust
from tests.agreement.stats.checks import long_table, value

quick = settings(max_examples=30, derandomize=True, deadline=None)
LEVELS = ["nominal", "ordinal", "interval", "ratio"]


def matrices(people, cells):
    def of_width(width):
        return st.lists(
            st.lists(st.sampled_from(cells), min_size=width, max_size=width), min_size=3, max_size=15
        )

    return people.flatmap(of_width).map(lambda units: np.array(units, dtype=float))


def table_of(matrix):
    return long_table(*(" ".join("-" if np.isnan(x) else f"{x:g}" for x in unit) for unit in matrix))


def peer_alpha(matrix, level):
    pairable = matrix[np.isfinite(matrix).sum(axis=1) > 1]
    if len(np.unique(pairable[np.isfinite(pairable)])) < 2:
        return None
    return approx(krippendorff.alpha(matrix.T, level_of_measurement=level), abs=1e-9)


@pytest.mark.parametrize("level", LEVELS)
@quick
@given(matrices(st.integers(2, 5), [0, 1, 2, 7.5, 10, np.nan, np.nan]))
def test_alpha_with_and_without_each_annotator(level, matrix):
    report = stats.labels_report(*table_of(matrix), questions=[stats.Question(level=level)])
    assert value(report, "krippendorff_alpha") == peer_alpha(matrix, level)
    for row in report["annotators"]:
        assert row["alpha_without"] == peer_alpha(np.delete(matrix, int(row["annotator"][1:]), axis=1), level)


@quick
@given(matrices(st.integers(2, 5), [0, 1, 2, np.nan]))
def test_alpha_per_label_and_with_labels_merged(matrix):
    report = stats.labels_report(*table_of(matrix))
    for label, row in report["labels"].items():
        binary = np.where(np.isnan(matrix), np.nan, matrix == float(label))
        assert value(row, "krippendorff_alpha") == peer_alpha(binary, "nominal")
    for pair in report["confusion"]["pairs"]:
        merged = np.where(matrix == float(pair["first"]), float(pair["second"]), matrix)
        assert pair["alpha_if_merged"] == peer_alpha(merged, "nominal")


@quick
@given(matrices(st.integers(2, 6), [0, 1, 2]), st.integers(0, 99))
def test_fleiss_kappa_whoever_gave_the_answers(matrix, seed):
    assume(np.ptp(matrix) > 0)
    with_gaps = np.random.default_rng(seed).permuted(np.hstack([matrix, matrix * np.nan]), axis=1)
    report, counts = stats.labels_report(*table_of(with_gaps)), inter_rater.aggregate_raters(matrix)[0]
    assert value(report, "fleiss_kappa") == approx(inter_rater.fleiss_kappa(counts))
    assert value(report, "bennett_s") == approx(inter_rater.fleiss_kappa(counts, method="randolph"))


@quick
@given(matrices(st.just(2), [0, 1, 2, 3, np.nan]))
def test_cohen_kappa(matrix):
    both = matrix[np.isfinite(matrix).all(axis=1)].astype(int)
    assume(len(both) > 1 and np.ptp(both, axis=0).all())
    table = np.zeros((4, 4))
    np.add.at(table, tuple(both.T), 1)
    report = stats.labels_report(*table_of(matrix), questions=[stats.Question(level="ordinal")])
    (pair,) = report["pairwise"]["pairs"]
    with np.errstate(all="ignore"):
        peers = {name: inter_rater.cohens_kappa(table, wt=name) for name in (None, "linear", "quadratic")}
    for weights, peer in peers.items():
        name = f"cohen_kappa_{weights}" if weights else "cohen_kappa"
        assert value(report, name) == approx(peer.kappa) == pair[name]


def test_a_pair_with_many_items_has_the_large_sample_interval():
    table = np.array([[900, 100, 50], [150, 700, 80], [20, 120, 400]])
    pairs = [f"{a} {b}" for (a, b), count in np.ndenumerate(table) for _ in range(count)]
    (pair,), peer = (
        stats.labels_report(*long_table(*pairs))["pairwise"]["pairs"],
        inter_rater.cohens_kappa(table),
    )
    assert (pair["cohen_kappa_low"], pair["cohen_kappa_high"]) == approx(
        (peer.kappa_low, peer.kappa_upp), abs=0.001
    )


@given(st.integers(0, 30), st.integers(1, 30))
@quick
def test_wilson_interval(agree, disagree):
    (row,) = stats.agreement_scores(*long_table("agree " * agree + "disagree " * disagree + "pass"))
    expected = proportion.proportion_confint(agree, agree + disagree, method="wilson")
    assert (row["share_agree_low"], row["share_agree_high"]) == approx(expected)


@pytest.mark.parametrize("correction", ["holm", "bonferroni"])
def test_corrections_skip_tests_that_could_not_be_made(correction):
    p = [0.04, 0.001, 0.6, 0.012, 0.04, 0.011]
    adjusted = adjust(np.array([np.nan, *p]), correction)
    assert np.isnan(adjusted[0])
    assert adjusted[1:] == approx(multitest.multipletests(p, method=correction)[1])


@pytest.mark.parametrize("level", ["nominal", "interval"])
def test_group_tests(level):
    matrix = np.random.default_rng(1).integers(1, 4, (12, 30)).astype(float)
    context = stats.Context(groups={f"p{one:02}": "a" if one < 12 else "b" for one in range(30)})
    report = stats.labels_report(*table_of(matrix), questions=[stats.Question(level=level)], context=context)
    (comparison,) = report["comparisons"]
    means = (matrix if level == "interval" else matrix == 1).mean(axis=0)
    t, u = comparison["tests"][:2]
    assert (t["statistic"], t["p"]) == approx(
        tuple(scipy_stats.ttest_ind(means[:12], means[12:], equal_var=False))
    )
    assert (u["statistic"], u["p"]) == approx(tuple(scipy_stats.mannwhitneyu(means[:12], means[12:])))
    if level == "interval":
        scores = matrix[:, :12].mean(axis=1), matrix[:, 12:].mean(axis=1)
        assert value(comparison, "spearman_rho") == approx(scipy_stats.spearmanr(*scores).statistic)
        pearson = comparison["measures"]["pearson_r"]
        assert (pearson["low"], pearson["high"]) == approx(
            scipy_stats.pearsonr(*scores).confidence_interval()
        )
    assert comparison["differences"]
    for row in comparison["differences"]:
        answers = matrix[int(row["item"][1:])]
        if level == "interval":
            peer = scipy_stats.ttest_ind(answers[:12], answers[12:], equal_var=False)
        else:
            table = scipy_stats.contingency.crosstab(np.arange(30) < 12, answers).count
            peer = scipy_stats.chi2_contingency(table, correction=False)
            assert row["effect"] == approx(scipy_stats.contingency.association(table))
        assert (row["statistic"], row["p"]) == approx((peer.statistic, peer.pvalue))


def test_mean_and_median_of_a_scale():
    ratings = [3, 4, 4, 5, 5, 5, 6, 7, 9, 10]
    (row,) = stats.scale_scores(*long_table(" ".join(map(str, ratings))))
    assert (row["mean_low"], row["mean_high"]) == approx(
        tuple(scipy_stats.ttest_1samp(ratings, 0).confidence_interval())
    )
    expected = scipy_stats.quantile_test(ratings).confidence_interval()
    assert (row["median_low"], row["median"], row["median_high"]) == (expected.low, 5, expected.high)
