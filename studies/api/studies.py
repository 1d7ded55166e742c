from typing import Any

from django.urls import reverse
from drf_spectacular.utils import OpenApiParameter, extend_schema
from rest_framework import serializers
from rest_framework.parsers import MultiPartParser
from rest_framework.request import Request
from rest_framework.response import Response

from studies.access import studies_of
from studies.api.base import ResearcherView, UploadSerializer, query, uploaded_file
from studies.api.jobs import JobSerializer, accepted
from studies.api.parsers import JsonParser, YamlParser
from studies.audit import note
from studies.browsing import find_items
from studies.documents.schema import StudyDocument
from studies.editing import create_study, revision_of, study_document, update_study
from studies.instructions import add_image
from studies.models import Image, Item, Role, Study
from studies.retiring import archive_study, delete_study, restore_study
from studies.uploads.actions import upload_items


class StudySerializer(serializers.ModelSerializer[Study]):
    role = serializers.ChoiceField(Role.choices)
    items = serializers.IntegerField(source="item_total")

    class Meta:
        model = Study
        fields = ["slug", "title", "role", "items", "created", "archived"]


class ItemSerializer(serializers.ModelSerializer[Item]):
    id = serializers.CharField(source="key")
    text = serializers.CharField(source="shown_text", help_text="Its id, while it has no text.")

    class Meta:
        model = Item
        fields = ["id", "text", "original", "text2", "target", "topic", "parent", "columns"]


class SearchQuery(serializers.Serializer[Any]):
    q = serializers.CharField(default="", allow_blank=True, help_text="An id, or words that must all occur.")
    topic = serializers.CharField(default="", allow_blank=True)
    target = serializers.CharField(default="", allow_blank=True)
    without_text = serializers.BooleanField(default=False, help_text="Only those that are an id alone.")


class ImageSerializer(serializers.ModelSerializer[Image]):
    url = serializers.SerializerMethodField()

    class Meta:
        model = Image
        fields = ["name", "url"]

    def get_url(self, image: Image) -> str:
        return reverse("image", args=[image.code])


@extend_schema(tags=["studies"])
class StudiesView(ResearcherView):
    serializer_class = StudySerializer
    parser_classes = [JsonParser, YamlParser]

    @extend_schema(responses=StudySerializer(many=True))
    def get(self, request: Request) -> Response:
        """The studies that you are a member of."""
        return self.page(studies_of(self.user))

    @extend_schema(request=StudyDocument, responses={201: StudyDocument})
    def post(self, request: Request) -> Response:
        """Create a study from its document. You become its owner."""
        study = create_study(self.user, request.data)
        note(request, study=study)
        return Response(
            study_document(study), 201, headers={"Location": reverse("api:study", args=[study.slug])}
        )


@extend_schema(tags=["studies"], request=StudyDocument, responses=StudyDocument)
class StudyView(ResearcherView):
    parser_classes = [JsonParser, YamlParser]

    def get(self, request: Request, study: str) -> Response:
        """The study document, with every default filled in."""
        document = study_document(self.study())
        return Response(document, headers={"ETag": f'"{revision_of(document)}"'})

    @extend_schema(
        parameters=[
            OpenApiParameter(
                "If-Match",
                location=OpenApiParameter.HEADER,
                description="The ETag of the document that you edited. If it has changed since, the reply is 412.",
            )
        ]
    )
    def put(self, request: Request, study: str) -> Response:
        """Replace the document. Rounds that have opened can only be reworded."""
        tag = request.headers.get("If-Match", "*")
        # A proxy that compresses the reply marks its tag as weak.
        update_study(self.study(), request.data, None if tag == "*" else tag.removeprefix("W/").strip('"'))
        return self.get(request, study)

    @extend_schema(
        request=None,
        responses={204: None},
        parameters=[OpenApiParameter("confirm", required=True, description="The study's slug again.")],
    )
    def delete(self, request: Request, study: str) -> Response:
        """Delete the study. Its items, answers, releases and models go with it, and this cannot be undone."""
        delete_study(self.study(), request.query_params.get("confirm", ""))
        note(request, slug=study)
        return Response(status=204)


@extend_schema(tags=["studies"], request=None)
class ArchiveView(ResearcherView):
    serializer_class = StudySerializer

    def post(self, request: Request, study: str) -> Response:
        """Close the study's rounds and set it aside. Its data stays."""
        archive_study(found := self.study())
        return Response(StudySerializer(found).data)


@extend_schema(tags=["studies"], request=None)
class RestoreView(ResearcherView):
    serializer_class = StudySerializer

    def post(self, request: Request, study: str) -> Response:
        """Take the study out of the archive."""
        restore_study(found := self.study())
        return Response(StudySerializer(found).data)


class MultipartView(ResearcherView):
    parser_classes: Any = [MultiPartParser]


@extend_schema(tags=["studies"])
class ItemsView(MultipartView):
    serializer_class = ItemSerializer

    @extend_schema(parameters=[SearchQuery], responses=ItemSerializer(many=True))
    def get(self, request: Request, study: str) -> Response:
        """The study's items, or those that match a search and filters, in the order of their import."""
        found, wanted = self.study(), query(request, SearchQuery)
        return self.page(find_items(found, wanted.pop("q"), **wanted))

    @extend_schema(request=UploadSerializer, responses={202: JobSerializer})
    def post(self, request: Request, study: str) -> Response:
        """Import items from a CSV, TSV, JSONL or XLSX file with a column `text`. All or nothing."""
        return accepted(upload_items(self.study(), *uploaded_file(request)))


@extend_schema(tags=["studies"])
class ImagesView(MultipartView):
    serializer_class = ImageSerializer

    @extend_schema(responses=ImageSerializer(many=True))
    def get(self, request: Request, study: str) -> Response:
        """The images that instructions can show."""
        return self.page(self.study().images.defer("content").order_by("name"))

    @extend_schema(request=UploadSerializer, responses={201: ImageSerializer})
    def post(self, request: Request, study: str) -> Response:
        """Upload a PNG, JPEG, GIF or WebP image. Instructions show it as `![description](its file name)`."""
        return Response(ImageSerializer(add_image(self.study(), *uploaded_file(request))).data, 201)
