"""What the researcher's routes have in common."""

from collections.abc import Callable, Iterable, Iterator
from functools import partial
from typing import Any, TypeVar, cast

from django.contrib.auth.models import User
from django.core.files.uploadedfile import UploadedFile
from django.db.models import QuerySet
from django.http import StreamingHttpResponse
from django.utils import timezone
from django.utils.http import content_disposition_header
from pydantic import BaseModel
from rest_framework import serializers
from rest_framework.generics import GenericAPIView
from rest_framework.parsers import MultiPartParser
from rest_framework.request import Request
from rest_framework.response import Response

from studies.access import round_for, study_for
from studies.db.batches import batches
from studies.documents.reading import validated
from studies.errors import Conflict, Refusal
from studies.models import LastRequest, Role, Round, Study
from studies.web.idempotency import FORMS, forget_requests, once

Body = TypeVar("Body", bound=BaseModel)


class ResearcherView(GenericAPIView[Any]):
    """Finds the `study` and `round` named in the path. Any member may read; `write_role` may change."""

    write_role = Role.OWNER
    read_role = Role.VIEWER
    audited = True
    """False where posts change nothing, such as a prediction."""
    acts_once = True
    """Whether a post that repeats one under way gets that one's result: see `studies.web.idempotency`."""

    def initial(self, request: Request, *arguments: Any, **path: Any) -> None:
        super().initial(request, *arguments, **path)
        method = (request.method or "").lower()
        if self.audited and method in ("post", "put", "patch", "delete") and hasattr(self, method):
            setattr(self, method, partial(self._change, getattr(self, method)))

    def _change(self, handler: Callable[..., Response], request: Request, **path: Any) -> Response:
        act, start = partial(handler, request, **path), timezone.now()
        try:
            study = self.study() if "study" in path else None
        except Refusal:
            # The handler has the last word on access, and no file is written to disk before that.
            return act()
        if request.method == "POST" and self.acts_once and self._can_read(request):
            return once(request._request, self.user, study, act, _replay)
        response = act()
        forget_requests(self.user, start)
        return response

    def _can_read(self, request: Request) -> bool:
        if request._request.content_type not in FORMS:
            return True
        return MultiPartParser in self.parser_classes and bool(request.FILES)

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


def _replay(first: LastRequest) -> Response:
    if first.reply is None:
        raise Conflict("The same request has just been carried out, so this one was not.")
    return Response(first.reply, 202, headers={"Location": first.location})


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


class MultipartView(ResearcherView):
    parser_classes: Any = [MultiPartParser]
