"""A draft's checklist and dry run in the API."""

from typing import Any

from agreement.analysis.options import from_query
from agreement.display.charts.downloads import query_parameters
from planning.launch.checklist import examine_draft, review_draft
from planning.launch.dry_run import find_dry_run, request_dry_run
from planning.launch.serializers import DryRunSerializer, LaunchSerializer
from planning.options import Rates, Seeded
from planning.results import require
from studies.jobs.api import starts_job
from studies.models import Job, Round
from studies.web.api.base import DetailView

TAG = "planning"


class LaunchView(DetailView):
    """A draft's checklist, and the judgments, people, time and cost to expect."""

    serializer_class = LaunchSerializer
    parameters = query_parameters(Rates)

    def get_object(self) -> Any:
        round, rates = self.round(), from_query(Rates, self.request.query_params.dict())
        return review_draft(round, rates, examine_draft.find(round))


class DryRunView(DetailView):
    """What the latest dry run found."""

    serializer_class = DryRunSerializer

    def get_object(self) -> Any:
        return require(find_dry_run(self.round())[0], "dry run")

    @starts_job(Seeded, log="Start a dry run")
    def post(self, round: Round, options: Seeded) -> Job:
        """Simulated participants fill a hidden copy of the draft, which is then erased."""
        return request_dry_run(round, options)
