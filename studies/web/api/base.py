"""What the researcher's routes have in common."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import partial
from inspect import getdoc
from typing import Any, TypeVar, cast

from django.contrib.auth.models import User
from django.core.files.uploadedfile import UploadedFile
from django.http import HttpResponseBase, StreamingHttpResponse
from django.utils import timezone
from django.utils.http import content_disposition_header
from drf_spectacular.utils import extend_schema
from pydantic import BaseModel
from rest_framework import serializers
from rest_framework.generics import GenericAPIView, ListAPIView, RetrieveAPIView
from rest_framework.parsers import MultiPartParser
from rest_framework.request import Request
from rest_framework.response import Response

from studies.access import round_for, study_for
from studies.db.batches import batches
from studies.documents.reading import validated
from studies.errors import Conflict, Refusal
from studies.models import LastRequest, Role, Round, Study
from studies.web.audit import record_as
from studies.web.idempotency import FORMS, forget_requests, once

Body = TypeVar("Body", bound=BaseModel)
Handler = Callable[..., Any]
Lines = tuple[str, Iterable[str]]
"""The name and the lines of a text file."""


class ResearcherView(GenericAPIView[Any]):
    """Any member may read, and `write_role` may change. Handlers that change things are marked with `action`."""

    write_role = Role.OWNER
    read_role = Role.VIEWER
    parameters: Sequence[Any] = ()
    """For the schema: what GET reads from the query."""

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

    def find(self) -> Any:
        """What the path names. Unless a view knows better, that is a round, a study, or else the researcher."""
        if "round" in self.kwargs:
            return self.round()
        return self.study() if "study" in self.kwargs else self.user

    def get_object(self) -> Any:
        return self.find()

    def asked(self, name: str, default: str = "") -> str:
        return self.request.query_params.get(name, default)


class DetailView(ResearcherView, RetrieveAPIView[Any]):
    """GET gives `get_object()`. The docstring of the class describes it in the schema."""


class ListView(ResearcherView, ListAPIView[Any]):
    """GET gives a page of `get_queryset()`. The docstring of the class describes it in the schema."""

    def get_queryset(self) -> Any:
        return self.get_list()

    def get_list(self) -> Iterable[Any]:
        """Define this instead where the rows are no queryset."""
        raise NotImplementedError

    def paginate_queryset(self, queryset: Any) -> Any:
        return self.complete(super().paginate_queryset(queryset))

    def complete(self, page: Any) -> Sequence[Any]:
        """Add to a page's rows what would cost too much to find for all rows."""
        return page


def action(
    model: type[BaseModel] | None = None,
    *,
    log: str | None,
    status: int = 200,
    reply: type[serializers.BaseSerializer[Any]] | None = None,
    location: Callable[[Any], str] | None = None,
    acts_once: bool = True,
    **schema: Any,
) -> Callable[[Handler], Handler]:
    """Mark a `post`, `put` or `delete`. It gets what the view's `find` gives, and the body as that `model`.

    What it returns is serialized by `reply`, or else by the view's serializer. If it returns nothing,
    `get_object()` is read afresh. `log` is what the audit log says, or None if nothing changes. The schema shows it
    before the docstring, and `schema` goes to `extend_schema`. For `acts_once`, see `studies.web.idempotency`.
    """

    def mark(method: Handler) -> Handler:
        def act(view: ResearcherView) -> Response:
            result = method(view, view.find(), *([body(view.request, model)] if model else []))
            if isinstance(result, Response):
                return result
            if status == 204:
                return Response(status=status)
            shown = (reply or view.get_serializer)(view.get_object() if result is None else result)
            return Response(shown.data, status, headers=location and {"Location": location(result)})

        def handler(view: ResearcherView, request: Request, **path: Any) -> Response:
            record_as(request, method.__name__, log)
            return act(view) if log is None else _change(view, partial(act, view), acts_once)

        vars(handler)["log"] = log
        sentences = [log and f"{log}.", getdoc(method)]
        described: dict[str, Any] = {"request": model, "description": " ".join(filter(None, sentences))}
        if reply or status != 200:
            described["responses"] = {status: reply}
        return extend_schema(**described | schema)(handler)

    return mark


def download(media_type: str, **schema: Any) -> Callable[[Handler], Handler]:
    """Mark a `get` that gives a file. It gets what the view's `find` gives, and returns `Lines` or a response."""

    def mark(method: Handler) -> Handler:
        def handler(view: ResearcherView, request: Request, **path: Any) -> HttpResponseBase:
            file = method(view, view.find())
            return stream_download(file[1], file[0], media_type) if isinstance(file, tuple) else file

        content = str if media_type in ("text/csv", "application/jsonl") else bytes
        described: dict[str, Any] = {"description": getdoc(method), "responses": {(200, media_type): content}}
        return extend_schema(**described | schema)(handler)

    return mark


def _change(view: ResearcherView, act: Callable[[], Response], acts_once: bool) -> Response:
    # Access comes first, so that an outsider's file is never written to disk.
    study = view.study() if "study" in view.kwargs else None
    request, start = view.request, timezone.now()
    if request.method == "POST" and acts_once and _can_read(view):
        return once(request._request, view.user, study, act, _replay)
    response = act()
    forget_requests(view.user, start)
    return response


def _can_read(view: ResearcherView) -> bool:
    if view.request._request.content_type not in FORMS:
        return True
    return MultiPartParser in view.parser_classes and bool(view.request.FILES)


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
