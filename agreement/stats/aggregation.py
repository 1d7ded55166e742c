"""One label or rating per item: by majority, by average, or by Dawid and Skene's model."""

from dataclasses import dataclass

import numpy as np
import scipy
from scipy import sparse

from agreement.stats import arrays
from agreement.stats.arrays import Array, Columns, collector_paused, crosstab, divide, rows
from agreement.stats.errors import DataError
from agreement.stats.judgments import CodedJudgments, Column, Question, Values, encode_judgments
from agreement.stats.results import ItemRow

MOST_CATEGORIES = 50
MOST_MODEL_CELLS = 20_000_000
BORROWED_ANSWERS = 6


def majority_labels(
    items: Column, annotators: Column, values: Values, *, min_share: float = 0.0, all_items: Column = ()
) -> list[ItemRow]:
    """Per item: the `label` with the most `votes`, its `share`, the `judgments`, and whether it is `disputed`.

    The label is None on a tie, or below `min_share`. The ids in `all_items` get a row even without answers.

    >>> majority_labels(["a", "a", "a"], ["ann", "bo", "cy"], ["favor", "favor", "against"])[0]["label"]
    'favor'
    """
    table = encode_judgments(items, annotators, values, Question(min_share=min_share), all_items=all_items)
    return rows(majority_columns(table, min_share))


def scale_scores(
    items: Column,
    annotators: Column,
    values: Values,
    *,
    question: Question | None = None,
    all_items: Column = (),
) -> list[ItemRow]:
    """Per item: `mean` and `median` with their intervals, `sd` and `judgments`.

    The values are numbers as text, unless the `question` lists its labels in order.

    >>> scale_scores(["a", "a"], ["ann", "bo"], ["2", "5"])[0]["mean"]
    3.5
    """
    question = question or Question(level="interval")
    if question.level == "nominal":
        raise DataError("Nominal labels have no mean. Give the level as ordinal, interval or ratio.")
    return rows(scale_columns(encode_judgments(items, annotators, values, question, all_items=all_items)))


@collector_paused()
def dawid_skene_labels(
    items: Column,
    annotators: Column,
    values: Values,
    *,
    question: Question | None = None,
    all_items: Column = (),
) -> list[ItemRow]:
    """Per item: `model_label`, its `model_confidence`, and the `posterior` of every label of the `question`.

    These are scores, and no probabilities: the model takes errors on one item to be independent, and so is
    too sure where items are ambiguous.

    >>> dawid_skene_labels(["a", "a", "a"], ["ann", "bo", "cy"], ["yes", "yes", "no"])[0]["model_label"]
    'yes'
    """
    table = encode_judgments(items, annotators, values, question, all_items=all_items)
    if not fits_model(table):
        raise DataError(
            f"Dawid–Skene cannot be fitted to {len(table.labels):,} different labels for this many items "
            "and annotators. Use the majority, or the mean of a scale."
        )
    return rows({"item": table.items, **fit_dawid_skene(table).item_columns()})


def reaches(share: Array | float, min_share: float) -> Array:
    """Whether a share is enough. Whoever asks for 0.67 or 0.667 means two of three."""
    return np.greater_equal(share, (2 / 3 if 0.666 <= min_share <= 0.67 else min_share) - 1e-9)


def majority_codes(table: CodedJudgments, min_share: float) -> tuple[Array, Array]:
    """Per item: the code of the winning label, or -1, and the most votes that any label got."""
    return majority_of(table.votes(), min_share)


def majority_of(votes: sparse.csr_array, min_share: float) -> tuple[Array, Array]:
    """The same for each row of a table of votes."""
    count = votes.shape[0]
    item, most, winner = arrays.row_of_cells(votes), np.zeros(count), np.full(count, -1)
    np.maximum.at(most, item, votes.data)
    leading = votes.data == most[item]
    winner[item[leading]] = votes.indices[leading]
    alone = np.bincount(item[leading], minlength=count) == 1
    return np.where(alone & reaches(divide(most, votes.sum(axis=1)), min_share), winner, -1), most


def majority_columns(table: CodedJudgments, min_share: float) -> Columns:
    winner, most = majority_codes(table, min_share)
    judgments = np.bincount(table.item, minlength=len(table.items))
    return {
        "item": table.items,
        "judgments": judgments,
        "label": _named(winner, table.labels),
        "votes": most.astype(int),
        "share": divide(most, judgments),
        "disputed": (winner < 0) & (judgments > 0),
    }


def _named(codes: Array, labels: list[str]) -> Array:
    return np.array([*labels, None], dtype=object)[codes]


def moments(item: Array, x: Array, count: int) -> tuple[Array, Array, Array]:
    """Per item: the number of values, their mean and their sample variance."""
    n = np.bincount(item, minlength=count)
    mean = divide(np.bincount(item, x, count), n)
    return n, mean, divide(np.bincount(item, (x - mean[item]) ** 2, count), np.maximum(n - 1, 0))


