"""What an order would cost, and who would get it. A quote spends nothing."""

from collections.abc import Mapping
from typing import Annotated, Literal

from django.db import transaction
from django.db.models import QuerySet
from pydantic import Field, StringConstraints

from crowd.models import Listing, Order, Payment, Recruit
from crowd.prolific.account import created_listing
from crowd.prolific.orders import orders_of
from crowd.prolific.terms import ENTRY, screen_out_payment, terms_of, without_screen_out_payment
from crowd.recruitment.queries import deserving
from studies.documents.section import Key, Section
from studies.errors import Conflict, Refusal
from studies.models import Round, Study
from studies.schema.recruitment import Pay

AWAITING_REVIEW = "AWAITING REVIEW"
REWARD = "reward"
Cents = Annotated[int, Field(ge=1, le=100_000, strict=True)]


class OrderRequest(Section):
    action: Literal["publish", "approve", "bonus"] = Field(description="What to spend money on.")
    participants: list[Key] | None = Field(
        None,
        max_length=10_000,
        description="Pseudonyms, or for those who withdrew their `payee` in the recruitment table. "
        "By default, all who completed, are not excluded and have not had this payment.",
    )
    reason: Annotated[str, StringConstraints(strip_whitespace=True, max_length=100)] = Field(
        "", description="What a bonus is for. Nobody gets two bonuses for one reason."
    )
    cents: Cents | None = Field(None, description="The bonus for each of the participants.")
    amounts: dict[Key, Cents] = Field(
        default_factory=dict, max_length=10_000, description="Instead: a bonus in cents for each pseudonym."
    )


def quote_order(study: Study, asked: OrderRequest) -> Order:
    listing, pay = created_listing(study), study.spec.recruitment.pay
    if pay is None:
        raise Refusal.at("recruitment.pay", "Set the pay in the builder, so that the cost can be shown.")
    if asked.action != "bonus" and (asked.reason or asked.cents or asked.amounts):
        raise Refusal("Only a bonus takes a reason and an amount.")
    order = Order(
        study=study,
        remote_id=listing.remote_id,
        action=asked.action,
        reason=asked.reason,
        currency=pay.currency,
    )
    payments, placed = [], orders_of(study).exclude(state__in=[Order.State.QUOTED, Order.State.FAILED])
    if asked.action == "publish":
        check_publishable(listing)
        if placed.filter(action=Order.Action.PUBLISH).exists():
            raise Conflict("An earlier order to publish is under way, or waits to be settled.")
        order.people = listing.terms["total_available_places"]
        cents, slots = screen_out_payment(listing.terms)
        order.total_cents = order.people * listing.terms["reward"] + cents * slots
    else:
        payments = _rewards(listing, pay, asked) if asked.action == "approve" else _bonuses(study, asked)
        order.people, order.total_cents = len(payments), sum(payment.cents for payment in payments)
    with transaction.atomic():
        order.save()
        for payment in payments:
            payment.order = order
        Payment.objects.bulk_create(payments, batch_size=500)
    return order


def check_publishable(listing: Listing) -> None:
    study = listing.study
    if listing.state != Listing.State.DRAFT:
        raise Conflict("The study has been published already.")
    if not listing.terms:
        raise Conflict("This draft was made on Prolific's own site. Publish it there.")
    terms = terms_of(study, listing.terms["external_study_url"].removesuffix(ENTRY))
    if listing.terms not in (terms, without_screen_out_payment(terms)):
        raise Conflict(
            "The study has changed since the draft was created on Prolific. Create the draft again."
        )
    if not study.rounds.filter(slug=listing.round, state=Round.State.OPEN).exists():
        raise Conflict(f"People would be sent to the round “{listing.round}”, which is not open.")


def _rewards(listing: Listing, pay: Pay, asked: OrderRequest) -> list[Payment]:
    recruits = _chosen(listing.study, asked.participants, REWARD)
    if asked.participants is None:
        recruits = {name: recruit for name, recruit in recruits.items() if recruit.status == AWAITING_REVIEW}
    for name, recruit in recruits.items():
        if recruit.status != AWAITING_REVIEW:
            raise Conflict(f"The submission of {name} is not awaiting review. Fetch the submissions again.")
    if not recruits:
        raise Conflict("Nobody who completed is awaiting review. Fetch the submissions again.")
    reward = listing.terms.get("reward", pay.reward_cents)
    return [Payment(recruit=recruit, purpose=REWARD, cents=reward) for recruit in recruits.values()]


def _bonuses(study: Study, asked: OrderRequest) -> list[Payment]:
    if not asked.reason:
        raise Refusal("A bonus needs a reason, by which a second payment of it is recognised.")
    if bool(asked.cents) == bool(asked.amounts) or (asked.amounts and asked.participants is not None):
        raise Refusal("Give either “cents”, the same for all, or “amounts”, by pseudonym.")
    purpose = f"bonus: {' '.join(asked.reason.casefold().split())}"
    recruits = _chosen(study, list(asked.amounts) or asked.participants, purpose)
    if not recruits:
        raise Conflict("Nobody who completed is left to get this bonus. Fetch the submissions again.")
    return [
        Payment(recruit=recruit, purpose=purpose, cents=asked.cents or asked.amounts[name])
        for name, recruit in recruits.items()
    ]


def _chosen(study: Study, names: list[str] | None, purpose: str) -> Mapping[str, Recruit]:
    """By pseudonym. Only people with a submission, since anybody can make up an id in a link."""
    recruits = study.recruits.filter(source="prolific").exclude(submission="")
    paid = Payment.objects.filter(order__study=study, purpose=purpose, claimed=True)
    if names is None:
        # Someone who was screened out awaits review only where Prolific has not paid them by itself.
        return _by_pseudonym(
            deserving(recruits, screened_out=purpose == REWARD).exclude(pk__in=paid.values("recruit"))
        )
    if not names:
        raise Refusal("The list of participants is empty.")
    known, had = _by_pseudonym(recruits), set(paid.values_list("recruit", flat=True))
    for name in names:
        if name not in known:
            raise Refusal(f"No submission on Prolific is known for “{name}”. Fetch the submissions first.")
        if known[name].pk in had:
            raise Conflict(f"{name} has had this payment, or it is under way.")
    return {name: known[name] for name in names}


def _by_pseudonym(recruits: QuerySet[Recruit]) -> dict[str, Recruit]:
    return {recruit.payee: recruit for recruit in recruits.select_related("participant")}


def check_current(order: Order, listing: Listing) -> None:
    if order.remote_id != listing.remote_id:
        raise Conflict("This was quoted for an earlier study on Prolific. Ask for a new quote.")
    if order.action == Order.Action.PUBLISH:
        check_publishable(listing)
    elif order.payments.count() != order.people:
        raise Conflict("Someone in this order has been erased. Ask for a new quote.")
