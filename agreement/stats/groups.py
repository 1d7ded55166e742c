"""Who thinks what: two groups of participants side by side."""

from collections.abc import Callable
from dataclasses import dataclass
from itertools import combinations

import numpy as np

from .figures import Array, Json, correlation, divide, largest, number, rows
from .judgments import Judgments
from .label_gold import moments
from .significance import adjust, chi_square, compare_samples, welch

MOST_COMPARED = 8
MOST_DIFFERENCES = 20


@dataclass(frozen=True)
class Profile:
    """One group: items × outcomes `scores`, a mean per person and outcome, and what the item test needs."""

    scores: Array
    people: dict[str, Array]
    n: Array
    counts: Array | None = None
    spread: tuple[Array, Array, Array] | None = None


def person_means(who: Array, x: Array) -> Array:
    n = np.bincount(who)
    return np.bincount(who, x)[n > 0] / n[n > 0]


def label_profile(table: Judgments, outcomes: dict[str, Array]) -> Profile:
    """For categories. Each outcome gives every label a number, such as 1 for itself and 0 for the others."""
    counts = table.votes().toarray()
    n = counts.sum(axis=1)
    scores = divide(counts @ np.column_stack(list(outcomes.values())), n[:, None])
    people = {name: person_means(table.annotator, worth[table.value]) for name, worth in outcomes.items()}
    return Profile(scores, people, n, counts=counts)


def scale_profile(table: Judgments) -> Profile:
    x = np.asarray(table.points)[table.value]
    n, mean, variance = moments(table.item, x, len(table.items))
    return Profile(mean[:, None], {"mean": person_means(table.annotator, x)}, n, spread=(n, mean, variance))


def compare_groups(
    report: Json,
    items: list[str],
    groups: dict[str, Array],
    profile: Callable[[Array], Profile],
    outcomes: list[str],
    correction: str,
) -> None:
    """Fills in the comparisons: each pair among the largest groups."""
    names = sorted(sorted(groups, key=lambda name: -groups[name].sum())[:MOST_COMPARED])
    if len(names) < len(groups):
        report["warnings"].append(f"Only the {MOST_COMPARED} largest groups are compared with each other.")
    if len(names) < 2:
        return
    profiles = {name: profile(groups[name]) for name in names}
    for first, second in combinations(names, 2):
        found = _compare(profiles[first], profiles[second], items, outcomes, correction)
        report["comparisons"].append({"first": first, "second": second, "correction": correction, **found})
    for kind in ("welch_t", "mann_whitney_u"):
        family = [test for pair in report["comparisons"] for test in pair["tests"] if test["test"] == kind]
        adjusted = adjust(np.array([test["p"] for test in family], dtype=float), correction)
        for test, p in zip(family, adjusted, strict=True):
            test["p_adjusted"] = number(p)


def _compare(one: Profile, two: Profile, items: list[str], outcomes: list[str], correction: str) -> Json:
    shared = np.flatnonzero((one.n > 0) & (two.n > 0))
    x, y = one.scores[shared], two.scores[shared]
    if one.spread and two.spread:
        test, effect_name, tested = "welch_t", "hedges_g", welch(one.spread, two.spread)
    else:
        test, effect_name = "chi_square", "cramers_v"
        tested = chi_square(np.stack([np.asarray(one.counts), np.asarray(two.counts)], axis=1))
    tested["p_adjusted"] = adjust(tested["p"], correction)
    widest = np.abs(x - y).argmax(axis=1)
    first, second = x[np.arange(len(x)), widest], y[np.arange(len(y)), widest]
    # A gap between one answer and another says little, so items that could be tested come first.
    enough = np.minimum(one.n, two.n)[shared] > 1
    gaps = np.abs(first - second)
    top = largest(np.where((enough | ~enough.any()) & (gaps > 1e-12), gaps, np.nan), MOST_DIFFERENCES)
    differences = {
        "item": [items[code] for code in shared[top]],
        "outcome": [outcomes[code] for code in widest[top]],
        "first": first[top],
        "second": second[top],
        "difference": (first - second)[top],
        "n_first": one.n[shared[top]].astype(int),
        "n_second": two.n[shared[top]].astype(int),
        **{key: column[shared[top]] for key, column in tested.items()},
    }
    # Centred per outcome, or a label that is common everywhere would pass for agreement about items.
    x, y = ((scores - divide(scores.sum(axis=0), len(scores))).ravel().round(12) for scores in (x, y))
    return {
        "measures": {
            "pearson_r": correlation(x, y, n=len(shared)),
            "spearman_rho": correlation(x, y, ranked=True, n=len(shared)),
        },
        "tests": [
            {"outcome": name, "first": _mean(means), "second": _mean(two.people[name]), **found}
            for name, means in one.people.items()
            for found in compare_samples(means, two.people[name])
        ],
        "item_test": test,
        "item_effect_name": effect_name,
        "items_tested": int(np.isfinite(tested["p"]).sum()),
        "items_differing": int((tested["p_adjusted"] < 0.05).sum()),
        "differences": rows(differences),
    }


def _mean(values: Array) -> float | None:
    return number(divide(values.sum(), len(values)))
