"""The report on spans that carry a target and a stance."""

from collections import Counter
from collections.abc import Collection, Mapping, Sequence
from dataclasses import replace
from itertools import chain
from typing import Any

import numpy as np

from agreement.stats.arrays import collector_paused
from agreement.stats.context import Context
from agreement.stats.figures import undefined
from agreement.stats.judgments import CodedJudgments, Column, Question, Values, encode_rows
from agreement.stats.labels.report import question_report, summarize
from agreement.stats.labels.verdict import MEASURE, ON_SETS, label_verdict
from agreement.stats.reliability.coefficients import LabelCounts
from agreement.stats.reliability.masi import masi
from agreement.stats.report import parts
from agreement.stats.results import Measures, ReportData, SpanTargetFigures
from agreement.stats.spans.answers import SpanAnswers, Spans, encode_spans, with_span_gold
from agreement.stats.spans.boundaries import boundary_measures
from agreement.stats.spans.carried import carried_question
from agreement.stats.spans.debate import POLAR, coverage, topicality

MOST_MARKS_UNSCORED = 3


@collector_paused()
def spans_report(
    items: Column,
    annotators: Column,
    stances: Values,
    spans: Spans,
    flags: Sequence[Column] | None = None,
    *,
    question: Question | None = None,
    span_targets: Column = (),
    lengths: Mapping[str, int] | None = None,
    polar: Collection[str] = POLAR,
    order: Sequence[Any] | None = None,
    context: Context | None = None,
) -> ReportData:
    """A labels report on the overall stance, with the specific targets, boundaries and coverage added.

    Each row is one answer: its overall stance, its spans (`start`, `end`, `target`, `stance`) and its flags.
    Spans that carry a question have an `answer` too.
    `span_targets` lists the targets on offer, and `lengths` gives each text's length in code points.

    >>> spans = [[{"start": 0, "end": end, "target": "cost", "stance": "favor"}] for end in (2, 6)]
    >>> spans_report(["a", "a"], ["ann", "bo"], ["favor", "favor"], spans)["measures"]["boundary_f1"]["value"]
    0.5
    """
    context, question = context or Context(), question or Question("stance")
    given = encode_rows(items, annotators, order, context.items)
    answers = encode_spans(given, stances, spans, flags, question)
    first_half = replace(context, progress=lambda done, step: context.tell(done / 2, step))
    report = question_report(answers.overall, question, first_half) | {"shape": "spans"}
    with_span_gold(report["items"], answers, question.min_share)

    context.tell(0.5, "Measuring agreement on targets and spans")
    table, seed = answers.table, context.seed
    report["counts"] = {
        **table.counts(),
        "spans": answers.spans,
        "excluded": sum(row["excluded"] is not None for row in report["items"]),
    }
    report["flags"] = dict(Counter(chain.from_iterable(answers.flags.values())))
    report["span_targets"] = _per_target(answers, span_targets, seed)
    report["measures"] |= _joint(table, answers, seed) | boundary_measures(answers, lengths or {}, seed)
    if carried := carried_question(items, annotators, spans, given, seed):
        report["span_question"] = carried
        report["measures"]["span_question_alpha"] = carried["measures"]["krippendorff_alpha"]
    for section, known, names, code in (
        (report["topics"], context.topics, table.items, table.item),
        (report["targets"], context.targets, table.items, table.item),
        (report["groups"], context.groups, table.annotators, table.annotator),
    ):
        for name, members in parts(names, known, "", []).items():
            section[name]["measures"] |= _joint(table.part(members[code]), answers, seed)

    context.tell(0.85, "Measuring coverage and topicality")
    gold = [row for row in report["items"] if row["label"] is not None]
    overall = [row["label"] or "" for row in gold]
    specific = [
        {one["target"]: one["stance"] for one in row["span_targets"] if one["stance"]} for row in gold
    ]
    report["measures"] |= coverage(overall, specific, polar) | topicality(overall, specific, seed=seed)
    without_stances = len(table) and not len(answers.overall)
    report["verdict"] = label_verdict(report, ON_SETS if without_stances else MEASURE)
    context.tell(1, "Done")
    return report


def _per_target(answers: SpanAnswers, offered: Column, seed: int) -> dict[str, SpanTargetFigures]:
    table, marks, found = answers.table, answers.marks, dict[str, SpanTargetFigures]()
    code_of = {target: code for code, target in enumerate(marks.targets)}
    marked = (target for said in dict.fromkeys(table.value.tolist()) for target, _ in answers.said[said])
    for target in dict.fromkeys([*offered, *marked]):
        given = np.flatnonzero(marks.target == code_of.get(target, -1))
        used = np.union1d(0, marks.stance[given])
        labels, value = [marks.stances[code] for code in used], np.zeros(len(table), dtype=int)
        value[marks.answer[given]] = np.searchsorted(used, marks.stance[given])
        section = summarize(replace(table, labels=labels, value=value), seed)
        scored = len(given) > MOST_MARKS_UNSCORED
        if not scored:
            section["trust"] = "too_early"
            reason = f"The target was marked {MOST_MARKS_UNSCORED} times or fewer."
            section["measures"] = {
                name: undefined(reason, one["n"]) for name, one in section["measures"].items()
            }
        found[target] = {"marked": len(given), "scored": scored, **section}
    return found


def _joint(table: CodedJudgments, answers: SpanAnswers, seed: int) -> Measures:
    """Each answer's whole set of (target, stance): as one label, and with partial credit."""
    code_of: dict[frozenset[tuple[str, str]], int] = {}
    codes = np.zeros(len(answers.said), dtype=int)
    for said in dict.fromkeys(table.value.tolist()):
        codes[said] = code_of.setdefault(frozenset(answers.said[said]), len(code_of))
    sets = replace(table, labels=[""] * len(code_of), value=codes[table.value])
    whole, partly = LabelCounts(sets, seed).measures(), LabelCounts(sets, seed, masi(list(code_of)))
    return {
        "joint_percent_agreement": whole["percent_agreement"],
        "joint_kappa": whole["fleiss_kappa"],
        "joint_alpha": whole["krippendorff_alpha"],
        "masi_alpha": partly.with_scope(partly.alpha()),
    }
