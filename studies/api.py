"""Studies in the API: their documents, images and notices."""

from django.contrib.auth.models import User
from django.urls import reverse
from drf_spectacular.utils import OpenApiParameter
from rest_framework import serializers
from rest_framework.response import Response

from studies.access import studies_of
from studies.actions import archive_study, delete_study, unarchive_study
from studies.builder.actions import create_study, revision_of, study_document, update_study
from studies.models import Image, Role, Study
from studies.notices import Notice, notices_of
from studies.rounds.progress import measure_progress
from studies.schema.study import StudyDocument
from studies.screens.instructions import add_image
from studies.web.api.base import ResearcherApi, UploadSerializer, action, reads, uploaded_file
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


class NoticeSerializer(serializers.Serializer[Notice]):
    text = serializers.CharField()
    round = serializers.CharField(source="round.slug", allow_null=True)


class StudiesApi(ResearcherApi):
    parser_classes = [JsonParser, YamlParser]

    @reads(StudySerializer)
    def index(self, user: User) -> list[Study]:
        """The studies that you are a member of."""
        return self.page(studies_of(user))

    @action(log="Create a study from its document", request=StudyDocument, responses={201: StudyDocument})
    def create(self, user: User) -> Response:
        """You become its owner."""
        study = create_study(user, self.request.data)
        note(self.request, study=study)
        location = reverse("api:study", args=[study.slug])
        return Response(study_document(study), 201, headers={"Location": location})

    @reads(responses=StudyDocument)
    def read(self, study: Study) -> Response:
        """The study document, with every default filled in."""
        document = study_document(study)
        return Response(document, headers={"ETag": f'"{revision_of(document)}"'})

    @action(log="Replace the document", request=StudyDocument, responses=StudyDocument, parameters=[IF_MATCH])
    def replace(self, study: Study) -> Response:
        """Rounds that have opened can only be reworded, and gain labels and optional questions."""
        tag = self.request.headers.get("If-Match", "*")
        # A proxy that compresses the reply marks its tag as weak.
        update_study(study, self.request.data, None if tag == "*" else tag.removeprefix("W/").strip('"'))
        return self.read(self.request)

    @action(log="Delete the study", parameters=[CONFIRM])
    def remove(self, study: Study) -> None:
        """Its items, answers, releases and models go with it, and this cannot be undone."""
        note(self.request, slug=study.slug)
        delete_study(study, self.asked("confirm"))

    @action(StudySerializer, log="Close the study's rounds and set it aside")
    def archive(self, study: Study) -> Study:
        """Its data stays."""
        archive_study(study)
        return study

    @action(StudySerializer, log="Take the study out of the archive")
    def restore(self, study: Study) -> Study:
        unarchive_study(study)
        return study

    @reads(ImageSerializer)
    def images(self, study: Study) -> list[Image]:
        """The images that instructions can show."""
        return self.page(study.images.defer("content").order_by("name"))

    @action(ImageSerializer, log="Upload a PNG, JPEG, GIF or WebP image", form=UploadSerializer, status=201)
    def upload_image(self, study: Study) -> Image:
        """Instructions show it as `![description](its file name)`."""
        return add_image(study, *uploaded_file(self.request))

    @reads(NoticeSerializer)
    def attention(self, study: Study) -> list[Notice]:
        """What needs attention: failed jobs, full rounds, items not taken in, and frequent skips."""
        rounds = list(study.rounds.all())
        return self.page(list(notices_of(study, rounds, measure_progress(rounds))))
