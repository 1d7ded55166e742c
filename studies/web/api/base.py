"""What the researcher's routes have in common."""

from collections.abc import Callable, Iterable, Iterator
from functools import cached_property, partial, wraps
from inspect import getdoc
from types import NoneType
from typing import Any, TypeVar, cast, get_args, get_origin, get_type_hints

from django.contrib.auth.models import User
from django.core.files.uploadedfile import UploadedFile
from django.http import HttpResponseBase, StreamingHttpResponse
from django.utils import timezone
from django.utils.http import content_disposition_header
from drf_spectacular.utils import OpenApiParameter, extend_schema
from pydantic import BaseModel
from rest_framework import serializers
from rest_framework.parsers import MultiPartParser
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.viewsets import GenericViewSet

from studies.access import round_for, study_for
from studies.db.batches import batches
from studies.documents.reading import validated
from studies.errors import Conflict, Refusal
from studies.models import LastRequest, Role, Round, Study
from studies.web.api.typed import typed
from studies.web.audit import record_as
from studies.web.idempotency import FORMS, forget_requests, once

Body = TypeVar("Body", bound=BaseModel)
Handler = Callable[..., Any]
Marker = Callable[[Handler], Handler]
Row = TypeVar("Row")
Lines = tuple[str, Iterable[str]]
Serializer = type[serializers.Serializer[Any]]


class ResearcherApi(GenericViewSet[Any]):
    """A feature's routes: methods marked with `reads`, `download` or `action`, which get what the path names.

    Their annotations give the schema, and their docstrings describe them in it.
    """

    tag = "studies"
    read_role = Role.VIEWER
    write_role = Role.OWNER
    lookups: dict[str, Callable[[Any, Any], Any]] = {}
    """For a further part of the path, what finds its object in the study or round."""

    @classmethod
    def route(cls, **methods: Any) -> Callable[..., Any]:
        """The view for one address, as in `route(get="read", put="revise")`."""
        takes_files = any(getattr(getattr(cls, name), "form", None) for name in methods.values())
        return cls.as_view(methods, parser_classes=[MultiPartParser] if takes_files else cls.parser_classes)

    @property
    def user(self) -> User:
        return cast(User, self.request.user)

    @cached_property
    def role(self) -> Role:
        return self.read_role if self.request.method in ("GET", "HEAD") else self.write_role

    def study(self) -> Study:
        return study_for(self.user, self.kwargs["study"], self.role)

    def round(self) -> Round:
        return round_for(self.user, self.kwargs["study"], self.kwargs["round"], self.role)

    def get_object(self) -> Any:
        """The last thing that the path names, or else the researcher."""
        found: Any = self.user
        if "study" in self.kwargs:
            found = self.round() if "round" in self.kwargs else self.study()
        for part, find in self.lookups.items():
            if part in self.kwargs:
                found = find(found, self.kwargs[part])
        return found

    def asked(self, name: str, default: str = "") -> str:
        return self.request.query_params.get(name, default)

    def page(self, rows: Iterable[Row]) -> list[Row]:
        """Those of a queryset or a list that the query asks for."""
        return list(self.paginate_queryset(cast(Any, rows)) or ())


def reads(reply: Serializer | None = None, *, role: Role | None = None, **schema: Any) -> Marker:
    """Mark a GET. `reply` serializes its result, which by default goes by its type. A list must be `self.page(...)`.

    `role` replaces the class's, and `schema` goes to `extend_schema`.
    """

    def mark(method: Handler) -> Handler:
        result = get_type_hints(method)["return"]
        many = get_origin(result) is list
        serializer = reply or typed(get_args(result)[0] if many else result)

        @wraps(method)
        def handler(view: ResearcherApi, request: Request, **path: Any) -> HttpResponseBase:
            view.role = role or view.role
            found = method(view, view.get_object())
            if isinstance(found, HttpResponseBase):
                return found
            data = serializer(found, many=many, context=view.get_serializer_context()).data
            return view.get_paginated_response(data) if many else Response(data)

        described: dict[str, Any] = {"responses": serializer(many=True) if many else serializer}
        return extend_schema(**described | schema)(handler)

    return mark


