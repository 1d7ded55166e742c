"""What an owner does on Prolific. Each only checks and queues a job, and `payments.py` sends whatever costs money."""

import re
from collections.abc import Callable
from datetime import timedelta

from django.conf import settings
from django.db import IntegrityError, transaction
from django.utils import timezone

from crowd.models import Listing, Order
from crowd.prolific.account import connected_listing, created_listing, has_spent, seal
from crowd.prolific.orders import end_order
from crowd.prolific.quotes import check_current
from crowd.prolific.terms import terms_of
from crowd.recruitment.arrivals import unasked_attributes
from crowd.recruitment.pay import money
from crowd.recruitment.queries import entry_round
from studies.errors import Conflict, Refusal
from studies.jobs import start_job
from studies.models import Job, Round, Study

LANE = "prolific"
"""One request at a time for a study, since Prolific turns away payments that overlap."""
TRANSITIONS = {"pause": Listing.State.PAUSED, "start": Listing.State.PUBLISHED, "stop": Listing.State.STOPPED}
QUOTE_LASTS = timedelta(hours=1)
IN_FLIGHT = timedelta(minutes=10)
"""Longer than a request with all its retries."""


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
        listing.sealed_token = seal().encrypt(token.encode()).decode()
        listing.save()
    return listing


def forget_token(study: Study) -> None:
    Listing.objects.filter(study=study).update(sealed_token="")


def create_draft(study: Study, slug: str, link_to: Callable[[Round], str]) -> Job:
    """Have the study created on Prolific, unpublished, with a link to this round or else the first open one."""
    require_unpublished(connected_listing(study))
    round = entry_round(study, slug)
    if round is None:
        raise Conflict("The study has no round to send people to.")
    # The draft's link carries no attributes, so everyone would be turned away for lacking one.
    for attribute in unasked_attributes(round):
        raise Refusal(
            f"People are let in by “{attribute}”, which Prolific's link does not carry. Ask it in the questionnaire."
        )
    terms = terms_of(study, link_to(round))
    return start_job("create_prolific_draft", study, lane=LANE, slug=round.slug, terms=terms)


def steer_listing(study: Study, action: str) -> Job:
    """Pause the published study, start it again, or stop it for good."""
    if action not in TRANSITIONS:
        raise Refusal(f"The action must be one of: {', '.join(TRANSITIONS)}.")
    created_listing(study)
    return start_job("steer_prolific", study, lane=LANE, action=action)


def follow_submissions(study: Study) -> Job:
    created_listing(study)
    waiting = study.jobs.filter(task="follow_prolific", state=Job.State.QUEUED).first()
    return waiting or start_job("follow_prolific", study, lane=LANE)


def require_unpublished(listing: Listing) -> None:
    if listing.state not in (Listing.State.NONE, Listing.State.DRAFT) or has_spent(listing.study):
        raise Conflict("The study has been published on Prolific, or may have been, so it gets no new draft.")


def confirm_order(order: Order, total_cents: int, researcher: str) -> Job:
    """Spend. The total must be the quote's. Confirming again gives the same job, and spends nothing more."""
    if total_cents != order.total_cents:
        raise Refusal(
            f"To confirm, give the order's total, which is {money(order.total_cents, order.currency)}."
        )
    try:
        with transaction.atomic():
            listing = connected_listing(order.study, lock=True)
            order.refresh_from_db()
            if order.job:
                return order.job
            if order.state != Order.State.QUOTED or order.created < timezone.now() - QUOTE_LASTS:
                raise Conflict("This quote is no longer valid. Ask for a new one.")
            check_current(order, listing)
            order.payments.update(claimed=True)
            order.job = start_job("place_prolific_order", order.study, lane=LANE, order=order.pk)
            order.state, order.confirmed_by = Order.State.CONFIRMED, researcher
            order.save()
            return order.job
    except IntegrityError:
        raise Conflict("Another order has paid for this, or may have. Nothing more was spent.") from None


def settle_order(order: Order, happened: bool, researcher: str) -> None:
    """Record what an owner found on Prolific. An order that did not happen can then be placed anew."""
    if order.state != Order.State.UNKNOWN:
        raise Conflict("Only an order whose outcome is unknown can be settled.")
    if not happened and order.sent and timezone.now() < order.sent + IN_FLIGHT:
        minutes = IN_FLIGHT // timedelta(minutes=1)
        raise Conflict(
            f"Prolific may still be working on it. Look again {minutes} minutes after it was sent."
        )
    found = f"{researcher} found that it {'went' if happened else 'did not go'} through."
    # After a restore, a batch that the backup holds as unsent may have been sent since.
    order.payments.update(unsent=False)
    end_order(order, [Order.State.UNKNOWN], Order.State.DONE if happened else Order.State.FAILED, found)
    order.refresh_from_db()
