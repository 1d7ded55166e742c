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


def label_verdict(report: Json) -> Json:
    """By Krippendorff's thresholds for α: 0.8 to rely on data, 0.667 for tentative conclusions."""
    alpha = report["measures"]["krippendorff_alpha"]
    if alpha["undefined"] and alpha["n"] >= FEWEST_ITEMS:
        advice = "Add items that call for other labels, and check that annotators are not repeating one key."
        return _verdict("undefined", alpha["undefined"], "krippendorff_alpha", [(1, "vary_items", advice)])
    if alpha["undefined"] or alpha["n"] < FEWEST_ITEMS:
        reason = alpha["undefined"] or f"Items with two or more answers so far: {alpha['n']}."
        advice = f"Collect two or more answers on at least {FEWEST_ITEMS} items; 50 give a steadier figure."
        return _too_early(reason, "krippendorff_alpha", advice)
    level, value = _level(alpha["value"]), alpha["value"]
    headline = {
        "reliable": "Annotators agree well enough to rely on these labels",
        "tentative": "Annotators agree well enough for tentative conclusions only",
        "unreliable": "Annotators agree too little to rely on these labels",
    }[level] + f" (α = {_two(value)}, 95% interval {_range(alpha)})."
    if (on_targets := report["measures"].get("masi_alpha")) and not on_targets["undefined"]:
        headline += f" That is for the overall stance; on specific targets, α is {_two(on_targets['value'])}."
    found = _on_precision(alpha) + _on_annotators(report, value) + _on_parts(report, value)
    found += _on_time(report, "krippendorff_alpha")
    if level != "reliable":
        found += _on_labels(report, value)
        text = "Read the most disputed items, and add a rule or an example to the instructions for each kind."
        found.append((0.02, "review_disputed", text))
    return _verdict(level, headline, "krippendorff_alpha", found)


def score_verdict(report: Json) -> Json:
    """For opinions and rankings people may differ; what counts is whether the scores would repeat."""
    half, counts = report["measures"]["split_half"], report["counts"]
    if half["undefined"] or counts["judgments"] < 3 * FEWEST_ITEMS or counts["annotators"] == 1:
        reason = half["undefined"] or f"Answers so far: {counts['judgments']}."
        reason = "Only one person has answered." if counts["annotators"] == 1 else reason
        return _too_early(reason, "split_half", "Collect answers from more participants on the same items.")
    level, value = _level(half["value"]), half["value"]
    headline = f"{STABILITY[level]} (split-half r = {_two(value)})."
    found = _on_time(report, "agreement_with_rest")
    if value <= 0.1:
        text = "The halves barely correlate. Collect more answers, and check that the items really differ."
        found.append((1, "more_answers", text))
    elif level != "reliable":
        factor = RELIABLE * (1 - value) / (value * (1 - RELIABLE))
        more = math.ceil(counts["judgments"] * (factor - 1))
        text = f"Collect about {more:,} more answers; by the Spearman–Brown formula r would reach {RELIABLE}."
        found.append((1, "more_answers", text))
    elif half["low"] < TENTATIVE:
        text = f"More answers would make this surer: r runs from {_range(half)} between random splits."
        found.append((1, "more_answers", text))
    if unseen := sum(not row["judgments"] for row in report["items"]):
        found.append((0.5, "unseen_items", f"Keep the round open. Items without an answer yet: {unseen:,}."))
    for name, weak in _weakest(report["topics"], "split_half", min(value, TENTATIVE)):
        text = f"Collect more answers on the topic “{name}”, whose split-half r is {_two(weak['value'])}."
        found.append((0.1, "weak_topic", text))
    # Only in a ranking does chance set a bar. Somebody who disagrees with most people has an opinion.
    random = [row for row in report["annotators"] if row.get("no_better_than_chance")]
    if (random and level != "reliable") or 0 < len(random) < len(report["annotators"]) / 2:
        text = (
            f"Look at the answers of {_names(random)}: they fit the others’ ranking no better than chance. "
            "That can be carelessness or another view, so read them before you exclude anybody."
        )
        found.append((0.2, "check_annotators", text))
    return _verdict(level, headline, "split_half", found)


def model_verdict(report: Json) -> Json:
    """For adaptive rankings, by the share of the true scores' variance that the model's scores explain."""
    found, counts = report["measures"]["model_reliability"], report["counts"]
    if found["undefined"] or counts["judgments"] < max(3 * FEWEST_ITEMS, len(report["items"]) / 2):
        reason = found["undefined"] or f"Answers so far: {counts['judgments']}."
        return _too_early(
            reason, "model_reliability", "Keep the round open until each item has been shown twice."
        )
    level, advice = _level(found["value"]), list[Advice]()
    headline = f"{STABILITY[level]} (reliability {found['value']:.2f}, 95% interval {_range(found)})."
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
        text = f"Look at the answers of {_names(careless)}: they follow no ranking, and already count less."
        advice.append((0.2, "check_annotators", text))
    return _verdict(level, headline, "model_reliability", advice)


def _level(value: float) -> str:
    return "reliable" if value >= RELIABLE else "tentative" if value >= TENTATIVE else "unreliable"


