"""How the pages about models write figures."""

from typing import Any

from django import template
from django.utils.html import format_html

from agreement.stats.results import Figure
from classifiers.estimators.evaluation.verdict import MEASURES
from classifiers.estimators.registry import MODELS
from classifiers.estimators.results import EvaluationVerdict
from classifiers.estimators.set_cells import listed

register = template.Library()


@register.filter
def scored(figure: Figure, sign: str = "") -> str:
    """A value over its interval, or else why it is undefined."""
    if figure["undefined"]:
        return format_html(
            '<span class="score">undefined <small class="reason">{}</small></span>', figure["undefined"]
        )
    numbers = (
        f"{one:{sign}.3f}".replace("-", "−") for one in (figure["value"], figure["low"], figure["high"])
    )
    return format_html('<span class="score">{} <small>{} to {}</small></span>', *numbers)


@register.filter
def measure_name(key: str) -> str:
    return MEASURES[key]


@register.filter
def model_description(name: str) -> str:
    return MODELS[name].description if name in MODELS else name


@register.filter
def verdict_tone(verdict: EvaluationVerdict) -> str:
    return {"better": "success", "unclear": "warning", "worse": "danger"}[verdict["level"]]


@register.filter
def further_answers(row: dict[str, Any]) -> list[tuple[str, Any]]:
    """What a model says beside its answer and its confidence, with each label's probability in percent."""
    return [
        (name.removeprefix("probability:"), f"{value:.0%}")
        if name.startswith("probability:")
        else (name, value)
        for name, value in row.items()
        if name not in ("predicted", "confidence")
    ]


@register.filter
def label_text(label: str | float | list[str]) -> str:
    if isinstance(label, str) and (labels := listed(label)) is not None:
        label = labels
    if isinstance(label, list):
        return ", ".join(label) or "No label"
    return f"{label:.3f}" if isinstance(label, float) else label
