"""The researcher's Prolific token. It is stored encrypted, and nothing ever shows it again."""

from base64 import urlsafe_b64encode
from collections.abc import Iterable
from typing import TYPE_CHECKING

from django.utils.crypto import salted_hmac

from crowd.models import Listing, Order
from studies.errors import Conflict
from studies.models import Study

# Web processes load neither library until a study needs it.
if TYPE_CHECKING:
    from cryptography.fernet import Fernet

    from crowd.prolific.client import ProlificClient


def has_spent(study: Study) -> bool:
    return study.orders.exclude(state__in=[Order.State.QUOTED, Order.State.FAILED]).exists()


def connected_listing(study: Study, *, lock: bool = False) -> Listing:
    listings = Listing.objects.select_for_update() if lock else Listing.objects.all()
    listing = listings.filter(study=study).exclude(sealed_token="").first()
    if listing is None:
        raise Conflict("This study has no Prolific token. Enter one first.")
    return listing


def created_listing(study: Study) -> Listing:
    listing = connected_listing(study)
    if not listing.remote_id:
        raise Conflict("There is no study on Prolific yet. Create it first.")
    return listing


def client_of(listing: Listing, private: Iterable[str] = ()) -> "ProlificClient":
    from cryptography.fernet import InvalidToken

    from crowd.prolific.client import ProlificClient

    try:
        return ProlificClient(seal().decrypt(listing.sealed_token).decode(), private)
    except InvalidToken:
        raise Conflict("The installation's secret key has changed. Enter the Prolific token again.") from None


def seal() -> "Fernet":
    from cryptography.fernet import Fernet

    return Fernet(urlsafe_b64encode(salted_hmac("crowd.prolific", "token", algorithm="sha256").digest()))
