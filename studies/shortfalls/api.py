"""Doing without the judgments that a round cannot get."""

from typing import Any

from pydantic import Field

from studies.documents.section import Section
from studies.models import Round
from studies.rounds.api import RoundsApi, RoundSerializer
from studies.shortfalls.actions import restore_places, waive_places
from studies.web.api.base import action


class Waiver(Section):
    group: str | None = Field(
        None, max_length=200, description="One quota group. By default, all that are short."
    )


class ShortfallsApi(RoundsApi):
    @action(
        RoundSerializer,
        log="Do without the judgments that the round's shortfalls name, so that it can finish",
    )
    def waive(self, round: Round, waiver: Waiver) -> dict[str, Any]:
        waive_places(round, waiver.group)
        return self.in_full(round)

    @action(RoundSerializer, log="Ask again for the judgments that the round did without")
    def restore(self, round: Round) -> dict[str, Any]:
        restore_places(round)
        return self.in_full(round)
