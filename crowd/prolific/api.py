"""Prolific in the API. All of it is for owners."""

from functools import partial
from typing import Literal

from pydantic import Field, StrictBool, StrictInt
from rest_framework import serializers

from crowd.models import Order
from crowd.prolific import actions
from crowd.prolific.orders import order_in, orders_of, payment_states, payments_of
from crowd.prolific.quotes import OrderRequest, quote_order
from crowd.prolific.status import ProlificStudy, describe_listing
from studies.access import may_share_links
from studies.documents.section import Section
from studies.jobs.api import starts_job
from studies.models import Job, Role, Study
from studies.web.addresses import join_url
from studies.web.api.base import ResearcherApi, action, reads
from studies.web.audit import note


class ProlificAccess(Section):
    token: str = Field(description="A Prolific API token. No reply ever holds it.")
    prolific_study: str = Field(
        "", description="The id of a study that was published on Prolific's own site."
    )


class ProlificDraft(Section):
    round: str = Field("", description="Where the link leads. By default, the first open round.")


class ProlificTransition(Section):
    action: Literal["pause", "start", "stop"]


class Confirmation(Section):
    total_cents: StrictInt = Field(description="The order's total, to show that it was read.")


class Settlement(Section):
    happened: StrictBool = Field(description="Whether Prolific's own pages show that it went through.")


class OrderSerializer(serializers.ModelSerializer[Order]):
    action = serializers.CharField(help_text="`publish`, `approve` or `bonus`.")
    state = serializers.CharField(
        help_text="`quoted`, `confirmed`, `sent`, `done`, `partial`, `failed` or `unknown`."
    )

    class Meta:
        model = Order
        fields = [
            *("id", "action", "reason", "people", "total_cents", "currency"),
            *("state", "message", "job", "confirmed_by", "created", "sent"),
        ]


class ItemisedOrderSerializer(OrderSerializer):
    payments = serializers.SerializerMethodField()
    payment_states = serializers.SerializerMethodField()

    class Meta(OrderSerializer.Meta):
        fields = [*OrderSerializer.Meta.fields, "payments", "payment_states"]

    def get_payments(self, order: Order) -> dict[str, int]:
        """Cents by pseudonym."""
        return payments_of(order)

    def get_payment_states(self, order: Order) -> dict[str, str]:
        """By pseudonym: `paid`, `unknown`, `waiting` or `unpaid`."""
        return payment_states(order)


class ProlificApi(ResearcherApi):
    tag = "prolific"
    read_role = Role.OWNER
    lookups = {"order": order_in}

    @reads()
    def read(self, study: Study) -> ProlificStudy:
        """The study on Prolific and its submissions, as last fetched."""
        listing = describe_listing(study)
        return listing if may_share_links(self.user, study) else {**listing, "url": None}

    @action(log="Store a Prolific token")
    def link(self, study: Study, access: ProlificAccess) -> ProlificStudy:
        actions.connect_prolific(study, access.token, access.prolific_study)
        return describe_listing(study)

    @action(log="Forget the Prolific token")
    def forget(self, study: Study) -> None:
        """The record of orders stays."""
        actions.forget_token(study)

    @starts_job(log="Create the study on Prolific, unpublished")
    def draft(self, study: Study, draft: ProlificDraft) -> Job:
        """This spends nothing."""
        return actions.create_draft(study, draft.round, partial(join_url, self.request))

    @starts_job(log="Pause the published study on Prolific, start it again, or stop it")
    def steer(self, study: Study, transition: ProlificTransition) -> Job:
        return actions.steer_listing(study, transition.action)

    @starts_job(log="Fetch the status and the submissions from Prolific")
    def follow(self, study: Study) -> Job:
        return actions.follow_submissions(study)

    @reads(OrderSerializer)
    def orders(self, study: Study) -> list[Order]:
        """Every order, newest first."""
        return self.page(orders_of(study))

    @action(ItemisedOrderSerializer, log="Get a quote for publishing, approving or a bonus", status=201)
    def quote(self, study: Study, asked: OrderRequest) -> Order:
        """Nothing is spent until it is confirmed."""
        return quote_order(study, asked)

    @reads(ItemisedOrderSerializer)
    def order(self, order: Order) -> Order:
        """An order, with what each person gets."""
        return order

    @starts_job(log="Confirm an order, which spends money")
    def confirm(self, order: Order, confirmation: Confirmation) -> Job:
        """A second confirmation gives the same job."""
        note(self.request, total_cents=confirmation.total_cents)
        return actions.confirm_order(order, confirmation.total_cents, self.user.username)

    @action(ItemisedOrderSerializer, log="Say what became of an order whose outcome is unknown")
    def settle(self, order: Order, settlement: Settlement) -> Order:
        actions.settle_order(order, settlement.happened, self.user.username)
        note(self.request, happened=settlement.happened)
        return order
