"""How recruiting is going: who came, where their visits ended, and what an hour of their time was paid."""

from typing import Any

from django.db.models import Count, QuerySet

from crowd.models import Listing, Outcome, Recruit, Visit
from crowd.pay import measure_pay
from crowd.plan import plan_of
from studies.errors import Missing
from studies.models import Round, Study


def summarise_recruitment(study: Study) -> dict[str, Any]:
    """It names nobody, so every member may read it. Simulated participants are left out."""
    recruitment = plan_of(study).recruitment
    visits = Visit.objects.filter(participant__study=study, participant__simulated=False)
    ended = dict(visits.values_list("outcome").annotate(Count("id")))
    outcomes = {outcome: ended.get(outcome, 0) for outcome in Outcome.values}
    return {
        "source": recruitment.source,
        "joined": study.participants.filter(simulated=False).count(),
        "outcomes": outcomes,
        "pay": measure_pay(study, recruitment.pay),
    }


def recruits_of(study: Study) -> QuerySet[Recruit]:
    """For owners only."""
    return study.recruits.select_related("participant__visit")


def outcome_of(recruit: Recruit) -> str:
    if recruit.earned:
        return Outcome.COMPLETED
    visit = getattr(recruit.participant, "visit", None)
    return visit.outcome if visit else ""


def entry_round(study: Study, slug: str = "") -> Round | None:
    """The round that links lead to: the one named, or else the first that is open, or else the first."""
    rounds = list(study.rounds.all())
    if not slug:
        return next(
            (round for round in rounds if round.state == Round.State.OPEN), rounds[0] if rounds else None
        )
    for round in rounds:
        if round.slug == slug:
            return round
    raise Missing(f"The study has no round “{slug}”.")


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
