from functools import partial
from typing import Any

from django.http import HttpResponse
from django.shortcuts import redirect
from django.utils.decorators import method_decorator
from django.views.decorators.cache import never_cache

from crowd.models import Order
from crowd.prolific.account import connect_prolific, forget_token
from crowd.prolific.book import itemise, order_in, orders_of
from crowd.prolific.listing import (
    LANE,
    create_draft,
    describe_listing,
    follow_submissions,
    steer_listing,
)
from crowd.prolific.orders import confirm_order, settle_order
from crowd.prolific.quotes import Wish, quote_order
from crowd.recruitment.pay import cents_of
from crowd.recruitment.views import RecruitmentPage
from studies.documents.reading import validated
from studies.models import Role
from studies.web.audit import note
from studies.web.links import is_local, join_url

JOB_LABELS = {
    "create_prolific_draft": "Creating the draft on Prolific",
    "steer_prolific": "Changing the study's state on Prolific",
    "follow_prolific": "Fetching the status and the submissions",
    "place_prolific_order": "Placing an order",
}


@method_decorator(never_cache, name="dispatch")
class Prolific(RecruitmentPage):
    template_name = "crowd/prolific/prolific.html"
    read_role = Role.OWNER

    def context(self) -> dict[str, Any]:
        job = self.study.jobs.filter(lane__endswith=f"/{LANE}").first()
        orders = orders_of(self.study).exclude(state=Order.State.QUOTED)
        return {
            **super().context(),
            "listing": describe_listing(self.study),
            "rounds": self.study.rounds.all(),
            "page": self.paged(orders),
            "unsettled": orders.filter(state=Order.State.UNKNOWN).first(),
            "job": job
            if job and (job.pending or (job.error and job.task != "place_prolific_order"))
            else None,
            "label": job and JOB_LABELS[job.task],
        }

    def do_connect(self) -> None:
        """Store a Prolific token."""
        connect_prolific(self.study, self.typed("token"), self.typed("prolific_study"))
        self.say("The token is stored, and will not be shown again.")

    def do_forget(self) -> None:
        """Forget the Prolific token."""
        forget_token(self.study)

    def do_draft(self) -> None:
        """Create the study on Prolific, unpublished."""
        create_draft(self.study, self.typed("round"), partial(join_url, self.request))

    def do_steer(self) -> None:
        """Pause, start or stop the study on Prolific."""
        steer_listing(self.study, self.typed("transition"))

    def do_follow(self) -> None:
        """Fetch the submissions from Prolific."""
        follow_submissions(self.study)

    def do_quote(self) -> HttpResponse:
        """Get a quote, which spends nothing."""
        wish: dict[str, Any] = {"action": self.typed("order"), "reason": self.typed("reason")}
        wish["participants"] = self.typed("participants").replace(",", " ").split() or None
        if wish["action"] == "bonus":
            wish["cents"] = cents_of(self.typed("amount"))
        return redirect("order", self.study.slug, quote_order(self.study, validated(Wish, wish)).pk)


class OrderPage(RecruitmentPage):
    template_name = "crowd/prolific/order.html"
    read_role = Role.OWNER

    @property
    def order(self) -> Order:
        return order_in(self.study, self.kwargs["order"])

    def context(self) -> dict[str, Any]:
        order, listing = self.order, describe_listing(self.study)
        return {
            **super().context(),
            "order": order,
            "listing": listing,
            "local": is_local(listing["url"] or ""),
            "page": self.paged(itemise(order)),
        }

    def do_confirm(self) -> None:
        """Confirm an order, which spends money."""
        total = cents_of(self.typed("total"))
        confirm_order(self.order, total, self.user.username)
        note(self.request, total_cents=total)

    def do_happened(self) -> None:
        """Settle an order as having gone through."""
        settle_order(self.order, True, self.user.username)

    def do_did_not_happen(self) -> None:
        """Settle an order as not having gone through."""
        settle_order(self.order, False, self.user.username)
