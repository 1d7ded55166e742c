"""An evaluation's charts, drawn by the same code as a report's."""

from dataclasses import asdict
from typing import Any

from agreement.display.blocks import Chart
from agreement.display.charts.plots import ranges, trend
from agreement.display.tables import flat
from agreement.stats.results import Measures
from classifiers.estimators.evaluation.verdict import MEASURES
from classifiers.estimators.results import ConfusionMatrix, CrossTarget, CurvePoint, Evaluation
from studies.documents.section import suggestion
from studies.errors import Missing


def charts_of(result: Evaluation) -> dict[str, Chart]:
    key = result["headline"]
    measure, rival = MEASURES[key], result["comparison"]
    scores = {result["model"]: result["measures"]}
    if rival:
        scores |= {f"{rival['model']} (other)": rival["measures"], "oracle of both": rival["oracle"]}
    scores["baseline"] = result["baseline"]["measures"]

    targets, groups = (
        {part: own["measures"][key] for part, own in parts.items()}
        for parts in (result["targets"], result["groups"])
    )
    curve, sides = result["learning_curve"], {name: own[key] for name, own in scores.items()}
    changes = {f"no {part['without']}": part["change"] for part in result["ablation"]}
    charts = [
        _confusion(result["confusion"]),
        _calibration(result["calibration"]),
        curve_chart(curve["points"], measure, "Training examples") if curve else None,
        _ranges("ablation", "Leaving a feature set out", changes, f"Change in {measure}"),
        _ranges("targets", f"{measure} of each target", targets, measure),
        _ranges("groups", f"{measure} of each group", groups, measure),
        _cross_target(result["cross_target"], measure),
        _ranges("comparison", "Side by side", sides, measure) if rival else None,
    ]
    return {chart.key: chart for chart in charts if chart}


def find_chart(result: Evaluation, key: str) -> dict[str, Any]:
    charts = charts_of(result)
    if key not in charts:
        raise Missing(f"This evaluation has no chart “{key}”. {suggestion(key, charts)}")
    return asdict(charts[key])


def _ranges(key: str, title: str, figures: Measures, axis: str) -> Chart | None:
    rows = [{"name": name, **flat("score", figure)} for name, figure in figures.items()]
    return ranges(key, title, rows, "name", "score", axis)


def _confusion(confusion: ConfusionMatrix | None) -> Chart | None:
    if not confusion:
        return None
    labels, counts = confusion["labels"], confusion["counts"]
    data = {"rows": labels, "columns": labels, "cells": counts, "span": [0, max(map(max, counts))]}
    right, total = sum(row[place] for place, row in enumerate(counts)), sum(map(sum, counts))
    said = f"Of {total:,} held-out examples, {right:,} lie on the diagonal and are predicted rightly."
    data |= {"style": "count", "x": "Predicted", "y": "In the release"}
    return Chart("confusion", "Confusion matrix", "heat", data, said)


def _calibration(tenths: list[dict[str, float]]) -> Chart | None:
    if len(tenths) < 2:
        return None
    points = [(tenth["confidence"], tenth["right"]) for tenth in tenths]
    said = "; ".join(f"{right:.0%} right at a confidence of {sure:.0%}" for sure, right in points)
    data = {"points": points, "x": "Confidence", "y": "Share that is right", "diagonal": True}
    note = "On the dashed line, the confidence is the chance of being right."
    return Chart("calibration", "Can its confidence be trusted?", "scatter", data, f"{said}.", note)


def curve_chart(points: list[CurvePoint], measure: str, axis: str) -> Chart | None:
    rows = [{"last": point["examples"], **flat("score", point["score"])} for point in points]
    if chart := trend("learning-curve", "Learning curve", rows, "score", measure):
        chart.data["x"] = axis
    return chart


def _cross_target(pairs: list[CrossTarget], measure: str) -> Chart | None:
    scores = {(pair["trained_on"], pair["tested_on"]): pair["score"]["value"] for pair in pairs}
    if not (known := [score for score in scores.values() if score is not None]):
        return None
    names = list(dict.fromkeys(trained_on for trained_on, _ in scores))
    cells = [[scores.get((row, column)) for column in names] for row in names]
    data = {"rows": names, "columns": names, "cells": cells, "span": [min(0, *known), 1], "style": "number"}
    said = f"Across targets, {measure} runs from {min(known):.2f} to {max(known):.2f}."
    data |= {"x": "Tested on", "y": "Trained on"}
    return Chart("cross-target", f"{measure} across targets", "heat", data, said)
