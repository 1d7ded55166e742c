"""How recruiting is going: who came, where their visits ended, and what an hour of their time was paid."""

from collections import Counter
from copy import copy

from django.db.models import Count, Q, QuerySet
from typing_extensions import TypedDict

from crowd.models import ConsentForm, ConsentRecord, Outcome, Recruit, Visit
from crowd.recruitment.pay import HourlyPay, measure_pay
from studies.access import find_round
from studies.models import Browser, Participant, Round, Study


class RecruitmentSummary(TypedDict):
    source: str
    joined: int
    outcomes: dict[str, int]
    pay: HourlyPay


def summarise_recruitment(study: Study) -> RecruitmentSummary:
    """It names nobody, so every member may read it. Simulated participants are left out."""
    recruitment = study.spec.recruitment
    people = study.participants.filter(simulated=False).exclude(exclusion=Participant.A_MODEL)
    people = people.annotate(excluded=~Q(exclusion="")).order_by()
    ended = Counter[str]()
    for outcome, excluded, count in people.values_list("visit__outcome", "excluded").annotate(Count("id")):
        ended[_standing(outcome or "", excluded)] += count
    outcomes = {outcome: ended[outcome] for outcome in Outcome.values}
    return {
        "source": recruitment.source,
        "joined": ended.total(),
        "outcomes": outcomes,
        "pay": measure_pay(study, recruitment.pay),
    }


def recruits_of(study: Study, search: str = "") -> QuerySet[Recruit]:
    """For owners only. A search finds a part of a name or id, or a whole pseudonym."""
    recruits = study.recruits.select_related("participant__visit")
    if search:
        return recruits.filter(Q(identifier__icontains=search) | Q(participant__pseudonym=search))
    return recruits


def outcome_of(recruit: Recruit) -> str:
    if recruit.earned:
        return Outcome.COMPLETED
    return visit_of(recruit.participant).outcome if recruit.participant else ""


def visit_of(participant: Participant) -> Visit:
    """Their visit as researchers see it, which follows an exclusion at once. It is not to be saved."""
    stored = getattr(participant, "visit", None)
    visit = copy(stored) if stored else Visit(participant=participant)
    visit.outcome = _standing(visit.outcome, bool(participant.exclusion))
    if participant.exclusion and visit.outcome == Outcome.FAILED_CHECKS:
        visit.reason = participant.exclusion
    return visit


def visitors_of(study: Study) -> QuerySet[Participant]:
    """Those of whose visit something is known."""
    return study.participants.filter(Q(visit__isnull=False) | ~Q(exclusion="")).select_related("visit")


def _standing(outcome: str, excluded: bool) -> str:
    """The stored outcome is what the person was told, and they may never come back to hear of an exclusion."""
    return Outcome.FAILED_CHECKS if excluded and outcome in ("", Outcome.COMPLETED) else outcome


def entry_round(study: Study, slug: str = "") -> Round | None:
    """The round that links lead to: the one named, or else the first that is open, or else the next to open."""
    if slug:
        return find_round(study, slug)
    nearness: list[str] = [Round.State.OPEN, Round.State.PAUSED, Round.State.DRAFT, Round.State.CLOSED]
    return min(study.rounds.all(), key=lambda round: nearness.index(round.state), default=None)


def consent_forms(study: Study) -> QuerySet[ConsentForm]:
    """Each version, with how many people `agreed` and `declined`."""
    real = Q(records__participant__simulated=False)
    return study.consent_forms.order_by("version").annotate(
        agreed=Count("records", filter=real & Q(records__agreed=True)),
        declined=Count("records", filter=real & Q(records__agreed=False)),
    )


def consent_records(study: Study) -> QuerySet[ConsentRecord]:
    records = ConsentRecord.objects.filter(form__study=study, participant__simulated=False)
    return records.select_related("participant", "form").defer("form__text")


def deserving(recruits: QuerySet[Recruit], *, screened_out: bool = False) -> QuerySet[Recruit]:
    """Those who completed and are not excluded, or of whom that held when they withdrew."""
    outcomes = [Outcome.COMPLETED, Outcome.SCREENED_OUT] if screened_out else [Outcome.COMPLETED]
    browsers = Browser.objects.filter(outcome=Outcome.COMPLETED).values("participant")
    completed = Q(participant__visit__outcome__in=outcomes) | Q(participant__in=browsers)
    return recruits.filter((completed & Q(participant__exclusion="")) | Q(earned=True))
