"""A study's releases in the API: their records, files and differences."""

from django.http.response import HttpResponseBase
from pydantic import Field
from rest_framework import serializers

from gold.formats import catalogue
from gold.models import Release
from gold.options import ReleaseOptions
from gold.releases.actions import request_release, request_successor, retract_release
from gold.releases.card import why_amended
from gold.releases.comparing import GoldChange, ReleaseDifferences, compare_releases
from gold.releases.queries import awaiting_amendment, find_release
from studies.documents.section import Section
from studies.jobs.api import starts_job
from studies.models import Job, Study
from studies.web.api.base import ResearcherApi, action, download, reads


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
            *("first_checksum", "amended", "amendment", "withdrawn", "warnings"),
            *("options", "rounds", "files"),
        ]

    def get_withdrawn(self, release: Release) -> list[str]:
        if "waiting" not in self.context:
            waiting = awaiting_amendment(release.study).values_list("release", "pseudonym")
            self.context["waiting"] = sorted(waiting)  # type: ignore[index]
        return [pseudonym for held_in, pseudonym in self.context["waiting"] if held_in == release.pk]

    def get_amendment(self, release: Release) -> str:
        return why_amended(release)


class OfferSerializer(serializers.Serializer[catalogue.Offer]):
    name = serializers.CharField()
    title = serializers.CharField(help_text="For another tool's format: which.")
    size = serializers.IntegerField(allow_null=True, help_text="Null for a file that is made on request.")


class ChangeSerializer(serializers.Serializer[GoldChange]):
    round = serializers.CharField()
    item = serializers.CharField()
    change = serializers.ChoiceField(["added", "removed", "changed"])
    before = serializers.DictField(allow_null=True)
    after = serializers.DictField(allow_null=True)


class ReleasesApi(ResearcherApi):
    tag = "releases"
    lookups = {"number": find_release}

    @reads(ReleaseSerializer)
    def index(self, study: Study) -> list[Release]:
        """The study's releases, newest first."""
        return self.page(study.releases.all())

    @starts_job(log="Freeze the gold as it stands")
    def freeze(self, study: Study, options: ReleaseOptions) -> Job:
        """The job's result has the release's `number`."""
        return request_release(study, options)

    @reads(ReleaseSerializer)
    def read(self, release: Release) -> Release:
        """A release's record, which stays after a retraction."""
        return release

    @action(ReleaseSerializer, log="Delete the release's files for good")
    def retract(self, release: Release, retraction: Retraction) -> Release:
        """Asking for one then gives 410."""
        retract_release(release, retraction.reason)
        return release

    @starts_job(log="Build a release with the same choices from the answers as they stand now")
    def succeed(self, release: Release) -> Job:
        return request_successor(release)

    @reads(OfferSerializer)
    def files(self, release: Release) -> list[catalogue.Offer]:
        """Every file and format that can be had from the release."""
        return self.page(list(catalogue.offers(release)))

    @download("*/*", operation_id="studies_releases_file")
    def file(self, release: Release) -> HttpResponseBase:
        """One file, streamed. `ROUND.csv` is a round's gold, and `release.zip` holds all stored files."""
        return catalogue.download(release, self.kwargs["name"])

    @reads()
    def compare(self, release: Release) -> ReleaseDifferences:
        """How the release differs from the other one, in sum."""
        return compare_releases(find_release(release.study, self.kwargs["other"]), release).summary

    @reads(ChangeSerializer)
    def changes(self, release: Release) -> list[GoldChange]:
        """The items whose gold or split differs from the other release's."""
        return self.page(compare_releases(find_release(release.study, self.kwargs["other"]), release).changes)
