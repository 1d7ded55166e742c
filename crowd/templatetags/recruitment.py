"""Money and durations on the Recruitment tab."""

from django import template

from crowd.recruitment import pay

register = template.Library()
register.filter("money", pay.money)
register.filter("decimal", pay.decimal)


@register.filter
def duration(seconds: float) -> str:
    return f"{seconds:.0f} s" if seconds < 60 else f"{seconds / 60:.1f} min"
