"""From a pilot: the reliability to expect of any number of judgments per unit.

The pilot's variance is split into what belongs to the items and what more judgments average away. The 95% band
is α's own interval for labels, and otherwise a grouped jackknife's, over the items and over the people.
"""

from collections.abc import Callable, Sequence
from typing import Any

import numpy as np
from scipy.special import gammaln, stdtrit

from agreement.stats.arrays import Array, divide, row_of_cells
from agreement.stats.bws.choices import CodedChoices, encode_choices
from agreement.stats.errors import DataError
from agreement.stats.figures import Z95
from agreement.stats.judgments import CodedJudgments, Column, Question, Values, encode_judgments
from agreement.stats.opinions.report import AGREE, PASS, encode_opinions
from agreement.stats.reliability.coefficients import krippendorff_alpha
from agreement.stats.reliability.split_half import step_up
from agreement.stats.results import ENDS
from agreement.stats.verdict import FEWEST_ITEMS

MOST_PER_UNIT = 500
GROUPS = 20
FEWEST_RESAMPLED = 10
DEPTHS = np.arange(1.0, MOST_PER_UNIT + 1)

Curve = Callable[[Array], Array]
"""From which rows to keep, to the reliability at each of `DEPTHS`."""


def labels_forecast(
    items: Column, annotators: Column, values: Values, *, question: Question | None = None, seed: int = 0
) -> dict[str, Any]:
    """The α between two panels of k annotators, on their mean ratings or their shares of each label.

    α itself is the case k = 1, and does not grow with more judgments.
    """
    table = encode_judgments(items, annotators, values, question)
    _require_pairs(table.item)
    alpha = krippendorff_alpha(items, annotators, values, question, seed=seed)
    if alpha["undefined"]:
        raise DataError(alpha["undefined"])
    ends = {end: alpha[end] for end in ENDS}
    return _stepped_up("panel_alpha", ends, table.annotator, seed, first=1)


def agreement_forecast(items: Column, annotators: Column, values: Values, *, seed: int = 0) -> dict[str, Any]:
    """The report's `split_half`, if people judge the same share of the items, and pass as often, as in the pilot."""
    asked = encode_opinions(items, annotators, values, None, ())
    table = asked.only(asked.value != PASS)
    _require_pairs(table.item)
    each = np.bincount(table.annotator)
    seen = min(1.0, float(each @ each) / len(table) / table.counts()["items"])
    # Halving the people halves each item's judgments exactly only if everybody judged every item.
    depths = DEPTHS * len(table) / len(asked)
    per_half = seen * 2 / depths + (1 - seen) * np.interp(depths, DEPTHS, _one_over_half())

    def curve(keep: Array) -> Array:
        item, person, rest = _crossed_variances(table.only(keep))
        return divide(item, item + (rest + (1 - seen) * person) * per_half)

    return _forecast("split_half", curve, table.item, table.annotator, seed, first=2)


def bws_forecast(
    tuples: Sequence[Column],
    best: Column,
    worst: Column,
    annotators: Column | None = None,
    *,
    tuples_with_item: float | None = None,
    seed: int = 0,
) -> dict[str, Any]:
    """The report's `split_half` for a design that shows each item in so many tuples; by default, as the pilot's.

    Both halves hold the same tuples, so what an item owes to its neighbours there counts as reliable too.
    """
    choices = encode_choices(tuples, best, worst, annotators)
    if np.count_nonzero(np.bincount(choices.unit) > 1) < FEWEST_ITEMS:
        raise DataError(f"A forecast takes two or more answers on at least {FEWEST_ITEMS} tuples.")
    shown_in = tuples_with_item or choices.members.sum() / len(choices.items)
    row, item = row_of_cells(choices.shown), choices.shown.indices.astype(np.int64)
    variances = _nested_variances(choices, row, item)
    # An odd answer goes to one half alone.
    uneven = DEPTHS % 2 / DEPTHS**2

    def curve(keep: Array) -> Array:
        own, company, rest = variances(keep)
        shared = own + company * (1 - uneven) / shown_in
        return divide(shared, own + (company * (1 + uneven) + 2 * rest / DEPTHS) / shown_in)

    return _forecast("split_half", curve, item, choices.annotator[row], seed, first=2)


def _require_pairs(item: Array) -> None:
    if np.count_nonzero(np.bincount(item) > 1) < FEWEST_ITEMS:
        raise DataError(
            f"A forecast takes two or more answers to the round’s main question on at least {FEWEST_ITEMS} items."
        )


