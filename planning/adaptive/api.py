"""An adaptive round's state in the API."""

from planning.adaptive.queries import AdaptiveState, state_of
from studies.errors import Missing
from studies.models import Round
from studies.web.api.base import ResearcherApi, reads


class WavesApi(ResearcherApi):
    @reads(tags=["rounds"])
    def read(self, round: Round) -> AdaptiveState:
        """How far an adaptive round has come."""
        if (state := state_of(round)) is None:
            raise Missing("Only an adaptive round has waves, and only once it has opened.")
        return state
