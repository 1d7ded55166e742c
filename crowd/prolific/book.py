"""The book of orders: reading it, and writing down how an order ended."""

from django.db import transaction
from django.db.models import Q, QuerySet

from crowd.models import Listing, Order, Payment
from studies.errors import Missing
from studies.models import Job, Study

State = Order.State
LOOK = "It was not repeated. Look on Prolific whether it went through, and then settle the order."


def orders_of(study: Study) -> QuerySet[Order]:
    """The study's orders, none of which still waits for a job that has ended."""
    ended = Q(job=None) | Q(job__state=Job.State.FAILED)
    for order in study.orders.filter(ended, state__in=[State.CONFIRMED, State.SENT]):
        end_order(order, [State.CONFIRMED], State.FAILED, "Its job stopped before anything was sent.")
        give_up_reply(order)
    return study.orders.all()


def order_in(study: Study, number: int) -> Order:
    order = orders_of(study).filter(pk=number).first()
    if order is None:
        raise Missing(f"The study has no order {number}.")
    return order


def payments_of(order: Order) -> dict[str, int]:
    """Cents by payee."""
    payments = order.payments.select_related("recruit__participant")
    return {payment.recruit.payee: payment.cents for payment in payments}


def give_up_reply(order: Order) -> None:
    end_order(order, [State.SENT], State.UNKNOWN, f"Its job stopped while it was being sent. {LOOK}")


def end_order(order: Order, sources: list[Order.State], state: Order.State, message: str = "") -> None:
    """Move the order if it is still in one of those states. Only a failure frees its people for another."""
    with transaction.atomic():
        if not Order.objects.filter(pk=order.pk, state__in=sources).update(state=state, message=message):
            return
        if state == State.FAILED:
            Payment.objects.filter(order=order).update(claimed=False)
        elif state == State.DONE and order.action == Order.Action.PUBLISH:
            drafts = Listing.objects.filter(study=order.study_id, state=Listing.State.DRAFT)
            drafts.update(state=Listing.State.PUBLISHED)
