"""The jobs that send requests to Prolific. Only `place_prolific_order` spends."""

import re
from collections import Counter
from datetime import timedelta
from typing import Any

from django.db import transaction
from django.db.models import Q
from django.utils import timezone

from crowd.models import Listing, Order, Recruit
from crowd.prolific.account import client_of, connected_listing
from crowd.prolific.actions import LANE, TRANSITIONS, require_unpublished
from crowd.prolific.orders import give_up_reply
from crowd.prolific.payments import send_order
from crowd.prolific.status import fetch_status, record_status
from crowd.prolific.terms import screen_out_payment, without_screen_out_payment
from studies.errors import Conflict, Refusal
from studies.jobs import Progress, start_job
from studies.models import Job, Round

FOLLOW_EVERY = timedelta(minutes=10)


def follow_running_studies() -> None:
    now = timezone.now()
    due = Listing.objects.filter(Q(follow_after=None) | Q(follow_after__lt=now))
    may_resume = Q(state=Listing.State.PAUSED, study__rounds__state=Round.State.OPEN)
    running = due.exclude(sealed_token="").filter(Q(state=Listing.State.PUBLISHED) | may_resume)
    for listing in running.select_related("study").distinct():
        # Several workers look at once, and one of them wins this update.
        if due.filter(pk=listing.pk).update(follow_after=now + FOLLOW_EVERY):
            start_job("follow_prolific", listing.study, lane=LANE)


def create_prolific_draft(job: Job, progress: Progress) -> dict[str, Any]:
    """A second run leaves a spare draft on Prolific, which costs nothing."""
    from crowd.prolific.client import Declined

    listing = connected_listing(job.study)
    if listing.remote_id:
        try:
            fetch_status(listing)
        except Declined as declined:
            # The last draft may have been deleted there.
            if declined.answer != 404:
                raise
    require_unpublished(listing)
    terms, draft = _post_draft(listing, job.arguments["terms"])
    remote_id = str(draft.get("id", ""))
    if not re.fullmatch(r"[A-Za-z0-9]{1,100}", remote_id):
        raise Refusal("Prolific's reply names no study. Look there for a draft before you try again.")
    with transaction.atomic():
        listing = connected_listing(job.study, lock=True)
        require_unpublished(listing)
        listing.remote_id, listing.state = remote_id, Listing.State.DRAFT
        listing.round, listing.terms = job.arguments["slug"], terms
        listing.status, listing.checked = "UNPUBLISHED", timezone.now()
        listing.save()
    return {"prolific_study": remote_id}


def _post_draft(listing: Listing, terms: dict[str, Any]) -> tuple[dict[str, Any], dict[str, Any]]:
    """The terms that Prolific took, and its reply. Only some workspaces have screen-out payments and signed links."""
    from crowd.prolific.client import Declined

    signed = terms["is_external_study_url_secure"]
    unsigned = "Only some workspaces have signed links. If yours does not, turn them off in the builder."
    try:
        draft = client_of(listing).call("POST", "studies/", "when busy", json=terms)
    except Declined as declined:
        if declined.answer not in (400, 403):
            raise
        if screen_out_payment(terms)[0]:
            return _post_draft(listing, without_screen_out_payment(terms))
        raise Refusal(f"{declined} {unsigned}" if signed else str(declined)) from None
    if signed and draft.get("is_external_study_url_secure") is False:
        raise Refusal(f"Prolific would not sign this study's links, so nobody could enter. {unsigned}")
    return terms, draft


def steer_prolific(job: Job, progress: Progress) -> dict[str, Any]:
    listing, action = connected_listing(job.study), job.arguments["action"]
    # The study may have paused or completed itself, or been changed on Prolific's site.
    fetch_status(listing)
    if listing.state != TRANSITIONS[action]:
        if listing.state not in (Listing.State.PUBLISHED, Listing.State.PAUSED):
            raise Conflict(f"On Prolific this study is {listing.status.lower()}, so it cannot {action}.")
        path = f"studies/{listing.remote_id}/transition/"
        reply = client_of(listing).call("POST", path, "when busy", json={"action": action.upper()})
        record_status(listing, reply, TRANSITIONS[action])
    return {"state": listing.state}


def follow_prolific(job: Job, progress: Progress) -> dict[str, Any]:
    """Of people who never came, only counts are kept."""
    listing = connected_listing(job.study)
    fetch_status(listing)
    recruits = {recruit.identifier: recruit for recruit in job.study.recruits.filter(source="prolific")}
    latest = {}
    for submission in client_of(listing, recruits).submissions(listing.remote_id):
        latest[str(submission.get("participant_id"))] = submission
        progress(min(0.9, len(latest) / (len(recruits) + 1)))
    strays, changed = Counter[str](), []
    for identifier, submission in latest.items():
        news = str(submission.get("id", ""))[:200], str(submission.get("status", ""))[:50]
        if (recruit := recruits.get(identifier)) is None:
            strays[news[1]] += 1
        elif (recruit.submission, recruit.status) != news:
            recruit.submission, recruit.status = news
            changed.append(recruit)
    for start in range(0, len(changed), 100):
        Recruit.objects.bulk_update(changed[start : start + 100], ["submission", "status"])
    same = Listing.objects.filter(pk=listing.pk, remote_id=listing.remote_id)
    same.update(strays=strays, followed=timezone.now())
    return {"submissions": len(latest), "unknown_here": strays.total()}


def place_prolific_order(job: Job, progress: Progress) -> dict[str, Any]:
    order = Order.objects.get(pk=job.arguments["order"])
    if order.state == Order.State.CONFIRMED:
        send_order(order, progress)
    give_up_reply(order)
    order.refresh_from_db()
    if order.state != Order.State.DONE:
        raise Refusal(order.message)
    return {"order": order.pk, "people": order.people, "total_cents": order.total_cents}
