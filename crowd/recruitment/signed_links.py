"""Checking that Prolific made a link. Its signature lasts two minutes, so it is exchanged for a ticket on arrival."""

from typing import Any
from urllib.parse import urlsplit

import httpx
import jwt
from django.conf import settings
from django.core import signing
from django.core.cache import cache

from crowd.models import Listing
from crowd.recruitment.platform_ids import Claim
from studies.answering.admission import TICKET_LASTS
from studies.errors import Forbidden, Unavailable
from studies.languages.phrases import Phrase, phrase
from studies.models import Study

KEYS_LAST_SECONDS = 86_400
REFETCH_SECONDS = 60
CLOCK_SKEW_SECONDS = 60


def ticket_for(study: Study, claim: Claim, signature: str, ticket: str) -> str:
    """Proof that this person came with a signed link: the `ticket` if it is such a proof, or else a new one."""
    signer = signing.TimestampSigner(salt=f"crowd.arrival {[study.pk, claim.identifier, claim.session]}")
    try:
        signer.unsign(ticket, max_age=TICKET_LASTS)
    except signing.BadSignature:
        _check_signature(study, claim, signature)
        return signer.sign("arrived")
    return ticket


def _check_signature(study: Study, claim: Claim, signature: str) -> None:
    """Refuse a link unless Prolific signed it, for this host, this study, this person and this session."""
    if not signature:
        raise _invalid("This link is not signed.")
    if not (settings.PROLIFIC_API_URL and settings.PUBLIC_URL):
        raise Forbidden(phrase("linkUnchecked"))
    try:
        claims = jwt.decode(
            signature,
            _key(jwt.get_unverified_header(signature).get("kid")),
            algorithms=["RS256"],
            leeway=CLOCK_SKEW_SECONDS,
            options={"require": ["exp", "aud"], "verify_aud": False},
        )
    except jwt.ExpiredSignatureError:
        raise _invalid("This link has expired.") from None
    except (jwt.PyJWTError, UnicodeError):
        raise _invalid("This link's signature is not Prolific's.") from None
    audiences = claims["aud"] if isinstance(claims["aud"], list) else [claims["aud"]]
    if _host(settings.PUBLIC_URL) not in (_host(str(audience)) for audience in audiences):
        raise _invalid("This link was signed for another site.")
    signed = claims["prolific"] if isinstance(claims.get("prolific"), dict) else {}
    if (signed.get("PROLIFIC_PID"), signed.get("SESSION_ID")) != (claim.identifier, claim.session):
        raise _invalid("This link was signed for someone else.")
    if not _is_ours(study, signed):
        raise _invalid("This link was signed for another study.")


def _is_ours(study: Study, signed: dict[str, Any]) -> bool:
    """Any researcher on Prolific can have links to this host signed."""
    if workspace := study.spec.recruitment.prolific.workspace:
        return signed.get("workspace_id") == workspace
    listing = Listing.objects.filter(study=study).exclude(remote_id="").first()
    return listing is None or signed.get("STUDY_ID") == listing.remote_id


def _key(kid: Any) -> Any:
    """The keys are fetched daily, and for an unknown one at most once a minute."""
    url = f"{settings.PROLIFIC_API_URL}/.well-known/study/jwks.json"
    keys = cache.get(url)
    if keys is None or (kid not in keys and cache.add(f"{url}#again", True, REFETCH_SECONDS)):
        # Not PyJWT's own client, whose urllib can crash a forked web process on macOS.
        try:
            keys = {key["kid"]: key for key in httpx.get(url, timeout=5).raise_for_status().json()["keys"]}
        except (httpx.HTTPError, ValueError, LookupError, TypeError):
            raise Unavailable("Prolific's keys cannot be fetched just now. Try again in a moment.") from None
        cache.set(url, keys, KEYS_LAST_SECONDS)
    if kid not in keys:
        raise jwt.InvalidKeyError
    return jwt.PyJWK(keys[kid]).key


def _host(address: str) -> str | None:
    """The audience is documented as a domain, which may be written bare or as an address."""
    return urlsplit(address if "//" in address else f"//{address}").hostname


def _invalid(cause: str) -> Forbidden:
    return Forbidden(Phrase.of(f"{cause} Open the study again from Prolific.", "linkSignature"))
