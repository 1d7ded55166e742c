"""An evaluation's answer in a sentence: does the model beat its baseline?"""

from typing import Any

from classifiers.summary import MEASURES, shown

TITLES = {
    "better": "Better than the baseline",
    "unclear": "Not clearly better than the baseline",
    "worse": "Worse than the baseline",
}
ADVICE = {
    "better": "",
    "unclear": " Do not rely on it yet: label more items, or try another model.",
    "worse": " Do not use it: label more items, or try another model.",
}


def verdict_of(result: dict[str, Any]) -> dict[str, str]:
    """It goes by the paired interval of the difference. Scores go by their error, since the baseline of a
    constant has no correlation."""
    key = "mae" if "mae" in result["measures"] else result["headline"]
    gain, sign = result["gain"][key], -1 if key == "mae" else 1
    if gain["undefined"]:
        return {"level": "unclear", "title": TITLES["unclear"], "text": gain["undefined"]}
    low, high = sorted([sign * gain["low"], sign * gain["high"]])
    level = "better" if low > 0 else "worse" if high < 0 else "unclear"
    baseline = result["baseline"]
    text = (
        f"{MEASURES[key]} is {result['measures'][key]['value']:.3f} on examples that it had not seen, against "
        f"{baseline['measures'][key]['value']:.3f} for the {baseline['model']} baseline: a difference of "
        f"{shown(gain, '+')}.{ADVICE[level]}"
    )
    return {"level": level, "title": TITLES[level], "text": text}
