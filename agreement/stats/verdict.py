"""A plain verdict on a report, and the changes most likely to help.

Advice is ranked by a rough estimate of what it would add to the leading figure. The estimate only orders the
advice; every number in the text is taken from the report.
"""

import math

from .figures import Json

RELIABLE = 0.8
TENTATIVE = 0.667
FEWEST_ITEMS = 10
FEWEST_COMPARED = 10
MOST_ADVICE = 3
STABILITY = {
    "reliable": "The scores are stable: other participants would give much the same ones",
    "tentative": "The scores show the broad order, but items close together could change places",
    "unreliable": "The scores are not stable: other participants could give quite different ones",
}

Advice = tuple[float, str, str]


def score_verdict(report: Json) -> Json:
    """For opinions and rankings people may differ; what counts is whether the scores would repeat."""
    half, counts = report["measures"]["split_half"], report["counts"]
    if half["undefined"] or counts["judgments"] < 3 * FEWEST_ITEMS or counts["annotators"] == 1:
        reason = half["undefined"] or f"Answers so far: {counts['judgments']}."
        reason = "Only one person has answered." if counts["annotators"] == 1 else reason
        return too_early(reason, "split_half", "Collect answers from more participants on the same items.")
    level, value = level_of(half["value"]), half["value"]
    headline = f"{STABILITY[level]} (split-half r = {two_places(value)})."
    found = on_time(report, "agreement_with_rest")
    if value <= 0.1:
        text = "The halves barely correlate. Collect more answers, and check that the items really differ."
        found.append((1, "more_answers", text))
    elif level != "reliable":
        factor = RELIABLE * (1 - value) / (value * (1 - RELIABLE))
        more = math.ceil(counts["judgments"] * (factor - 1))
        text = f"Collect about {more:,} more answers; by the Spearman–Brown formula r would reach {RELIABLE}."
        found.append((1, "more_answers", text))
    elif half["low"] < TENTATIVE:
        text = f"More answers would make this surer: r runs from {in_range(half)} between random splits."
        found.append((1, "more_answers", text))
    if unseen := sum(not row["judgments"] for row in report["items"]):
        found.append((0.5, "unseen_items", f"Keep the round open. Items without an answer yet: {unseen:,}."))
    for name, weak in weakest(report["topics"], "split_half", min(value, TENTATIVE)):
        text = (
            f"Collect more answers on the topic “{name}”, whose split-half r is {two_places(weak['value'])}."
        )
        found.append((0.1, "weak_topic", text))
    # Only in a ranking does chance set a bar. Somebody who disagrees with most people has an opinion.
    random = [row for row in report["annotators"] if row.get("no_better_than_chance")]
    if (random and level != "reliable") or 0 < len(random) < len(report["annotators"]) / 2:
        text = (
            f"Look at the answers of {names_of(random)}: they fit the others’ ranking no better than chance. "
            "That can be carelessness or another view, so read them before you exclude anybody."
        )
        found.append((0.2, "check_annotators", text))
    return verdict(level, headline, "split_half", found)


def model_verdict(report: Json) -> Json:
    """For adaptive rankings, by the share of the true scores' variance that the model's scores explain."""
    found, counts = report["measures"]["model_reliability"], report["counts"]
    if found["undefined"] or counts["judgments"] < max(3 * FEWEST_ITEMS, len(report["items"]) / 2):
        reason = found["undefined"] or f"Answers so far: {counts['judgments']}."
        return too_early(
            reason, "model_reliability", "Keep the round open until each item has been shown twice."
        )
    level, advice = level_of(found["value"]), list[Advice]()
    headline = f"{STABILITY[level]} (reliability {found['value']:.2f}, 95% interval {in_range(found)})."
    if counts["annotators"] == 1:
        headline = f"These are the scores of one person, and say nothing of others (reliability {found['value']:.2f})."
        level = "too_early"
    if found["value"] <= 0.1:
        advice.append(
            (1, "more_answers", "The answers are close to random. Check that the items really differ.")
        )
    elif found["value"] < RELIABLE:
        factor = RELIABLE * (1 - found["value"]) / (found["value"] * (1 - RELIABLE))
        text = f"About {math.ceil(counts['judgments'] * factor):,} judgments in all would reach {RELIABLE}."
        advice.append((1, "more_answers", text))
    if careless := [row for row in report["annotators"] if row["weight"] < 0.5]:
        text = f"Look at the answers of {names_of(careless)}: they follow no ranking, and already count less."
        advice.append((0.2, "check_annotators", text))
    return verdict(level, headline, "model_reliability", advice)


def level_of(value: float) -> str:
    return "reliable" if value >= RELIABLE else "tentative" if value >= TENTATIVE else "unreliable"


def verdict(level: str, headline: str, measure: str, found: list[Advice]) -> Json:
    advice = [{"code": code, "text": text} for _, code, text in sorted(found, reverse=True)[:MOST_ADVICE]]
    return {"level": level, "headline": headline, "measure": measure, "advice": advice}


def too_early(reason: str, measure: str, advice: str) -> Json:
    return verdict("too_early", f"It is too early to tell. {reason}", measure, [(1, "more_answers", advice)])


def two_places(value: float) -> str:
    return f"{value:z.2f}".replace("-", "−")


def in_range(found: Json) -> str:
    return "unknown" if found["low"] is None else f"{two_places(found['low'])} to {two_places(found['high'])}"


def names_of(people: list[Json]) -> str:
    more = f" and {len(people) - 3} more" if len(people) > 3 else ""
    return ", ".join(row["annotator"] for row in people[:3]) + more


def weakest(section: Json, measure: str, bar: float) -> list[tuple[str, Json]]:
    """The weakest part, if it lies clearly below the bar."""
    weak = [
        (name, found)
        for name, part in section.items()
        if (found := part["measures"][measure])["high"] is not None
        and found["n"] >= FEWEST_ITEMS
        and found["high"] < bar
    ]
    return sorted(weak, key=lambda entry: entry[1]["value"])[:1]


def on_time(report: Json, measure: str) -> list[Advice]:
    series = [row["measures"][measure] for row in report["over_time"] if measure in row["measures"]]
    series = [found for found in series if found["low"] is not None]
    if len(series) < 2 or series[-1]["high"] >= series[0]["low"]:
        return []
    first, last = series[0]["value"], series[-1]["value"]
    text = (
        f"Agreement fell from {two_places(first)} in the first answers to {two_places(last)} in the latest. "
        "Look for tired or new annotators, or harder items; breaks and a cap per person can help."
    )
    return [((first - last) / 2, "drift", text)] if first - last > 0.05 else []
