"""Spending money, at most once.

Confirming an order claims its payments, and the database allows one claim per person and purpose. The job commits
that a batch is sent before its one request leaves, and only the attempt that made that change sends. So whatever
loses the reply (a time-out, a crash, a second run) ends in `unknown`, where that batch's claims stand until an owner
has looked on Prolific. The batches after it are not sent.
"""

import time
from collections.abc import Callable
from datetime import timedelta
from functools import partial
from typing import Any

from django.db import IntegrityError, transaction
from django.utils import timezone

from crowd.models import Listing, Order, Payment
from crowd.prolific.account import client_of, connected_listing
from crowd.prolific.book import LOOK, NOTHING_SPENT, end_order, give_up_reply
from crowd.prolific.listing import LANE
from crowd.prolific.quotes import check_publishable
from crowd.prolific.status import fetch_status
from crowd.recruitment.pay import decimal, money
from studies.errors import Conflict, Refusal
from studies.jobs import Progress, start_job
from studies.models import Job

State = Order.State
QUOTE_LASTS = timedelta(hours=1)
LARGEST_BATCH = {"approve": 1000, "bonus": 200}
IN_FLIGHT = timedelta(minutes=10)
"""Longer than a request with all its retries."""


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
            if order.state != State.QUOTED or order.created < timezone.now() - QUOTE_LASTS:
                raise Conflict("This quote is no longer valid. Ask for a new one.")
            _check_current(order, listing)
            order.payments.update(claimed=True)
            order.job = start_job("place_prolific_order", order.study, lane=LANE, order=order.pk)
            order.state, order.confirmed_by = State.CONFIRMED, researcher
            order.save()
            return order.job
    except IntegrityError:
        raise Conflict("Another order has paid for this, or may have. Nothing more was spent.") from None


def settle_order(order: Order, happened: bool, researcher: str) -> None:
    """Record what an owner found on Prolific. An order that did not happen can then be placed anew."""
    if order.state != State.UNKNOWN:
        raise Conflict("Only an order whose outcome is unknown can be settled.")
    if not happened and order.sent and timezone.now() < order.sent + IN_FLIGHT:
        minutes = IN_FLIGHT // timedelta(minutes=1)
        raise Conflict(
            f"Prolific may still be working on it. Look again {minutes} minutes after it was sent."
        )
    found = f"{researcher} found that it {'went' if happened else 'did not go'} through."
    # After a restore, a batch that the backup holds as unsent may have been sent since.
    order.payments.update(unsent=False)
    end_order(order, [State.UNKNOWN], State.DONE if happened else State.FAILED, found)
    order.refresh_from_db()


def place_prolific_order(job: Job, progress: Progress) -> dict[str, Any]:
    order = Order.objects.get(pk=job.arguments["order"])
    if order.state == State.CONFIRMED:
        _place(order, progress)
    give_up_reply(order)
    order.refresh_from_db()
    if order.state != State.DONE:
        raise Refusal(order.message)
    return {"order": order.pk, "people": order.people, "total_cents": order.total_cents}


def _place(order: Order, progress: Progress) -> None:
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
    _check_current(order, listing)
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


def _check_current(order: Order, listing: Listing) -> None:
    if order.remote_id != listing.remote_id:
        raise Conflict("This was quoted for an earlier study on Prolific. Ask for a new quote.")
    if order.action == Order.Action.PUBLISH:
        check_publishable(listing)
    elif order.payments.count() != order.people:
        raise Conflict("Someone in this order has been erased. Ask for a new quote.")
