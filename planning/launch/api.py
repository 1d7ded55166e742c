from drf_spectacular.utils import extend_schema
from rest_framework.request import Request
from rest_framework.response import Response

from agreement.analysis.options import from_query
from agreement.display.charts.downloads import query_parameters
from planning.launch.checklist import examine_draft, review_draft
from planning.launch.dry_run import find_dry_run, request_dry_run
from planning.launch.serializers import DryRunSerializer, LaunchSerializer
from planning.options import Rates, Seeded
from planning.results import require
from studies.jobs.api import JobSerializer, accepted
from studies.web.api.base import ResearcherView, body


@extend_schema(tags=["planning"], parameters=query_parameters(Rates))
class LaunchView(ResearcherView):
    serializer_class = LaunchSerializer

    def get(self, request: Request, **path: str) -> Response:
        """A draft's checklist, and the judgments, people, time and cost to expect."""
        round, rates = self.round(), from_query(Rates, request.query_params.dict())
        review = review_draft(round, rates, examine_draft.find(round))
        return Response(self.get_serializer(review).data)


@extend_schema(tags=["planning"])
class DryRunView(ResearcherView):
    serializer_class = DryRunSerializer

    def get(self, request: Request, **path: str) -> Response:
        """What the latest dry run found."""
        return Response(self.get_serializer(require(find_dry_run(self.round())[0], "dry run")).data)

    @extend_schema(request=Seeded, responses={202: JobSerializer})
    def post(self, request: Request, **path: str) -> Response:
        """Start a dry run. Simulated participants fill a hidden copy of the draft, which is then erased."""
        return accepted(request_dry_run(self.round(), body(request, Seeded)))
