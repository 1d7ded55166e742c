"""Studies in the API: their documents, images and concerns."""

from django.contrib.auth.models import User
from django.db.models import QuerySet
from django.urls import reverse
from drf_spectacular.utils import OpenApiParameter, extend_schema
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from studies.access import studies_of
from studies.actions import archive_study, delete_study, restore_study
from studies.builder.actions import create_study, revision_of, study_document, update_study
from studies.models import Image, Role, Study
from studies.notices import Concern, concerns
from studies.rounds.progress import measure_progress
from studies.schema.study import StudyDocument
from studies.screens.instructions import add_image
from studies.web.api.base import (
    ListView,
    MultipartView,
    ResearcherView,
    UploadSerializer,
    action,
    uploaded_file,
)
from studies.web.api.parsers import JsonParser, YamlParser
from studies.web.audit import note

IF_MATCH = OpenApiParameter(
    "If-Match",
    location=OpenApiParameter.HEADER,
    description="The ETag of the document that you edited. If it has changed since, the reply is 412.",
)
CONFIRM = OpenApiParameter("confirm", required=True, description="The study's slug again.")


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


class ConcernSerializer(serializers.Serializer[Concern]):
    text = serializers.CharField()
    round = serializers.CharField(source="round.slug", allow_null=True)


class StudiesView(ListView):
    """The studies that you are a member of."""

    serializer_class = StudySerializer
    parser_classes = [JsonParser, YamlParser]

    def get_queryset(self) -> QuerySet[Study]:
        return studies_of(self.user)

    @action(log="Create a study from its document", request=StudyDocument, responses={201: StudyDocument})
    def post(self, user: User) -> Response:
        """You become its owner."""
        study = create_study(user, self.request.data)
        note(self.request, study=study)
        location = reverse("api:study", args=[study.slug])
        return Response(study_document(study), 201, headers={"Location": location})


class StudyView(ResearcherView):
    parser_classes = [JsonParser, YamlParser]

    @extend_schema(responses=StudyDocument)
    def get(self, request: Request, study: str) -> Response:
        """The study document, with every default filled in."""
        document = study_document(self.study())
        return Response(document, headers={"ETag": f'"{revision_of(document)}"'})

    @action(log="Replace the document", request=StudyDocument, responses=StudyDocument, parameters=[IF_MATCH])
    def put(self, study: Study) -> Response:
        """Rounds that have opened can only be reworded."""
        tag = self.request.headers.get("If-Match", "*")
        # A proxy that compresses the reply marks its tag as weak.
        update_study(study, self.request.data, None if tag == "*" else tag.removeprefix("W/").strip('"'))
        return self.get(self.request, study.slug)

    @action(log="Delete the study", status=204, parameters=[CONFIRM])
    def delete(self, study: Study) -> None:
        """Its items, answers, releases and models go with it, and this cannot be undone."""
        note(self.request, slug=study.slug)
        delete_study(study, self.asked("confirm"))


class ArchiveView(ResearcherView):
    @action(log="Close the study's rounds and set it aside", reply=StudySerializer)
    def post(self, study: Study) -> None:
        """Its data stays."""
        archive_study(study)


class RestoreView(ResearcherView):
    @action(log="Take the study out of the archive", reply=StudySerializer)
    def post(self, study: Study) -> None:
        restore_study(study)


class ImagesView(MultipartView, ListView):
    """The images that instructions can show."""

    serializer_class = ImageSerializer

    def get_queryset(self) -> QuerySet[Image]:
        return self.study().images.defer("content").order_by("name")

    @action(
        log="Upload a PNG, JPEG, GIF or WebP image",
        request=UploadSerializer,
        status=201,
        reply=ImageSerializer,
    )
    def post(self, study: Study) -> Image:
        """Instructions show it as `![description](its file name)`."""
        return add_image(study, *uploaded_file(self.request))


class AttentionView(ListView):
    """What needs attention: failed jobs, full rounds, items not taken in, and frequent skips."""

    serializer_class = ConcernSerializer

    def get_list(self) -> list[Concern]:
        study = self.study()
        rounds = list(study.rounds.all())
        return list(concerns(study, rounds, measure_progress(rounds)))
