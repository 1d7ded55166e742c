"""Doing without the judgments that a round cannot get."""

from pydantic import Field

from studies.documents.section import Section
from studies.models import Round
from studies.rounds.api import RoundRoute, RoundSerializer
from studies.shortfalls.actions import restore_places, waive_places
from studies.web.api.base import action

TAG = "rounds"


class Waiver(Section):
    group: str | None = Field(
        None, max_length=200, description="One quota group. By default, all that are short."
    )


class WaivedView(RoundRoute):
    @action(Waiver, log="Do without the judgments that the round's shortfalls name, so that it can finish")
    def post(self, round: Round, waiver: Waiver) -> None:
        waive_places(round, waiver.group)

    @action(log="Ask again for the judgments that the round did without", reply=RoundSerializer)
    def delete(self, round: Round) -> None:
        restore_places(round)
