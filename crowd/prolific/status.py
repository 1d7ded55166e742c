"""The study's status on Prolific, which changes without us: it pauses and completes by itself."""

from contextlib import suppress
from datetime import datetime
from typing import Any, Literal, cast

from django.db.models import Count
from django.utils import timezone
from typing_extensions import TypedDict

from crowd.models import Listing, Order
from crowd.prolific.account import client_of
from crowd.prolific.terms import screen_out_payment
from studies.errors import Conflict, Refusal
from studies.models import Study

State = Listing.State
STATES = {
    "UNPUBLISHED": State.DRAFT,
    "SCHEDULED": State.PUBLISHED,
    "PUBLISHING": State.PUBLISHED,
    "ACTIVE": State.PUBLISHED,
    "PAUSED": State.PAUSED,
    "AWAITING REVIEW": State.STOPPED,
    "COMPLETED": State.STOPPED,
}
GLANCE_SECONDS = 5.0


def fetch_status(listing: Listing) -> dict[str, Any]:
    """Bring the listing up to date, and return the study as Prolific has it."""
    remote = client_of(listing).call("GET", f"studies/{listing.remote_id}/", "always")
    record_status(listing, remote, listing.state)
    return remote


def record_status(listing: Listing, remote: dict[str, Any], otherwise: str) -> None:
    """`otherwise` is the state if the reply has no status that we know."""
    listing.status = str(remote.get("status", "")).upper().replace("_", " ")[:50]
    listing.state, listing.checked = STATES.get(listing.status, otherwise), timezone.now()
    same = Listing.objects.filter(pk=listing.pk, remote_id=listing.remote_id)
    if same.update(status=listing.status, state=listing.state, checked=listing.checked) and (
        listing.state != State.DRAFT
    ):
        unsure = listing.study.orders.filter(action=Order.Action.PUBLISH, state=Order.State.UNKNOWN)
        unsure.update(state=Order.State.DONE, message="")


def look_before_retiring(study: Study, **signal: Any) -> None:
    """Someone waits for this, so it is tried once. If Prolific does not answer, the last known state stands."""
    for listing in Listing.objects.filter(study=study).exclude(sealed_token="").exclude(remote_id=""):
        with suppress(Refusal):
            remote = client_of(listing).call(
                "GET", f"studies/{listing.remote_id}/", "never", timeout=GLANCE_SECONDS
            )
            record_status(listing, remote, listing.state)


def require_not_live(study: Study, **signal: Any) -> None:
    """Without a token the listing cannot be stopped from here, so that is left to the researcher."""
    listing = Listing.objects.select_for_update().filter(study=study).exclude(sealed_token="").first()
    if listing is None or listing.state == State.STOPPED:
        return
    under_way = [Order.State.CONFIRMED, Order.State.SENT, Order.State.UNKNOWN]
    publishing = study.orders.filter(action=Order.Action.PUBLISH, state__in=under_way)
    if listing.state in (State.PUBLISHED, State.PAUSED) or publishing.exists():
        raise Conflict(
            "The study is still live on Prolific, which would send people to a closed round. Stop it under "
            "Recruitment → Prolific first. If Prolific cannot be asked and you know that it has ended, forget the "
            "token there."
        )


class ProlificStudy(TypedDict):
    """The study on Prolific, without the token."""

    has_token: bool
    prolific_study: str | None
    state: Literal["none", "draft", "published", "paused", "stopped"]
    status: str | None
    """Prolific's own word for the state, as last fetched."""
    checked: datetime | None
    """When that was."""
    screen_out_cents: int | None
    """What Prolific pays those screened out, if it does so."""
    round: str | None
    url: str | None
    submissions: dict[str, int]
    """By status, as last fetched."""
    unknown_here: dict[str, int]
    """The same for people who never came."""
    followed: datetime | None


def describe_listing(study: Study) -> ProlificStudy:
    listing = Listing.objects.filter(study=study).first() or Listing(study=study)
    known = study.recruits.exclude(status="").order_by("status").values_list("status").annotate(Count("id"))
    return {
        "has_token": bool(listing.sealed_token),
        "prolific_study": listing.remote_id or None,
        "state": cast(Any, listing.state),
        "status": listing.status or None,
        "checked": listing.checked,
        "screen_out_cents": screen_out_payment(listing.terms)[0] or None,
        "round": listing.round or None,
        "url": listing.terms.get("external_study_url"),
        "submissions": dict(known),
        "unknown_here": listing.strays,
        "followed": listing.followed,
    }
