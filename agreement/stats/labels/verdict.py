"""The verdict on labels, sets, ratings and spans, and its advice. `benchmarks.claims` measures each sentence."""

import math
from collections.abc import Mapping
from statistics import NormalDist, harmonic_mean
from typing import Any, cast

from agreement.stats import verdict
from agreement.stats.figures import Z95
from agreement.stats.reliability.split_half import step_up
from agreement.stats.reliability.suspects import LEVEL, SMALLEST_GAP
from agreement.stats.results import (
    ENDS,
    Figure,
    ItemRow,
    LabelFigures,
    ReportData,
    ReportVerdict,
    Summary,
    Trust,
)
from agreement.stats.verdict import FEWEST_ITEMS, RELIABLE, TENTATIVE, Advice, Bounds, as_judged, names_of

MEASURE = "krippendorff_alpha"
ON_SETS = "masi_alpha"
"""Sets of labels are judged by this, and so are spans that come without an overall stance."""
LEAST_IF_TENTATIVE = 0.5
MARGIN = 1.3
"""On the number of items that would just settle a verdict, which would leave every second study short."""
HEADLINES = {
    "reliable": "Annotators agree well enough to rely on these labels",
    "tentative": "Annotators agree well enough for tentative conclusions",
    "unreliable": "Annotators agree too little to rely on these labels",
    "too_early": "It is too early to tell whether annotators agree well enough",
}


class Alpha(Bounds):
    """An α that is not undefined."""

    n: int
    holds_for: str
    low_by_items: float
    high_by_items: float


def label_verdict(report: ReportData, measure: str = MEASURE) -> ReportVerdict:
    """By Krippendorff's thresholds for α: 0.8 to rely on data, 0.667 for tentative conclusions."""
    figure = report["measures"][measure]
    level, n, reason = trust_in(figure), figure["n"], figure["undefined"]
    if reason and n >= FEWEST_ITEMS:
        advice = "Add items that call for other labels, and check that annotators are not repeating one key."
        return verdict.verdict_of("undefined", reason, measure, [(1, "vary_items", advice)])
    if reason or n < FEWEST_ITEMS:
        advice = f"Collect two or more answers on at least {FEWEST_ITEMS} items; 50 give a steadier figure."
        return verdict.too_early(reason or f"Items with two or more answers so far: {n}.", measure, advice)
    alpha = cast(Alpha, figure)
    value = alpha["value"]
    interval = f"95% interval {as_judged(alpha['low'])} to {as_judged(alpha['high'])}"
    if alpha["holds_for"] == "these_annotators":
        interval += " for these annotators"
    of_sets = report["shape"] == "sets"
    headline = f"{HEADLINES[level]} ({'MASI ' * of_sets}α = {as_judged(value)}, {interval})."
    if level == "tentative" and value >= RELIABLE:
        headline += f" To rely on the labels, the interval must start at {TENTATIVE} or above."
    if of_sets:
        headline += _on_options(report)
    elif measure == ON_SETS:
        headline += " That is for the targets and stances of the spans, wherever they lie."
    elif (on_targets := report["measures"].get(ON_SETS)) and on_targets["value"] is not None:
        headline += (
            f" That is for the overall stance; on specific targets, α is {as_judged(on_targets['value'])}."
        )
    if level != "reliable" and report["level"] != "nominal":
        headline += _on_means(report, figure)
    found = _on_precision(alpha, level) + _on_annotators(report, value) + _on_parts(report, value)
    found += _on_drift(report.get("drift"))
    if value < RELIABLE:
        found += [] if of_sets else _on_confusion(report, value) + _on_balance(report, alpha)
        text = "Read the most disputed items, and add a rule or an example to the instructions for each kind."
        found += [(0.02, "review_disputed", text)] if report["disputed"] else []
    return verdict.verdict_of(level, headline, measure, found)


def trust_in(figure: Figure) -> Trust:
    """The verdict's level. The value names one, and the interval must rule out a much lower or higher α."""
    if figure["undefined"] or figure["n"] < FEWEST_ITEMS:
        return "too_early" if figure["n"] < FEWEST_ITEMS else "undefined"
    alpha = cast(Alpha, figure)
    if alpha["value"] >= RELIABLE and alpha["low"] >= TENTATIVE:
        return "reliable"
    # These labels are as poor or as fair as they are, whatever other annotators might reach.
    if alpha["value"] >= TENTATIVE:
        return "tentative" if alpha["low_by_items"] >= LEAST_IF_TENTATIVE else "too_early"
    return "unreliable" if alpha["high_by_items"] < RELIABLE else "too_early"


