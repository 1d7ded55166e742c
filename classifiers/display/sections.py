"""An evaluation laid out for its page: sections of tables and charts."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import asdict
from typing import Any

from agreement.display.charts.downloads import linked_chart
from classifiers.display.charts import charts_of
from classifiers.display.rows import by_parts, side_by_side
from classifiers.estimators.evaluation.verdict import MEASURES, on_ablation, on_comparison
from classifiers.estimators.results import Evaluation
from classifiers.models import TrainedModel

SIGNED = ("Difference", "Change")
ORACLE = "The oracle takes the better answer each time, which is the most that combining them could gain."


def displayed(model: TrainedModel) -> dict[str, Any]:
    result = model.result
    charts = {
        key: linked_chart(asdict(chart), "api:model-chart", (model.study.slug, model.pk, key))
        for key, chart in charts_of(result).items()
    }
    baseline = f"Baseline ({result['baseline']['model']})"
    overall = side_by_side(result["measures"], result["baseline"]["measures"], result["gain"])
    profile = result["profile"]
    categories = next((own["lexicon_hits"] for own in profile.values()), ())
    return {
        "result": result,
        "overall": _table("Measure", ["This model", baseline, "Difference"], overall),
        "sections": [section for section in _sections(result, charts) if section["table"]["rows"]],
        "telling": _telling(result["telling_features"]) if result["guessing"]["ruled_out"] else [],
        "profile": [(label, own, sum(own["lexicon_hits"].values())) for label, own in profile.items()],
        "lexicon_hits": [
            (name, [own["lexicon_hits"][name] for own in profile.values()]) for name in categories
        ],
        "settings": [
            (name, ", ".join(value) if isinstance(value, list) else value)
            for name, value in result["settings"].items()
            if value != []
        ],
    }


def _table(
    title: str, headings: Sequence[str], rows: Iterable[Sequence[Any]], counted: bool = False
) -> dict[str, Any]:
    """A row is a name and then a figure for each heading."""
    return {
        "title": title,
        "headings": headings,
        "counted": counted,
        "rows": [
            {
                "name": name,
                "n": figures[0]["n"],
                "figures": [
                    (heading, figure, "+" if heading in SIGNED else "")
                    for heading, figure in zip(headings, figures, strict=True)
                ],
            }
            for name, *figures in rows
        ],
    }


def _sections(result: Evaluation, charts: dict[str, Any]) -> Iterator[dict[str, Any]]:
    def section(title: str, table: dict[str, Any], *chart_keys: str, lead: str = "") -> dict[str, Any]:
        own = [charts[key] for key in chart_keys if key in charts]
        return {"title": title, "lead": lead, "table": table, "charts": own}

    measure = MEASURES[result["headline"]]
    if rival := result["comparison"]:
        rows: Any = side_by_side(result["measures"], rival["measures"], rival["oracle"])
        table = _table("Measure", ["This model", f"The other ({rival['model']})", "Oracle of both"], rows)
        lead = f"{on_comparison(rival, measure)} {ORACLE}"
        yield section("Against the other model", table, "comparison", lead=lead)
    rows = [(f"{part['title']}: {MEASURES[part['measure']]}", part["score"]) for part in result["details"]]
    yield section("In detail", _table("Figure", ["Score"], rows))
    rows = [(label, own["precision"], own["recall"], own["f1"]) for label, own in result["labels"].items()]
    table = _table("Label", ["Precision", "Recall", "F1"], rows, counted=True)
    yield section("By label", table, "confusion", "calibration")
    for name, title, shown_measure, rows in by_parts(result):
        table = _table(title, [shown_measure, "Baseline"], rows, counted=True)
        yield section(f"By {title.lower()}", table, name)
    if curve := result["learning_curve"]:
        rows = [(f"{point['examples']:,} examples", point["score"]) for point in curve["points"]]
        table = _table("Trained on", [measure], rows)
        yield section("Would more labels help?", table, "learning-curve", lead=curve["advice"])
    rows = [(f"Without {part['without']}", part["score"], part["change"]) for part in result["ablation"]]
    table = _table("Model", [measure, "Change"], rows)
    yield section("Which feature sets matter?", table, "ablation", lead=on_ablation(result["ablation"]))
    rows = [
        (f"{pair['trained_on']} → {pair['tested_on']}", pair["score"], pair["baseline"])
        for pair in result["cross_target"]
    ]
    table = _table("Trained on → tested on", [measure, "Baseline"], rows)
    yield section("Does one target’s model fit the others?", table, "cross-target")


def _telling(told: list[dict[str, Any]]) -> list[tuple[str, list[Any]]]:
    by_target = defaultdict(list)
    for one in told:
        if one["features"]:
            by_target[one["target"]].append((one["label"], [_feature(each) for each in one["features"]]))
    return list(by_target.items())


def _feature(feature: dict[str, Any]) -> dict[str, Any]:
    name, own = feature["set"], feature["feature"]
    if name == "characters":
        return {"text": own.replace(" ", "␣"), "fragment": True}
    named = name not in ("words", "bigrams", "lexicons", "columns")
    return {"text": f"{name}: {own}" if named else own, "fragment": False}
