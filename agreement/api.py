"""A round's report through the API."""

from typing import Any

from django.http import HttpResponse
from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from agreement.options import ReportOptions
from agreement.reports import is_up_to_date, latest_report, request_report
from studies.api.base import ResearcherView, body
from studies.api.jobs import JobSerializer, accepted
from studies.models import Role


class ReportSerializer(serializers.Serializer[Any]):
    """The keys that every report has. The manual's pages on methods and reports describe the rest."""

    up_to_date = serializers.BooleanField(help_text="False if answers have changed since it was computed.")
    computed = serializers.DateTimeField()
    seed = serializers.IntegerField()
    verdict = serializers.DictField()
    counts = serializers.DictField(child=serializers.IntegerField())
    measures = serializers.DictField(help_text="By name: {value, low, high, n, undefined}.")
    items = serializers.ListField(child=serializers.DictField())
    topics = serializers.DictField()
    groups = serializers.DictField()
    warnings = serializers.ListField(child=serializers.CharField())
    options = serializers.DictField()
    exclusions = serializers.ListField(child=serializers.DictField())
    with_excluded = serializers.DictField(allow_null=True, help_text="The figures if nobody were excluded.")
    joined = serializers.DictField(allow_null=True, help_text="The comparison with another round.")
    simulated = serializers.IntegerField(help_text="How many of the annotators are simulated.")


@extend_schema(tags=["reports"])
class ReportView(ResearcherView):
    serializer_class = ReportSerializer
    write_role = Role.CURATOR

    def get(self, request: Request, **path: str) -> HttpResponse:
        """The latest report."""
        report = latest_report(self.round(), "content")
        head = '{"up_to_date":true,' if is_up_to_date(report) else '{"up_to_date":false,'
        return HttpResponse(head + report.content[1:], content_type="application/json")

    @extend_schema(request=ReportOptions, responses={202: JobSerializer})
    def post(self, request: Request, **path: str) -> Response:
        """Compute the report now. Options that are left out stay as they were, also when it refreshes."""
        return accepted(request_report(self.round(), body(request, ReportOptions)))
