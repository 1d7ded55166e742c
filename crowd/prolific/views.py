"""The study on Prolific, and the page on which an order is confirmed."""

from functools import partial
from typing import Any

from django.http import HttpResponse
from django.shortcuts import redirect
from django.utils.decorators import method_decorator
from django.views.decorators.cache import never_cache

from crowd.models import Order
from crowd.prolific import actions
from crowd.prolific.forms import ListingForm, ProlificTokenForm, QuoteForm, TotalForm, TransitionForm
from crowd.prolific.orders import itemise, order_in, orders_of
from crowd.prolific.quotes import OrderRequest, quote_order
from crowd.prolific.status import describe_listing
from crowd.recruitment.views import RecruitmentTabPage
from studies.documents.reading import validated
from studies.models import Role
from studies.web.addresses import is_local, join_url
from studies.web.audit import note
from studies.web.pages import action

JOB_LABELS = {
    "create_prolific_draft": "Creating the draft on Prolific",
    "steer_prolific": "Changing the study's state on Prolific",
    "follow_prolific": "Fetching the status and the submissions",
    "place_prolific_order": "Placing an order",
}


@method_decorator(never_cache, name="dispatch")
class ProlificPage(RecruitmentTabPage):
    template_name = "crowd/prolific/prolific.html"
    read_role = Role.OWNER

    def get_context_data(self, **context: Any) -> dict[str, Any]:
        job = self.study.jobs.filter(lane__endswith=f"/{actions.LANE}").first()
        shown = job and (job.pending or (job.error and job.task != "place_prolific_order"))
        orders = orders_of(self.study).exclude(state=Order.State.QUOTED)
        return {
            **super().get_context_data(),
            "listing": describe_listing(self.study),
            "rounds": self.study.rounds.all(),
            "page": self.paged(orders),
            "unsettled": orders.filter(state=Order.State.UNKNOWN).first(),
            "job": job if shown else None,
            "label": job and JOB_LABELS[job.task],
        }

    @action("connect", ProlificTokenForm, log="Store a Prolific token")
    def connect(self, token: str, prolific_study: str) -> None:
        actions.connect_prolific(self.study, token, prolific_study)
        self.say("The token is stored, and will not be shown again.")

    @action("forget", log="Forget the Prolific token")
    def forget(self) -> None:
        actions.forget_token(self.study)

    @action("draft", ListingForm, log="Create the study on Prolific, unpublished")
    def draft(self, round: str) -> None:
        actions.create_draft(self.study, round, partial(join_url, self.request))

    @action("steer", TransitionForm, log="Pause, start or stop the study on Prolific")
    def steer(self, transition: str) -> None:
        actions.steer_listing(self.study, transition)

    @action("follow", log="Fetch the submissions from Prolific")
    def follow(self) -> None:
        actions.follow_submissions(self.study)

    @action("quote", QuoteForm, log="Get a quote, which spends nothing")
    def quote(
        self, order: str, approved: str, rewarded: str, reason: str, amount: int | None
    ) -> HttpResponse:
        people = (approved or rewarded).replace(",", " ").split() or None
        asked = {"action": order, "participants": people, "reason": reason, "cents": amount}
        return redirect("order", self.study.slug, quote_order(self.study, validated(OrderRequest, asked)).pk)


class OrderPage(RecruitmentTabPage):
    template_name = "crowd/prolific/order.html"
    read_role = Role.OWNER

    @property
    def order(self) -> Order:
        return order_in(self.study, self.kwargs["order"])

    def get_context_data(self, **context: Any) -> dict[str, Any]:
        order, listing = self.order, describe_listing(self.study)
        return {
            **super().get_context_data(),
            "order": order,
            "listing": listing,
            "local": is_local(listing["url"] or ""),
            "page": self.paged(itemise(order)),
        }

    @action("confirm", TotalForm, log="Confirm an order, which spends money")
    def confirm(self, total: int) -> None:
        actions.confirm_order(self.order, total, self.user.username)
        note(self.request, total_cents=total)

    @action("happened", log="Settle an order as having gone through")
    @action("did_not_happen", log="Settle an order as not having gone through")
    def settle(self) -> None:
        actions.settle_order(self.order, self.posted == "happened", self.user.username)
