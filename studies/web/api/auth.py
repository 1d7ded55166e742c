"""Bearer tokens."""

from typing import Any

from drf_spectacular.extensions import OpenApiAuthenticationExtension
from rest_framework.authentication import BaseAuthentication
from rest_framework.request import Request

from studies.errors import Unauthenticated


def bearer_token(header: str) -> str:
    """The token in an Authorization header, or "" for no header."""
    scheme, _, token = header.partition(" ")
    if header and (scheme.lower() != "bearer" or not token.strip()):
        raise Unauthenticated("The Authorization header must read “Bearer TOKEN”.")
    return token.strip()


class ParticipantToken(BaseAuthentication):
    """Passes the token on as `request.auth`. The work checks it, in the query that finds the participant."""

    def authenticate(self, request: Request) -> tuple[None, str]:
        return None, bearer_token(request.headers.get("Authorization", ""))


class ParticipantScheme(OpenApiAuthenticationExtension):
    target_class = ParticipantToken
    name = "participant"

    def get_security_definition(self, auto_schema: Any) -> dict[str, str]:
        return {"type": "http", "scheme": "bearer", "description": "From `POST join/{code}/`."}
