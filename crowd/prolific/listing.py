"""The study on Prolific: its draft, pausing and stopping it, and following its submissions. None of it spends."""

import re
from collections import Counter
from collections.abc import Callable
from datetime import datetime, timedelta
from typing import Any, Literal, cast

from django.db import transaction
from django.db.models import Count, Q
from django.utils import timezone
from typing_extensions import TypedDict

from crowd.models import Listing, Recruit
from crowd.prolific.account import client_of, connected_listing, has_spent
from crowd.prolific.status import fetch_status, record_status
from crowd.prolific.terms import screen_out_payment, terms_of, without_screen_out_payment
from crowd.recruitment.arrivals import quota_attributes
from crowd.recruitment.queries import entry_round
from studies.errors import Conflict, Refusal
from studies.jobs import Progress, start_job
from studies.models import Job, Round, Study

LANE = "prolific"
"""One request at a time for a study, since Prolific turns away payments that overlap."""
FOLLOW_EVERY = timedelta(minutes=10)
TRANSITIONS = {"pause": Listing.State.PAUSED, "start": Listing.State.PUBLISHED, "stop": Listing.State.STOPPED}


class ProlificStudy(TypedDict):
    """The study on Prolific, without the token."""

    has_token: bool
    prolific_study: str | None
    state: Literal["none", "draft", "published", "paused", "stopped"]
    status: str | None
    """Prolific's own word for the state, as last fetched."""
    checked: datetime | None
    """When that was."""
    screen_out_cents: int | None
    """What Prolific pays those screened out, if it does so."""
    round: str | None
    url: str | None
    submissions: dict[str, int]
    """By status, as last fetched."""
    unknown_here: dict[str, int]
    """The same for people who never came."""
    followed: datetime | None


def describe_listing(study: Study) -> ProlificStudy:
    listing = Listing.objects.filter(study=study).first() or Listing(study=study)
    known = study.recruits.exclude(status="").order_by("status").values_list("status").annotate(Count("id"))
    return {
        "has_token": bool(listing.sealed_token),
        "prolific_study": listing.remote_id or None,
        "state": cast(Any, listing.state),
        "status": listing.status or None,
        "checked": listing.checked,
        "screen_out_cents": screen_out_payment(listing.terms)[0] or None,
        "round": listing.round or None,
        "url": listing.terms.get("external_study_url"),
        "submissions": dict(known),
        "unknown_here": listing.strays,
        "followed": listing.followed,
    }


def create_draft(study: Study, slug: str, link_to: Callable[[Round], str]) -> Job:
    """Have the study created on Prolific, unpublished, with a link to this round or else the first open one."""
    _require_unpublished(connected_listing(study))
    round = entry_round(study, slug)
    if round is None:
        raise Conflict("The study has no round to send people to.")
    _require_asked(round)
    terms = terms_of(study, link_to(round))
    return start_job("create_prolific_draft", study, lane=LANE, slug=round.slug, terms=terms)


def steer_listing(study: Study, action: str) -> Job:
    """Pause the published study, start it again, or stop it for good."""
    if action not in TRANSITIONS:
        raise Refusal(f"The action must be one of: {', '.join(TRANSITIONS)}.")
    if not connected_listing(study).remote_id:
        raise Conflict("There is no study on Prolific yet. Create it first.")
    return start_job("steer_prolific", study, lane=LANE, action=action)


def follow_submissions(study: Study) -> Job:
    if not connected_listing(study).remote_id:
        raise Conflict("There is no study on Prolific yet. Create it first.")
    waiting = study.jobs.filter(task="follow_prolific", state=Job.State.QUEUED).first()
    return waiting or start_job("follow_prolific", study, lane=LANE)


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
    _require_unpublished(listing)
    terms, draft = _post_draft(listing, job.arguments["terms"])
    remote_id = str(draft.get("id", ""))
    if not re.fullmatch(r"[A-Za-z0-9]{1,100}", remote_id):
        raise Refusal("Prolific's reply names no study. Look there for a draft before you try again.")
    with transaction.atomic():
        listing = connected_listing(job.study, lock=True)
        _require_unpublished(listing)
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


def _require_asked(round: Round) -> None:
    """The draft's link carries no attributes, so everyone would be turned away for lacking one."""
    plan = round.study.spec
    needed = {rule.attribute for rule in plan.screening} | quota_attributes(round)
    for attribute in sorted(needed - {question.key for question in plan.questionnaire}):
        raise Refusal(
            f"People are let in by “{attribute}”, which Prolific's link does not carry. Ask it in the questionnaire."
        )


def _require_unpublished(listing: Listing) -> None:
    if listing.state not in (Listing.State.NONE, Listing.State.DRAFT) or has_spent(listing.study):
        raise Conflict("The study has been published on Prolific, or may have been, so it gets no new draft.")
