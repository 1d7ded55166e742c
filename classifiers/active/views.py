"""A round's active learning in the browser."""

from dataclasses import asdict
from typing import Any

from agreement.display.blocks import Column, TableBlock, Wording
from agreement.display.charts.downloads import linked_chart
from agreement.display.outline import shown_table
from agreement.display.tables import flat
from agreement.display.words import interval, written
from classifiers.active.actions import request_retraining
from classifiers.active.curve import RoundCurve, chart_of
from classifiers.active.queries import last_job, latest_training
from classifiers.estimators.evaluation.verdict import MEASURES
from studies.models import Job
from studies.web.pages import Page, action


class LearningPage(Page):
    template_name = "classifiers/active/learning.html"

    def get_context_data(self, **context: Any) -> dict[str, Any]:
        training, job = latest_training(self.round), last_job(self.round)
        context = {
            "learning": self.round.spec.active_learning,
            "training": training,
            "job": job if job and job.state != Job.State.DONE else None,
        }
        if training is None or training.curve is None:
            return context
        curve, chart, place = training.curve, chart_of(training.curve), (self.study.slug, self.round.slug)
        return context | {
            "verdict": _verdict(curve),
            "figures": _figures(curve),
            "chart": chart and linked_chart(asdict(chart), "api:learning-curve", place, training=training.pk),
            "table": _table(curve),
        }

    @action("retrain", log="Retrain a round's classifier")
    def retrain(self) -> None:
        request_retraining(self.round)


def _verdict(curve: RoundCurve) -> str:
    if (gain := curve["gain"]) is None:
        return "It is too early to tell whether more labels help."
    span = interval(gain["low"], gain["high"])
    change = f"{MEASURES[curve['measure']]} has changed by {written(gain['value'])} (95% interval: {span})"
    said = "More labels have helped" if gain["helped"] else "The hold-out shows no clear gain"
    doubt = (
        "" if gain["helped"] or (gain["low"] or 0) <= 0 else " Guessing has not been ruled out as the cause."
    )
    return f"{said}: since {gain['since']:,} items, {change}.{doubt}"


def _figures(curve: RoundCurve) -> list[tuple[str, str, str]]:
    last = curve["points"][-1]
    scores = {MEASURES[curve["measure"]]: last["score"], "Baseline": curve["baseline"]}
    return [
        *((name, written(one["value"]), interval(one["low"], one["high"])) for name, one in scores.items()),
        ("Learned from", written(last["examples"], "count"), "items"),
        ("Tested on", written(curve["tested_on"], "count"), "held-out items"),
    ]


def _table(curve: RoundCurve) -> dict[str, Any]:
    columns = [
        Column("examples", "Items learned from", "count"),
        Column("score", MEASURES[curve["measure"]], ranged=True),
        Column("accuracy", "Accuracy", "share", ranged=True),
    ]
    rows = [
        {**one, **flat("score", one["score"]), **flat("accuracy", one["accuracy"])} for one in curve["points"]
    ]
    return shown_table(TableBlock("curve", "Points of the curve", columns, rows), rows, Wording())
