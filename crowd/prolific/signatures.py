"""Checking that Prolific made a link."""

from functools import cache
from urllib.parse import urlsplit

import jwt
from django.conf import settings

from studies.errors import Forbidden, Unavailable

KEYS_LAST_SECONDS = 86_400
CLOCK_SKEW_SECONDS = 60


@cache
def _keys(base: str) -> jwt.PyJWKClient:
    return jwt.PyJWKClient(f"{base}/.well-known/study/jwks.json", lifespan=KEYS_LAST_SECONDS, timeout=5)


def check_signature(token: str, identifier: str, session: str) -> None:
    """Refuse a link unless Prolific signed it, for this host, this person and this session."""
    again = "Open the study again from Prolific."
    if not token:
        raise Forbidden(f"This link is not signed. {again}")
    if not (settings.PROLIFIC_API_URL and settings.PUBLIC_URL):
        raise Forbidden("This installation cannot check signed links. Please tell the researcher.")
    try:
        key = _keys(settings.PROLIFIC_API_URL).get_signing_key_from_jwt(token)
        claims = jwt.decode(
            token,
            key.key,
            algorithms=["RS256"],
            leeway=CLOCK_SKEW_SECONDS,
            options={"require": ["exp", "aud"], "verify_aud": False},
        )
    except (jwt.PyJWKClientConnectionError, jwt.PyJWKSetError, ValueError):
        raise Unavailable("Prolific's keys cannot be fetched just now. Try again in a moment.") from None
    except jwt.ExpiredSignatureError:
        raise Forbidden(f"This link has expired. {again}") from None
    except jwt.PyJWTError:
        raise Forbidden(f"This link's signature is not Prolific's. {again}") from None
    audiences = claims["aud"] if isinstance(claims["aud"], list) else [claims["aud"]]
    if _host(settings.PUBLIC_URL) not in (_host(str(audience)) for audience in audiences):
        raise Forbidden(f"This link was signed for another site. {again}")
    signed = claims.get("prolific")
    if not isinstance(signed, dict) or (signed.get("PROLIFIC_PID"), signed.get("SESSION_ID")) != (
        identifier,
        session,
    ):
        raise Forbidden(f"This link was signed for someone else. {again}")


def _host(address: str) -> str | None:
    """The audience is documented as a domain, which may be written bare or as an address."""
    return urlsplit(address if "//" in address else f"//{address}").hostname
