"""How a visit ends, and what the person is then shown. Nothing else reveals a completion code."""

from typing import Any
from urllib.parse import quote

from django.db.models import Q
from django.utils import timezone

from crowd.admission import INVITATION
from crowd.models import Outcome, Recruit, Visit
from crowd.plan import plan_of
from crowd.steps import step
from studies.documents.schema import StudyDocument
from studies.instructions import render_instructions
from studies.models import Enrolment, Participant, Round, Study
from studies.work.doors import Halt

PROLIFIC_RETURN = "https://app.prolific.com/submissions/complete?cc={code}"
FULL = "No place was left for them."


def end_visit(participant: Participant, outcome: Outcome, reason: str = "", *, final: bool = True) -> Visit:
    """Record the outcome, with the participant's rows locked. After a final one they get no more work."""
    visit, _ = Visit.objects.get_or_create(participant=participant)
    if (visit.outcome, visit.final) != (outcome, final):
        visit.outcome, visit.reason, visit.final, visit.ended = outcome, reason, final, timezone.now()
        visit.save()
    if final:
        # The way in is asked again, and answers with the farewell.
        participant.enrolments.exclude(cleared=0).update(cleared=0)
    return visit


def bars(visit: Visit, enrolment: Enrolment) -> bool:
    """Someone who completed may still enter a further round. The others may not."""
    if not visit.final:
        return False
    return (
        visit.outcome != Outcome.COMPLETED
        or not enrolment.participant.enrolments.filter(finished=None).exists()
    )


def leave(enrolment: Enrolment, *, has_entrance: bool) -> Halt:
    """The end for someone who has no work left."""
    participant, study = enrolment.participant, enrolment.round.study
    plan = plan_of(study)
    recruitment = plan.recruitment
    speaks = bool(plan.debriefing or recruitment.return_url or any(recruitment.codes.model_dump().values()))
    visit = Visit.objects.filter(participant=participant).first()
    if not (visit or speaks or has_entrance or recruitment.source != "link" or recruitment.pay):
        return Halt("finished")
    if visit and visit.final:
        visit = end_visit(participant, Outcome(visit.outcome))
    elif participant.exclusion:
        # Never final, because an exclusion can be undone.
        visit = end_visit(participant, Outcome.FAILED_CHECKS, participant.exclusion, final=False)
    else:
        # A round that closes under someone's hands must not cost them their code.
        begun = Q(assignments__isnull=False) | Q(exercises__isnull=False)
        enrolments = participant.enrolments
        worked = (
            enrolments.filter(done__gt=0).exists()
            or enrolments.filter(begun, round__state=Round.State.CLOSED).exists()
        )
        outcome, reason = (Outcome.COMPLETED, "") if worked else (Outcome.SCREENED_OUT, FULL)
        # Whoever has their code has been paid off, and is not handed places that come free later.
        visit = end_visit(participant, outcome, reason, final=bool(getattr(recruitment.codes, outcome)))
    if not speaks and not visit.final and visit.outcome != Outcome.FAILED_CHECKS:
        return Halt("finished")
    return farewell(study, plan, visit)


def farewell(study: Study, plan: StudyDocument, visit: Visit) -> Halt:
    code = getattr(plan.recruitment.codes, visit.outcome)
    shown = farewell_step(study, plan, Outcome(visit.outcome), code)
    shown |= {"full": visit.reason == FULL, "return_url": _return_url(plan, visit, code)}
    return Halt("finished", {"farewell": shown})


def farewell_step(study: Study, plan: StudyDocument, outcome: Outcome, code: str) -> dict[str, Any]:
    """The debriefing is for those who have seen the study's material."""
    debriefed = outcome not in (Outcome.NO_CONSENT, Outcome.SCREENED_OUT)
    html = render_instructions(study, plan.debriefing) if debriefed else ""
    return step("farewell", outcome=outcome.value, html=html, code=code, source=plan.recruitment.source)


def _return_url(plan: StudyDocument, visit: Visit, code: str) -> str:
    recruitment = plan.recruitment
    address = recruitment.return_url or (PROLIFIC_RETURN if recruitment.source == "prolific" else "")
    if "{code}" in address and not code:
        return ""
    if "{id}" in address:
        recruit = Recruit.objects.filter(participant=visit.participant_id).exclude(source=INVITATION).first()
        address = address.replace("{id}", quote(recruit.identifier if recruit else "", safe=""))
    return address.replace("{code}", code)
