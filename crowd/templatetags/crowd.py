"""Money and durations on the Recruitment tab, coders' names, and comments on a round's Feedback tab."""

from django import template

from crowd.models import Note
from crowd.notes.queries import notes_of
from crowd.recruitment import pay
from crowd.teams.names import coder_names, invitations
from studies.models import Round, Study

register = template.Library()
register.filter("money", pay.money)
register.filter("decimal", pay.decimal)
MOST_SHOWN = 20


@register.filter
def time_taken(seconds: float) -> str:
    return f"{seconds:.0f} s" if seconds < 60 else f"{seconds / 60:.1f} min"


@register.filter
def named_in(pseudonym: str, study: Study) -> str:
    """What the member who is looking calls this participant."""
    return coder_names(study)[pseudonym]


@register.filter
def has_team(round: Round) -> bool:
    by_invitation = round.study.document.get("recruitment", {}).get("source") == "invitation"
    return not round.imported and (by_invitation or invitations(round.study).exists())


@register.filter
def menu_comments(round: Round) -> list[Note]:
    return list(notes_of(round.study).filter(enrolment__round=round, assignment=None)[:MOST_SHOWN])
