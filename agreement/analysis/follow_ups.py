"""What a report says of questions that were shown only after certain answers."""

from collections.abc import Mapping, Sequence
from typing import Any

from agreement.stats.results import ReportData
from studies.kinds import Variable
from studies.kinds.follow_ups import condition_in_words, is_among

ABOUT_GAPS = ("Items with one answer", "Items have unequal numbers of answers")
"""How the warnings begin that a follow-up question would earn by design."""
GOLD = ("label", "labels", "model_label", "model_confidence", "posterior", "unsettled", "shrunk_score")
SCORES = ("mean", "mean_low", "mean_high", "sd", "median", "median_low", "median_high")


def mark_follow_ups(variables: Sequence[Variable], parts: Mapping[str, ReportData], answers: int) -> None:
    """Say whom their figures rest on, and take the majority from items whose own majority hides the question."""
    for variable in variables:
        if not variable.shown_if or not (part := parts.get(variable.key)):
            continue
        part["shown_if"] = {key: list(allowed) for key, allowed in variable.shown_if.items()}
        part["verdict"]["headline"] += " That is among those who were shown the question."
        part["warnings"] = [
            f"This question was shown only if {condition_in_words(variable.shown_if)}. Its figures rest on the "
            f"{part['counts']['judgments']:,} of {answers:,} judgments that answered it, and α on the items "
            "where two or more did. The others count neither as missing nor as a label.",
            *(one for one in part["warnings"] if not one.startswith(ABOUT_GAPS)),
        ]
        for key, allowed in variable.shown_if.items():
            if condition := parts.get(key):
                _clear_hidden(part["items"], condition["items"], allowed)


def _clear_hidden(rows: Sequence[Any], conditions: Sequence[Any], allowed: Sequence[str]) -> None:
    """A scale whose ratings are tied still has its mean, so it hides nothing."""
    hidden = {
        row["item"]
        for row in conditions
        if not is_among(label := row.get("label", row.get("labels")), allowed)
        and (label is not None or row.get("mean") is None)
    }
    for row in rows:
        if row["item"] in hidden:
            row |= dict.fromkeys(row.keys() & {*GOLD, *SCORES}) | {"disputed": False, "applies": False}
