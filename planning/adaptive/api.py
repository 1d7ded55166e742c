"""An adaptive round's state in the API."""

from planning.adaptive.queries import AdaptiveState, state_of
from studies.errors import or_missing
from studies.models import Round
from studies.web.api.base import ResearcherApi, reads


class WavesApi(ResearcherApi):
    @reads(tags=["rounds"])
    def read(self, round: Round) -> AdaptiveState:
        """How far an adaptive round has come."""
        return or_missing(state_of(round), "Only an adaptive round has waves, and only once it has opened.")
