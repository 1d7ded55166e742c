"""What figures are called, and how numbers are written."""

import re
from typing import Any

from agreement.stats.results import Figure

UNKNOWN = "–"
CONTROL = re.compile("[\x00-\x1f\x7f-\x9f\ufffe\uffff]")

# In the order in which they are listed: the name, and what it tells.
MEASURES = {
    "model_reliability": ("Reliability", "The share of the true scores’ variance that the model’s explain."),
    "split_half": ("Split-half r", "How alike the scores from two halves of the answers are."),
    "split_half_spearman": ("Split-half ρ", "The same for the order of the items."),
    "spearman_brown": ("Spearman–Brown", "Would a repeat of the whole round give the same scores?"),
    "spearman_brown_people": ("Spearman–Brown by people", "Stricter: the halves share no participant."),
    "spearman_brown_well_judged": (
        "Spearman–Brown, well-judged items",
        "Without the items that have far fewer answers than the rest.",
    ),
    "split_half_tuples": ("Split-half r by tuples", "Stricter: the halves share no tuple."),
    "split_half_tuples_model": ("Split-half r by tuples, model", "The same for the model’s scores."),
    "counting_model_correlation": ("Counting against model, r", "How alike the two kinds of score are."),
    "agreement_with_rest": ("Agreement with the rest", "Random clicking gives 0.5."),
    "division": (
        "Division",
        "Twice the chance that two people differ on an item. Even splits give 1, or more by chance.",
    ),
    "polarization": (
        "Polarization",
        "Of these votes alone: 0 if unanimous, 1 if even. Fewer votes lower it.",
    ),
    "judgments_per_item": ("Judgments per item", ""),
    "mean_share_agree": ("Mean share agreeing", ""),
    "mean_agreement_score": ("Mean agreement score", "From −1, all disagree, to 1, all agree."),
    "krippendorff_alpha": ("Krippendorff’s α", "0 is chance, 1 is full agreement."),
    "percent_agreement": ("Observed agreement", "The share of pairs of answers that match."),
    "fleiss_kappa": ("Fleiss’ κ", "Chance comes from everybody’s answers together."),
    "cohen_kappa": ("Cohen’s κ", "Chance comes from each annotator’s own habits."),
    "cohen_kappa_linear": ("Cohen’s κ, linear", "Near misses count in part."),
    "cohen_kappa_quadratic": ("Cohen’s κ, quadratic", "Far misses count most."),
    "scott_pi": ("Scott’s π", "Fleiss’ κ for two answers on each item."),
    "bennett_s": ("Bennett’s S", "Chance comes from the number of labels."),
    "gwet_ac1": ("Gwet’s AC1", "Stays high where one common label holds κ down."),
    "specific_agreement": ("Specific agreement", ""),
    "mean": ("Mean rating", "The mean of the items’ means."),
    "masi_alpha": ("MASI α", "On sets of options, or of specific targets, with partial credit."),
    "joint_kappa": ("Joint κ", "All of an answer’s targets and stances as one label."),
    "joint_alpha": ("Joint α", "All of an answer’s targets and stances as one label."),
    "joint_percent_agreement": ("Joint agreement", "The share of pairs of answers that match wholly."),
    "boundary_f1": ("Boundary F1", "How far the marked characters overlap."),
    "boundary_f1_matched": ("Boundary F1, same target", "Among those who gave the same target and stance."),
    "boundary_alpha": ("Boundary α", "On characters, marked or not."),
    "span_question_alpha": (
        "α on the spans’ question",
        "Among those who marked the same passage and target.",
    ),
    "coverage": ("Coverage", "The share of items with a specific target."),
    "coverage_polar": ("Coverage of polar items", "The same among items that take a side."),
    "topicality": ("Topicality", "How well the specific stances predict the overall one."),
    "topicality_baseline": ("Topicality’s baseline", "Always giving the most common stance."),
    "split_half_so_far": ("Split-half r so far", ""),
    "pearson_r": ("Pearson’s r", ""),
    "pearson_r_within": ("Pearson’s r within rankings", ""),
    "spearman_rho": ("Spearman’s ρ", ""),
}
SCORES = {
    "agreement_score": "Agreement score",
    "counting_score": "Counting score",
    "mean": "Mean rating",
    "model_score": "Model score",
}
TESTS = {"welch_t": "Welch’s t", "mann_whitney_u": "Mann–Whitney U", "chi_square": "χ²"}
TESTED_ON = {
    "shared": "on the items that both groups judged",
    "own": "over each condition’s own items, so that the conditions are compared as wholes",
    "different": "on different items, assuming that those were shared out at random",
}
EFFECTS = {"hedges_g": "Hedges’ g", "rank_biserial": "rank-biserial r", "cramers_v": "Cramér’s V"}
LEVELS = {
    "reliable": ("Reliable", "success"),
    "tentative": ("Tentative", "warning"),
    "unreliable": ("Not reliable", "danger"),
    "too_early": ("Too early", ""),
    "undefined": ("No score", ""),
}
FORMATS = {"count": ",.0f", "number": ".3f", "short": ".2f", "rough": ",.1f", "share": ".1%", "p": ".3f"}
STYLES = {
    "judgments_per_item": "rough",
    **dict.fromkeys(
        ("percent_agreement", "joint_percent_agreement", "coverage", "coverage_polar", "mean_share_agree"),
        "share",
    ),
}


def measure_name(measure: str) -> str:
    return MEASURES[measure][0]


def style_of(measure: str) -> str:
    return STYLES.get(measure, "number")


def written(value: Any, style: str = "number") -> str:
    if value is None:
        return UNKNOWN
    if style not in FORMATS:
        return ("yes" if value else "no") if isinstance(value, bool) else str(value)
    if style == "p" and value < 0.001:
        return "< 0.001"
    return format(value, "z" + FORMATS[style]).replace("-", "−")


def interval(low: float | None, high: float | None, style: str = "number", kind: str | None = None) -> str:
    """The spread of random splits is named as such, lest it pass for a confidence interval."""
    if low is None or high is None:
        return ""
    return f"{'spread ' * (kind == 'spread')}{written(low, style)} to {written(high, style)}"


def stated(found: Figure) -> str:
    """A figure as a paper gives it."""
    if reason := found["undefined"]:
        return f"undefined ({reason[0].lower()}{reason[1:].rstrip('.')})"
    ends = interval(found["low"], found["high"], "short") if found.get("range") != "spread" else ""
    return written(found["value"], "short") + (ends and f" (95% CI {ends})")


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'' if count == 1 else 's'}"


def one_line(text: str, length: int | None = None) -> str:
    """A user's text without line breaks and control characters, perhaps cut short."""
    kept = text if length is None else text[: 4 * length]
    line = " ".join(CONTROL.sub(" ", kept).split())
    return line if length is None or len(line) <= length else line[: length - 1].rstrip() + "…"
