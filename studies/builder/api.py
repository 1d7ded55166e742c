"""What helps to write a study document: templates, its JSON Schema, and a check that saves nothing."""

from django.contrib.auth.models import User
from django.http import FileResponse
from django.urls import reverse
from rest_framework import serializers
from rest_framework.response import Response

from studies.builder.actions import check_document
from studies.builder.templates import ARCHIVE_NAME, SAMPLES_NAME, TEMPLATES, Template, template_named
from studies.models import Study
from studies.schema.json_schema import document_schema
from studies.schema.study import StudyDocument
from studies.web.api.base import Lines, ResearcherApi, action, download, reads
from studies.web.api.parsers import JsonParser, YamlParser


class TemplateSerializer(serializers.Serializer[Template]):
    name = serializers.CharField()
    title = serializers.CharField(source="document.title")
    description = serializers.CharField(source="document.description")
    columns = serializers.ListField(child=serializers.CharField(), help_text="The item columns that it uses.")
    document_url = serializers.SerializerMethodField()
    items_url = serializers.SerializerMethodField(
        help_text="Its model-written sample items, with any images."
    )

    def get_document_url(self, template: Template) -> str:
        return reverse("api:template", args=[template.name])

    def get_items_url(self, template: Template) -> str:
        return reverse(
            "api:template-archive" if template.has_images else "api:template-items", args=[template.name]
        )


class DocumentsApi(ResearcherApi):
    tag = "documents"
    lookups = {"template": lambda user, name: template_named(name)}
    parser_classes = [JsonParser, YamlParser]

    @reads(TemplateSerializer)
    def templates(self, user: User) -> list[Template]:
        """The study documents to begin from."""
        return self.page(TEMPLATES)

    @reads(responses=StudyDocument)
    def template(self, template: Template) -> Response:
        """A template's document. Give it a slug of your own, and post it to `studies/`."""
        return Response(template.document.model_dump(mode="json"))

    @download("text/csv")
    def samples(self, template: Template) -> Lines:
        """A template's sample items, which are model-written."""
        return SAMPLES_NAME, [template.samples_csv]

    @download("application/zip")
    def archive(self, template: Template) -> FileResponse:
        """The same with their images, as one archive that `items/` takes."""
        return FileResponse(
            template.samples_zip(), as_attachment=True, filename=ARCHIVE_NAME, content_type="application/zip"
        )

    @reads(responses=dict)
    def json_schema(self, user: User) -> Response:
        """The JSON Schema of the study document, with each kind's settings."""
        return Response(document_schema())

    @action(log=None, request=StudyDocument, responses=StudyDocument)
    def validate(self, study: Study) -> Response:
        """Check a new document for the study, and save nothing. The reply has every default filled in."""
        return Response(check_document(study, self.request.data).model_dump(mode="json"))
