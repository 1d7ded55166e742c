"""How each person's best–worst answers fit everybody else's."""

import numpy as np

from agreement.stats.aggregation import moments
from agreement.stats.arrays import Array, divide, row_of_cells
from agreement.stats.bws.choices import CodedChoices
from agreement.stats.bws.weighted import annotator_weights
from agreement.stats.context import Context
from agreement.stats.figures import Z95, undefined
from agreement.stats.inference.jackknife import t_figure, variance_of
from agreement.stats.report import annotator_rows
from agreement.stats.results import AnnotatorRow, Figure
from agreement.stats.verdict import follows_no_ranking

BORROWED = 6
"""The degrees of freedom that a person's variance takes from everybody's."""


def fit_with_rest(choices: CodedChoices) -> Array:
    """Per answer: the share of the orderings it implies that everybody else's counting scores bear out.

    Best above each other item, and each other item above worst. Random clicking gives 0.5.
    """
    if not len(choices):
        return np.zeros(0)
    row, item = row_of_cells(choices.shown), choices.shown.indices
    who = choices.annotator[row]
    others = divide(
        choices.net.sum(axis=0)[item] - choices.by_person(choices.net)[who, item],
        choices.shown.sum(axis=0)[item] - choices.by_person(choices.shown)[who, item],
    )
    is_best, is_worst = item == choices.best[row], item == choices.worst[row]
    above = np.where(is_best, np.nan, np.sign(others[is_best][row] - others))
    below = np.where(is_best | is_worst, np.nan, np.sign(others - others[is_worst][row]))
    borne_out = np.bincount(row, np.nan_to_num(above) + np.nan_to_num(below))
    known = np.bincount(row, np.isfinite(above).astype(int) + np.isfinite(below))
    return (1 + divide(borne_out, known * (choices.best != choices.worst))) / 2


def mean_fit(choices: CodedChoices, fit: Array) -> Figure:
    known = np.isfinite(fit)
    if not known.any():
        return undefined("No two people have seen the same items.")
    who = np.unique(choices.annotator[known], return_inverse=True)[1]
    sums, n = np.bincount(who, fit[known]), np.bincount(who)
    without = divide(sums.sum() - sums, n.sum() - n)
    return t_figure(sums.sum() / n.sum(), variance_of(without), len(n), (0, 1))


def annotator_table(choices: CodedChoices, fit: Array, context: Context) -> list[AnnotatorRow]:
    if choices.annotators is None:
        return []
    known, people = np.isfinite(fit), len(choices.annotators)
    n, mean, variance = moments(choices.annotator[known], fit[known], people)
    df = np.maximum(n - 1, 0)
    squares = df * np.nan_to_num(variance)
    half = Z95 * np.sqrt(divide((squares + BORROWED * divide(squares.sum(), df.sum())) / (df + BORROWED), n))
    judgments = np.bincount(choices.annotator, minlength=people)
    columns = {
        "annotator": choices.annotators,
        "judgments": judgments,
        "compared": n,
        "agreement_with_rest": mean,
        "agreement_with_rest_low": np.clip(mean - half, 0, 1),
        "agreement_with_rest_high": np.clip(mean + half, 0, 1),
        "no_better_than_chance": follows_no_ranking(annotator_weights(choices), n),
    }
    return annotator_rows(columns, context)
