"""The report on an adaptive round: only figures that the way of collecting leaves unbiased."""

from dataclasses import replace
from itertools import compress

from agreement.adaptive.budgets import standing_of
from agreement.adaptive.design import at_full_depth, design_of, item_keys
from agreement.analysis.answers import Answers, Background, Json, Progress, analyze, context_of
from agreement.analysis.options import ReportOptions
from agreement.stats.adaptive.report import adaptive_bws_report, with_full_depth
from studies.assignment.budgets import budget_of
from studies.models import Round


def analyze_adaptive(
    round: Round, answers: Answers, background: Background, options: ReportOptions, progress: Progress | None
) -> Json:
    design, depths = design_of(round) or {}, budget_of(round)
    if depths is None:
        context = context_of(background, options, progress)
        rows = (answers.tuples, answers.best, answers.worst, answers.annotators)
        return adaptive_bws_report(*rows, context) | {"adaptive": design}
    keys, sample = item_keys(round), at_full_depth(round, answers)
    full = {keys[position] for position in depths.full}
    report = with_full_depth(
        analyze(answers, background, options, progress),
        analyze(sample, replace(background, items=()), options),
    )
    settled = set(compress(keys, standing_of(answers, keys, depths).settled)) - answers.left_out.ids
    for row in report["items"]:
        row |= {"settled": row["item"] in settled, "full_depth": row["item"] in full}
    return report | {"adaptive": design | {"settled": len(settled)}}
