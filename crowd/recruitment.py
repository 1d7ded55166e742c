"""How recruiting is going: who came, where their visits ended, and what an hour of their time was paid."""

from typing import Any

from django.db.models import Count, Q, QuerySet

from crowd.models import Outcome, Recruit, Visit
from crowd.pay import measure_pay
from crowd.plan import plan_of
from studies.access import find_round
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


def recruits_of(study: Study, search: str = "") -> QuerySet[Recruit]:
    """For owners only. A search finds a part of a name or id, or a whole pseudonym."""
    recruits = study.recruits.select_related("participant__visit")
    return (
        recruits.filter(Q(identifier__icontains=search) | Q(participant__pseudonym=search))
        if search
        else recruits
    )


def outcome_of(recruit: Recruit) -> str:
    if recruit.earned:
        return Outcome.COMPLETED
    visit = getattr(recruit.participant, "visit", None)
    return visit.outcome if visit else ""


def entry_round(study: Study, slug: str = "") -> Round | None:
    """The round that links lead to: the one named, or else the first that is open, or else the next to open."""
    if slug:
        return find_round(study, slug)
    nearness: list[str] = [Round.State.OPEN, Round.State.PAUSED, Round.State.DRAFT, Round.State.CLOSED]
    return min(study.rounds.all(), key=lambda round: nearness.index(round.state), default=None)
