"""Who thinks what: two groups of participants side by side."""

from collections.abc import Callable
from dataclasses import dataclass
from itertools import combinations

import numpy as np
from scipy import sparse

from agreement.stats.aggregation import moments
from agreement.stats.arrays import Array, divide, largest, rows
from agreement.stats.context import Context
from agreement.stats.figures import number, undefined
from agreement.stats.groups.person_means import compare_means
from agreement.stats.inference.correlation import correlation
from agreement.stats.inference.permutation import Cells, Shuffled, centred_scores, family_p, shuffles_for
from agreement.stats.inference.significance import adjust, chi_square, welch
from agreement.stats.judgments import CodedJudgments
from agreement.stats.results import GroupComparison, Measures, ReportData

MOST_COMPARED = 8
MOST_DIFFERENCES = 20
CONDITION = "condition"


@dataclass(frozen=True)
class GroupSummary:
    """One group: its answers, its items × outcomes `scores`, and what the classical item test needs.

    `ranking` says that everybody's mean is zero, and `modelled` that the scores are no means of the cells.
    """

    cells: Cells
    scores: Array
    n: Array
    counts: Array | None = None
    spread: tuple[Array, Array, Array] | None = None
    ranking: bool = False
    modelled: bool = False

    def table(self, items: Array, outcomes: Array) -> Array:
        """These items' `counts`, or without any, how many gave each item's outcome and how many did not."""
        if self.counts is not None:
            return self.counts[items]
        given = np.rint(self.scores[items, outcomes] * self.n[items])
        return np.column_stack([given, self.n[items] - given])


def label_profile(table: CodedJudgments, outcomes: dict[str, Array]) -> GroupSummary:
    """For categories. Each outcome gives every label a number, such as 1 for itself and 0 for the others."""
    counts, worth = table.votes().toarray(), np.column_stack(list(outcomes.values()))
    n = counts.sum(axis=1)
    cells = Cells(table.item, table.annotator, sparse.csr_array(worth)[table.value])
    return GroupSummary(cells, divide(counts @ worth, n[:, None]), n, counts=counts)


def scale_profile(table: CodedJudgments) -> GroupSummary:
    x = np.asarray(table.points)[table.value]
    n, mean, variance = moments(table.item, x, len(table.items))
    cells = Cells(table.item, table.annotator, sparse.csr_array(x[:, None]))
    return GroupSummary(cells, mean[:, None], n, spread=(n, mean, variance))


def compare_groups(
    report: ReportData,
    items: list[str],
    groups: dict[str, Array],
    profile: Callable[[Array], GroupSummary],
    outcomes: list[str],
    context: Context,
) -> None:
    """Fills in the comparisons: each pair among the largest groups."""
    names = sorted(sorted(groups, key=lambda name: -groups[name].sum())[:MOST_COMPARED])
    if len(names) < len(groups):
        report["warnings"].append(f"Only the {MOST_COMPARED} largest groups are compared with each other.")
    if len(names) < 2:
        return
    profiles = {name: profile(groups[name]) for name in names}
    shuffles = shuffles_for((len(names) - 1) * sum(len(one.cells.item) for one in profiles.values()))
    named = list(combinations(names, 2))
    pairs = [
        _Pair(profiles[first], profiles[second], shuffles, context.seed + place)
        for place, (first, second) in enumerate(named)
    ]
    for (first, second), pair, p in zip(named, pairs, family_p([pair.gaps for pair in pairs]), strict=True):
        found: GroupComparison = {"first": first, "second": second, "correction": context.correction}
        found |= {"shuffles": shuffles, "items_shared": len(pair.shared), "measures": pair.correlations()}
        report["comparisons"].append(
            found | pair.tests(outcomes, context) | pair.differences(p, items, outcomes)
        )
    for kind in ("welch_t", "mann_whitney_u"):
        family = [test for pair in report["comparisons"] for test in pair["tests"] if test["test"] == kind]
        adjusted = adjust(np.array([test["p"] for test in family], dtype=float), context.correction)
        for test, p in zip(family, adjusted, strict=True):
            test["p_adjusted"] = number(p)


class _Pair:
    def __init__(self, one: GroupSummary, two: GroupSummary, shuffles: int, seed: int) -> None:
        self.one, self.two = one, two
        both = (one.n > 0) & (two.n > 0)
        self.shared = np.flatnonzero(both)
        cells = (side.cells.only(both[side.cells.item]) for side in (one, two))
        shuffled = Shuffled(next(cells), next(cells), self.shared, shuffles, seed)
        self.gaps = shuffled.gaps()
        self.by_chance = (
            undefined("The model is not fitted anew for shuffled groups.")
            if one.modelled
            else shuffled.correlation()
        )

    def correlations(self) -> Measures:
        x, y = (centred_scores(side.scores[self.shared]) for side in (self.one, self.two))
        return {
            "pearson_r": correlation(x, y, n=len(self.shared)),
            "spearman_rho": correlation(x, y, ranked=True, n=len(self.shared)),
            "pearson_r_shuffled": self.by_chance,
        }

    def tests(self, outcomes: list[str], context: Context) -> GroupComparison:
        if self.one.ranking:
            return {"tests": [], "tests_basis": None}
        # A file does not state its design. Conditions that share few of their items were meant not to.
        few = 2 * len(self.shared) < int(np.count_nonzero(self.one.n + self.two.n))
        own_items = context.own_items or (few and (context.grouped_by or "").casefold() == CONDITION)
        return compare_means(self.one.cells, self.two.cells, self.shared, outcomes, own_items)

    def differences(self, p_adjusted: Array, items: list[str], outcomes: list[str]) -> GroupComparison:
        one, two, shared = self.one, self.two, self.shared
        x, y = one.scores[shared], two.scores[shared]
        widest = np.abs(np.nan_to_num(x - y)).argmax(axis=1)
        first, second = x[np.arange(len(x)), widest], y[np.arange(len(y)), widest]
        # A wide gap between few answers says little, so the surest differences come first.
        top = largest(np.where(np.abs(first - second) > 1e-12, self.gaps[0], np.nan), MOST_DIFFERENCES)
        chosen = shared[top]
        if one.spread and two.spread:
            test, effect_name = "welch_t", "hedges_g"
            tested = welch(
                *((n[chosen], mean[chosen], var[chosen]) for n, mean, var in (one.spread, two.spread))
            )
        else:
            test, effect_name = "chi_square", "cramers_v"
            tested = chi_square(np.stack([side.table(chosen, widest[top]) for side in (one, two)], axis=1))
        differences = {
            "item": [items[code] for code in chosen],
            "outcome": [outcomes[code] for code in widest[top]],
            "first": first[top],
            "second": second[top],
            "difference": (first - second)[top],
            "n_first": one.n[chosen].astype(int),
            "n_second": two.n[chosen].astype(int),
            **tested,
            "p_adjusted": p_adjusted[top],
        }
        return {
            "item_test": test,
            "item_effect_name": effect_name,
            "items_tested": int(np.isfinite(p_adjusted).sum()),
            "items_differing": int((p_adjusted < 0.05).sum()),
            "differences": rows(differences),
        }