def scale_columns(table: CodedJudgments) -> Columns:
    """Student's interval for the mean; the order statistics' for the median, which takes six answers.

    Three equal answers do not show that nobody would differ, so an item's variance borrows from the others'.
    """
    points = np.asarray(table.points)
    n, mean, variance = moments(table.item, points[table.value], len(table.items))
    sizes, size_of = np.unique(n, return_inverse=True)
    df, squares = np.maximum(n - 1, 0), np.nan_to_num(variance * (n - 1))
    borrowed = np.minimum(df.sum() - df, BORROWED_ANSWERS)
    pooled = divide(squares + borrowed * divide(squares.sum(), df.sum()), df + borrowed)
    degrees, degree_of = np.unique(df + borrowed, return_inverse=True)
    half = scipy.special.stdtrit(degrees, 0.975)[degree_of] * np.sqrt(
        divide(np.where(pooled > 1e-24, pooled, np.nan), n)
    )
    depth = np.array([(scipy.special.bdtr(np.arange(m), m, 0.5) <= 0.025).sum() for m in sizes], dtype=int)[
        size_of
    ]
    ordered = np.append(points[table.value[np.lexsort((table.value, table.item))]], np.nan)
    start = np.cumsum(n) - n

    def at(place: Array, known: Array) -> Array:
        return ordered[np.where(known, start + place, -1)]

    return {
        "item": table.items,
        "judgments": n,
        "mean": mean,
        "mean_low": np.clip(mean - half, points.min(initial=np.inf), mean),
        "mean_high": np.clip(mean + half, mean, points.max(initial=-np.inf)),
        "shrunk_score": _shrunken(n, mean, squares.sum() / max(df.sum(), 1)),
        "sd": np.sqrt(variance),
        "median": (at((n - 1) // 2, n > 0) + at(n // 2, n > 0)) / 2,
        "median_low": at(depth - 1, depth > 0),
        "median_high": at(n - depth, depth > 0),
    }


def _shrunken(n: Array, mean: Array, within: float) -> Array:
    """Each mean drawn towards that of all items, the more the fewer ratings it rests on."""
    if np.count_nonzero(n) < 2:
        return mean
    centre, spread = mean[n > 0].mean(), mean[n > 0].var(ddof=1)
    # Where noise explains all of the spread, some is still left to the items, so that they keep an order.
    between = max(spread - within * np.mean(1 / n[n > 0]), spread / 10, 1e-12)
    return centre + (mean - centre) * divide(n * between, n * between + within)


@dataclass(frozen=True)
class DawidSkene:
    """`posterior` is labels × items, as sums over a short last axis are slow.

    `confusion` is annotators × true label × given label.
    """

    labels: list[str]
    posterior: Array
    confusion: Array
    prior: Array

    def item_columns(self) -> Columns:
        best = self.posterior.max(axis=0, initial=0)
        leading = self.posterior > best - 1e-9
        winner = np.where(leading.sum(axis=0) == 1, np.arange(len(self.labels)) @ leading, -1)
        known = np.where(best > 0, best, np.nan)
        shares = np.full(len(best), None)
        found = rows(dict(zip(self.labels, self.posterior[:, best > 0].round(6), strict=True)))
        shares[best > 0] = np.fromiter(found, object, len(found))
        return {
            "model_label": _named(np.where(best > 0, winner, -1), self.labels),
            "model_confidence": known,
            "posterior": shares,
        }

    def annotator_columns(self) -> Columns:
        accuracy = np.einsum("akk,k->a", self.confusion, self.prior)
        return {"model_accuracy": accuracy, "confusion": arrays.plain(self.confusion.round(6))}


def fits_model(table: CodedJudgments) -> bool:
    labels = len(table.labels)
    cells = labels * (len(table.items) + labels * len(table.annotators))
    return labels <= MOST_CATEGORIES and cells <= MOST_MODEL_CELLS


def fit_dawid_skene(table: CodedJudgments) -> DawidSkene:
    """Dawid and Skene 1979 by EM, from the vote shares, until no posterior moves by 0.001.

    Each row of a confusion matrix starts with two imagined answers, one right and one spread evenly, so
    that somebody with few answers is neither trusted blindly nor read backwards. Items with one answer
    teach nothing about anybody, and the labels' frequencies do not count for them: otherwise EM explains
    every rare label away as a mistake. Answers without names share one matrix.
    """
    labels, people, who = len(table.labels), len(table.annotators), table.annotator
    if table.anonymous:
        people, who = 1, np.zeros_like(who)
    if not len(table):
        unknown = np.full((people, labels, labels), np.nan)
        return DawidSkene(
            table.labels, np.zeros((labels, len(table.items))), unknown, np.full(labels, np.nan)
        )
    said = crosstab(table.item, who * labels + table.value, (len(table.items), people * labels))
    sizes = np.bincount(table.item, minlength=len(table.items))
    answered, compared = (sizes > 0).astype(float), (sizes > 1).astype(float)
    cells = np.bincount(table.value * len(sizes) + table.item, minlength=labels * len(sizes))
    posterior = cells.reshape(labels, -1) / np.maximum(sizes, 1)
    for _ in range(100):
        evidence = posterior * compared
        prior = (evidence.sum(axis=1) + 1) / (compared.sum() + labels)
        given = (said.T @ evidence.T).reshape(people, labels, labels) + np.eye(labels) + 1 / labels
        given /= given.sum(axis=1, keepdims=True)
        odds = np.outer(np.log(prior), compared)
        odds += (said @ np.log(given).reshape(-1, labels)).T
        odds -= odds.max(axis=0)
        np.exp(odds, out=odds)
        odds *= answered / odds.sum(axis=0)
        posterior, moved = odds, np.subtract(posterior, odds, out=posterior)
        if max(moved.max(), -moved.min()) < 1e-3:
            break
    return DawidSkene(table.labels, posterior, given.transpose(0, 2, 1), prior)
