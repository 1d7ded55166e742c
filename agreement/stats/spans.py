"""The report on spans that carry a target and a stance."""

from collections import Counter, defaultdict
from collections.abc import Collection, Mapping, Sequence
from dataclasses import replace
from typing import Any

import numpy as np

from .bootstrap import Bootstrap
from .coefficients import NO_PAIRS, Tally
from .debate import NO_STANCE, POLAR, coverage, topicality
from .distances import masi
from .errors import DataError
from .figures import Json, divide, from_draws, undefined
from .judgments import Column, Judgments, Question, Values, encode
from .label_verdict import label_verdict
from .labels import question_report, summarize
from .report import Context, parts
from .span_answers import Marks, Ranges, SpanAnswers, Spans, depths, encode_spans, merged, with_span_gold

MOST_MARKS_UNSCORED = 3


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
) -> Json:
    """A labels report on the overall stance, with the specific targets, boundaries and coverage added.

    Each row is one answer: its overall stance, its spans (`start`, `end`, `target`, `stance`) and its flags.
    `span_targets` lists the targets on offer, and `lengths` gives each text's length in code points.
    """
    context, question = context or Context(), question or Question("stance")
    answers = encode_spans(items, annotators, stances, spans, flags, question, order, context.items)
    first_half = replace(context, progress=lambda done, step: context.tell(done / 2, step))
    report: Json = question_report(answers.overall, question, first_half) | {"shape": "spans"}
    with_span_gold(report["items"], answers, question.min_share)

    context.tell(0.5, "Measuring agreement on targets and spans")
    table, seed = answers.table, context.seed
    standing = [answers.marks[place] for place in table.value.tolist()]
    report["counts"] = {
        **table.counts(),
        "spans": sum(len(spans[place]) for place in table.value.tolist()),
        "excluded": sum(row["excluded"] is not None for row in report["items"]),
    }
    report["flags"] = dict(Counter(flag for marks in standing for flag in sorted(marks.flags)))
    report["span_targets"] = _per_target(table, standing, span_targets, seed)
    report["measures"] |= _joint(table, answers, seed) | _boundaries(answers, lengths or {}, seed)
    for section, known, names, code in (
        ("topics", context.topics, table.items, table.item),
        ("targets", context.targets, table.items, table.item),
        ("groups", context.groups, table.annotators, table.annotator),
    ):
        for name, members in parts(names, known, section, []).items():
            report[section][name]["measures"] |= _joint(table.part(members[code]), answers, seed)

    context.tell(0.85, "Measuring coverage and topicality")
    gold = [row for row in report["items"] if row["label"] is not None]
    overall = [row["label"] for row in gold]
    specific = [
        {one["target"]: one["stance"] for one in row["span_targets"] if one["stance"]} for row in gold
    ]
    report["measures"] |= coverage(overall, specific, polar) | topicality(overall, specific, seed=seed)
    report["verdict"] = label_verdict(report)
    context.tell(1, "Done")
    return report


def _per_target(table: Judgments, standing: list[Marks], offered: Column, seed: int) -> Json:
    said: dict[str, dict[int, str]] = defaultdict(dict, {target: {} for target in offered})
    for row, marks in enumerate(standing):
        for target, stance in marks.stances.items():
            said[target][row] = stance
    found = {}
    for target, given in said.items():
        labels, codes = encode(list(given.values()), [NO_STANCE])
        value = np.zeros(len(table), dtype=int)
        value[list(given)] = codes
        section = summarize(replace(table, labels=labels, value=value), seed)
        scored = len(given) > MOST_MARKS_UNSCORED
        if not scored:
            reason = f"The target was marked {MOST_MARKS_UNSCORED} times or fewer."
            section["measures"] = {
                name: undefined(reason, one["n"]) for name, one in section["measures"].items()
            }
        found[target] = {"marked": len(given), "scored": scored, **section}
    return found


def _joint(table: Judgments, answers: SpanAnswers, seed: int) -> Json:
    """Each answer's whole set of (target, stance): as one label, and with partial credit."""
    code_of: dict[frozenset[tuple[str, str]], int] = {}
    codes = [code_of.setdefault(answers.marks[place].pairs, len(code_of)) for place in table.value.tolist()]
    sets = replace(table, labels=[""] * len(code_of), value=np.array(codes, dtype=int))
    whole = Tally(sets, seed).measures()
    return {
        "joint_percent_agreement": whole["percent_agreement"],
        "joint_kappa": whole["fleiss_kappa"],
        "joint_alpha": whole["krippendorff_alpha"],
        "masi_alpha": Tally(sets, seed, masi(list(code_of))).alpha(),
    }


def _overlap(per_annotator: list[Ranges]) -> tuple[int, int, int]:
    """Characters marked by both of an ordered pair of annotators, by the first of it, and in all."""
    pieces = [(end - start, depth) for start, end, depth in depths(per_annotator)]
    marked = sum(length * depth for length, depth in pieces)
    both = sum(length * depth * (depth - 1) for length, depth in pieces)
    return both, marked * (len(per_annotator) - 1), marked


def _boundaries(answers: SpanAnswers, lengths: Mapping[str, int], seed: int) -> Json:
    sums, all_known = [], True
    for item, marks in zip(answers.table.items, answers.by_item(), strict=True):
        if len(marks) < 2:
            continue
        anything = [merged(one for ranges in answer.ranges.values() for one in ranges) for answer in marks]
        all_known &= item in lengths
        if item in lengths and any(ranges and ranges[-1][1] > lengths[item] for ranges in anything):
            raise DataError(f"A span on item {item!r} ends after its {lengths[item]} characters.")
        agreeing = defaultdict(list)
        for answer in marks:
            for target, stance in answer.stances.items():
                agreeing[target, stance].append(answer.ranges[target])
        matched = np.sum([(0, 0, 0), *map(_overlap, agreeing.values())], axis=0)
        both, either, marked = _overlap(anything)
        apart = (either - both) / (len(marks) - 1)
        sums.append((both, either, *matched[:2], marked, apart, len(marks) * lengths.get(item, 0)))
    n = len(sums)
    if not n:
        return {
            name: undefined(NO_PAIRS) for name in ("boundary_f1", "boundary_f1_matched", "boundary_alpha")
        }
    totals = Bootstrap(n, seed).totals(np.array(sums, dtype=float)).T
    alpha = 1 - divide((totals[6] - 1) * totals[5], totals[4] * (totals[6] - totals[4]))
    return {
        "boundary_f1": from_draws(
            divide(totals[0], totals[1]), n, "Nobody has marked a span on these items."
        ),
        "boundary_f1_matched": from_draws(
            divide(totals[2], totals[3]), n, "No two annotators marked the same target and stance on an item."
        ),
        "boundary_alpha": from_draws(alpha, n, "All characters are marked, or none.")
        if all_known
        else undefined("The lengths of the texts are not known.", n),
    }
