"""The targets that a corpus suggests."""

from typing import Any, cast

from drf_spectacular.utils import OpenApiParameter
from pydantic import Field

from studies.documents.reading import validated
from studies.documents.section import Section
from studies.preparation.targets import Suggestions, suggest_targets
from studies.web.api.base import DetailView
from studies.web.api.typed import typed

TAG = "uploads"


class TargetQuery(Section):
    round: str = Field(
        "", pattern=r"^[\w-]*$", description="Take each item's stance from this round's majority."
    )
    column: str = Field("", description="Or take it from this column of the items.")
    target: str = Field("", pattern=r"^[^\x00]*$", description="Only items with this target.")
    most: int = Field(20, ge=1, le=200, description="Terms in each list.")


class TargetsView(DetailView):
    """Terms that could be specific targets: the most frequent, and those that go with each stance."""

    serializer_class = typed(Suggestions)
    parameters = [
        OpenApiParameter(name, cast(Any, field.annotation), description=field.description or "")
        for name, field in TargetQuery.model_fields.items()
    ]

    def get_object(self) -> Suggestions:
        query = validated(TargetQuery, self.request.query_params.dict())
        return suggest_targets(self.study(), **query.model_dump())
