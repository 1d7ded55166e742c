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
from studies.web.audit import STATED, statement_of
from studies.web.idempotency import REPLAYED

UNRECORDED_PARTS = ("study", "user", "key", "code")
"""Parts of a path that are secret, or that the entry holds already."""

logger = logging.getLogger(__name__)


class AuditLog(MiddlewareMixin):
    """Views say what they do through `studies.web.audit`. A change that says nothing is named after its route."""

    def process_response(self, request: HttpRequest, response: HttpResponseBase) -> HttpResponseBase:
        route = request.resolver_match
        if route and response.status_code < 400 and REPLAYED not in response and _matters(request, response):
            user = getattr(request, "user", None)
            if isinstance(user, User) and statement_of(request).summary is not None:
                try:
                    with transaction.atomic():
                        _entry(request, response, route, user).save()
                except DatabaseError:
                    # The action has happened, and an error would say that it had not.
                    logger.exception("%s by %s is missing from the audit log.", route.view_name, user)
        return response


def _matters(request: HttpRequest, response: HttpResponseBase) -> bool:
    downloads = request.method == "GET" and "Content-Disposition" in response and _file_name(response)
    return request.method not in SAFE_METHODS or STATED in request.META or bool(downloads)


def _entry(request: HttpRequest, response: HttpResponseBase, route: ResolverMatch, user: User) -> AuditEntry:
    stated = statement_of(request)
    noted, verb = dict(stated.details), stated.verb or (request.method or "").lower()
    summary = stated.summary or f"{route.url_name}: {verb}".replace("-", " ").capitalize()
    study = noted.pop("study", None) or Study.objects.filter(slug=route.kwargs.get("study", "")).first()
    parts = {name: value for name, value in route.kwargs.items() if name not in UNRECORDED_PARTS}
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


def _file_name(response: HttpResponseBase) -> str:
    kind, parameters = parse_header_parameters(response.get("Content-Disposition") or "")
    return parameters.get("filename", "file") if kind == "attachment" else ""


def _storable(value: Any) -> str:
    return str(value)[:200].replace("\0", "")
