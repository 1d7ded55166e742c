"""What the planning templates share."""

from django import template

from agreement.display.words import interval, written
from agreement.stats.results import Figure
from planning.closing import describe_rule
from planning.words import duration, reliability_name

register = template.Library()
register.filter("duration", duration)
register.filter("reliability_name", reliability_name)
register.filter("closing_rule", describe_rule)
register.filter("written", written)


@register.filter
def ends(figure: Figure) -> str:
    return interval(figure["low"], figure["high"], kind=figure.get("range"))
