"""Reports on answers that were collected adaptively."""

import math
from collections.abc import Sequence
from dataclasses import replace
from typing import Any

import numpy as np

from agreement.stats.arrays import Array, rows
from agreement.stats.bws.choices import CodedChoices, counting_columns, encode_choices
from agreement.stats.bws.maxdiff import surprises
from agreement.stats.bws.rankings import separate_rankings, shown_cells
from agreement.stats.bws.weighted import Scores, weighted_scores
from agreement.stats.context import Context
from agreement.stats.figures import figure, undefined
from agreement.stats.groups.comparison import GroupSummary, compare_groups
from agreement.stats.groups.privacy import SMALLEST_GROUP
from agreement.stats.judgments import Column
from agreement.stats.report import annotator_rows, by_topic, group_parts, item_rows, new_report
from agreement.stats.results import ReportData, Summary
from agreement.stats.verdict import model_verdict

NO_HALVES = "In an adaptive design each half of the answers helped to choose the other’s tuples."
OPINION_MEASURES = (
    "split_half",
    "spearman_brown",
    "spearman_brown_well_judged",
    "division",
    "polarization",
    "judgments_per_item",
    "mean_agreement_score",
    "mean_share_agree",
)


def adaptive_bws_report(
    tuples: Sequence[Column], best: Column, worst: Column, annotators: Column, context: Context
) -> ReportData:
    """Model scores, in which careless annotators count less, and their reliability."""
    context.tell(0, "Scoring the items")
    choices = encode_choices(tuples, best, worst, annotators, None, context.items)
    found, people = weighted_scores(choices), choices.annotators or []
    report = new_report("bws", context) | _summarize(choices, found)
    report |= {"score": "model_score", "prior_sd": found.prior_sd, "disputed": []}
    ranks = separate_rankings(report, choices, found.scores, context)
    report["items"] = item_rows(counting_columns(choices) | found.columns() | ranks, context)
    columns = {"annotator": people, "judgments": np.bincount(choices.annotator, minlength=len(people))}
    report["annotators"] = annotator_rows(columns | {"weight": found.weights}, context)
    report["warnings"].append(
        "Use the model scores. Counting scores are biased in an adaptive design, where items meet close rivals."
    )
    context.tell(0.6, "Comparing topics and groups")

    def among(members: Array) -> Summary:
        scores = np.where(members, found.scores, np.nan)
        centred = scores - np.nansum(scores) / max(np.isfinite(scores).sum(), 1)
        return _summarize(choices.showing(members), replace(found, scores=centred))

    def scored(members: Array) -> tuple[CodedChoices, Scores]:
        part = choices.only(members[choices.annotator])
        return part, weighted_scores(part, found.weights, found.prior_sd)

    def profile(members: Array) -> GroupSummary:
        part, own = scored(members)
        n = part.shown.sum(axis=0).astype(int)
        # What everybody's scores do not explain, since the rivals that an item meets change from wave to wave.
        cells, spread = shown_cells(part, surprises(part, found.scores)), (n, own.scores, n * own.errors**2)
        return GroupSummary(cells, own.scores[:, None], n, spread=spread, ranking=True, modelled=True)

    by_topic(report, choices.items, context, among)
    groups = group_parts(people, context, report["warnings"])
    for name, members in groups.items():
        part, own = scored(members)
        items = [row for row in rows(counting_columns(part) | own.columns()) if row["judgments"]]
        report["groups"][name] = {**_summarize(part, own), "items": items}
    compare_groups(report, choices.items, groups, profile, ["model_score"], context)
    report["verdict"] = model_verdict(report)
    context.tell(1, "Done")
    return report


def _summarize(choices: CodedChoices, found: Scores) -> Summary:
    shown = choices.shown.sum(axis=0)[np.isfinite(found.scores)]
    depth = figure(math.fsum(shown) / len(shown), len(shown)) if len(shown) else undefined("No answers yet.")
    measures = {"model_reliability": found.reliability(), "judgments_per_item": depth}
    halves = {key: undefined(NO_HALVES) for key in ("split_half", "split_half_tuples")}
    return {"counts": {**choices.counts(), "items": len(shown)}, "measures": measures | halves}


def with_full_depth(whole: ReportData, sample: ReportData) -> ReportData:
    """The report on all answers, with its coefficients of agreement taken from that on the full-depth items.

    Items are stopped because people agreed on them, so over all items these coefficients are biased.
    """
    kept = OPINION_MEASURES if whole["shape"] == "agreement" else ()

    def take(ours: Summary, theirs: Summary | None) -> None:
        for key in ours["measures"].keys() - set(kept):
            missing = undefined("Too few of these answers are on items at full depth.")
            ours["measures"][key] = theirs["measures"].get(key, missing) if theirs else missing
        if "trust" in ours:
            ours["trust"] = theirs.get("trust", "too_early") if theirs else "too_early"

    def take_question(ours: Any, theirs: Any) -> None:
        take(ours, theirs)
        for section in ("topics", "targets", "groups", "labels"):
            for name, part in ours.get(section, {}).items():
                other = theirs.get(section, {}).get(name)
                few = section == "groups" and other and other["counts"]["annotators"] < SMALLEST_GROUP
                take(part, None if few else other)
        replaced = (
            ("pairwise",) if kept else ("pairwise", "verdict", "confusion", "over_time", "drift", "joint")
        )
        ours |= {key: theirs[key] for key in replaced if key in ours}
        without = {row["annotator"]: row for row in theirs.get("annotators", ())}
        for row in ours.get("annotators", ()):
            for key, missing in (("alpha_without", None), ("differs", False), ("differs_p", None)):
                if key in row:
                    row[key] = without.get(row["annotator"], {}).get(key, missing)

    take_question(whole, sample)
    for name, question in whole.get("questions", {}).items():
        take_question(question, sample["questions"][name])
    whole["warnings"].append(
        f"α and the other coefficients of agreement rest on the items at full depth: {sample['counts']['items']:,}. "
        "Over items that were stopped when people agreed, they would be biased."
    )
    return whole
