"""An evaluation's charts, drawn by the same code as a report's."""

from dataclasses import asdict
from typing import Any

from agreement.display.blocks import Chart
from agreement.display.charts.plots import ranges, trend
from classifiers.estimators.evaluation.verdict import MEASURES
from studies.documents.section import suggestion
from studies.errors import Missing

Json = dict[str, Any]


def charts_of(result: Json) -> dict[str, Chart]:
    key = result["headline"]
    measure, rival = MEASURES[key], result["comparison"]
    scores = {result["model"]: result["measures"]}
    if rival:
        scores |= {f"{rival['model']} (other)": rival["measures"], "oracle of both": rival["oracle"]}
    scores["baseline"] = result["baseline"]["measures"]

    def of_parts(name: str, title: str) -> Chart | None:
        return _ranges(
            name, title, {part: own["measures"][key] for part, own in result[name].items()}, measure
        )

    changes = {f"no {part['without']}": part["change"] for part in result["ablation"]}
    charts = [
        _confusion(result["confusion"]),
        _calibration(result["calibration"]),
        _learning_curve(result["learning_curve"], measure),
        _ranges("ablation", "Leaving a feature set out", changes, f"Change in {measure}"),
        of_parts("targets", f"{measure} of each target"),
        of_parts("groups", f"{measure} of each group"),
        _cross_target(result["cross_target"], measure),
        rival
        and _ranges("comparison", "Side by side", {name: own[key] for name, own in scores.items()}, measure),
    ]
    return {chart.key: chart for chart in charts if chart}


def find_chart(result: Json, key: str) -> Json:
    charts = charts_of(result)
    if key not in charts:
        raise Missing(f"This evaluation has no chart “{key}”. {suggestion(key, charts)}")
    return asdict(charts[key])


def _flat(figure: Json) -> Json:
    return {"score": figure["value"], "score_low": figure["low"], "score_high": figure["high"]}


def _ranges(key: str, title: str, figures: dict[str, Json], axis: str) -> Chart | None:
    rows = [{"name": name, **_flat(figure)} for name, figure in figures.items()]
    return ranges(key, title, rows, "name", "score", axis)


def _confusion(confusion: Json | None) -> Chart | None:
    if not confusion:
        return None
    labels, counts = confusion["labels"], confusion["counts"]
    data = {"rows": labels, "columns": labels, "cells": counts, "span": [0, max(map(max, counts))]}
    right, total = sum(row[place] for place, row in enumerate(counts)), sum(map(sum, counts))
    said = f"Of {total:,} held-out examples, {right:,} lie on the diagonal and are predicted rightly."
    data |= {"style": "count", "x": "Predicted", "y": "In the release"}
    return Chart("confusion", "Confusion matrix", "heat", data, said)


def _calibration(tenths: list[Json]) -> Chart | None:
    if len(tenths) < 2:
        return None
    points = [(tenth["confidence"], tenth["right"]) for tenth in tenths]
    said = "; ".join(f"{right:.0%} right at a confidence of {sure:.0%}" for sure, right in points)
    data = {"points": points, "x": "Confidence", "y": "Share that is right", "diagonal": True}
    note = "On the dashed line, the confidence is the chance of being right."
    return Chart("calibration", "Can its confidence be trusted?", "scatter", data, f"{said}.", note)


def _learning_curve(curve: Json | None, measure: str) -> Chart | None:
    rows = (
        [{"last": point["examples"], **_flat(point["score"])} for point in curve["points"]] if curve else []
    )
    if chart := trend("learning-curve", "Learning curve", rows, "score", measure):
        chart.data["x"] = "Training examples"
    return chart


def _cross_target(pairs: list[Json], measure: str) -> Chart | None:
    scores = {(pair["trained_on"], pair["tested_on"]): pair["score"]["value"] for pair in pairs}
    if not (known := [score for score in scores.values() if score is not None]):
        return None
    names = list(dict.fromkeys(trained_on for trained_on, _ in scores))
    cells = [[scores.get((row, column)) for column in names] for row in names]
    data = {"rows": names, "columns": names, "cells": cells, "span": [min(0, *known), 1], "style": "number"}
    said = f"Across targets, {measure} runs from {min(known):.2f} to {max(known):.2f}."
    return Chart(
        "cross-target",
        f"{measure} across targets",
        "heat",
        data | {"x": "Tested on", "y": "Trained on"},
        said,
    )
