"""A corpus's estimates from plain columns and mappings, all in memory."""

from collections import Counter
from collections.abc import Mapping
from typing import Any

import numpy as np

from agreement.stats.errors import DataError
from agreement.stats.estimates.alt_test import EPSILON, alternative_annotator_test
from agreement.stats.estimates.outcomes import Outcomes, spelling
from agreement.stats.estimates.report import JudgedSample, estimate_corpus
from agreement.stats.estimates.results import CorpusEstimates
from agreement.stats.estimates.tally import CorpusTally
from agreement.stats.judgments import CodedJudgments, Column, Question, Values, encode, encode_judgments

MOST_LABELS = 200
MOST_UNSEEN_LABELS = 10
BATCH = 20_000


def corpus_estimates(
    items: Column,
    annotators: Column,
    values: Values,
    predictions: Mapping[str, Any],
    question: Question | None = None,
    groups: Mapping[str, str] | None = None,
    strata: Mapping[str, str] | None = None,
    in_time: bool = False,
    epsilon: float = EPSILON,
) -> CorpusEstimates:
    """Each label's share, and a scale's mean, that people would give the whole corpus, with 95% intervals.

    The judgments are people's, on a random sample. `predictions` has the model's label or score for every item
    of the corpus, or None. A classifier that learned from the sample must give cross-fitted ones there.
    `groups` names each item's group, and groups `in_time` are compared in the order of their names. If items
    were drawn with unequal chances, `strata` names the stratum of every item of the corpus.
    """
    question = question or Question()
    table = encode_judgments(items, annotators, values, question)
    table = table.part(np.full(len(table), True))
    if not len(table):
        raise DataError("There are no judgments.")
    if strangers := [item for item in table.items if item not in predictions]:
        raise DataError(
            f"{len(strangers):,} judged items, such as {strangers[0]!r}, are not among the predictions. "
            "Give None for an item that the model left unanswered."
        )
    corpus, said = (
        list(predictions),
        [None if one == "" or one != one else one for one in predictions.values()],
    )
    outcomes, warnings = _outcomes(table, question, said)
    names, stratum = encode([strata.get(item) for item in corpus] if strata else ["all"] * len(corpus))
    if (stratum < 0).any():
        raise DataError(f"The item {corpus[stratum.argmin()]!r} has no stratum.")
    tally, group = CorpusTally(outcomes, len(names)), [(groups or {}).get(item) or "" for item in corpus]
    for start in range(0, len(corpus), BATCH):
        some = slice(start, start + BATCH)
        tally.add(said[some], group[some], stratum[some])
    judged = set(table.items)
    place = {item: at for at, item in enumerate(corpus) if item in judged}
    at, votes = [place[item] for item in table.items], table.votes()
    sample = JudgedSample(
        votes @ outcomes.rows(table.labels) / votes.sum(axis=1)[:, None],
        outcomes.rows(said[one] for one in at),
        [group[one] for one in at],
        stratum[at],
        len(table),
    )
    understood = {
        item: said[one] for item, one in place.items() if outcomes.understood(said[one]) is not None
    }
    alt_test = alternative_annotator_test(items, annotators, values, understood, question, epsilon)
    result = estimate_corpus(sample, tally, alt_test, groups is not None, in_time)
    result["warnings"] += warnings
    return result


def _outcomes(table: CodedJudgments, question: Question, said: list[Any]) -> tuple[Outcomes, list[str]]:
    """Unless all labels are named, a few that only the model gives are taken for rare ones."""
    outcomes = Outcomes(table.labels, None if table.points is None else table.points.tolist())
    if table.points is None and len(table.labels) > MOST_LABELS:
        raise DataError(
            f"People gave over {MOST_LABELS} different labels. If they are a scale, name its level."
        )
    given = Counter(one for one in said if one is not None)
    unknown = [value for value, _ in given.most_common() if outcomes.understood(value) is None]
    if given and len(unknown) == len(given):
        raise DataError(
            f"None of the model's labels ({_listed(unknown)}) is one of the people's ({_listed(table.labels)}). "
            "Rename them so that both use the same words."
        )
    if table.points is not None:
        if len(table.points) == 1:
            raise DataError(
                "People gave every item the same rating, so the scale is unknown. Name all of its labels."
            )
        return outcomes, []
    if question.labels or not unknown:
        return outcomes, []
    firsts: dict[str, str] = {}
    for value in map(str, unknown):
        firsts.setdefault(spelling(value), value)
    more = list(firsts.values())[:MOST_UNSEEN_LABELS]
    warning = (
        f"Labels that the model gives, but nobody in the sample: {_listed(more)}. If they are other words for "
        f"{_listed(table.labels)}, rename them: the estimates hold as they are, but gain less from the model."
    )
    return Outcomes([*table.labels, *more]), [warning]


def _listed(labels: list[Any]) -> str:
    return ", ".join(f"“{str(label)[:40]}”" for label in labels[:10]) + (", …" if len(labels) > 10 else "")
