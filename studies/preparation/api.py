"""The targets that a corpus suggests."""

from pydantic import Field

from studies.documents.reading import validated
from studies.documents.section import Section
from studies.models import Study
from studies.preparation.targets import Suggestions, suggest_targets
from studies.web.api.base import ResearcherApi, query_parameters, reads


class TargetQuery(Section):
    round: str = Field(
        "", pattern=r"^[\w-]*$", description="Take each item's stance from this round's majority."
    )
    column: str = Field("", description="Or take it from this column of the items.")
    target: str = Field("", pattern=r"^[^\x00]*$", description="Only items with this target.")
    most: int = Field(20, ge=1, le=200, description="Terms in each list.")


class TargetsApi(ResearcherApi):
    @reads(tags=["uploads"], parameters=query_parameters(TargetQuery))
    def suggest(self, study: Study) -> Suggestions:
        """Terms that could be specific targets: the most frequent, and those that go with each stance."""
        return suggest_targets(study, **validated(TargetQuery, self.request.GET.dict()).model_dump())
