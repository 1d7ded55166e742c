"""The report on an adaptive round: only figures that the way of collecting leaves unbiased."""

from dataclasses import replace
from itertools import compress
from typing import Any

from agreement.analysis.answers import Answers, ReportContext, analyze, refusing
from agreement.stats.results import ReportData
from planning.adaptive.queries import at_full_depth, design_of, item_keys
from studies.assignment.budgets import budget_of
from studies.models import Round


@refusing()
def analyze_adaptive(
    round: Round, answers: Answers, context: ReportContext, **signal: Any
) -> ReportData | None:
    if not (design := design_of(round)):
        return None
    # Web processes load this module, and must not load the statistics.
    from agreement.stats.adaptive.report import adaptive_bws_report, with_full_depth
    from planning.adaptive.settling import item_states

    if (budget := budget_of(round)) is None:
        rows = (answers.tuples, answers.best, answers.worst, answers.annotators)
        return adaptive_bws_report(*rows, context) | {"adaptive": design}
    keys, sample = item_keys(round), at_full_depth(round, answers)
    full = {keys[position] for position in budget.full}
    report = with_full_depth(
        analyze(answers, context), analyze(sample, replace(context, items=(), progress=None))
    )
    settled = set(compress(keys, item_states(answers, keys, budget).settled)) - answers.left_out.ids
    for row in report["items"]:
        row |= {"settled": row["item"] in settled, "full_depth": row["item"] in full}
    return report | {"adaptive": design | {"settled": len(settled)}}
