"""Spending money, at most once.

Confirming an order claims its payments, and the database allows one claim per person and purpose. The job commits
that a batch is sent before its one request leaves, and only the attempt that made that change sends. So whatever
loses the reply (a time-out, a crash, a second run) ends in `unknown`, where that batch's claims stand until an owner
has looked on Prolific. The batches after it are not sent.
"""

import time
from collections.abc import Callable
from functools import partial
from typing import Any

from django.db import transaction
from django.utils import timezone

from crowd.models import Listing, Order, Payment
from crowd.prolific.account import client_of, connected_listing
from crowd.prolific.orders import LOOK, NOTHING_SPENT, end_order
from crowd.prolific.quotes import check_current
from crowd.prolific.status import fetch_status
from crowd.recruitment.pay import decimal
from studies.errors import Conflict, Refusal
from studies.jobs import Progress

State = Order.State
LARGEST_BATCH = {"approve": 1000, "bonus": 200}


def send_order(order: Order, progress: Progress) -> None:
    from crowd.prolific import client

    payments, size = list(order.payments.select_related("recruit")), LARGEST_BATCH.get(order.action, 1)
    # A second run may have called it unknown by the time a reply comes.
    waiting = [State.SENT, State.UNKNOWN]
    for start in range(0, len(payments) or 1, size):
        batch, source = payments[start : start + size], State.SENT if start else State.CONFIRMED
        if start:
            progress(start / len(payments))
            # Prolific turns away payments that overlap.
            time.sleep(client.FIRST_PAUSE_SECONDS)
        try:
            spend = _prepare(order, batch)
        except Refusal as refusal:
            end_order(order, waiting if start else [source], State.FAILED, f"{refusal} {NOTHING_SPENT}")
            return
        if not _mark_sent(order, batch, source):
            return
        try:
            spend()
        except client.Declined as declined:
            end_order(order, waiting, State.FAILED, f"{declined} {NOTHING_SPENT}")
            return
        except client.Unsure as unsure:
            end_order(order, waiting, State.UNKNOWN, f"{unsure} {LOOK}")
            return
        order.payments.filter(pk__in=[one.pk for one in batch], claimed=True).update(paid=True)
        end_order(order, [State.UNKNOWN], State.DONE)
    end_order(order, waiting, State.DONE)


def _mark_sent(order: Order, batch: list[Payment], source: Order.State) -> bool:
    with transaction.atomic():
        if not Order.objects.filter(pk=order.pk, state=source).update(state=State.SENT, sent=timezone.now()):
            return False
        if source == State.CONFIRMED:
            order.payments.update(unsent=True)
        order.payments.filter(pk__in=[payment.pk for payment in batch]).update(unsent=False)
    return True


def _prepare(order: Order, payments: list[Payment]) -> Callable[[], Any]:
    """Do all that spends nothing, and return the one request that does."""
    listing = connected_listing(order.study)
    if order.action == Order.Action.PUBLISH:
        _check_draft(listing)
    check_current(order, listing)
    recruits = [payment.recruit for payment in payments]
    prolific = client_of(listing, [id for one in recruits for id in (one.identifier, one.submission)])
    post = partial(prolific.call, "POST")
    if order.action == Order.Action.PUBLISH:
        return partial(
            post, f"studies/{order.remote_id}/transition/", "when busy", json={"action": "PUBLISH"}
        )
    if order.action == Order.Action.APPROVE:
        submissions = {"submission_ids": [recruit.submission for recruit in recruits]}
        return partial(post, "submissions/bulk-approve/", "when busy", json=submissions)
    # Here alone Prolific counts in pounds or dollars, and its reply is in cents again.
    lines = "\n".join(f"{payment.recruit.identifier},{decimal(payment.cents)}" for payment in payments)
    bill = post(
        "submissions/bonus-payments/", "always", json={"study_id": order.remote_id, "csv_bonuses": lines}
    )
    total = sum(payment.cents for payment in payments)
    if not str(bill.get("id", "")).isalnum() or bill.get("amount", total) != total:
        raise Refusal("Prolific's bill for the bonuses does not match the order.")
    return partial(post, f"bulk-bonus-payments/{bill['id']}/pay/", "never")


def _check_draft(listing: Listing) -> None:
    draft = fetch_status(listing)
    for term in ("reward", "total_available_places"):
        if draft.get(term, listing.terms.get(term)) != listing.terms.get(term):
            raise Conflict(
                "The reward or the places were changed on Prolific, so the quote is wrong. Publish the study there, "
                "or change them in the builder and create the draft again."
            )