def _one_over_half() -> Array:
    """At each depth, the mean of 1 / n over coin-tossed halves of n judgments, where neither half is empty."""
    depth, half = DEPTHS[:, None], DEPTHS[None, :]
    ways = -gammaln(half + 1) - gammaln(np.maximum(depth - half, 0) + 1)
    chance = np.exp(ways + gammaln(depth + 1) - depth * np.log(2)) * (half < depth)
    return np.nan_to_num(divide((chance / half).sum(axis=1), chance.sum(axis=1)), nan=2)


def _crossed_variances(table: CodedJudgments) -> Array:
    """Of items, of people and of the rest, from the squares within items, within people and in all."""
    said, total = (table.value == AGREE).astype(float), len(table)

    def within(code: Array) -> tuple[float, float, float]:
        sizes = np.bincount(code)
        squares = said.sum() - np.nansum(divide(np.bincount(code, said) ** 2, sizes))
        return squares, total - int(np.count_nonzero(sizes)), total - float(sizes @ sizes) / total

    (in_items, item_df, items), (in_people, person_df, people) = within(table.item), within(table.annotator)
    if not item_df or not items:
        return np.full(3, np.nan)
    noise, squares = in_items / item_df, total * said.var()
    # People who judge one item each cannot be told apart from the rest.
    apart = items + people - (total - 1)
    if person_df < FEWEST_ITEMS or apart <= 0:
        return np.maximum([(squares - noise * (total - 1)) / items, 0, noise], 0)
    rest = np.clip((items * in_people / person_df + people * noise - squares) / apart, 0, noise)
    person = noise - rest
    return np.maximum([(squares - people * person - (total - 1) * rest) / items, person, rest], 0)


def _nested_variances(choices: CodedChoices, row: Array, item: Array) -> Callable[[Array], Array]:
    """Of an appearance's +1, 0 or −1: what is the item's, its tuple's, and the rest. Their mean is 0 by design."""
    net = (item == choices.best[row]).astype(float) - (item == choices.worst[row])

    def with_item(*codes: Array) -> Array:
        key = item
        for code in codes:
            key = np.unique(key * (code.max() + 1) + code[row], return_inverse=True)[1]
        return key

    cell, own = with_item(choices.unit), with_item(choices.annotator)
    own_cell = with_item(choices.unit, choices.annotator)

    def variances(keep: Array) -> Array:
        def pairs(key: Array) -> Array:
            """The summed products of the pairs that share this key, and how many there are."""
            sums, sizes = np.bincount(key, net * keep), np.bincount(key, keep)
            return np.array([sums @ sums, sizes @ sizes])

        # Somebody's own answers agree for reasons that others do not share, so such pairs are left out.
        same_tuple = pairs(cell) - pairs(own_cell)
        across = pairs(item) - pairs(own) - same_tuple
        whole = np.mean(net[keep] ** 2)
        shared = np.clip(divide(*same_tuple), 0, whole)
        of_item = np.clip(divide(*across), 0, shared) if across[1] else shared
        return np.array([of_item, shared - of_item, whole - shared])

    return variances


def _forecast(
    measure: str, curve: Curve, item: Array, person: Array, seed: int, first: int
) -> dict[str, Any]:
    def single(keep: Array) -> Array:
        """On the scale of one judgment the estimate is close to normal, which it is not near 1."""
        found = curve(keep)
        return found / (DEPTHS - (DEPTHS - 1) * found)

    value = single(np.ones(len(item), dtype=bool))
    if not np.isfinite(value).all():
        raise DataError("The answers do not vary, so their reliability cannot be told.")
    rng, reach = np.random.default_rng(seed), np.zeros(len(DEPTHS))
    for code in (item, person):
        names, member = np.unique(code, return_inverse=True)
        if len(names) < FEWEST_RESAMPLED:
            continue
        count = min(GROUPS, len(names))
        group = (rng.permutation(len(names)) % count)[member]
        without = np.array([single(group != one) for one in range(count)])
        variance = (count - 1) * np.where(np.isfinite(without), without, 0).var(axis=0)
        reach += variance * stdtrit(count - 1, 0.975) ** 2
    ends = {"value": value, "low": value - np.sqrt(reach), "high": value + np.sqrt(reach)}
    # An estimate that is cut off at 0 does not move in the jackknife, yet so few pairs of answers could hide this much.
    sizes = np.bincount(item)
    ends["high"] = np.maximum(ends["high"], Z95 / np.sqrt(sizes @ (sizes - 1) / 2))
    return _stepped_up(measure, ends, person, seed, first)


def _stepped_up(measure: str, ends: dict[str, Any], person: Array, seed: int, first: int) -> dict[str, Any]:
    return {
        "measure": measure,
        "seed": seed,
        "people_resampled": len(np.unique(person)) >= FEWEST_RESAMPLED,
        "per_unit": list(range(first, MOST_PER_UNIT + 1)),
        **{name: step_up(one, DEPTHS)[first - 1 :].round(5).tolist() for name, one in ends.items()},
    }
