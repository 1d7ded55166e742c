"""Bearer tokens."""

from typing import Any

from django.contrib.auth.models import User
from drf_spectacular.extensions import OpenApiAuthenticationExtension
from rest_framework.authentication import BaseAuthentication
from rest_framework.request import Request

from studies.codes import digest_of
from studies.errors import Unauthenticated
from studies.models import ApiToken


def bearer_token(header: str) -> str:
    """The token in an Authorization header, or "" for no header."""
    scheme, _, token = header.partition(" ")
    if header and (scheme.lower() != "bearer" or not token.strip()):
        raise Unauthenticated("The Authorization header must read “Bearer TOKEN”.")
    return token.strip()


class ResearcherToken(BaseAuthentication):
    def authenticate(self, request: Request) -> tuple[User, ApiToken] | None:
        secret = bearer_token(request.headers.get("Authorization", ""))
        if not secret:
            return None
        token = (
            ApiToken.objects.select_related("user")
            .filter(digest=digest_of(secret), user__is_active=True)
            .first()
        )
        if token is None:
            raise Unauthenticated("This is no researcher's token. `standpoint token NAME` prints one.")
        return token.user, token

    def authenticate_header(self, request: Request) -> str:
        return "Bearer"


class ParticipantToken(BaseAuthentication):
    """Passes the token on as `request.auth`. The work checks it, in the query that finds the participant."""

    def authenticate(self, request: Request) -> tuple[None, str]:
        return None, bearer_token(request.headers.get("Authorization", ""))


class ResearcherScheme(OpenApiAuthenticationExtension):
    target_class = ResearcherToken
    name = "researcher"

    def get_security_definition(self, auto_schema: Any) -> dict[str, str]:
        return {"type": "http", "scheme": "bearer", "description": "From `standpoint token NAME`."}


class ParticipantScheme(OpenApiAuthenticationExtension):
    target_class = ParticipantToken
    name = "participant"

    def get_security_definition(self, auto_schema: Any) -> dict[str, str]:
        return {"type": "http", "scheme": "bearer", "description": "From `POST join/{code}/`."}
