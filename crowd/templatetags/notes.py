"""Participants' comments on a round's Feedback tab."""

from django import template

from crowd.models import Note
from crowd.notes.queries import notes_of
from studies.models import Round

register = template.Library()
MOST_SHOWN = 20


@register.filter
def menu_comments(round: Round) -> list[Note]:
    return list(notes_of(round.study).filter(enrolment__round=round, assignment=None)[:MOST_SHOWN])