def panel_alpha(items: list[ItemRow], alpha: Figure) -> tuple[float, float, float]:
    """The ratings in an item's mean, and the reliability of such means with its lower end."""
    each = harmonic_mean([row["judgments"] for row in items if row["judgments"]] or [1])
    value, low = (float(step_up(alpha[end] or 0, each)) for end in ENDS[:2])
    return each, value, low


def _on_means(report: ReportData, alpha: Figure) -> str:
    """Ratings are used as means, which by Spearman–Brown can be reliable where single ones are not."""
    each, value, low = panel_alpha(report["items"], alpha)
    if value < RELIABLE or low < TENTATIVE:
        return ""
    means = f"The items’ means, of about {each:.0f} ratings each, are reliable (panel α {as_judged(value)})."
    return f" That is for single ratings. {means}"


def _on_options(report: ReportData) -> str:
    """MASI gives little credit for a partial match, and one poor option hides among good ones."""
    known = sorted(
        (value, name)
        for name, part in report["labels"].items()
        if (value := part["measures"][MEASURE]["value"]) is not None
    )
    if len(known) < 2:
        return ""
    ends = " to ".join(f"{as_judged(value)} for “{name}”" for value, name in (known[0], known[-1]))
    return f" That is for the whole set; per option, α runs from {ends}."


def _on_precision(alpha: Alpha, level: Trust) -> list[Advice]:
    value, n = alpha["value"], alpha["n"]
    if level == "too_early" or (level == "tentative" and value >= RELIABLE):
        bar = TENTATIVE if value >= RELIABLE else LEAST_IF_TENTATIVE if value >= TENTATIVE else RELIABLE
        by_items = (alpha["low_by_items"] if value >= TENTATIVE else alpha["high_by_items"]) - value
        whole = alpha["low"] - value if value >= RELIABLE else by_items
        if needed := _items_for(n, by_items, whole, value - bar):
            text = (
                f"About {_round_up(MARGIN * needed - n):,} more items with two or more answers would settle it, if "
                "annotators agree on them as they have so far."
            )
            return [(1, "more_items", text)]
        text = (
            "Annotators differ so much that more items would not settle it. Compare them, or ask more people."
        )
        return [(1, "more_annotators", text)]
    width = alpha["high"] - alpha["low"]
    if width < 0.15 or alpha["low"] >= RELIABLE:
        return []
    if not (needed := _items_for(n, alpha["high_by_items"] - alpha["low_by_items"], width, 0.1)):
        return []
    text = f"α is still uncertain. About {_round_up(needed):,} items with two or more answers would narrow it to ±0.05."
    return [(width / 4 if alpha["high"] >= TENTATIVE else 0.01, "more_items", text)]


def _items_for(n: int, by_items: float, whole: float, wanted: float) -> float | None:
    """How many items shrink a margin to what is wanted. None if the part that people cause takes most of that."""
    room = wanted**2 - max(whole**2 - by_items**2, 0)
    return n * by_items**2 / room if room > wanted**2 / 4 else None


def _round_up(items: float) -> int:
    step = 10 if items < 200 else 50
    return max(math.ceil(items / step), 1) * step


def _on_annotators(report: ReportData, alpha: float) -> list[Advice]:
    odd = [row for row in report["annotators"] if row["differs"] and row["alpha_without"] is not None]
    odd.sort(key=lambda row: -(row["alpha_without"] or 0))
    gain = sum((row["alpha_without"] or 0) - alpha for row in odd)
    if gain < 0.01:
        return []
    text = f"Look at the answers of {names_of(odd)}, which differ from the others’ more than chance explains."
    if (without := odd[0]["alpha_without"] or 0) >= alpha + 0.01:
        text += f" Without {odd[0]['annotator']}, α would be {as_judged(without)}."
    return [(gain * 1.5, "check_annotators", f"{text} Retrain before excluding.")]


