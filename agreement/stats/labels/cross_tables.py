"""Several questions about the same items, taken together."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from agreement.stats.aggregation import majority_codes
from agreement.stats.figures import Array, Json, figure, undefined
from agreement.stats.inference.bootstrap import DRAWS
from agreement.stats.inference.significance import chi_square, result
from agreement.stats.judgments import CodedJudgments, Question, crosstab, encode

NO_BOTH = "No item has a label for both questions."


def _matched(tables: Sequence[CodedJudgments]) -> list[CodedJudgments]:
    """The rows of those who answered all of these questions about an item, aligned."""
    keys = [table.item * len(table.annotators) + table.annotator for table in tables]
    common = keys[0]
    for key in keys[1:]:
        common = np.intersect1d(common, key, assume_unique=True)
    return [table.only(np.searchsorted(key, common)) for table, key in zip(tables, keys, strict=True)]


def joint_labels(tables: Sequence[CodedJudgments]) -> CodedJudgments:
    """All of a person's answers on an item as one label."""
    aligned = _matched(tables)
    said = zip(*([table.labels[code] for code in table.value.tolist()] for table in aligned), strict=True)
    labels, value = encode([" / ".join(part.replace("/", "//") for part in parts) for parts in said])
    return replace(aligned[0], labels=labels, value=value, level="nominal", points=None)


def cross_table(
    one: CodedJudgments, two: CodedJudgments, first: Question, second: Question, seed: int
) -> Json:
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


def _association(table: Array, seed: int) -> Json:
    """χ², with p from random tables where counts are small, and Cramér's V with its noncentral interval."""
    from scipy.special import chndtr, chndtrinc
    from scipy.stats import random_table

    n, table = int(table.sum()), table[table.any(axis=1)][:, table.any(axis=0)]
    if min(table.shape) < 2:
        reason = "One of the questions has the same label on all items." if n else NO_BOTH
        return result("chi_square", "cramers_v", undefined(reason, n)) | {"small_counts": False}
    found = {key: values[0] for key, values in chi_square(table[None]).items()}
    statistic, df, p = found["statistic"], found["df"], found["p"]
    if found["small_counts"]:
        margins = table.sum(axis=1), table.sum(axis=0)
        drawn = random_table.rvs(*margins, size=DRAWS, random_state=np.random.default_rng(seed))
        p = (1 + np.count_nonzero(chi_square(drawn)["statistic"] >= statistic - 1e-9)) / (DRAWS + 1)
    low, high = (
        np.sqrt(chndtrinc(statistic, df, tail) / (n * (min(table.shape) - 1)))
        if chndtr(statistic, df, 0) > tail
        else 0
        for tail in (0.975, 0.025)
    )
    v = min(found["effect"], 1)
    effect = figure(v, n, min(low, v) if p < 0.05 else 0, np.clip(high, v, 1))
    return result("chi_square", "cramers_v", effect, statistic, df, p) | {
        "small_counts": bool(found["small_counts"])
    }
