"""Prolific in the API. All of it is for owners."""

from datetime import datetime
from functools import partial
from typing import Literal

from drf_spectacular.utils import extend_schema
from pydantic import BaseModel, Field, StrictBool, StrictInt
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from crowd.models import Order
from crowd.prolific.account import connect_prolific, forget_token
from crowd.prolific.book import order_in, orders_of, payment_states, payments_of
from crowd.prolific.listing import create_draft, describe_listing, follow_submissions, steer_listing
from crowd.prolific.orders import confirm_order, settle_order
from crowd.prolific.quotes import Wish, quote_order
from studies.access import may_share_links
from studies.documents.section import Section
from studies.jobs.api import JobSerializer, accepted
from studies.models import Role
from studies.web.api.base import ResearcherView, body
from studies.web.audit import note
from studies.web.links import join_url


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


class ProlificStudy(BaseModel):
    has_token: bool
    prolific_study: str | None
    state: Literal["none", "draft", "published", "paused", "stopped"]
    status: str | None = Field(description="Prolific's own word for the state, as last fetched.")
    checked: datetime | None = Field(description="When that was.")
    screen_out_cents: int | None = Field(description="What Prolific pays those screened out, if it does so.")
    round: str | None
    url: str | None
    submissions: dict[str, int] = Field(description="By status, as last fetched.")
    unknown_here: dict[str, int] = Field(description="The same for people who never came.")
    followed: datetime | None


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


@extend_schema(tags=["prolific"])
class OwnersView(ResearcherView):
    read_role = Role.OWNER


class AccountView(OwnersView):
    @extend_schema(responses=ProlificStudy)
    def get(self, request: Request, study: str) -> Response:
        """The study on Prolific and its submissions, as last fetched."""
        listing = describe_listing(found := self.study())
        return Response(listing if may_share_links(self.user, found) else listing | {"url": None})

    @extend_schema(request=ProlificAccess, responses=ProlificStudy)
    def put(self, request: Request, study: str) -> Response:
        """Store a Prolific token."""
        found, access = self.study(), body(request, ProlificAccess)
        connect_prolific(found, access.token, access.prolific_study)
        return Response(describe_listing(found))

    @extend_schema(responses={204: None})
    def delete(self, request: Request, study: str) -> Response:
        """Forget the Prolific token. The record of orders stays."""
        forget_token(self.study())
        return Response(status=204)


class DraftView(OwnersView):
    @extend_schema(request=ProlificDraft, responses={202: JobSerializer})
    def post(self, request: Request, study: str) -> Response:
        """Create the study on Prolific, unpublished. This spends nothing."""
        found, slug = self.study(), body(request, ProlificDraft).round
        return accepted(create_draft(found, slug, partial(join_url, request)))


class TransitionView(OwnersView):
    @extend_schema(request=ProlificTransition, responses={202: JobSerializer})
    def post(self, request: Request, study: str) -> Response:
        """Pause the published study on Prolific, start it again, or stop it."""
        return accepted(steer_listing(self.study(), body(request, ProlificTransition).action))


class FollowView(OwnersView):
    @extend_schema(request=None, responses={202: JobSerializer})
    def post(self, request: Request, study: str) -> Response:
        """Fetch the status and the submissions from Prolific."""
        return accepted(follow_submissions(self.study()))


class OrdersView(OwnersView):
    serializer_class = OrderSerializer

    @extend_schema(responses=OrderSerializer(many=True))
    def get(self, request: Request, study: str) -> Response:
        """Every order, newest first."""
        return self.page(orders_of(self.study()))

    @extend_schema(request=Wish, responses={201: ItemisedOrderSerializer})
    def post(self, request: Request, study: str) -> Response:
        """Get a quote for publishing, approving or a bonus. Nothing is spent until it is confirmed."""
        return Response(ItemisedOrderSerializer(quote_order(self.study(), body(request, Wish))).data, 201)


class OrderView(OwnersView):
    @extend_schema(responses=ItemisedOrderSerializer)
    def get(self, request: Request, study: str, order: int) -> Response:
        """An order, with what each person gets."""
        return Response(ItemisedOrderSerializer(order_in(self.study(), order)).data)


class ConfirmView(OwnersView):
    @extend_schema(request=Confirmation, responses={202: JobSerializer})
    def post(self, request: Request, study: str, order: int) -> Response:
        """Confirm an order, which spends money. A second confirmation gives the same job."""
        found, total = order_in(self.study(), order), body(request, Confirmation).total_cents
        note(request, total_cents=total)
        return accepted(confirm_order(found, total, self.user.username))


class SettleView(OwnersView):
    @extend_schema(request=Settlement, responses=ItemisedOrderSerializer)
    def post(self, request: Request, study: str, order: int) -> Response:
        """Say what became of an order whose outcome is unknown."""
        found, happened = order_in(self.study(), order), body(request, Settlement).happened
        settle_order(found, happened, self.user.username)
        note(request, happened=happened)
        return Response(ItemisedOrderSerializer(found).data)
