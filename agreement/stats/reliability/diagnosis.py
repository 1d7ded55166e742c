"""Where disagreement comes from: which labels, items, annotators and times."""

from typing import Any

import numpy as np

from agreement.stats.arrays import Array, Columns, crosstab, divide, largest, plain, row_of_cells, rows
from agreement.stats.figures import from_draws, undefined, wilson
from agreement.stats.inference.bootstrap import Bootstrap
from agreement.stats.inference.intervals import with_unseen
from agreement.stats.judgments import CodedJudgments
from agreement.stats.reliability.coefficients import LabelCounts
from agreement.stats.reliability.suspects import confusion_p

MOST_DISPUTED = 20
MOST_WINDOWS = 8
SMALLEST_WINDOW = 30
MOST_ROWS_RERANKED = 20_000_000
NO_OTHERS = "Nobody else has answered these items yet."


def confusion(tally: LabelCounts) -> dict[str, Any]:
    """The coincidence matrix, and the pairs of labels that account for most of the disagreement."""
    labels = tally.table.labels
    met = tally.coincidences() if tally.n else np.zeros((len(labels), len(labels)))
    if tally.reason:
        return {"labels": labels, "matrix": plain(met), "pairs": []}
    apart, nominal = tally.distance.matrix(len(labels)), tally.table.points is None
    observed, expected = met * apart, np.outer(tally.totals, tally.totals) * apart
    above = np.triu(observed, 1).ravel()
    a, b = np.divmod(largest(np.where(above != 0, above, np.nan), 10), len(labels))
    rest = divide(observed.sum() - 2 * observed[a, b], expected.sum() - 2 * expected[a, b])
    pairs = {
        "first": [labels[code] for code in a],
        "second": [labels[code] for code in b],
        "share_of_disagreement": 2 * observed[a, b] / observed.sum(),
        "alpha_if_merged": 1 - (tally.totals.sum() - 1) * rest if nominal else [None] * len(a),
        "p_adjusted": confusion_p(tally, list(zip(a, b, strict=True))) if nominal else [None] * len(a),
    }
    return {"labels": labels, "matrix": plain(met), "pairs": rows(pairs)}


def disputed_items(tally: LabelCounts, most: int = MOST_DISPUTED) -> list[dict[str, Any]]:
    """The items whose answers lie furthest apart. A `disagreement` of 1 is what chance would give."""
    if tally.reason:
        return []
    apart = tally.disagreement(tally.distance) / (tally.size * (tally.size - 1))
    relative = apart / tally.chance
    # Two answers split by chance more easily than ten, so each item starts with two ordinary answers more.
    shrunken = (relative * (tally.size - 1) + 2 * relative.mean()) / (tally.size + 1)
    counts, labels, found = tally.counts, tally.table.labels, []
    for unit in largest(np.where(np.diff(counts.indptr) > 1, shrunken, np.nan), most):
        cells = range(counts.indptr[unit], counts.indptr[unit + 1])
        found.append(
            {
                "item": tally.table.items[tally.item[unit]],
                "judgments": int(tally.size[unit]),
                "disagreement": float(relative[unit]),
                "answers": {labels[counts.indices[cell]]: int(counts.data[cell]) for cell in cells},
            }
        )
    return found


def annotator_columns(judgments: CodedJudgments, tally: LabelCounts) -> Columns:
    """Per annotator: the share of others' answers on their items that match theirs, and α without them."""
    people, who = len(judgments.annotators), tally.table.annotator
    matching = (tally.counts.data[tally.cell] - 1) / (tally.size[tally.unit] - 1)
    compared, hits = np.bincount(who, minlength=people), np.bincount(who, matching, people)
    # An answer that is compared with several others says more than one hit or miss does.
    share = divide(hits, compared)
    spread, binomial = np.sum((matching - share[who]) ** 2), np.nansum(hits * (1 - share))
    worth = (binomial + 2) / (spread + 2)
    low, high = wilson(hits * worth, compared * worth)
    columns = {
        "annotator": judgments.annotators,
        "judgments": np.bincount(judgments.annotator, minlength=people),
        "compared": compared,
        "agreement_with_rest": share,
        "agreement_with_rest_low": np.minimum(low, share),
        "agreement_with_rest_high": np.maximum(high, share),
        "alpha_without": alpha_without(tally),
    }
    if judgments.points is not None:
        own = judgments.points[tally.table.value]
        others = ((tally.counts @ judgments.points)[tally.unit] - own) / (tally.size[tally.unit] - 1)
        columns["offset"] = divide(np.bincount(who, own - others, people), compared)
    return columns


