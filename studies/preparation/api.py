"""The targets that a corpus suggests."""

from typing import Any, cast

from drf_spectacular.utils import OpenApiParameter, extend_schema
from pydantic import Field
from rest_framework.request import Request
from rest_framework.response import Response

from studies.documents.reading import validated
from studies.documents.section import Section
from studies.preparation.targets import Suggestions, suggest_targets
from studies.web.api.base import ResearcherView


class TargetQuery(Section):
    round: str = Field(
        "", pattern=r"^[\w-]*$", description="Take each item's stance from this round's majority."
    )
    column: str = Field("", description="Or take it from this column of the items.")
    target: str = Field("", pattern=r"^[^\x00]*$", description="Only items with this target.")
    most: int = Field(20, ge=1, le=200, description="Terms in each list.")


@extend_schema(tags=["uploads"])
class TargetsView(ResearcherView):
    @extend_schema(
        responses=Suggestions,
        parameters=[
            OpenApiParameter(name, cast(Any, field.annotation), description=field.description or "")
            for name, field in TargetQuery.model_fields.items()
        ],
    )
    def get(self, request: Request, study: str) -> Response:
        """Terms that could be specific targets: the most frequent, and those that go with each stance."""
        query = validated(TargetQuery, request.query_params.dict())
        return Response(suggest_targets(self.study(), **query.model_dump()).model_dump())
