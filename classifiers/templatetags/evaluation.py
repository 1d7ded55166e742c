"""How the pages about models write figures."""

from typing import Any

from django import template
from django.utils.html import format_html

from classifiers.estimators.evaluation.verdict import MEASURES
from classifiers.estimators.registry import MODELS

register = template.Library()


@register.filter
def scored(figure: dict[str, Any], sign: str = "") -> str:
    """A value over its interval, or else why it is undefined."""
    if figure["undefined"]:
        return format_html(
            '<span class="score">undefined <small class="reason">{}</small></span>', figure["undefined"]
        )
    numbers = (f"{figure[part]:{sign}.3f}".replace("-", "−") for part in ("value", "low", "high"))
    return format_html('<span class="score">{} <small>{} to {}</small></span>', *numbers)


@register.filter
def measure_name(key: str) -> str:
    return MEASURES[key]


@register.filter
def model_description(name: str) -> str:
    return MODELS[name].description if name in MODELS else name


@register.filter
def verdict_tone(verdict: dict[str, str]) -> str:
    return {"better": "success", "unclear": "warning", "worse": "danger"}[verdict["level"]]


@register.filter
def label_text(label: str | float) -> str:
    return f"{label:.3f}" if isinstance(label, float) else label