def alpha_without(tally: LabelCounts) -> Array:
    table, people = tally.table, len(tally.table.annotators)
    if tally.reason:
        return np.full(people, np.nan)
    # The ordinal metric depends on who is counted. In a large study one person barely moves the ranks.
    if table.level == "ordinal" and people * (len(table) + 10_000) <= MOST_ROWS_RERANKED:
        return np.array(
            [LabelCounts(table.only(table.annotator != one)).bare_alpha() for one in range(people)]
        )
    summed, size = tally.disagreement(tally.distance), tally.size[tally.unit]
    own = tally.distance.within(tally.counts)[tally.cell]
    after = np.where(size > 2, divide(summed[tally.unit] - 2 * own, size - 2), 0)
    change = np.bincount(table.annotator, after - summed[tally.unit] / (size - 1), people)
    observed = (summed / (tally.size - 1)).sum() + change

    # Where only two answered, the other person's answer drops out as well.
    paired = np.flatnonzero(size == 2)
    partner = paired.reshape(-1, 2)[:, ::-1].ravel()
    who = np.concatenate([table.annotator, table.annotator[paired]])
    lost = crosstab(who, np.concatenate([table.value, table.value[partner]]), (people, len(tally.totals)))
    to_all, owner = tally.distance.to_all(tally.totals), row_of_cells(lost)
    among_lost = np.bincount(owner, lost.data * tally.distance.within(lost), people)
    expected = tally.totals @ to_all - 2 * (lost @ to_all) + among_lost
    labels_lost = np.bincount(owner, lost.data == tally.totals[lost.indices], people)
    labels_left = np.count_nonzero(tally.totals) - labels_lost
    return 1 - (len(table) - lost.sum(axis=1) - 1) * divide(observed, expected * (labels_left > 1))


def time_windows(when: Array | None) -> tuple[Array, list[dict[str, Any]]]:
    """Cuts the answers, in order, into equal stretches: each answer's stretch, and a row per stretch."""
    if when is None or len(when) < 2 * SMALLEST_WINDOW:
        return np.zeros(0, dtype=int), []
    count = min(MOST_WINDOWS, len(when) // SMALLEST_WINDOW)
    window = np.argsort(np.argsort(when)) * count // len(when)
    sizes = np.bincount(window)
    return window, rows({"first": np.cumsum(sizes) - sizes + 1, "last": np.cumsum(sizes), "judgments": sizes})


def alpha_over_time(judgments: CodedJudgments, tally: LabelCounts) -> list[dict[str, Any]]:
    """α split up by when each answer was given: every answer is compared with all others on its item."""
    window, stretches = time_windows(judgments.when)
    if tally.reason or not stretches:
        reason = tally.reason or ""
        return [{**row, "measures": {"krippendorff_alpha": undefined(reason)}} for row in stretches]
    window, shape = window[np.isin(judgments.item, tally.item)], (tally.n, len(stretches))
    own, unseen = tally.to_others(tally.distance), tally.unseen(tally.distance)
    answers, bootstrap = crosstab(tally.unit, window, shape), Bootstrap(tally.n, tally.seed, smooth=True)
    observed = divide(bootstrap.totals(crosstab(tally.unit, window, shape, own)), bootstrap.totals(answers))
    expected = np.full(len(observed), tally.chance * len(own) / (len(own) - 1))
    units = np.bincount(answers.indices, minlength=len(stretches))
    for row, column, n in zip(stretches, observed.T, units, strict=True):
        draws = with_unseen(column, expected, n, unseen.against(expected[0]), tally.seed)
        row["measures"] = {"krippendorff_alpha": from_draws(draws, n, NO_OTHERS)}
    return stretches
