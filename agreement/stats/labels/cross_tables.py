"""Several questions about the same items, taken together."""

from collections.abc import Sequence
from dataclasses import replace
from functools import partial, reduce
from typing import Any

import numpy as np
import scipy

from agreement.stats.aggregation import majority_codes
from agreement.stats.arrays import Array, crosstab
from agreement.stats.figures import figure, undefined
from agreement.stats.inference.bootstrap import DRAWS
from agreement.stats.inference.significance import chi_square, result
from agreement.stats.judgments import CodedJudgments, Question, encode
from agreement.stats.results import SignificanceTest

NO_BOTH = "No item has a label for both questions."


def _matched(tables: Sequence[CodedJudgments]) -> list[CodedJudgments]:
    """The rows of those who answered all of these questions about an item, aligned."""
    keys = [table.item * len(table.annotators) + table.annotator for table in tables]
    common = reduce(partial(np.intersect1d, assume_unique=True), keys)
    return [table.only(np.searchsorted(key, common)) for table, key in zip(tables, keys, strict=True)]


def joint_labels(tables: Sequence[CodedJudgments]) -> CodedJudgments:
    """All of a person's answers on an item as one label."""
    aligned = _matched(tables)
    said = zip(*([table.labels[code] for code in table.value.tolist()] for table in aligned), strict=True)
    labels, value = encode([" / ".join(part.replace("/", "//") for part in parts) for parts in said])
    return replace(aligned[0], labels=labels, value=value, level="nominal", points=None)


def cross_table(
    one: CodedJudgments, two: CodedJudgments, first: Question, second: Question, seed: int
) -> dict[str, Any]:
    """The test is on the items' majority labels, because answers on one item are not independent."""
    shape = (len(one.labels), len(two.labels))
    left, right = _matched([one, two])
    row, column = majority_codes(one, first.min_share)[0], majority_codes(two, second.min_share)[0]
    both = (row >= 0) & (column >= 0)
    gold = crosstab(row[both], column[both], shape).toarray().astype(int)
    answers = crosstab(left.value, right.value, shape).toarray().astype(int).tolist()
    return {
        "first": first.name,
        "second": second.name,
        "rows": one.labels,
        "columns": two.labels,
        "items": gold.tolist(),
        "answers": None if one.anonymous else answers,
        "test": _association(gold, seed),
    }


def _association(table: Array, seed: int) -> SignificanceTest:
    """χ², with p from random tables where counts are small, and Cramér's V with its noncentral interval."""
    n, table = int(table.sum()), table[table.any(axis=1)][:, table.any(axis=0)]
    if min(table.shape) < 2:
        reason = "One of the questions has the same label on all items." if n else NO_BOTH
        return result("chi_square", "cramers_v", undefined(reason, n)) | {"small_counts": False}
    found = {key: values[0] for key, values in chi_square(table[None]).items()}
    statistic, df, p, small_counts = found["statistic"], found["df"], found["p"], bool(found["small_counts"])
    if small_counts:
        margins = table.sum(axis=1), table.sum(axis=0)
        drawn = scipy.stats.random_table.rvs(*margins, size=DRAWS, random_state=np.random.default_rng(seed))
        p = (1 + np.count_nonzero(chi_square(drawn)["statistic"] >= statistic - 1e-9)) / (DRAWS + 1)
    low, high = (
        np.sqrt(scipy.special.chndtrinc(statistic, df, tail) / (n * (min(table.shape) - 1)))
        if scipy.special.chndtr(statistic, df, 0) > tail
        else 0
        for tail in (0.975, 0.025)
    )
    v = min(found["effect"], 1)
    effect = figure(v, n, min(low, v) if p < 0.05 else 0, np.clip(high, v, 1))
    return result("chi_square", "cramers_v", effect, statistic, df, p) | {"small_counts": small_counts}
