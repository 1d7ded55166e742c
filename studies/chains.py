"""Rounds that lead on to each other."""

from itertools import takewhile

from studies.models import Round
from studies.rounds import rounds_after


def opens_with(round: Round) -> list[Round]:
    """The drafts that this draft leads on to, which open when it does."""
    later = rounds_after(round) if round.state == Round.State.DRAFT else ()
    return list(takewhile(lambda one: one.state == Round.State.DRAFT, later))
