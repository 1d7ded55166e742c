"""What helps to write a study document: templates, its JSON Schema, and a check that saves nothing."""

from typing import Any

from django.http import StreamingHttpResponse
from django.urls import reverse
from drf_spectacular.types import OpenApiTypes
from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from studies.builder.actions import check_document
from studies.builder.templates import SAMPLES_NAME, TEMPLATES, Template, template_named
from studies.schema.json_schema import document_schema
from studies.schema.study import StudyDocument
from studies.web.api.base import ResearcherView, stream_download
from studies.web.api.parsers import JsonParser, YamlParser


class TemplateSerializer(serializers.Serializer[Template]):
    name = serializers.CharField()
    title = serializers.CharField(source="document.title")
    description = serializers.CharField(source="document.description")
    columns = serializers.ListField(child=serializers.CharField(), help_text="The item columns that it uses.")
    document_url = serializers.SerializerMethodField()
    items_url = serializers.SerializerMethodField(help_text="Its model-written sample items.")

    def get_document_url(self, template: Template) -> str:
        return reverse("api:template", args=[template.name])

    def get_items_url(self, template: Template) -> str:
        return reverse("api:template-items", args=[template.name])


@extend_schema(tags=["documents"])
class TemplatesView(ResearcherView):
    serializer_class = TemplateSerializer

    @extend_schema(operation_id="templates_list", responses=TemplateSerializer(many=True))
    def get(self, request: Request) -> Response:
        """The study documents to begin from."""
        templates: Any = TEMPLATES
        return self.page(templates)


@extend_schema(tags=["documents"], responses=StudyDocument)
class TemplateView(ResearcherView):
    def get(self, request: Request, template: str) -> Response:
        """A template's document. Give it a slug of your own, and post it to `studies/`."""
        return Response(template_named(template).document.model_dump(mode="json"))


@extend_schema(tags=["documents"], responses={(200, "text/csv"): OpenApiTypes.STR})
class TemplateItemsView(ResearcherView):
    def get(self, request: Request, template: str) -> StreamingHttpResponse:
        """A template's sample items, which are model-written."""
        return stream_download([template_named(template).samples_csv], SAMPLES_NAME, "text/csv")


@extend_schema(tags=["documents"], responses=OpenApiTypes.OBJECT)
class DocumentSchemaView(ResearcherView):
    def get(self, request: Request) -> Response:
        """The JSON Schema of the study document, with each kind's settings."""
        return Response(document_schema())


@extend_schema(tags=["documents"], request=StudyDocument, responses=StudyDocument)
class ValidateView(ResearcherView):
    parser_classes = [JsonParser, YamlParser]
    audited = False

    def post(self, request: Request, study: str) -> Response:
        """Check a new document for the study, and save nothing. The reply has every default filled in."""
        return Response(check_document(self.study(), request.data).model_dump(mode="json"))
