"""What to ask next: tuples of close and uncertain items, or more judgments on doubtful ones."""

from collections.abc import Sequence

import numpy as np

from agreement.stats.aggregation import majority_codes
from agreement.stats.arrays import Array, crosstab
from agreement.stats.bws.weighted import Scores
from agreement.stats.figures import wilson
from agreement.stats.judgments import CodedJudgments

INFORMATION = 0.4
"""About what one more appearance adds to the precision of an item's score."""
REACH = 2
"""Rivals are drawn from this many standard errors. Among the very closest, random clickers would look like anyone."""
MOST_IDLE_PASSES = 10
PRIOR_ANSWERS = 6
"""An annotator's accuracy starts out as this many answers of the crowd's."""
NARROWING = 0.85
"""A wave narrows the widest intervals to this share of their width."""


def next_tuples(
    found: Scores,
    sets: Sequence[Array],
    size: int,
    count: int,
    used: set[frozenset[int]],
    pending: Array,
    seed: int,
) -> list[list[int]]:
    """Up to `count` tuples that are not among the `used`. `pending` counts appearances still to be answered.

    Each pass takes the less certain half of the items, sorts them by their scores plus noise, and cuts.
    """
    rng, used = np.random.default_rng(seed), set(used)
    scores, errors = np.nan_to_num(found.scores), np.nan_to_num(found.errors, nan=found.prior_sd)
    precision = 1 / np.maximum(errors, 1e-3) ** 2 + INFORMATION * pending
    tuples, idle = list[list[int]](), 0
    while len(tuples) < count and idle < MOST_IDLE_PASSES:
        # Where few items make few tuples, passes that find no new one reach ever further.
        need = precision * rng.lognormal(0, 0.01 + idle / 5, len(scores))
        drawn, bar, rows = rng.normal(scores, errors * (REACH + idle)), np.median(need), []
        for members in sets:
            share = max((need[members] <= bar).sum(), size * (idle > 0)) / size
            chosen = members[np.argsort(need[members])][
                : min(int(share + rng.random()), len(members) // size) * size
            ]
            rows += chosen[np.argsort(drawn[chosen])].reshape(-1, size).tolist()
        fresh = [rows[at] for at in rng.permutation(len(rows)) if frozenset(rows[at]) not in used]
        for row in fresh:
            used.add(frozenset(row))
            precision[row] += INFORMATION
        tuples, idle = tuples + fresh, 0 if fresh else idle + 1
    return tuples[:count]


def label_confidence(table: CodedJudgments) -> Array:
    """Per item: the probability that its majority label is the true one; 0 where there is no majority.

    Each annotator has one accuracy, and errs evenly among the other labels (the one-coin Dawid–Skene model).
    """
    shape, winner = (len(table.items), max(len(table.labels), 2)), majority_codes(table, 0)[0]
    if not len(table):
        return np.zeros(shape[0])
    belief = crosstab(table.item, table.value, shape).toarray() + 0.1
    answers, answered = np.bincount(table.annotator), np.unique(table.item)
    for _ in range(8):
        belief /= belief.sum(axis=1, keepdims=True)
        right = belief[table.item, table.value]
        # The first few answers agree by chance too often to be trusted with near certainty.
        usual = (right.sum() + 20 * 0.7) / (len(right) + 20)
        accuracy = (np.bincount(table.annotator, right) + PRIOR_ANSWERS * usual) / (answers + PRIOR_ANSWERS)
        weight = np.clip(np.log(accuracy * (shape[1] - 1) / (1 - accuracy)), 0, 4)
        odds = crosstab(table.item, table.value, shape, weight[table.annotator]).toarray()
        belief = np.exp(odds - odds.max(axis=1, keepdims=True)) * (belief[answered].sum(axis=0) + 1)
    return np.where(winner >= 0, belief[np.arange(shape[0]), winner] / belief.sum(axis=1), 0)


def leads(table: CodedJudgments) -> Array:
    """Per item: by how many votes its first label is ahead of its second."""
    votes = np.sort(np.pad(table.votes().toarray(), ((0, 0), (2, 0))), axis=1)
    return (votes[:, -1] - votes[:, -2]).astype(int)


def half_widths(agree: Array, votes: Array, pending: Array | int = 0) -> Array:
    """Half of Wilson's interval, as it would be if the `pending` votes fell like the others."""
    n = votes + pending
    low, high = wilson(np.where(votes > 0, agree / np.maximum(votes, 1), 0.5) * n, n)
    return np.nan_to_num((high - low) / 2, nan=0.5)


def votes_wanted(widths: Array, votes: Array, open_to_more: Array, precision: float) -> Array:
    """Per item: the votes that bring the widest intervals down to one level."""
    level = max(precision, NARROWING * widths[open_to_more].max(initial=0))
    return np.ceil(np.maximum(votes, 1) * np.maximum((widths / level) ** 2 - 1, 0)).astype(int)


def allot(
    floor: Array, ceiling: Array, wanted: Array, owed: Array, doubt: Array, budget: int | None, pace: float
) -> tuple[Array, Array]:
    """Per item: the depth that is opened, and the depth with its reserve. The latter stays within the budget.

    Of what the floors leave, the share `pace` is opened, to the most doubtful first. The rest is spread as reserve.
    An item that is `owed` a step keeps it in reserve, rather than lose it to a less doubtful one.
    """
    wanted = np.minimum(wanted, ceiling - floor)
    if budget is None:
        return floor + wanted, ceiling
    left, order = max(budget - int(floor.sum()), 0), np.argsort(-doubt, kind="stable")

    def first(steps: Array, limit: int) -> Array:
        given = np.zeros_like(steps)
        given[order] = np.diff(np.minimum(np.cumsum(steps[order]), limit), prepend=0)
        return given

    wanted = first(wanted, max(int(left * pace), 10))
    most = floor + first(np.minimum(wanted + owed, ceiling - floor), left)
    opened, left = np.minimum(floor + wanted, most), left - int((most - floor).sum())
    order = np.lexsort((-doubt, most > floor))
    while left and len(room := order[most[order] < ceiling[order]][:left]):
        more = np.minimum(left // len(room), ceiling[room] - most[room])
        most[room] += more
        left -= int(more.sum())
    return opened, most
