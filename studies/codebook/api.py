"""A round's codebook in the API. Labels and questions are added by replacing the study's document."""

from studies.codebook.actions import request_change
from studies.codebook.effects import ChangeEffects, foresee_change
from studies.codebook.plans import CodebookChange
from studies.codebook.queries import RoundCodebook, codebook_of
from studies.jobs.api import starts_job
from studies.models import Job, Round
from studies.web.api.base import ResearcherApi, action, reads


class CodebookApi(ResearcherApi):
    tag = "rounds"

    @reads()
    def read(self, round: Round) -> RoundCodebook:
        """The round's labels, and the versions of its codebook with what changed."""
        return codebook_of(round)

    @action(log=None)
    def preview(self, round: Round, change: CodebookChange) -> ChangeEffects:
        """What merging, retiring or restoring labels would do to the answers. Nothing is changed."""
        return foresee_change(round, change)

    @starts_job(log="Merge, retire or restore labels")
    def change(self, round: Round, change: CodebookChange) -> Job:
        """A merge that would lose answers is refused, in a large round by its job."""
        return request_change(round, change)
