"""Money and durations on the Recruitment tab, and participants' comments on a round's Feedback tab."""

from django import template

from crowd.models import Note
from crowd.notes.queries import notes_of
from crowd.recruitment import pay
from studies.models import Round

register = template.Library()
register.filter("money", pay.money)
register.filter("decimal", pay.decimal)
MOST_SHOWN = 20


@register.filter
def time_taken(seconds: float) -> str:
    return f"{seconds:.0f} s" if seconds < 60 else f"{seconds / 60:.1f} min"


@register.filter
def menu_comments(round: Round) -> list[Note]:
    return list(notes_of(round.study).filter(enrolment__round=round, assignment=None)[:MOST_SHOWN])
