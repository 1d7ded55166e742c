from typing import Any

from django.http.response import HttpResponseBase
from drf_spectacular.types import OpenApiTypes
from drf_spectacular.utils import extend_schema
from pydantic import Field
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from gold.formats.catalogue import download, offers
from gold.models import Release
from gold.options import ReleaseOptions
from gold.releases.actions import awaiting_amendment, request_release, request_successor, retract_release
from gold.releases.card import why_amended
from gold.releases.comparing import Comparison, compare_releases
from gold.releases.queries import find_release
from studies.documents.section import Section
from studies.jobs.api import JobSerializer, accepted
from studies.web.api.base import ResearcherView, body


class Retraction(Section):
    reason: str = Field(description="Whoever asks for one of the files is told this.")


class ReleaseSerializer(serializers.ModelSerializer[Release]):
    format_version = serializers.IntegerField(source="manifest.format_version")
    options = serializers.DictField(source="manifest.options")
    rounds = serializers.ListField(child=serializers.DictField(), help_text="As in manifest.json.")
    warnings = serializers.ListField(child=serializers.CharField(), source="manifest.warnings")
    withdrawn = serializers.SerializerMethodField(
        help_text="People who have withdrawn and are not yet taken out."
    )
    amendment = serializers.SerializerMethodField(
        help_text="Why `checksum` is not `first_checksum`, or empty."
    )

    class Meta:
        model = Release
        fields = [
            *("number", "created", "checksum", "format_version", "replaces", "retracted", "retraction"),
            *(
                "first_checksum",
                "amended",
                "amendment",
                "withdrawn",
                "warnings",
                "options",
                "rounds",
                "files",
            ),
        ]

    def get_withdrawn(self, release: Release) -> list[str]:
        if "waiting" not in self.context:
            waiting = awaiting_amendment(release.study).values_list("release", "pseudonym")
            self.context["waiting"] = sorted(waiting)  # type: ignore[index]
        return [pseudonym for held_in, pseudonym in self.context["waiting"] if held_in == release.pk]

    def get_amendment(self, release: Release) -> str:
        return why_amended(release)


@extend_schema(tags=["releases"])
class ReleasesBase(ResearcherView):
    serializer_class: Any = ReleaseSerializer

    def release(self) -> Release:
        return find_release(self.study(), self.kwargs["number"])


class ReleasesView(ReleasesBase):
    @extend_schema(responses=ReleaseSerializer(many=True))
    def get(self, request: Request, study: str) -> Response:
        """The study's releases, newest first."""
        return self.page(self.study().releases.all())

    @extend_schema(request=ReleaseOptions, responses={202: JobSerializer})
    def post(self, request: Request, study: str) -> Response:
        """Freeze the gold as it stands. The job's result has the release's `number`."""
        return accepted(request_release(self.study(), body(request, ReleaseOptions)))


class ReleaseView(ReleasesBase):
    def get(self, request: Request, **path: Any) -> Response:
        """A release's record, which stays after a retraction."""
        return Response(self.get_serializer(self.release()).data)


class RetractView(ReleasesBase):
    @extend_schema(request=Retraction)
    def post(self, request: Request, **path: Any) -> Response:
        """Delete the release's files for good. Asking for one then gives 410."""
        retract_release(release := self.release(), body(request, Retraction).reason)
        return Response(self.get_serializer(release).data)


class SuccessorView(ReleasesBase):
    @extend_schema(request=None, responses={202: JobSerializer})
    def post(self, request: Request, **path: Any) -> Response:
        """Build a release with the same choices from the answers as they stand now."""
        return accepted(request_successor(self.release()))


class OfferSerializer(serializers.Serializer[Any]):
    name = serializers.CharField()
    title = serializers.CharField(help_text="For another tool's format: which.")
    size = serializers.IntegerField(allow_null=True, help_text="Null for a file that is made on request.")


class ComparisonSerializer(serializers.Serializer[Any]):
    before = serializers.IntegerField()
    after = serializers.IntegerField()
    identical = serializers.BooleanField(help_text="Whether their checksums are equal.")
    options = serializers.ListField(child=serializers.CharField(), help_text="The choices that differ.")
    annotators = serializers.DictField(help_text="The pseudonyms `added` and `removed`.")
    rounds = serializers.ListField(child=serializers.DictField())


class ChangeSerializer(serializers.Serializer[Any]):
    round = serializers.CharField()
    item = serializers.CharField()
    change = serializers.ChoiceField(["added", "removed", "changed"])
    before = serializers.DictField(allow_null=True)
    after = serializers.DictField(allow_null=True)


class FilesView(ReleasesBase):
    serializer_class = OfferSerializer

    @extend_schema(responses=OfferSerializer(many=True))
    def get(self, request: Request, **path: Any) -> Response:
        """Every file and format that can be had from the release."""
        return self.page(list(offers(self.release())))  # type: ignore[arg-type]


class ComparisonView(ReleasesBase):
    serializer_class: Any = ComparisonSerializer

    def compared(self) -> Comparison:
        return compare_releases(find_release(self.study(), self.kwargs["other"]), self.release())

    def get(self, request: Request, **path: Any) -> Response:
        """How the release differs from the other one, in sum."""
        return Response(self.compared().summary)


class ChangesView(ComparisonView):
    serializer_class = ChangeSerializer

    @extend_schema(responses=ChangeSerializer(many=True))
    def get(self, request: Request, **path: Any) -> Response:
        """The items whose gold or split differs from the other release's."""
        return self.page(self.compared().changes)  # type: ignore[arg-type]


class FileView(ReleasesBase):
    @extend_schema(operation_id="studies_releases_file", responses={(200, "*/*"): OpenApiTypes.BINARY})
    def get(self, request: Request, name: str, **path: Any) -> HttpResponseBase:
        """One file, streamed. `ROUND.csv` is a round's gold, and `release.zip` holds all stored files."""
        return download(self.release(), name)
