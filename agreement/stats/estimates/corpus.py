"""A corpus's estimates from plain columns and mappings, all in memory."""

import json
from collections import Counter
from collections.abc import Mapping, Sequence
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
    values: Values | Sequence[Sequence[str] | None],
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
    were drawn with unequal chances, `strata` names the stratum of every item of the corpus. Where
    several labels can be ticked, each value and each prediction is a list of them.

    Here the model says "yes" to a half, and people, on the first 40 items, to only half of those.

    >>> said = {str(n): "no" if n % 2 else "yes" for n in range(1000)}
    >>> labels = ["yes", "no", "no", "no"] * 10
    >>> share = corpus_estimates(list(said)[:40], ["ann"] * 40, labels, said)["shares"]["yes"]
    >>> round(share["estimate"]["value"], 2), share["model_alone"]["value"]
    (0.25, 0.5)
    """
    question = question or Question()
    multiple = any(isinstance(value, list | tuple) for value in values)
    cells, scale = list(map(_as_cell, values)), Question() if multiple else question
    table = encode_judgments(items, annotators, cells, scale)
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
    given: list[Any] = list(map(json.loads, table.labels)) if multiple else table.labels
    outcomes, warnings = _options(given, question, said) if multiple else _outcomes(table, question, said)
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
        votes @ outcomes.rows(given) / votes.sum(axis=1)[:, None],
        outcomes.rows(said[one] for one in at),
        [group[one] for one in at],
        stratum[at],
        len(table),
    )
    understood = {
        item: _as_cell(known) if multiple else said[one]
        for item, one in place.items()
        if (known := outcomes.understood(said[one])) is not None
    }
    alt_test = alternative_annotator_test(items, annotators, cells, understood, scale, epsilon)
    result = estimate_corpus(sample, tally, alt_test, groups is not None, in_time)
    result["warnings"] += warnings
    return result


def _as_cell(value: Any) -> Any:
    return json.dumps(sorted(set(value))) if isinstance(value, list | tuple) else value


def _options(given: list[list[str]], question: Question, said: list[Any]) -> tuple[Outcomes, list[str]]:
    """For answers that are sets of labels."""
    theirs = sorted({label for one in given for label in one})
    ticked = Counter(label for one in said if isinstance(one, list | tuple) for label in one)
    options = list(dict.fromkeys([*question.labels, *theirs]))
    if not 0 < len(options) <= MOST_LABELS:
        raise DataError(f"People must have ticked 1 to {MOST_LABELS} different labels, not {len(options)}.")
    single, warnings = _with_unseen(Outcomes(options), ticked, bool(question.labels))
    return Outcomes(single.labels, multiple=True), warnings


def _outcomes(table: CodedJudgments, question: Question, said: list[Any]) -> tuple[Outcomes, list[str]]:
    if table.points is None and len(table.labels) > MOST_LABELS:
        raise DataError(
            f"People gave over {MOST_LABELS} different labels. If they are a scale, name its level."
        )
    if table.points is not None and len(table.points) == 1:
        raise DataError(
            "People gave every item the same rating, so the scale is unknown. Name all of its labels."
        )
    outcomes = Outcomes(table.labels, None if table.points is None else table.points.tolist())
    given = Counter(_as_cell(one) for one in said if one is not None)
    return _with_unseen(outcomes, given, bool(question.labels) or table.points is not None)


def _with_unseen(outcomes: Outcomes, given: Counter[Any], complete: bool) -> tuple[Outcomes, list[str]]:
    """Unless the labels are known to be `complete`, a few that only the model has `given` are taken for rare ones."""
    unknown = [value for value, _ in given.most_common() if outcomes.understood(value) is None]
    if given and len(unknown) == len(given):
        raise DataError(
            f"None of the model's labels ({_listed(unknown)}) is one of the people's ({_listed(outcomes.labels)}). "
            "Rename them so that both use the same words."
        )
    if complete or not unknown:
        return outcomes, []
    firsts: dict[str, str] = {}
    for value in map(str, unknown):
        firsts.setdefault(spelling(value), value)
    more = list(firsts.values())[:MOST_UNSEEN_LABELS]
    warning = (
        f"Labels that the model gives, but nobody in the sample: {_listed(more)}. If they are other words for "
        f"{_listed(outcomes.labels)}, rename them: the estimates hold as they are, but gain less from the model."
    )
    return Outcomes([*outcomes.labels, *more]), [warning]


def _listed(labels: list[Any]) -> str:
    return ", ".join(f"“{str(label)[:40]}”" for label in labels[:10]) + (", …" if len(labels) > 10 else "")
