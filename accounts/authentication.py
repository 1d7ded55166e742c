"""Researchers' API tokens, and the limits that one may have."""

from typing import Any

from django.contrib.auth.models import User
from drf_spectacular.extensions import OpenApiAuthenticationExtension
from rest_framework.authentication import BaseAuthentication
from rest_framework.permissions import SAFE_METHODS
from rest_framework.request import Request

from accounts.actions import use_token
from studies.access import job_for, study_for
from studies.errors import Forbidden
from studies.models import ApiToken
from studies.web.api.auth import bearer_token

OPEN_TO_STUDY_TOKENS = ("api:studies", "api:schema", "api:docs")
"""The routes that name no study, and that a token for one study may read all the same."""


class ResearcherToken(BaseAuthentication):
    def authenticate(self, request: Request) -> tuple[User, ApiToken] | None:
        secret = bearer_token(request.headers.get("Authorization", ""))
        if not secret:
            return None
        token = use_token(secret)
        # `studies.access` finds it here, and narrows every list of studies and jobs to its study.
        vars(token.user)["token"] = token
        _require_scope(token, request)
        return token.user, token

    def authenticate_header(self, request: Request) -> str:
        return "Bearer"


def _require_scope(token: ApiToken, request: Request) -> None:
    """Checked as the token is read, so that no route can forget it."""
    reading = request.method in SAFE_METHODS
    if token.read_only and not reading:
        raise Forbidden("This token is read-only.")
    if token.study is None:
        return
    route = request.resolver_match
    if route and "study" in route.kwargs:
        study_for(token.user, route.kwargs["study"])
    elif route and "job" in route.kwargs:
        job_for(token.user, route.kwargs["job"])
    elif not (route and reading and route.view_name in OPEN_TO_STUDY_TOKENS):
        raise Forbidden(f"This token works only within the study “{token.study.slug}”.")


class ResearcherScheme(OpenApiAuthenticationExtension):
    target_class = ResearcherToken
    name = "researcher"

    def get_security_definition(self, auto_schema: Any) -> dict[str, str]:
        return {"type": "http", "scheme": "bearer", "description": "From `standpoint token NAME`."}
