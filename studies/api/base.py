"""What the researcher's routes have in common."""

from collections.abc import Iterable, Iterator
from typing import Any, TypeVar, cast

from django.contrib.auth.models import User
from django.core.files.uploadedfile import UploadedFile
from django.db.models import QuerySet
from django.http import StreamingHttpResponse
from django.utils.http import content_disposition_header
from pydantic import BaseModel
from rest_framework import serializers
from rest_framework.generics import GenericAPIView
from rest_framework.request import Request
from rest_framework.response import Response

from studies.access import round_for, study_for
from studies.documents.reading import validated
from studies.errors import Refusal
from studies.importing import batches
from studies.models import Role, Round, Study

Body = TypeVar("Body", bound=BaseModel)


class ResearcherView(GenericAPIView[Any]):
    """Finds the `study` and `round` named in the path. Any member may read; `write_role` may change."""

    write_role = Role.OWNER
    read_role = Role.VIEWER

    @property
    def user(self) -> User:
        return cast(User, self.request.user)

    @property
    def role(self) -> Role:
        return self.read_role if self.request.method in ("GET", "HEAD") else self.write_role

    def study(self) -> Study:
        return study_for(self.user, self.kwargs["study"], self.role)

    def round(self) -> Round:
        return round_for(self.user, self.kwargs["study"], self.kwargs["round"], self.role)

    def page(self, rows: QuerySet[Any]) -> Response:
        return self.get_paginated_response(self.get_serializer(self.paginate_queryset(rows), many=True).data)


class UploadSerializer(serializers.Serializer[Any]):
    file = serializers.FileField()


def body(request: Request, model: type[Body]) -> Body:
    """The request's JSON as that model. No body at all counts as an empty object."""
    return validated(model, request.data if request.stream else {})


def query(request: Request, form: type[serializers.Serializer[Any]]) -> dict[str, Any]:
    parameters = form(data=request.query_params)
    parameters.is_valid(raise_exception=True)
    return parameters.validated_data


def uploaded_file(request: Request) -> tuple[str, UploadedFile]:
    file = request.FILES.get("file")
    if file is None:
        raise Refusal("Send the file as multipart form data, in a field named “file”.")
    return file.name or "upload", file


def stream_download(lines: Iterable[str], name: str, content_type: str) -> StreamingHttpResponse:
    chunks: Iterator[str] = ("".join(batch) for batch in batches(iter(lines), 500))
    headers = {"Content-Disposition": content_disposition_header(True, name) or ""}
    return StreamingHttpResponse(chunks, content_type=f"{content_type}; charset=utf-8", headers=headers)
