"""The report on agreeing and disagreeing."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

import numpy as np
from scipy import sparse

from .bootstrap import DRAWS, Bootstrap, blocks
from .coefficients import Tally
from .diagnosis import annotator_columns, disputed_items, time_windows
from .figures import (
    SPLITS,
    Json,
    divide,
    figure,
    from_draws,
    from_splits,
    pearson,
    rows,
    spearman_brown,
    undefined,
    wilson,
)
from .groups import compare_groups, label_profile
from .judgments import Column, Judgments, Question, Values, crosstab, encode_judgments
from .pairs import cohen_measures, pairwise_table
from .report import Context, annotator_rows, break_down, item_rows, new_report, repeat_warnings
from .similarity import MOST_ROWS, item_neighbours, participant_map
from .verdict import score_verdict

ANSWERS = ("agree", "disagree", "pass")
AGREE, DISAGREE, PASS = range(3)
FEW_JUDGMENTS = 20


def agreement_scores(
    items: Column, annotators: Column, values: Values, *, all_items: Column = ()
) -> list[Json]:
    """Per item: the counts, and `agreement_score` and `share_agree` with their intervals."""
    return rows(_item_columns(encode_opinions(items, annotators, values, None, all_items)))


def agreement_report(
    items: Column,
    annotators: Column,
    values: Values,
    *,
    order: Sequence[Any] | None = None,
    threshold: float = 0.3,
    context: Context | None = None,
) -> Json:
    """Scores, polarization and who thinks what. Values are `agree`, `disagree` or `pass`, in any case.

    The graph of participants keeps the edges whose similarity reaches `threshold`.
    """
    context = context or Context()
    context.tell(0, "Scoring the items")
    table = encode_opinions(items, annotators, values, order, context.items)
    report = new_report("agreement", context) | _summarize(table, context.seed)
    decided = _decided(table)
    tally, votes = Tally(decided, context.seed), _matrix(decided)
    report["warnings"] += _warnings(table, tally, report)
    report["disputed"], report["pairwise"] = disputed_items(tally), pairwise_table(tally)
    people = len(table.annotators)
    said = crosstab(table.annotator, table.value, (people, 3)).toarray()
    columns = annotator_columns(table, tally) | {
        "share_agree": divide(said[:, AGREE], said[:, AGREE] + said[:, DISAGREE]),
        "passes": said[:, PASS].astype(int),
    }
    report["annotators"] = annotator_rows(columns, context)
    window, report["over_time"] = time_windows(table.when)
    for code, row in enumerate(report["over_time"]):
        so_far = _matrix(_decided(table.only(window <= code)))
        row["measures"] = {"split_half_so_far": _split_half(so_far, context.seed)}

    context.tell(0.3, "Comparing topics and groups")
    groups = break_down(report, table, context, lambda part: _summarize(part, context.seed), _item_columns)
    outcomes = {"share_agree": np.array([1.0, 0.0])}
    compare_groups(
        report,
        table.items,
        groups,
        lambda members: label_profile(decided.only(members[decided.annotator]), outcomes),
        list(outcomes),
        context.correction,
    )

    context.tell(0.6, "Finding similar items and people")
    report["items"] = item_rows(
        _item_columns(table) | {"neighbours": item_neighbours(votes, table.items)}, context
    )
    opinions = participant_map(votes.T.tocsr(), table.annotators, table.items, threshold, context.seed)
    if context.groups:
        for person in opinions["participants"]:
            person["group"] = context.groups.get(person["annotator"]) or None
    report["participant_map"], report["verdict"] = opinions, score_verdict(report)
    context.tell(1, "Done")
    return report


def encode_opinions(
    items: Column, annotators: Column, values: Values, order: Sequence[Any] | None, all_items: Column
) -> Judgments:
    tidy = {value: value.strip().lower() if isinstance(value, str) else value for value in set(values)}
    answers = [tidy[value] for value in values]
    return encode_judgments(items, annotators, answers, Question(labels=ANSWERS), order, all_items)


def _decided(table: Judgments) -> Judgments:
    return replace(table.only(table.value != PASS), labels=table.labels[:PASS])


def _matrix(decided: Judgments) -> sparse.csr_array:
    """Items × people, with +1 and −1."""
    shape = (len(decided.items), len(decided.annotators))
    return crosstab(decided.item, decided.annotator, shape, np.where(decided.value == AGREE, 1, -1))


def _item_columns(table: Judgments) -> Json:
    agree, disagree, passes = table.votes().toarray().astype(int).T
    low, high = wilson(agree, agree + disagree)
    return {
        "item": table.items,
        "judgments": agree + disagree + passes,
        "agree": agree,
        "disagree": disagree,
        "passes": passes,
        "agreement_score": divide(agree - disagree, agree + disagree),
        "agreement_score_low": 2 * low - 1,
        "agreement_score_high": 2 * high - 1,
        "share_agree": divide(agree, agree + disagree),
        "share_agree_low": low,
        "share_agree_high": high,
    }


def _summarize(table: Judgments, seed: int) -> Json:
    decided = _decided(table)
    tally, votes = Tally(decided, seed), _matrix(decided.part(np.ones(len(decided), dtype=bool)))
    half = _split_half(votes, seed)
    measures = {"split_half": half, "spearman_brown": spearman_brown(half), **_over_items(votes, seed)}
    return {
        "counts": {**table.counts(), "passes": len(table) - len(decided)},
        "measures": measures | tally.measures() | cohen_measures(tally),
    }


def _over_items(votes: sparse.csr_array, seed: int) -> Json:
    """Means over items, with intervals from resampling the participants."""
    items, people = votes.shape
    bootstrap, sums = Bootstrap(people, seed), np.zeros((3, DRAWS + 1))
    for block in blocks(items, DRAWS):
        scores = divide(bootstrap.totals(votes[block].T), bootstrap.totals(abs(votes[block]).T))
        sums += [
            np.isfinite(scores).sum(axis=1),
            np.nansum(scores, axis=1),
            np.nansum(np.abs(scores), axis=1),
        ]
    mean, polarization = divide(sums[1], sums[0]), 1 - divide(sums[2], sums[0])
    if items:
        # Resampling adds noise to each score, which lowers polarization in every draw: take that shift out.
        polarization[1:] = np.clip(polarization[1:] + polarization[0] - np.nanmean(polarization[1:]), 0, 1)
    reason = "Nobody has agreed or disagreed yet."
    return {
        "polarization": from_draws(polarization, people, reason),
        "judgments_per_item": figure(votes.nnz / items, items) if items else undefined(reason),
        "mean_agreement_score": from_draws(mean, people, reason),
        "mean_share_agree": from_draws((1 + mean) / 2, people, reason),
    }


def _split_half(votes: sparse.csr_array, seed: int) -> Json:
    active = np.flatnonzero(np.bincount(votes.indices, minlength=votes.shape[1]))
    if len(active) < 2 or votes.shape[0] < 3:
        return from_splits(np.zeros(0), 0, "Split-half reliability takes two people and three items.")
    rng, votes = np.random.default_rng(seed), votes[:, active]
    asked = abs(votes)
    net, count, draws, shared = votes.sum(axis=1), asked.sum(axis=1), [], []
    for _ in range(SPLITS):
        half = (rng.permutation(len(active)) % 2).astype(float)
        half_net, half_count = votes @ half, asked @ half
        draws.append(pearson(divide(half_net, half_count), divide(net - half_net, count - half_count)))
        shared.append(np.count_nonzero(half_count * (count - half_count)))
    reason = "Too few items have differing scores in both halves of the participants."
    return from_splits(np.array(draws), np.median(shared), reason)


def _warnings(table: Judgments, tally: Tally, report: Json) -> list[str]:
    found = repeat_warnings(table.repeats) + tally.warnings()
    depth = report["measures"]["judgments_per_item"]["value"]
    if depth and depth < FEW_JUDGMENTS:
        found.append(f"With {depth:.1f} judgments per item, polarization comes out too low.")
    if max(report["counts"]["items"], report["counts"]["annotators"]) > MOST_ROWS:
        found.append(f"Similarities cover the {MOST_ROWS:,} items and people with the most answers.")
    return found
