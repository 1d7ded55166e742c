"""Excluding a participant's work, counting it again, and holding people against a round's limits."""

import time
from datetime import timedelta

from django.db import transaction
from django.db.models import Exists, OuterRef, Q, QuerySet
from django.utils import timezone

from crowd.models import Ruling, Verdict
from crowd.quality.evidence import gather_evidence
from crowd.quality.limits import exclusion_reason, grounds_for_exclusion, limits_of
from studies.answering.admission import admission
from studies.answering.browsers import answering_browsers
from studies.assignment.leases import end_leases, has_work_ahead
from studies.assignment.places import retake_places
from studies.assignment.seats import Seat, by_round, lock_seats, save_seat
from studies.db.batches import batches
from studies.db.cursor import Cursor, write_cursor
from studies.errors import Conflict, Refusal
from studies.jobs import start_job
from studies.models import Enrolment, Job, Participant, Round, Study

TASK = "update_flags"
PAUSE = timedelta(minutes=1)


def exclude_participant(participant: Participant, reason: str) -> None:
    """Stop counting their answers, and offer their places to others. Nothing is deleted."""
    if not reason.strip():
        raise Refusal("An exclusion needs a reason.")
    with write_cursor() as cursor:
        for seat in by_round(lock_seats(cursor, participant.digest, or_none=True)):
            if not seat.exclusion:
                seat.changes += 1
                end_leases(cursor, seat, with_answers=True)
        participant.exclusion = reason.strip()
        participant.save(update_fields=["exclusion"])


def reinstate_participant(participant: Participant) -> None:
    """Count their answers again. Those whose places have gone to others are surplus until one comes free."""
    with write_cursor() as cursor:
        seats = [seat for seat in lock_seats(cursor, participant.digest, or_none=True) if seat.exclusion]
        participant.exclusion = ""
        participant.save(update_fields=["exclusion"])
        for seat in by_round(seats):
            retake_places(cursor, seat)
            seat.changes += 1
            save_seat(cursor, seat)
        if seats:
            admission().reinstated(participant, through=_is_through(cursor, seats))


def _is_through(cursor: Cursor, seats: list[Seat]) -> bool:
    entered = {None, *(seat.spec.slug for seat in seats)}
    return all(
        seat.spec.then in entered
        and (seat.state == "closed" or seat.finished is not None or not has_work_ahead(cursor, seat))
        for seat in seats
    )


def judge_participant(enrolment: Enrolment, *, final: bool | None = None) -> bool:
    """Exclude the person if they are beyond a limit. Their rows must be locked. Returns whether it did.

    Someone whom a researcher has reinstated is left to the researchers from then on.
    """
    round, participant = enrolment.round, enrolment.participant
    if participant.exclusion:
        reconsider(participant)
        return False
    if round.state == Round.State.CLOSED and final is None:
        return False
    if not limits_of(round) or participant.rulings.filter(automatic=False).exists():
        return False
    # One of the browsers may be a stranger's, who must not get the work of another thrown out.
    if len(answering_browsers(participant)) > 1:
        return False
    final = enrolment.finished is not None if final is None else final
    evidence = gather_evidence([enrolment], tests_only=not final)[enrolment.pk]
    if reason := exclusion_reason(round, evidence, final):
        exclude_participant(participant, reason)
        Ruling.objects.create(participant=participant, reason=reason, automatic=True)
    return bool(reason)


def reconsider(participant: Participant) -> bool:
    """Hold a limit's exclusion against the evidence as it is now, with the person's rows locked.

    Returns whether nothing is left of it, so that they count again. A researcher's exclusion stays as it is.
    """
    ruling = participant.rulings.last()
    if not (participant.exclusion and ruling and ruling.automatic):
        return False
    enrolments = list(participant.enrolments.select_related("round").order_by("round__position"))
    evidence = gather_evidence(enrolments)
    reason = " ".join(
        filter(None, (exclusion_reason(one.round, evidence[one.pk], True) for one in enrolments))
    )
    if not reason:
        reinstate_participant(participant)
        Ruling.objects.create(participant=participant, automatic=True)
        Verdict.objects.filter(enrolment__in=enrolments).delete()
    elif reason != participant.exclusion:
        exclude_participant(participant, reason)
        Ruling.objects.filter(pk=ruling.pk).update(reason=reason)
    return not reason


def apply_limits(round: Round) -> tuple[list[Participant], list[Participant]]:
    """Judge everyone who has stopped working, drop-outs and the excluded too, by the limits as they are now.

    Returns those whom it excluded, and those who count again.
    """
    if not limits_of(round):
        raise Conflict(
            f"The round “{round.title}” has no limits. Set some in the builder, under “Checks and exclusion”."
        )
    reinstated = []
    for person in round.study.participants.filter(enrolments__round=round).exclude(exclusion=""):
        with write_cursor() as cursor:
            if lock_seats(cursor, person.digest, or_none=True):
                person.refresh_from_db()
                reinstated += [person] * reconsider(person)
    idle = unruled(round)
    if round.state != Round.State.CLOSED:
        idle = idle.exclude(leased_until__gt=time.time())
    excluded = [person for batch in batches(idle, 200) for person in judge_idle(round, batch)]
    return excluded, reinstated


def unruled(round: Round) -> QuerySet[Enrolment]:
    """Those who have answered, and whom a limit may still exclude."""
    by_hand = Ruling.objects.filter(participant=OuterRef("participant"), automatic=False)
    enrolments = round.enrolments.filter(~Exists(by_hand), participant__exclusion="", done__gt=0)
    return enrolments.select_related("participant").order_by("id")


def judge_idle(round: Round, enrolments: list[Enrolment]) -> list[Participant]:
    """Returns those whom it excluded. Only they are locked, and whoever has answered since is spared."""
    evidence, excluded = gather_evidence(enrolments), []
    for enrolment in enrolments:
        if not any(grounds_for_exclusion(round, evidence[enrolment.pk], True)):
            continue
        with write_cursor() as cursor:
            for seat in lock_seats(cursor, enrolment.participant.digest, or_none=True):
                same = (seat.id, seat.done) == (enrolment.pk, enrolment.done)
                if same and judge_participant(locked := seat.enrolment(), final=True):
                    excluded.append(locked.participant)
    return excluded


def request_update(study: Study) -> Job:
    """The job that updates the flags: one that is on its way or has just ended, or else a new one."""
    if last := _recent_job(study):
        return last
    with transaction.atomic():
        list(Study.objects.select_for_update(no_key=True).filter(pk=study.pk).values_list("pk"))
        return _recent_job(study) or start_job(TASK, study)


def _recent_job(study: Study) -> Job | None:
    return study.jobs.filter(Q(finished=None) | Q(finished__gt=timezone.now() - PAUSE), task=TASK).first()
