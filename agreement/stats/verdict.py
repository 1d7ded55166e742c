"""The verdict on opinions and rankings, what all verdicts share, and the changes most likely to help.

Advice is ranked by a rough estimate of what it would add to the leading figure. The estimate only orders the
advice; every number in the text is taken from the report.
"""

import math
from collections.abc import Mapping
from typing import Any, cast

from agreement.stats import results
from agreement.stats.figures import Z95
from agreement.stats.reliability.split_half import WELL_JUDGED
from agreement.stats.reliability.suspects import FEWEST_COMPARED
from agreement.stats.results import Bounds, Figure, Measures, ReportData, ReportVerdict, Summary, Trust

RELIABLE = 0.8
TENTATIVE = 0.667
FEWEST_ITEMS = 10
MOST_ADVICE = 3
BROAD_ORDER = 0.4
CARELESS = 0.5
CLEARLY = 0.05
STABILITY = {
    "reliable": "The scores are stable: other participants would give much the same ones",
    "tentative": "The scores show the broad order, but items close together could change places",
    "unreliable": "The scores are not stable: other participants could give quite different ones",
    "too_early": "It is too early to tell whether the scores are stable",
}

Advice = tuple[float, str, str]
"""What it may add, its code and its text."""


def score_verdict(report: ReportData) -> ReportVerdict:
    """For opinions and rankings people may differ; what counts is whether the scores would repeat."""
    measures, counts = report["measures"], report["counts"]
    half, measure = measures["split_half"], stability_measure(measures)
    if half["undefined"] or counts["judgments"] < 3 * FEWEST_ITEMS or counts["annotators"] == 1:
        reason = half["undefined"] or f"Answers so far: {counts['judgments']}."
        reason = "Only one person has answered." if counts["annotators"] == 1 else reason
        return too_early(reason, measure, "Collect answers from more participants on the same items.")
    found = repeat_of(measures[measure], half)
    level = _sure_level(found)
    repeat = f"about {as_judged(found['value'])}, between {as_judged(found['low'])} and {two_places(found['high'])}"
    headline = f"{STABILITY[level]} (a repeat would correlate at {repeat})."
    if measure == WELL_JUDGED:
        headline += (
            f" Items with fewer than {measures[measure]['fewest']} answers are not settled, and are left out of "
            f"this: {measures[measure]['left_out']:,}."
        )
    advice = _on_drift(report) + _on_topics(report["topics"])
    more = "participants" if measure == "spearman_brown_people" else "answers"
    if found["value"] <= 0.2 or (found["value"] < RELIABLE and found["low"] <= 0):
        text = (
            "Nothing shows yet that the items’ scores really differ. More answers will settle their order only if "
            "they do."
        )
        advice.append((1, "more_answers", text))
    elif found["value"] < RELIABLE:
        verb = "Recruit" if more == "participants" else "Collect"
        so_far = (counts["annotators"] or 0) if more == "participants" else counts["judgments"]
        needed = math.ceil(so_far * (_growth_needed(found["value"]) - 1))
        text = (
            f"{verb} about {needed:,} more {more}; by the Spearman–Brown formula that would reach {RELIABLE}."
        )
        advice.append((1, "more_answers", text))
    elif level != "reliable":
        text = (
            f"More {more} would make this surer: a repeat could correlate at anything from {in_range(found)}."
        )
        advice.append((1, "more_answers", text))
    if unseen := sum(not row["judgments"] for row in report["items"]):
        advice.append((0.5, "unseen_items", f"Keep the round open. Items without an answer yet: {unseen:,}."))
    # Only in a ranking does chance set a bar. Somebody who disagrees with most people has an opinion.
    random = [row for row in report["annotators"] if row.get("no_better_than_chance")]
    if (random and level != "reliable") or 0 < len(random) < len(report["annotators"]) / 2:
        text = (
            f"Look at the answers of {names_of(random)}: they fit the others’ ranking no better than chance. "
            "That can be carelessness or another view, so read them before you exclude anybody."
        )
        advice.append((0.2, "check_annotators", text))
    return verdict_of(level, headline, measure, advice)


def _growth_needed(reliability: float) -> float:
    return RELIABLE * (1 - reliability) / (reliability * (1 - RELIABLE))


def stability_measure(measures: Measures) -> str:
    """Spearman–Brown, unless people's own views make it clearly too high, or a few thin items clearly too low."""
    measure = measure_of_all_items(measures)
    usual, without_thin = measures[measure], measures.get(WELL_JUDGED, measures[measure])
    gain = max((without_thin[end] or 0) - (usual[end] or 0) for end in results.ENDS[:2])
    return WELL_JUDGED if gain > CLEARLY else measure


def measure_of_all_items(measures: Measures) -> str:
    usual, by_people = measures["spearman_brown"], measures.get("spearman_brown_people")
    if not by_people or by_people["n"] < usual["n"] / 2:
        return "spearman_brown"
    lower = (by_people["value"] or 0) < (usual["value"] or 0) - CLEARLY
    return "spearman_brown_people" if lower else "spearman_brown"


