"""The study on Prolific: its draft, pausing and stopping it, and following its submissions. None of it spends."""

import re
from collections import Counter
from collections.abc import Callable
from datetime import timedelta
from typing import Any

from django.db import transaction
from django.db.models import Count, Q
from django.utils import timezone

from crowd.admission import quota_attributes
from crowd.models import Listing, Order, Outcome, Recruit
from crowd.plan import plan_of
from crowd.prolific.account import client_of, connected_listing, has_spent
from crowd.recruitment import entry_round
from studies.documents.recruitment import Recruitment
from studies.errors import Conflict, Refusal
from studies.jobs import Progress, start_job
from studies.models import Job, Round, Study

LANE = "prolific"
"""One request at a time for a study, since Prolific turns away payments that overlap."""
ENTRY = "?PROLIFIC_PID={{%PROLIFIC_PID%}}&STUDY_ID={{%STUDY_ID%}}&SESSION_ID={{%SESSION_ID%}}"
FOLLOW_EVERY = timedelta(minutes=10)
TRANSITIONS = {"pause": Listing.State.PAUSED, "start": Listing.State.PUBLISHED, "stop": Listing.State.STOPPED}


def describe_listing(study: Study) -> dict[str, Any]:
    """The study on Prolific, without the token."""
    listing = Listing.objects.filter(study=study).first() or Listing(study=study)
    known = study.recruits.exclude(status="").order_by("status").values_list("status").annotate(Count("id"))
    return {
        "has_token": bool(listing.sealed_token),
        "prolific_study": listing.remote_id or None,
        "state": listing.state,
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
    state = connected_listing(study).state
    allowed = [Listing.State.PAUSED] if action == "start" else [Listing.State.PUBLISHED, Listing.State.PAUSED]
    if state not in allowed:
        raise Conflict(
            f"On Prolific this study is {Listing.State(state).label.lower()}, so it cannot {action}."
        )
    return start_job("steer_prolific", study, lane=LANE, action=action)


def follow_submissions(study: Study) -> Job:
    if not connected_listing(study).remote_id:
        raise Conflict("There is no study on Prolific yet. Create it first.")
    waiting = study.jobs.filter(task="follow_prolific", state=Job.State.QUEUED).first()
    return waiting or start_job("follow_prolific", study, lane=LANE)


def follow_running_studies(**signal: Any) -> None:
    now = timezone.now()
    due = Listing.objects.filter(
        Q(follow_after=None) | Q(follow_after__lt=now), state=Listing.State.PUBLISHED
    )
    running = due.exclude(sealed_token="").filter(study__rounds__state=Round.State.OPEN)
    for listing in running.select_related("study").distinct():
        # Several workers look at once, and one of them wins this update.
        if due.filter(pk=listing.pk).update(follow_after=now + FOLLOW_EVERY):
            start_job("follow_prolific", listing.study, lane=LANE)


def terms_of(study: Study, link: str) -> dict[str, Any]:
    """The study as Prolific is told of it. No code approves by itself, since that would spend unconfirmed."""
    recruitment = plan_of(study).recruitment
    pay, prolific = recruitment.pay, recruitment.prolific
    needed = {
        "pay.reward_cents": pay,
        "pay.minutes": pay and pay.minutes,
        "prolific.places": prolific.places,
        "prolific.description": prolific.description.strip(),
        "codes.completed": recruitment.codes.completed,
    }
    if pay is None or not all(needed.values()):
        missing = ", ".join(key for key, value in needed.items() if not value)
        raise Refusal(f"Prolific needs more from the document's “recruitment”: {missing}.")
    if prolific.screen_out_cents or prolific.screen_out_places:
        if not (prolific.screen_out_cents and prolific.screen_out_places and recruitment.codes.screened_out):
            raise Refusal(
                "Paying those screened out needs screen_out_cents, screen_out_places and their code."
            )
        if prolific.screen_out_cents >= pay.reward_cents:
            raise Refusal("screen_out_cents must be less than the reward.")
    return {
        "name": study.title,
        "description": prolific.description,
        "external_study_url": link + ENTRY,
        "prolific_id_option": "url_parameters",
        "is_external_study_url_secure": prolific.signed_links,
        "completion_codes": _completion_codes(recruitment),
        "total_available_places": prolific.places,
        "estimated_completion_time": pay.minutes,
        "reward": pay.reward_cents,
    }


def create_prolific_draft(job: Job, progress: Progress) -> dict[str, Any]:
    """A second run leaves a spare draft on Prolific, which costs nothing."""
    listing, terms = connected_listing(job.study), job.arguments["terms"]
    _require_unpublished(listing)
    remote_id = str(client_of(listing).call("POST", "studies/", "when busy", json=terms).get("id", ""))
    if not re.fullmatch(r"[A-Za-z0-9]{1,100}", remote_id):
        raise Refusal("Prolific's reply names no study. Look there for a draft before you try again.")
    with transaction.atomic():
        listing = connected_listing(job.study, lock=True)
        _require_unpublished(listing)
        listing.remote_id, listing.state = remote_id, Listing.State.DRAFT
        listing.round, listing.terms = job.arguments["slug"], terms
        listing.save()
    return {"prolific_study": remote_id}


def steer_prolific(job: Job, progress: Progress) -> dict[str, Any]:
    listing, action = connected_listing(job.study), job.arguments["action"]
    path = f"studies/{listing.remote_id}/transition/"
    client_of(listing).call("POST", path, "when busy", json={"action": action.upper()})
    Listing.objects.filter(pk=listing.pk).update(state=TRANSITIONS[action])
    return {"state": TRANSITIONS[action]}


def follow_prolific(job: Job, progress: Progress) -> dict[str, Any]:
    """Of people who never came, only counts are kept."""
    listing = connected_listing(job.study)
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
    if latest:
        # A submission proves that it was published, whether from here or on Prolific's site.
        same.filter(state=Listing.State.DRAFT).update(state=Listing.State.PUBLISHED)
        unsure = job.study.orders.filter(action=Order.Action.PUBLISH, state=Order.State.UNKNOWN)
        unsure.update(state=Order.State.DONE, message="")
    return {"submissions": len(latest), "unknown_here": strays.total()}


def _require_asked(round: Round) -> None:
    """The draft's link carries no attributes, so everyone would be turned away for lacking one."""
    plan = plan_of(round.study)
    needed = {rule.attribute for rule in plan.screening} | quota_attributes(round)
    for attribute in sorted(needed - {question.key for question in plan.questionnaire}):
        raise Refusal(
            f"People are let in by “{attribute}”, which Prolific's link does not carry. Ask it in the questionnaire."
        )


def _require_unpublished(listing: Listing) -> None:
    if listing.state not in (Listing.State.NONE, Listing.State.DRAFT) or has_spent(listing.study):
        raise Conflict("The study has been published on Prolific, or may have been, so it gets no new draft.")


def _completion_codes(recruitment: Recruitment) -> list[dict[str, Any]]:
    def give_back(reason: str) -> dict[str, Any]:
        return {"action": "REQUEST_RETURN", "return_reason": reason}

    prolific, review = recruitment.prolific, {"action": "MANUALLY_REVIEW"}
    paid = {
        "action": "FIXED_SCREEN_OUT_PAYMENT",
        "fixed_screen_out_reward": prolific.screen_out_cents,
        "slots": prolific.screen_out_places,
    }
    meanings = {
        Outcome.COMPLETED: ("COMPLETED", review),
        Outcome.NO_CONSENT: ("NO_CONSENT", give_back("Did not consent")),
        Outcome.SCREENED_OUT: (
            "SCREENED_OUT",
            paid if prolific.screen_out_cents else give_back("Screened out"),
        ),
        Outcome.FAILED_QUIZ: ("FAILED_ATTENTION_CHECK", give_back("Failed the comprehension check")),
        # Hidden checks are no ground for rejection by Prolific's rules, so a person decides.
        Outcome.FAILED_CHECKS: ("FAILED_ATTENTION_CHECK", review),
    }
    return [
        {"code": code, "code_type": type, "actions": [action]}
        for outcome, (type, action) in meanings.items()
        if (code := getattr(recruitment.codes, outcome))
    ]
