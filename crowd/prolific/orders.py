"""Finding a study's orders, and writing down how an order ended."""

from django.db import transaction
from django.db.models import Q, QuerySet

from crowd.models import Listing, Order, Payment
from crowd.models.recruits import payee_name
from studies.errors import or_missing
from studies.models import Job, Study

State = Order.State
NOTHING_SPENT = "Nothing was spent."
LOOK = "It was not repeated. Look on Prolific whether it went through, and then settle the order."


def orders_of(study: Study) -> QuerySet[Order]:
    """The study's orders, none of which still waits for a job that has ended."""
    ended = Q(job=None) | Q(job__state=Job.State.FAILED)
    for order in study.orders.filter(ended, state__in=[State.CONFIRMED, State.SENT]):
        end_order(order, [State.CONFIRMED], State.FAILED, "Its job stopped before anything was sent.")
        give_up_reply(order)
    return study.orders.all()


def order_in(study: Study, number: int) -> Order:
    return or_missing(orders_of(study).filter(pk=number).first(), f"The study has no order {number}.")


def payments_of(order: Order) -> dict[str, int]:
    """Cents by payee."""
    return {payee: cents for payee, cents, _ in itemise(order)}


def payment_states(order: Order) -> dict[str, str]:
    return {payee: state for payee, _, state in itemise(order)}


def itemise(order: Order) -> list[tuple[str, int, str]]:
    """Each payee with their cents, and `paid`, `unknown`, `waiting` or `unpaid`."""

    def state_of(claimed: bool, paid: bool) -> str:
        if not claimed:
            return "unpaid"
        if paid or order.state == State.DONE:
            return "paid"
        return "unknown" if order.state == State.UNKNOWN else "waiting"

    rows = order.payments.values_list(
        "recruit", "recruit__withdrawn", "recruit__participant__pseudonym", "cents", "claimed", "paid"
    )
    return [
        (payee_name(recruit, withdrawn, pseudonym), cents, state_of(claimed, paid))
        for recruit, withdrawn, pseudonym, cents, claimed, paid in rows
    ]


def give_up_reply(order: Order) -> None:
    end_order(order, [State.SENT], State.UNKNOWN, f"Its job stopped while it was being sent. {LOOK}")


def end_order(order: Order, sources: list[Order.State], state: Order.State, message: str = "") -> None:
    """Move the order if it is still in one of those states. The `state` is what became of its last batch.

    Only people whose batch surely did not go through are freed for another order.
    """
    with transaction.atomic():
        if not Order.objects.filter(pk=order.pk, state__in=sources).update(state=state, message=message):
            return
        if order.action != Order.Action.PUBLISH:
            _end_payments(order, state, message)
        elif state == State.DONE:
            drafts = Listing.objects.filter(study=order.study_id, state=Listing.State.DRAFT)
            drafts.update(state=Listing.State.PUBLISHED, status="")


def _end_payments(order: Order, state: Order.State, message: str) -> None:
    payments = Payment.objects.filter(order=order)
    payments.filter(unsent=True).update(claimed=False, unsent=False)
    last_batch = payments.filter(claimed=True, paid=False)
    if state == State.UNKNOWN and last_batch.exists():
        return
    last_batch.update(**{"paid": True} if state == State.DONE else {"claimed": False})
    paid, unpaid = payments.filter(paid=True).count(), payments.filter(paid=False).count()
    if paid and unpaid:
        cause = message.removesuffix(LOOK).removesuffix(NOTHING_SPENT)
        rest = f"Paid: {paid:,}. Not paid: {unpaid:,}. A new order is for those who were not paid."
        Order.objects.filter(pk=order.pk).update(
            state=State.PARTIAL, message=f"{cause.strip()} {rest}".strip()
        )
    elif state == State.UNKNOWN:
        # Its job stopped when no request was on its way.
        Order.objects.filter(pk=order.pk).update(
            state=State.DONE if paid else State.FAILED, message="" if paid else NOTHING_SPENT
        )
