from drf_spectacular.utils import extend_schema
from pydantic import Field
from rest_framework.request import Request
from rest_framework.response import Response

from studies.documents.section import Section
from studies.rounds.api import RoundsBase, RoundSerializer
from studies.shortfalls.actions import restore_places, waive_places
from studies.web.api.base import body


class Waiver(Section):
    group: str | None = Field(
        None, max_length=200, description="One quota group. By default, all that are short."
    )


class WaivedView(RoundsBase):
    @extend_schema(request=Waiver)
    def post(self, request: Request, **path: str) -> Response:
        """Do without the judgments that the round's `shortfalls` name, so that it can finish."""
        waive_places(round := self.round(), body(request, Waiver).group)
        return self.reply(round)

    @extend_schema(responses=RoundSerializer)
    def delete(self, request: Request, **path: str) -> Response:
        """Ask again for the judgments that the round did without."""
        restore_places(round := self.round())
        return self.reply(round)
