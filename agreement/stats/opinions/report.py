"""The report on agreeing and disagreeing."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import Any

import numpy as np
from scipy import sparse

from agreement.stats.arrays import Array, Columns, crosstab, divide, rows
from agreement.stats.context import Context
from agreement.stats.figures import undefined
from agreement.stats.groups.comparison import GroupSummary, compare_groups, label_profile
from agreement.stats.judgments import CodedJudgments, Column, Question, Values, encode_judgments
from agreement.stats.opinions.similarity import MOST_ROWS, item_neighbours, participant_map
from agreement.stats.opinions.votes import score_columns, split_half, vote_measures, well_judged_measure
from agreement.stats.reliability.coefficients import LabelCounts
from agreement.stats.reliability.diagnosis import annotator_columns, disputed_items, time_windows
from agreement.stats.reliability.pairs import cohen_measures, pairwise_table
from agreement.stats.report import annotator_rows, break_down, item_rows, new_report
from agreement.stats.results import ItemRow, ReportData, Summary
from agreement.stats.verdict import score_verdict

ANSWERS = ("agree", "disagree", "pass")
AGREE, DISAGREE, PASS = range(3)
FEW_JUDGMENTS = 20


def agreement_scores(
    items: Column, annotators: Column, values: Values, *, all_items: Column = ()
) -> list[ItemRow]:
    """Per item: `agreement_score` and `share_agree` with their intervals. Values are as in `agreement_report`.

    >>> agreement_scores(["a", "a"], ["ann", "bo"], ["agree", "disagree"])[0]["share_agree"]
    0.5
    """
    return rows(_item_columns(encode_opinions(items, annotators, values, None, all_items)))


def agreement_report(
    items: Column,
    annotators: Column,
    values: Values,
    *,
    order: Sequence[Any] | None = None,
    threshold: float = 0.3,
    context: Context | None = None,
) -> ReportData:
    """Scores, polarization and who thinks what. Values are `agree`, `disagree` or `pass`, in any case.

    The graph of participants keeps the edges whose similarity reaches `threshold`. `order` has the votes' times.

    >>> agreement_report(["a", "a"], ["ann", "bo"], ["agree", "disagree"])["measures"]["polarization"]["value"]
    1.0
    """
    context = context or Context()
    context.tell(0, "Scoring the items")
    table = encode_opinions(items, annotators, values, order, context.items)
    table = table.shuffled(context.seed) if table.anonymous else table
    report = new_report("agreement", context) | _summarize(table, context.seed)
    decided = decided_votes(table)
    tally, votes = LabelCounts(decided, context.seed), vote_matrix(decided)
    report["measures"] |= well_judged_measure(votes, context.seed)
    report["warnings"] += _warnings(tally, report)
    report["disputed"], report["pairwise"] = disputed_items(tally), pairwise_table(tally)
    people = len(table.annotators)
    said = crosstab(table.annotator, table.value, (people, 3)).toarray()
    columns = annotator_columns(table, tally) | {
        "share_agree": divide(said[:, AGREE], said[:, AGREE] + said[:, DISAGREE]),
        "passes": said[:, PASS].astype(int),
    }
    report["annotators"] = [] if table.anonymous else annotator_rows(columns, context)
    window, report["over_time"] = time_windows(table.when)
    for code, row in enumerate(report["over_time"]):
        so_far = vote_matrix(decided_votes(table.only(window <= code)))
        row["measures"] = {"split_half_so_far": split_half(so_far, context.seed)}

    context.tell(0.3, "Comparing topics and groups")
    groups = break_down(report, table, context, lambda part: _summarize(part, context.seed), _item_columns)
    outcomes = {"share_agree": np.array([1.0, 0.0])}

    def profile(members: Array) -> GroupSummary:
        return label_profile(decided.only(members[decided.annotator]), outcomes)

    compare_groups(report, table.items, groups, profile, list(outcomes), context)

    context.tell(0.6, "Finding similar items and people")
    if table.anonymous:
        # The names only number each item's votes, so nothing is known of who answered alike.
        votes = sparse.csr_array(votes.shape)
    report["items"] = item_rows(
        _item_columns(table) | {"neighbours": item_neighbours(votes, table.items)}, context
    )
    opinions = participant_map(votes.T.tocsr(), table.annotators, table.items, threshold, context.seed)
    if table.anonymous:
        reason = "The votes do not say who cast them."
        opinions |= {"left_out": 0, "silhouette": undefined(reason), "undefined": reason}
    if context.groups:
        for person in opinions["participants"]:
            person["group"] = context.groups.get(person["annotator"]) or None
    report |= {"participant_map": opinions, "weighted": None, "verdict": score_verdict(report)}
    context.tell(1, "Done")
    return report


def encode_opinions(
    items: Column, annotators: Column, values: Values, order: Sequence[Any] | None, all_items: Column
) -> CodedJudgments:
    tidy = {value: value.strip().lower() if isinstance(value, str) else value for value in set(values)}
    answers = [tidy[value] for value in values]
    return encode_judgments(items, annotators, answers, Question(labels=ANSWERS), order, all_items)


def decided_votes(table: CodedJudgments) -> CodedJudgments:
    return replace(table.only(table.value != PASS), labels=table.labels[:PASS])


def vote_matrix(decided: CodedJudgments) -> sparse.csr_array:
    """Items × people, with +1 and −1."""
    shape = (len(decided.items), len(decided.annotators))
    return crosstab(decided.item, decided.annotator, shape, np.where(decided.value == AGREE, 1, -1))


def _item_columns(table: CodedJudgments) -> Columns:
    agree, disagree, passes = table.votes().toarray().astype(int).T
    return {
        "item": table.items,
        "judgments": agree + disagree + passes,
        "agree": agree,
        "disagree": disagree,
        "passes": passes,
        **score_columns(vote_matrix(decided_votes(table))),
    }


def _summarize(table: CodedJudgments, seed: int) -> Summary:
    decided = decided_votes(table)
    tally, votes = LabelCounts(decided, seed), vote_matrix(decided.part(np.ones(len(decided), dtype=bool)))
    return {
        "counts": {**table.counts(), "passes": len(table) - len(decided)},
        "measures": vote_measures(votes, seed) | tally.measures() | cohen_measures(tally),
    }


def _warnings(tally: LabelCounts, report: Summary) -> Iterator[str]:
    yield from tally.warnings()
    depth = report["measures"]["judgments_per_item"]["value"]
    if depth and depth < FEW_JUDGMENTS:
        yield (f"With {depth:.1f} judgments per item, polarization comes out too low. Division does not.")
    if max(report["counts"]["items"], report["counts"]["annotators"] or 0) > MOST_ROWS:
        yield (f"Similarities cover the {MOST_ROWS:,} items and people with the most answers.")
