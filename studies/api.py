from typing import Any

from django.urls import reverse
from drf_spectacular.utils import OpenApiParameter, extend_schema
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from studies.access import studies_of
from studies.actions import archive_study, delete_study, restore_study
from studies.builder.actions import create_study, revision_of, study_document, update_study
from studies.models import Image, Role, Study
from studies.notices import concerns
from studies.rounds.progress import measure_progress
from studies.schema.study import StudyDocument
from studies.screens.instructions import add_image
from studies.web.api.base import MultipartView, ResearcherView, UploadSerializer, uploaded_file
from studies.web.api.parsers import JsonParser, YamlParser
from studies.web.audit import note


class StudySerializer(serializers.ModelSerializer[Study]):
    role = serializers.ChoiceField(Role.choices)
    items = serializers.IntegerField(source="item_total")

    class Meta:
        model = Study
        fields = ["slug", "title", "role", "items", "created", "archived"]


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


class ConcernSerializer(serializers.Serializer[Any]):
    text = serializers.CharField()
    round = serializers.CharField(source="round.slug", allow_null=True)


@extend_schema(tags=["studies"], responses=ConcernSerializer(many=True))
class AttentionView(ResearcherView):
    serializer_class = ConcernSerializer

    def get(self, request: Request, study: str) -> Response:
        """What needs attention: failed jobs, full rounds, items not taken in, and frequent skips."""
        found = self.study()
        rounds = list(found.rounds.all())
        listed: Any = list(concerns(found, rounds, measure_progress(rounds)))
        return self.page(listed)