def download(media_type: str, **options: Any) -> Marker:
    """Mark a GET that gives a file. It returns a response, or the name and the lines of a text."""

    def mark(method: Handler) -> Handler:
        @wraps(method)
        def respond(view: ResearcherApi, found: Any) -> HttpResponseBase:
            file = method(view, found)
            return stream_download(file[1], file[0], media_type) if isinstance(file, tuple) else file

        content = str if media_type in ("text/csv", "application/jsonl") else bytes
        return reads(responses={(200, media_type): content}, **options)(respond)

    return mark


def action(
    reply: Serializer | None = None,
    *,
    log: str | None,
    role: Role | None = None,
    form: Serializer | None = None,
    status: int = 200,
    location: Callable[[Any], str] | None = None,
    acts_once: bool = True,
    **schema: Any,
) -> Marker:
    """Mark a POST, PUT or DELETE, as with `reads`. A further parameter gets the body, as its pydantic model.

    `log` is what the audit log says, or None if nothing changes. The schema shows it before the docstring.
    `form` describes a body of files. For `acts_once`, see `studies.web.idempotency`.
    """

    def mark(method: Handler) -> Handler:
        *parameters, result = get_type_hints(method).values()
        model = parameters[1] if parameters[1:] else None
        serializer = None if result is NoneType else reply or typed(result)

        def act(view: ResearcherApi) -> Response:
            made = method(view, view.get_object(), *([body(view.request, model)] if model else []))
            if serializer is None:
                return Response(status=204)
            if isinstance(made, Response):
                return made
            data = serializer(made, context=view.get_serializer_context()).data
            return Response(data, status, headers={"Location": location(made)} if location else None)

        def handler(view: ResearcherApi, request: Request, **path: Any) -> Response:
            view.role = role or view.role
            record_as(request, str(request.method).lower(), log)
            return act(view) if log is None else _change(view, partial(act, view), acts_once)

        vars(handler).update(log=log, form=form)
        handler.__doc__ = " ".join(filter(None, [log and f"{log}.", getdoc(method)]))
        described: dict[str, Any] = {
            "request": form or model,
            "responses": {status if serializer else 204: serializer},
        }
        return extend_schema(**described | schema)(handler)

    return mark


def _change(view: ResearcherApi, act: Callable[[], Response], acts_once: bool) -> Response:
    # Access comes first, so that an outsider's file is never written to disk.
    study = view.study() if "study" in view.kwargs else None
    request, start = view.request, timezone.now()
    if request.method == "POST" and acts_once and _can_read(view):
        return once(request._request, view.user, study, act, _replay)
    response = act()
    forget_requests(view.user, start)
    return response


def _can_read(view: ResearcherApi) -> bool:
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


def query(request: Request, form: Serializer) -> dict[str, Any]:
    parameters = form(data=request.query_params)
    parameters.is_valid(raise_exception=True)
    return parameters.validated_data


def query_parameters(model: type[BaseModel], *names: str) -> list[OpenApiParameter]:
    """Those named, or else all of the model's fields."""
    fields = model.model_json_schema()["properties"]
    return [
        OpenApiParameter(name, fields[name], description=fields[name]["description"])
        for name in names or fields
    ]


def uploaded_file(request: Request) -> tuple[str, UploadedFile]:
    file = request.FILES.get("file")
    if file is None:
        raise Refusal("Send the file as multipart form data, in a field named “file”.")
    return file.name or "upload", file


def attachment(name: str) -> dict[str, str]:
    """The header by which a browser saves the reply under that name."""
    return {"Content-Disposition": content_disposition_header(True, name) or ""}


def stream_download(lines: Iterable[str], name: str, content_type: str) -> StreamingHttpResponse:
    chunks: Iterator[str] = ("".join(batch) for batch in batches(lines, 500))
    return StreamingHttpResponse(chunks, f"{content_type}; charset=utf-8", headers=attachment(name))