def _on_confusion(report: ReportData, alpha: float) -> list[Advice]:
    if not (pairs := (report["confusion"] or {}).get("pairs")):
        return []
    if report["level"] != "nominal":
        return [(0.03, "anchor_scale", "Give an example for each point of the scale in the instructions.")]
    only_two = sum(row["judgments"] > 0 for row in report["labels"].values()) == 2
    marked = [pair for pair in pairs if pair["p_adjusted"] is not None and pair["p_adjusted"] < LEVEL]
    if not only_two and not marked:
        return []
    pair = (marked or pairs)[0]
    text = f"Explain the difference between “{pair['first']}” and “{pair['second']}”, with examples."
    if not only_two:
        text += f" This pair causes {pair['share_of_disagreement']:.0%} of the disagreement."
    gain = (pair["alpha_if_merged"] or alpha) - alpha
    if gain > 0.02:
        text += f" Merging the two would give α = {as_judged(pair['alpha_if_merged'])}."
    return [(max(gain, 0.04), "clarify_labels", text)]


def _on_balance(report: ReportData, alpha: Alpha) -> list[Advice]:
    ac1 = report["measures"]["gwet_ac1"]["value"]
    # People who press one key whatever the text have a high AC1 too, and other items would not help them.
    if ac1 is None or ac1 - alpha["value"] <= 0.2 or alpha["high_by_items"] < 0.2:
        return []
    effect = "which holds α down" if alpha["low_by_items"] > 0 else "so α says little about the others,"
    return [
        (
            (ac1 - alpha["value"]) / 2,
            "balance_labels",
            f"Add items that call for the rarer labels. “{label}” makes up {row['share']:.0%} of the answers, "
            f"{effect} although most answers agree (Gwet’s AC1 = {as_judged(ac1)}).",
        )
        for label, row in report["labels"].items()
        if (row["share"] or 0) >= 0.8
    ]


def _on_parts(report: ReportData, alpha: float) -> list[Advice]:
    found, of_sets = [], report["shape"] == "sets"
    own = ON_SETS if of_sets else MEASURE
    kinds: list[tuple[Mapping[str, Summary | LabelFigures], str, str, str, float]] = [
        (report["topics"], own, "weak_topic", "topic", min(alpha, RELIABLE)),
        (report["targets"], own, "weak_target", "target", min(alpha, RELIABLE)),
        (report.get("span_targets", {}), MEASURE, "weak_span_target", "specific target", TENTATIVE),
        (report["labels"] if of_sets else {}, MEASURE, "weak_option", "option", TENTATIVE),
    ]
    for parts, measure, code, word, bar in kinds:
        if weak := _below(parts, measure, bar):
            name = min(weak, key=weak.__getitem__)
            text = (
                f"Look at the {word} “{name}”: its α is only {as_judged(weak[name])}. Describe it better, "
                "with examples, unless nearly all of its items call for the same answer."
            )
            found.append(((bar - weak[name]) / len(parts) + 0.03, code, text))
    return found


def _below(parts: Mapping[str, Summary | LabelFigures], measure: str, bar: float) -> dict[str, float]:
    """The α of each part that stays below the bar when its interval is widened for the number of parts."""
    known = {
        name: cast(Bounds, one)
        for name, part in parts.items()
        if (one := part["measures"][measure])["high"] is not None and one["n"] >= FEWEST_ITEMS
    }
    widen = NormalDist().inv_cdf(1 - LEVEL / 2 / max(len(known), 1)) / Z95

    def below(one: Bounds) -> bool:
        # Disagreements are counts, whose square roots vary equally much at any level.
        value, high, least = (math.sqrt(max(1 - x, 0)) for x in (one["value"], one["high"], bar))
        return value - widen * (value - high) > least and one["value"] < bar - SMALLEST_GAP

    return {name: one["value"] for name, one in known.items() if below(one)}


def _on_drift(drift: dict[str, Any] | None) -> list[Advice]:
    if not drift or drift["p"] >= LEVEL or (fall := drift["first"] - drift["last"]) <= SMALLEST_GAP:
        return []
    text = (
        f"α fell from {as_judged(drift['first'])} in the first third of the answers to {as_judged(drift['last'])} "
        "in the last. Look for tired or new annotators, or harder items; breaks and a cap per person can help."
    )
    return [(fall / 2, "drift", text)]
