"""Rounds that lead on to each other."""

from collections.abc import Iterator
from itertools import takewhile

from studies.models import Round


def rounds_after(round: Round) -> Iterator[Round]:
    """Those that `then` leads through, in their order."""
    while round.spec.then and (later := round.study.rounds.filter(slug=round.spec.then).first()):
        yield (round := later)


def opens_with(round: Round) -> list[Round]:
    """The drafts that this draft leads on to, which open when it does."""
    later = rounds_after(round) if round.state == Round.State.DRAFT else ()
    return list(takewhile(lambda one: one.state == Round.State.DRAFT, later))
