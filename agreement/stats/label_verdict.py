"""The verdict on labels, ratings and spans, and its advice."""

import math

from .figures import Json
from .verdict import (
    FEWEST_COMPARED,
    FEWEST_ITEMS,
    RELIABLE,
    TENTATIVE,
    Advice,
    in_range,
    level_of,
    names_of,
    on_time,
    too_early,
    two_places,
    verdict,
    weakest,
)


def label_verdict(report: Json) -> Json:
    """By Krippendorff's thresholds for α: 0.8 to rely on data, 0.667 for tentative conclusions."""
    alpha = report["measures"]["krippendorff_alpha"]
    if alpha["undefined"] and alpha["n"] >= FEWEST_ITEMS:
        advice = "Add items that call for other labels, and check that annotators are not repeating one key."
        return verdict("undefined", alpha["undefined"], "krippendorff_alpha", [(1, "vary_items", advice)])
    if alpha["undefined"] or alpha["n"] < FEWEST_ITEMS:
        reason = alpha["undefined"] or f"Items with two or more answers so far: {alpha['n']}."
        advice = f"Collect two or more answers on at least {FEWEST_ITEMS} items; 50 give a steadier figure."
        return too_early(reason, "krippendorff_alpha", advice)
    level, value = level_of(alpha["value"]), alpha["value"]
    headline = {
        "reliable": "Annotators agree well enough to rely on these labels",
        "tentative": "Annotators agree well enough for tentative conclusions only",
        "unreliable": "Annotators agree too little to rely on these labels",
    }[level] + f" (α = {two_places(value)}, 95% interval {in_range(alpha)})."
    if (on_targets := report["measures"].get("masi_alpha")) and not on_targets["undefined"]:
        headline += (
            f" That is for the overall stance; on specific targets, α is {two_places(on_targets['value'])}."
        )
    found = _on_precision(alpha) + _on_annotators(report, value) + _on_parts(report, value)
    found += on_time(report, "krippendorff_alpha")
    if level != "reliable":
        found += _on_labels(report, value)
        text = "Read the most disputed items, and add a rule or an example to the instructions for each kind."
        found.append((0.02, "review_disputed", text))
    return verdict(level, headline, "krippendorff_alpha", found)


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
        f"Look at the answers of {names_of(odd)}, which differ most from the others’. Without "
        f"{odd[0]['annotator']}, α would be {two_places(odd[0]['alpha_without'])}. Retrain before excluding."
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
            text += f" Merging the two would give α = {two_places(pair['alpha_if_merged'])}."
        found.append((max(gain, 0.04), "clarify_labels", text))
    ac1 = report["measures"]["gwet_ac1"]["value"]
    for label, row in report["labels"].items():
        if row["share"] >= 0.8 and ac1 is not None and ac1 - alpha > 0.2:
            text = (
                f"Add items that call for the rarer labels. “{label}” makes up {row['share']:.0%} of the "
                f"answers, which holds α down although most answers agree (Gwet’s AC1 = {two_places(ac1)})."
            )
            found.append(((ac1 - alpha) / 2, "balance_labels", text))
    return found


def _on_parts(report: Json, alpha: float) -> list[Advice]:
    found = []
    for section, word, bar in (
        ("topics", "topic", min(alpha, RELIABLE)),
        ("targets", "target", min(alpha, RELIABLE)),
        ("span_targets", "specific target", TENTATIVE),
    ):
        for name, weak in weakest(report.get(section, {}), "krippendorff_alpha", bar):
            text = f"Describe the {word} “{name}” better, with examples: its α is only {two_places(weak['value'])}."
            found.append(((bar - weak["value"]) / len(report[section]) + 0.03, f"weak_{section[:-1]}", text))
    return found
