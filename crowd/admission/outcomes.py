"""How a visit ends, and what the person is then shown. Nothing else reveals a completion code."""

import hmac
from typing import Any
from urllib.parse import quote

from django.db.models import F, Q
from django.utils import timezone

from crowd.admission.steps import step
from crowd.models import Listing, Outcome, Recruit, Visit
from crowd.recruitment.arrivals import INVITATION
from studies.answering.admission import Halt
from studies.models import Answer, Assignment, Enrolment, Participant, Round, Study
from studies.schema.study import StudyDocument
from studies.screens.instructions import render_instructions

PROLIFIC_RETURN = "https://app.prolific.com/submissions/complete?cc={code}"
FULL = "No place was left for them."
OVER_BUDGET = "No place was left for them within the round's budget."
ALL_SKIPPED = "They skipped every unit."
UPSETTING = "I would rather not read it"
"""The ready-made reason for a skip that is never held against anyone."""
FEWEST_SKIPS = 3
"""Fewer units than this can all be unanswerable."""


def codes_in_use(study: Study) -> dict[str, str]:
    """By outcome. Where `completed` has a code, every outcome has one: the document's, or one made for it."""
    codes: dict[str, str] = study.spec.recruitment.codes.model_dump()
    if not codes[Outcome.COMPLETED]:
        return codes
    key = study.pseudonym_key.encode()
    return {
        outcome: code or hmac.digest(key, f"code|{outcome}".encode(), "sha256").hex()[:8].upper()
        for outcome, code in codes.items()
    }


def latecomers_complete(study: Study) -> bool:
    """Whether those who find no place get the code for `completed`, as the only one that is known to pay."""
    codes = study.spec.recruitment.codes
    if codes.screened_out or not codes.completed:
        return False
    terms = Listing.objects.filter(study=study).values_list("terms", flat=True).first() or {}
    on_prolific = {entry["code"] for entry in terms.get("completion_codes", ())}
    return codes_in_use(study)[Outcome.SCREENED_OUT] not in on_prolific


def end_visit(participant: Participant, outcome: Outcome, reason: str = "", *, final: bool = True) -> Visit:
    """Record the outcome, with the participant's rows locked. After a final one they get no more work."""
    visit, _ = Visit.objects.get_or_create(participant=participant)
    if (visit.outcome, visit.final) != (outcome, final) or reason not in ("", visit.reason):
        visit.outcome, visit.reason, visit.final, visit.ended = outcome, reason, final, timezone.now()
        visit.save()
    if final:
        # The way in is asked again, and answers with the farewell.
        participant.enrolments.exclude(cleared=0).update(cleared=0)
    return visit


def stop_at_step(participant: Participant, outcome: Outcome, reason: str) -> None:
    """End the visit of someone who declined or failed a step. Answers that they gave before count, and so earn."""
    if _has_answered(participant):
        visit = end_visit(participant, Outcome.COMPLETED, f"{reason} Their earlier answers count.")
        Visit.objects.filter(pk=visit.pk).update(left=True)
    else:
        end_visit(participant, outcome, reason)


def revise_visit(participant: Participant, *, through: bool) -> None:
    """After a reinstatement. Someone who was sent back to their platform cannot return, through no fault of theirs."""
    sent_away = Visit.objects.filter(participant=participant, outcome=Outcome.FAILED_CHECKS, final=False)
    over = through or participant.study.spec.recruitment.by_platform
    if over and (earned := _earned(participant)):
        sent_away.update(outcome=earned[0], reason=earned[1])
    else:
        sent_away.update(outcome="", reason="", ended=None)


def bars(visit: Visit, enrolment: Enrolment) -> bool:
    """Someone who completed may still enter a further round. The others may not."""
    if not visit.final:
        return False
    return (
        visit.outcome != Outcome.COMPLETED
        or visit.left
        or not enrolment.participant.enrolments.filter(finished=None).exists()
    )


