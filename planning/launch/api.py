"""A draft's checklist and dry run in the API."""

from agreement.analysis.options import from_query
from planning.launch.actions import request_dry_run
from planning.launch.checklist import LaunchReview, review_draft
from planning.launch.queries import DryRun, find_dry_run
from planning.launch.tasks import examine_draft
from planning.options import Rates, Seeded
from planning.results import require
from studies.jobs.api import starts_job
from studies.models import Job, Round
from studies.web.api.base import ResearcherApi, query_parameters, reads


class LaunchApi(ResearcherApi):
    tag = "planning"

    @reads(parameters=query_parameters(Rates))
    def review(self, round: Round) -> LaunchReview:
        """A draft's checklist, and the judgments, people, time and cost to expect."""
        return review_draft(round, from_query(Rates, self.request.GET.dict()), examine_draft.find(round))

    @reads()
    def dry_run(self, round: Round) -> DryRun:
        """What the latest dry run found."""
        return require(find_dry_run(round)[0], "dry run")

    @starts_job(log="Start a dry run")
    def try_out(self, round: Round, options: Seeded) -> Job:
        """Simulated participants fill a hidden copy of the draft, which is then erased."""
        return request_dry_run(round, options)
