"""The audit log: every change and download that a researcher makes, whichever route serves it.

Neither bodies nor queries are recorded, since they can hold passwords and recruitment ids.
"""

import logging
from typing import Any

from django.contrib.auth.models import User
from django.db import DatabaseError, transaction
from django.http import HttpRequest, HttpResponseBase
from django.urls import ResolverMatch
from django.utils.deprecation import MiddlewareMixin
from django.utils.http import parse_header_parameters
from rest_framework.permissions import SAFE_METHODS

from studies.access import token_of
from studies.models import AuditEntry, Study
from studies.pseudonyms import public_name
from studies.web.idempotency import REPLAYED

UNRECORDED_PARTS = ("study", "user", "key", "code")
"""Parts of a path that are secret, or that the entry holds already."""

logger = logging.getLogger(__name__)


class AuditLog(MiddlewareMixin):
    """A view whose posts change nothing, such as a live preview, opts out with `audited = False`."""

    def process_response(self, request: HttpRequest, response: HttpResponseBase) -> HttpResponseBase:
        route = request.resolver_match
        if route and response.status_code < 400 and REPLAYED not in response and _matters(request, response):
            user = getattr(request, "user", None)
            changes = request.META.get("standpoint.audit.action", ("", ""))[1] is not None
            if isinstance(user, User) and changes and getattr(_view(route), "audited", True):
                try:
                    with transaction.atomic():
                        _entry(request, response, route, user).save()
                except DatabaseError:
                    # The action has happened, and an error would say that it had not.
                    logger.exception("%s by %s is missing from the audit log.", route.view_name, user)
        return response


def _matters(request: HttpRequest, response: HttpResponseBase) -> bool:
    downloads = request.method == "GET" and "Content-Disposition" in response and _file_name(response)
    return request.method not in SAFE_METHODS or "standpoint.audit" in request.META or bool(downloads)


def _entry(request: HttpRequest, response: HttpResponseBase, route: ResolverMatch, user: User) -> AuditEntry:
    noted = dict(request.META.get("standpoint.audit", {}))
    study = noted.pop("study", None) or Study.objects.filter(slug=route.kwargs.get("study", "")).first()
    parts = {name: value for name, value in route.kwargs.items() if name not in UNRECORDED_PARTS}
    verb, summary = _described(request, route)
    if file := _file_name(response):
        verb, summary, noted["file"] = "download", "Download", file
    details = parts | noted
    name = details.get("participant")
    if study and name and not study.participants.filter(pseudonym=name).exists():
        # This very request has erased them.
        details["participant"] = public_name(study, name)
    token = token_of(user)
    return AuditEntry(
        study=study,
        researcher=user.username,
        token=token.name if token else "",
        action=f"{route.view_name}:{verb}",
        summary=summary,
        details={name: _storable(value) for name, value in details.items()},
    )


def _described(request: HttpRequest, route: ResolverMatch) -> tuple[str, str]:
    """The verb, and the first sentence of what its handler says about itself."""
    if "standpoint.audit.action" in request.META:
        return request.META["standpoint.audit.action"]
    view, verb = _view(route), (request.method or "").lower()
    handler = getattr(view, verb, view)
    plain = f"{route.url_name}: {verb}".replace("-", " ").replace("_", " ").capitalize()
    return verb, (handler.__doc__ or plain).strip().split("\n")[0].split(". ")[0].rstrip(".").replace("`", "")


def _view(route: ResolverMatch) -> Any:
    return getattr(route.func, "view_class", route.func)


def _file_name(response: HttpResponseBase) -> str:
    kind, parameters = parse_header_parameters(response.get("Content-Disposition") or "")
    return parameters.get("filename", "file") if kind == "attachment" else ""


def _storable(value: Any) -> str:
    return str(value)[:200].replace("\0", "")