def _verdict(level: str, headline: str, measure: str, found: list[Advice]) -> Json:
    advice = [{"code": code, "text": text} for _, code, text in sorted(found, reverse=True)[:MOST_ADVICE]]
    return {"level": level, "headline": headline, "measure": measure, "advice": advice}


def _too_early(reason: str, measure: str, advice: str) -> Json:
    return _verdict("too_early", f"It is too early to tell. {reason}", measure, [(1, "more_answers", advice)])


def _two(value: float) -> str:
    return f"{value:z.2f}".replace("-", "−")


def _range(found: Json) -> str:
    return "unknown" if found["low"] is None else f"{_two(found['low'])} to {_two(found['high'])}"


def _names(people: list[Json]) -> str:
    more = f" and {len(people) - 3} more" if len(people) > 3 else ""
    return ", ".join(row["annotator"] for row in people[:3]) + more


def _on_precision(alpha: Json) -> list[Advice]:
    if alpha["low"] is None or (width := alpha["high"] - alpha["low"]) < 0.15 or alpha["low"] >= RELIABLE:
        return []
    needed = math.ceil(alpha["n"] * (width / 0.1) ** 2 / 10) * 10
    text = f"α is still uncertain. About {needed:,} items with two or more answers would narrow it to ±0.05."
    return [(width / 4 if alpha["high"] >= TENTATIVE else 0.01, "more_items", text)]


def _on_annotators(report: Json, alpha: float) -> list[Advice]:
    people = [
        row
        for row in report["annotators"]
        if row["compared"] >= FEWEST_COMPARED and row["alpha_without"] is not None
    ]
    if len(people) < 3:
        return []
    typical = sorted(row["agreement_with_rest"] for row in people)[len(people) // 2]
    odd = [
        row
        for row in people
        # Somebody always differs most. Where all agree well, that alone is no reason to name them.
        if (alpha < RELIABLE and row["alpha_without"] > alpha + 0.05)
        or (row["alpha_without"] > alpha and row["agreement_with_rest_high"] < typical - 0.05)
    ]
    odd.sort(key=lambda row: -row["alpha_without"])
    gain = sum(row["alpha_without"] - alpha for row in odd)
    if gain < 0.01:
        return []
    text = (
        f"Look at the answers of {_names(odd)}, which differ most from the others’. Without "
        f"{odd[0]['annotator']}, α would be {_two(odd[0]['alpha_without'])}. Retrain before excluding."
    )
    return [(gain * 1.5, "check_annotators", text)]


def _on_labels(report: Json, alpha: float) -> list[Advice]:
    found = []
    if pairs := (report["confusion"] or {}).get("pairs"):
        pair = pairs[0]
        text = f"Explain the difference between “{pair['first']}” and “{pair['second']}”, with examples."
        if len(report["labels"]) > 2:
            text += f" This pair causes {pair['share_of_disagreement']:.0%} of the disagreement."
        gain = (pair["alpha_if_merged"] or alpha) - alpha
        if gain > 0.02:
            text += f" Merging the two would give α = {_two(pair['alpha_if_merged'])}."
        found.append((max(gain, 0.04), "clarify_labels", text))
    ac1 = report["measures"]["gwet_ac1"]["value"]
    for label, row in report["labels"].items():
        if row["share"] >= 0.8 and ac1 is not None and ac1 - alpha > 0.2:
            text = (
                f"Add items that call for the rarer labels. “{label}” makes up {row['share']:.0%} of the "
                f"answers, which holds α down although most answers agree (Gwet’s AC1 = {_two(ac1)})."
            )
            found.append(((ac1 - alpha) / 2, "balance_labels", text))
    return found


def _weakest(section: Json, measure: str, bar: float) -> list[tuple[str, Json]]:
    """The weakest part, if it lies clearly below the bar."""
    weak = [
        (name, found)
        for name, part in section.items()
        if (found := part["measures"][measure])["high"] is not None
        and found["n"] >= FEWEST_ITEMS
        and found["high"] < bar
    ]
    return sorted(weak, key=lambda entry: entry[1]["value"])[:1]


def _on_parts(report: Json, alpha: float) -> list[Advice]:
    found = []
    for section, word, bar in (
        ("topics", "topic", min(alpha, RELIABLE)),
        ("targets", "target", min(alpha, RELIABLE)),
        ("span_targets", "specific target", TENTATIVE),
    ):
        for name, weak in _weakest(report.get(section, {}), "krippendorff_alpha", bar):
            text = f"Describe the {word} “{name}” better, with examples: its α is only {_two(weak['value'])}."
            found.append(((bar - weak["value"]) / len(report[section]) + 0.03, f"weak_{section[:-1]}", text))
    return found


def _on_time(report: Json, measure: str) -> list[Advice]:
    series = [row["measures"][measure] for row in report["over_time"] if measure in row["measures"]]
    series = [found for found in series if found["low"] is not None]
    if len(series) < 2 or series[-1]["high"] >= series[0]["low"]:
        return []
    first, last = series[0]["value"], series[-1]["value"]
    text = (
        f"Agreement fell from {_two(first)} in the first answers to {_two(last)} in the latest. Look for tired "
        "or new annotators, or harder items; breaks and a cap per person can help."
    )
    return [((first - last) / 2, "drift", text)] if first - last > 0.05 else []
