"""A round's active learning in the browser."""

from dataclasses import asdict
from typing import Any

from django.urls import reverse

from agreement.display.blocks import Column, Table, Wording, flat
from agreement.display.outline import PIXELS_PER_INCH, shown_table
from agreement.display.pictures import CHART_TYPES, WIDTH, height_of
from agreement.display.words import interval, written
from classifiers.active.curve import Json, chart_of, latest_training
from classifiers.active.scheduling import last_job, request_retraining
from classifiers.summary import MEASURES
from studies.models import Job
from studies.pages.page import Page


class LearningPage(Page):
    template_name = "active/learning.html"

    def context(self) -> dict[str, Any]:
        training, job = latest_training(self.round), last_job(self.round)
        context = {
            "learning": self.round.spec.active_learning,
            "training": training,
            "job": job if job and job.state != Job.State.DONE else None,
        }
        if training is None or training.curve is None:
            return context
        curve = training.curve
        return context | {
            "verdict": _verdict(curve),
            "figures": _figures(curve),
            "chart": self._chart(curve, training.pk),
            "table": _table(curve),
        }

    def _chart(self, curve: Json, version: int) -> Json | None:
        if (chart := chart_of(curve)) is None:
            return None
        place, found = (self.study.slug, self.round.slug), asdict(chart)
        urls = {
            one: f"{reverse('api:learning-curve', args=(*place, one))}?training={version}"
            for one in CHART_TYPES
        }
        size = [round(inches * PIXELS_PER_INCH) for inches in (WIDTH, height_of(found))]
        return found | {"urls": urls | {"dark": urls["svg"] + "&theme=dark"}, "size": size}

    def do_retrain(self) -> None:
        """Retrain a round's classifier."""
        request_retraining(self.round)


def _verdict(curve: Json) -> str:
    if (gain := curve["gain"]) is None:
        return "It is too early to tell whether more labels help."
    change = f"{MEASURES[curve['measure']]} has changed by {interval(gain['low'], gain['high'])}"
    said = "More labels have helped" if gain["low"] > 0 else "The hold-out shows no clear gain"
    return f"{said}: since {gain['since']:,} items, {change}."


def _figures(curve: Json) -> list[tuple[str, str, str]]:
    last = curve["points"][-1]
    scores = {MEASURES[curve["measure"]]: last["score"], "Baseline": curve["baseline"]}
    return [
        *((name, written(one["value"]), interval(one["low"], one["high"])) for name, one in scores.items()),
        ("Learned from", written(last["examples"], "count"), "items"),
        ("Tested on", written(curve["tested_on"], "count"), "held-out items"),
    ]


def _table(curve: Json) -> Json:
    columns = [
        Column("examples", "Items learned from", "count"),
        Column("score", MEASURES[curve["measure"]], ranged=True),
        Column("accuracy", "Accuracy", "share", ranged=True),
    ]
    rows = [one | flat("score", one["score"]) | flat("accuracy", one["accuracy"]) for one in curve["points"]]
    return shown_table(Table("curve", "Points of the curve", columns, rows), rows, Wording())
