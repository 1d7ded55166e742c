"""The researcher's Prolific token. It is stored encrypted, and nothing ever shows it again."""

import re
from base64 import urlsafe_b64encode
from collections.abc import Iterable
from typing import TYPE_CHECKING

from django.conf import settings
from django.db import transaction
from django.utils.crypto import salted_hmac

from crowd.models import Listing, Order
from studies.errors import Conflict, Refusal
from studies.models import Study

# Web processes load neither library until a study needs it.
if TYPE_CHECKING:
    from cryptography.fernet import Fernet

    from crowd.prolific.client import ProlificClient


def connect_prolific(study: Study, token: str, remote_id: str = "") -> Listing:
    """Store the token. With `remote_id`, follow and pay a study that was published on Prolific's own site."""
    token, remote_id = token.strip(), remote_id.strip()
    if not settings.PROLIFIC_API_URL:
        raise Conflict("The operator of this installation has turned Prolific off.")
    if study.spec.recruitment.source != "prolific":
        raise Conflict.at(
            "recruitment.source",
            "This study does not recruit from Prolific. Choose it in the builder, under “Where people come from”.",
        )
    if not re.fullmatch(r"[!-~]{10,1000}", token):
        raise Refusal("That is no Prolific token. Copy it whole from Prolific's page of API tokens.")
    if not re.fullmatch(r"[A-Za-z0-9]{0,100}", remote_id):
        raise Refusal(
            "A Prolific study's id has only letters and digits. It is the end of the study's address."
        )
    with transaction.atomic():
        Listing.objects.get_or_create(study=study)
        listing = Listing.objects.select_for_update().get(study=study)
        if remote_id and remote_id != listing.remote_id:
            if has_spent(study):
                raise Conflict(
                    "Money has been spent on another Prolific study from here, so the id cannot change."
                )
            listing.remote_id, listing.state, listing.terms = remote_id, Listing.State.PUBLISHED, {}
            listing.status, listing.checked = "", None
            study.recruits.exclude(submission="").update(submission="", status="")
        listing.sealed_token = _seal().encrypt(token.encode()).decode()
        listing.save()
    return listing


def forget_token(study: Study) -> None:
    Listing.objects.filter(study=study).update(sealed_token="")


def has_spent(study: Study) -> bool:
    return study.orders.exclude(state__in=[Order.State.QUOTED, Order.State.FAILED]).exists()


def connected_listing(study: Study, *, lock: bool = False) -> Listing:
    listings = Listing.objects.select_for_update() if lock else Listing.objects.all()
    listing = listings.filter(study=study).exclude(sealed_token="").first()
    if listing is None:
        raise Conflict("This study has no Prolific token. Enter one first.")
    return listing


def client_of(listing: Listing, private: Iterable[str] = ()) -> "ProlificClient":
    from cryptography.fernet import InvalidToken

    from crowd.prolific.client import ProlificClient

    try:
        return ProlificClient(_seal().decrypt(listing.sealed_token).decode(), private)
    except InvalidToken:
        raise Conflict("The installation's secret key has changed. Enter the Prolific token again.") from None


def _seal() -> "Fernet":
    from cryptography.fernet import Fernet

    return Fernet(urlsafe_b64encode(salted_hmac("crowd.prolific", "token", algorithm="sha256").digest()))