def repeat_of(whole: Figure, half: Figure | None = None) -> Bounds:
    """How the scores would correlate with a repeat's, from a Spearman–Brown figure: `value`, `low` and `high`.

    The spread of the splits says nothing of how few items there are. Fisher's interval does, so each end is
    the further of the two. Where the halves do not correlate positively, the split-half figure is used.
    """
    value = whole["value"] or 0.0
    r = value / (2 - value) if value or not half else min(half["value"] or 0, 0)
    z, error = math.atanh(max(min(r, 0.999999), -0.999999)), Z95 / math.sqrt(max(whole["n"] - 3, 0.5))
    low, high = (2 * end / (1 + end) for end in (max(math.tanh(z + side), 0) for side in (-error, error)))
    return {"value": value, "low": min(low, whole["low"] or 0), "high": max(high, whole["high"] or 0)}


def follows_no_ranking(weight: Any, answers: Any) -> Any:
    """Whether somebody is named, from the probability that their answers are not random."""
    return (weight < CARELESS) & (answers >= FEWEST_COMPARED)


def _sure_level(found: Bounds) -> Trust:
    """The value's level, as far as the interval bears it out."""
    level = level_of(found["value"])
    if level == "unreliable":
        return level if found["high"] < RELIABLE else "too_early"
    if found["low"] >= TENTATIVE:
        return level
    return "tentative" if found["low"] >= BROAD_ORDER else "too_early"


def model_verdict(report: ReportData) -> ReportVerdict:
    """For adaptive rankings, by the share of the true scores' variance that the model's scores explain."""
    measure, counts = "model_reliability", report["counts"]
    reason = report["measures"][measure]["undefined"]
    if reason or counts["judgments"] < max(3 * FEWEST_ITEMS, len(report["items"]) / 2):
        reason = reason or f"Answers so far: {counts['judgments']}."
        return too_early(reason, measure, "Keep the round open until each item has been shown twice.")
    found = cast(Bounds, report["measures"][measure])
    level, advice = _sure_level(found), list[Advice]()
    headline = (
        f"{STABILITY[level]} (reliability {as_judged(found['value'])}, 95% interval {in_range(found)})."
    )
    if counts["annotators"] == 1:
        headline = f"These are the scores of one person, and say nothing of others (reliability {found['value']:.2f})."
        level = "too_early"
    if found["value"] <= 0.1:
        advice.append(
            (1, "more_answers", "The answers are close to random. Check that the items really differ.")
        )
    elif found["value"] < RELIABLE:
        needed = math.ceil(counts["judgments"] * _growth_needed(found["value"]))
        text = f"About {needed:,} judgments in all would reach {RELIABLE}."
        advice.append((1, "more_answers", text))
    if careless := [
        row for row in report["annotators"] if follows_no_ranking(row["weight"], row["judgments"])
    ]:
        text = f"Look at the answers of {names_of(careless)}: they follow no ranking, and already count less."
        advice.append((0.2, "check_annotators", text))
    return verdict_of(level, headline, measure, advice)


def level_of(value: float) -> Trust:
    return "reliable" if value >= RELIABLE else "tentative" if value >= TENTATIVE else "unreliable"


def verdict_of(level: Trust, headline: str, measure: str, found: list[Advice]) -> ReportVerdict:
    advice = [{"code": code, "text": text} for _, code, text in sorted(found, reverse=True)[:MOST_ADVICE]]
    return {"level": level, "headline": headline, "measure": measure, "advice": advice}


def too_early(reason: str, measure: str, advice: str) -> ReportVerdict:
    return verdict_of(
        "too_early", f"It is too early to tell. {reason}", measure, [(1, "more_answers", advice)]
    )


def two_places(value: float) -> str:
    return f"{value:z.2f}".replace("-", "−")


def as_judged(value: float) -> str:
    """Two decimals, or as many as keep the value on its side of the thresholds: 0.796 is not 0.80."""
    digits = next((one for one in range(2, 7) if level_of(round(value, one)) == level_of(value)), 7)
    return f"{value:z.{digits}f}".replace("-", "−")


def in_range(found: Bounds) -> str:
    return f"{two_places(found['low'])} to {two_places(found['high'])}"


def names_of(people: list[results.AnnotatorRow]) -> str:
    more = f" and {len(people) - 3} more" if len(people) > 3 else ""
    return ", ".join(row["annotator"] for row in people[:3]) + more


def _on_topics(topics: Mapping[str, Summary]) -> list[Advice]:
    """The weakest topic, if it is clearly unstable and clearly weaker than another."""
    found = {
        name: repeat_of(part["measures"]["spearman_brown"], half)
        for name, part in topics.items()
        if (half := part["measures"]["split_half"])["n"] >= FEWEST_ITEMS and not half["undefined"]
    }
    bar = min(max((one["low"] for one in found.values()), default=0), RELIABLE)
    weak = [
        (one["value"], name) for name, one in found.items() if one["high"] < bar and one["value"] < TENTATIVE
    ]
    if not weak:
        return []
    value, name = min(weak)
    text = f"Collect more answers on the topic “{name}”, whose scores repeat at {two_places(value)}."
    return [(0.1, "weak_topic", text)]


def _on_drift(report: ReportData) -> list[Advice]:
    series = [row["measures"].get("agreement_with_rest") for row in report["over_time"]]
    series = [found for found in series if found and found["low"] is not None]
    if len(series) < 2 or series[-1]["high"] >= series[0]["low"]:
        return []
    first, last = series[0]["value"], series[-1]["value"]
    text = (
        f"Agreement fell from {two_places(first)} in the first answers to {two_places(last)} in the latest. "
        "Look for tired or new annotators, or harder items; breaks and a cap per person can help."
    )
    return [((first - last) / 2, "drift", text)] if first - last > 0.05 else []