def leave(enrolment: Enrolment) -> Halt:
    """The end for someone who has no work left."""
    participant, study = enrolment.participant, enrolment.round.study
    plan = study.spec
    recruitment = plan.recruitment
    speaks = bool(plan.debriefing or recruitment.return_url or any(recruitment.codes.model_dump().values()))
    visit = Visit.objects.filter(participant=participant).first()
    if not (
        visit or speaks or enrolment.round.has_entrance or recruitment.source != "link" or recruitment.pay
    ):
        return Halt("finished")
    if visit and visit.final:
        visit = end_visit(participant, Outcome(visit.outcome))
    elif participant.exclusion:
        # Never final, because an exclusion can be undone.
        visit = end_visit(participant, Outcome.FAILED_CHECKS, participant.exclusion, final=False)
    else:
        closing = enrolment.round.spec.closing
        # A budget of money has rewards only for those who got to the work.
        budgeted = bool(closing and closing.cents)
        earned = _earned(participant, by_practice=not budgeted)
        if not earned and Recruit.objects.filter(participant=participant, source=INVITATION).exists():
            # They were asked for by name, and may be given work later.
            return Halt("finished")
        outcome, reason = earned or (Outcome.SCREENED_OUT, OVER_BUDGET if budgeted else FULL)
        # Whoever has their code has been paid off, and is not handed places that come free later.
        # Someone who skipped everything can still go back and answer.
        paid_off = outcome != Outcome.FAILED_CHECKS and bool(codes_in_use(study)[outcome])
        visit = end_visit(participant, outcome, reason, final=paid_off)
    if not speaks and not visit.final and visit.outcome != Outcome.FAILED_CHECKS:
        return Halt("finished")
    return farewell(study, plan, visit)


def farewell(study: Study, plan: StudyDocument, visit: Visit) -> Halt:
    paid_in_full = visit.reason == FULL and latecomers_complete(study)
    code = codes_in_use(study)[Outcome.COMPLETED if paid_in_full else visit.outcome]
    shown = farewell_step(study, plan, Outcome(visit.outcome), code) | {
        "full": visit.reason in (FULL, OVER_BUDGET),
        "skipped": visit.reason == ALL_SKIPPED,
        "left": visit.left,
        "return_url": _return_url(plan, visit, code),
    }
    return Halt("finished", {"farewell": shown})


def farewell_step(study: Study, plan: StudyDocument, outcome: Outcome, code: str) -> dict[str, Any]:
    """The debriefing is for those who have seen the study's material."""
    debriefed = outcome not in (Outcome.NO_CONSENT, Outcome.SCREENED_OUT)
    html = render_instructions(study, plan.debriefing) if debriefed else ""
    return step("farewell", outcome=outcome.value, html=html, code=code, source=plan.recruitment.source)


def _has_answered(participant: Participant) -> bool:
    """An answer on an item that was removed since keeps its revision, and is still work done."""
    work = Assignment.objects.filter(enrolment__participant=participant, purpose=Assignment.Purpose.WORK)
    return work.exclude(revision=None).exclude(state=Assignment.State.SKIPPED).exists()


def _earned(participant: Participant, *, by_practice: bool = True) -> tuple[Outcome, str] | None:
    """The outcome of someone who is not excluded, with its reason. None if nothing was asked of them."""
    if _has_answered(participant):
        return Outcome.COMPLETED, ""
    skips = Answer.objects.filter(
        assignment__enrolment__participant=participant,
        assignment__purpose=Assignment.Purpose.WORK,
        revision=F("assignment__revision"),
    )
    if skips.exclude(skip=UPSETTING).count() >= FEWEST_SKIPS:
        return Outcome.FAILED_CHECKS, ALL_SKIPPED
    # A round that fills or stops under someone's hands must not cost them their code.
    stopped = Q(assignments__isnull=False) & ~Q(round__state=Round.State.OPEN)
    begun = Q(done__gt=0) | stopped | (Q(exercises__isnull=False) if by_practice else Q())
    return (Outcome.COMPLETED, "") if participant.enrolments.filter(begun).exists() else None


def _return_url(plan: StudyDocument, visit: Visit, code: str) -> str:
    recruitment = plan.recruitment
    address = recruitment.return_url or (PROLIFIC_RETURN if recruitment.source == "prolific" else "")
    if "{code}" in address and not code:
        return ""
    if "{id}" in address:
        recruit = Recruit.objects.filter(participant=visit.participant_id).exclude(source=INVITATION).first()
        address = address.replace("{id}", quote(recruit.identifier if recruit else "", safe=""))
    return address.replace("{code}", code)
