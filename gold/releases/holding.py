"""A round that a release holds cannot go without a trace."""

from typing import Any

from studies.errors import Conflict
from studies.models import Round


def require_unreleased(round: Round, **signal: Any) -> None:
    """Its annotators must be able to withdraw from the release for as long as that is served."""
    for release in round.study.releases.filter(retracted=None):
        if any(one["slug"] == round.slug for one in release.rounds):
            raise Conflict(f"{release} holds the judgments of “{round.slug}”. Retract it first.")
