"""An evaluation as plain text."""

from collections.abc import Iterator, Sequence
from typing import Any, cast

from agreement.stats.results import Figure
from classifiers.display.rows import by_parts, side_by_side
from classifiers.estimators.evaluation.verdict import MEASURES, on_ablation, on_comparison, shown
from classifiers.estimators.results import Evaluation


def _cell(value: Any) -> str:
    """On one line, and without the control characters that a terminal would obey."""
    if isinstance(value, dict):
        return shown(cast(Figure, value))
    text = f"{value:.3f}" if isinstance(value, float) else "" if value is None else str(value)
    return "".join(sign if sign.isprintable() else " " for sign in text)


def columns(head: Sequence[str], rows: Sequence[Sequence[Any]]) -> Iterator[str]:
    if rows:
        lines = [[_cell(value) for value in row] for row in (head, *rows)]
        widths = [max(map(len, column)) for column in zip(*lines, strict=True)]
        yield ""
        for line in lines:
            yield "  ".join(map(str.ljust, line, widths)).rstrip()


def summary(result: Evaluation) -> Iterator[str]:
    yield from (result["verdict"]["title"], result["verdict"]["text"], "")
    yield (
        f"{result['model']}, {result['method']['description']}: {result['counts']['held_out']:,} held-out "
        f"examples, 95% intervals, seed {result['seed']}"
    )
    yield from _scores(result)
    yield from _experiments(result)
    yield from _insights(result)


def _scores(result: Evaluation) -> Iterator[str]:
    key, baseline = result["headline"], result["baseline"]
    overall = side_by_side(result["measures"], baseline["measures"], result["gain"])
    rows: list[Any] = [[*row, shown(gain, "+")] for *row, gain in overall]
    yield from columns(["Measure", result["model"], f"Baseline ({baseline['model']})", "Difference"], rows)
    if reason := result["measures"][key]["undefined"]:
        yield f"{MEASURES[key]} is undefined. {reason}"
    for name, title, measure, parts in by_parts(result):
        rows = [[part, own["n"], own, base] for part, own, base in parts]
        yield from columns(["Group" if name == "groups" else title, "n", measure, "Baseline"], rows)
    rows = [[label, own["f1"]["n"], *own.values()] for label, own in result["labels"].items()]
    yield from columns(["Label", "n", "Precision", "Recall", "F1"], rows)
    if confusion := result["confusion"]:
        rows = [[label, *row] for label, row in zip(confusion["labels"], confusion["counts"], strict=True)]
        yield from columns(["True \\ predicted", *confusion["labels"]], rows)
    rows = [
        [tenth["confidence"], "{right:.3f} ({right_low:.3f} to {right_high:.3f})".format(**tenth), tenth["n"]]
        for tenth in result["calibration"]
    ]
    yield from columns(["Confidence", "Right", "n"], rows)


def _experiments(result: Evaluation) -> Iterator[str]:
    headline = MEASURES[result["headline"]]
    rows: list[Any] = [
        [part["without"], part["score"], shown(part["change"], "+")] for part in result["ablation"]
    ]
    yield from columns(["Without", headline, "Change"], rows)
    if rows:
        yield on_ablation(result["ablation"])
    if curve := result["learning_curve"]:
        rows = [[point["examples"], point["score"]] for point in curve["points"]]
        yield from columns(["Training examples", headline], rows)
        yield curve["advice"]
    rows = [
        [pair["trained_on"], pair["tested_on"], pair["score"], pair["baseline"]]
        for pair in result["cross_target"]
    ]
    yield from columns(["Trained on", "Tested on", headline, "Baseline"], rows)
    rows = [[part["title"], MEASURES[part["measure"]], part["score"]] for part in result["details"]]
    yield from columns(["In detail", "Measure", "Score"], rows)
    if rival := result["comparison"]:
        rows = side_by_side(result["measures"], rival["measures"], rival["oracle"])
        yield from columns(["Measure", result["model"], rival["model"], "Oracle of both"], rows)
        yield on_comparison(rival, headline)


def _insights(result: Evaluation) -> Iterator[str]:
    rows = [
        [told["target"], told["label"], ", ".join(_feature(feature) for feature in told["features"])]
        for told in result["telling_features"]
        if told["features"] and result["guessing"]["ruled_out"]
    ]
    yield from columns(["Target", "Label", "Most telling features"], rows)
    rows = [
        [error[name] for name in ("item", "label", "predicted", "confidence")]
        + [(error["text"] or error["annotator"])[:80]]
        for error in result["errors"]
    ]
    yield from columns(["Item", "Label", "Predicted", "Confidence", "Worst errors"], rows)
    rows = [
        [label, *list(own.values())[:-1], sum(own["lexicon_hits"].values())]
        for label, own in result["profile"].items()
    ]
    head = ["Corpus", "Texts", "Tokens", "Vocabulary", "Type–token ratio", "At equal size", "Lexicon hits"]
    yield from columns(head, rows)


def _feature(feature: dict[str, Any]) -> str:
    name, own = feature["set"], feature["feature"]
    return {"words": own, "characters": f"[{own}]"}.get(name, f"{name}: {own}")
