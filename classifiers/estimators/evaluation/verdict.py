"""An evaluation's answers in sentences: does the model beat its baseline, or another model?"""

from agreement.stats.results import Figure
from classifiers.estimators.results import Ablation, EvaluationVerdict, HeldOutScores, Level, ModelComparison

MEASURES = {
    "f_avg": "F_avg",
    "macro_f1": "Macro-F1",
    "micro_f1": "Micro-F1",
    "accuracy": "Accuracy",
    "pearson_r": "Pearson r",
    "mae": "Mean absolute error",
    "rmse": "Root mean squared error",
    "cross_entropy": "Cross-entropy",
}
LOSSES = ("mae", "rmse", "cross_entropy")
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


def direction(measure: str) -> int:
    """1 if more is better, and -1 if less is."""
    return -1 if measure in LOSSES else 1


def shown(figure: Figure, sign: str = "") -> str:
    if figure["undefined"]:
        return "undefined"
    return f"{figure['value']:{sign}.3f} ({figure['low']:{sign}.3f} to {figure['high']:{sign}.3f})"


def verdict_of(result: HeldOutScores) -> EvaluationVerdict:
    """It goes by the paired interval of the difference, and "better" also by the test against guessing.

    Scores go by their error, since the baseline of a constant has no correlation.
    """
    key = "mae" if "mae" in result["measures"] else result["headline"]
    gain, sign = result["gain"][key], direction(key)
    if gain["low"] is None or gain["high"] is None:
        return {"level": "unclear", "title": TITLES["unclear"], "text": str(gain["undefined"])}
    low, high = sorted([sign * gain["low"], sign * gain["high"]])
    baseline, guessing = result["baseline"], result["guessing"]
    level: Level = "better" if low > 0 and guessing["ruled_out"] else "worse" if high < 0 else "unclear"
    text = (
        f"{MEASURES[key]} is {result['measures'][key]['value']:.3f} on examples that it had not seen, against "
        f"{baseline['measures'][key]['value']:.3f} for the {baseline['model']} baseline: a difference of "
        f"{shown(gain, '+')}."
    )
    if key == "cross_entropy":
        text += " Lower is better."
        if low > 0 and not guessing["ruled_out"]:
            text += (
                f" But it has not been shown to learn anything from the texts (p = {guessing['p']:.2f}): knowing "
                "how often each person gives a label can beat that baseline too."
            )
    elif low > 0 and not guessing["ruled_out"]:
        text += (
            " But guessing can beat that baseline too, and this model’s answers are not clearly better than "
            f"the same answers shuffled (p = {guessing['p']:.2f})."
        )
    return {"level": level, "title": TITLES[level], "text": text + ADVICE[level]}


def on_comparison(rival: ModelComparison, measure: str) -> str:
    difference, p = rival["difference"], rival["p"]
    if difference["low"] is None or difference["high"] is None or p is None:
        return f"The two cannot be told apart by {measure}. {difference['undefined'] or ''}".strip()
    said = {"this": "This model is better", "other": "The other model is better"}
    text = (
        f"{said.get(rival['better'] or '', 'Neither is clearly better')}: the difference in {measure} is "
        f"{shown(difference, '+')}, with p = {p:.3f} in a paired bootstrap test."
    )
    if not rival["better"] and difference["low"] * difference["high"] > 0:
        text += " The one that is ahead has not been shown to do better than guessing."
    if mcnemar := rival["mcnemar"]:
        text += (
            " Only this one is right on {only_first_right:,} examples, and only the other on "
            "{only_second_right:,}".format(**mcnemar)
        )
        text += f" (McNemar’s p = {mcnemar['p']:.3g})." if mcnemar["holds"] else "."
    return text


def on_ablation(parts: list[Ablation]) -> str:
    tested = "after Holm’s correction for the number of sets"
    if names := [part["without"] for part in parts if part["matters"]]:
        return f"The model does clearly worse without {' or without '.join(names)}, {tested}."
    return f"No set has been shown to matter by itself, {tested}. Sets can stand in for each other."
