"""Entering a round."""

from collections.abc import Mapping

from django.utils import timezone

from studies.answering.admission import Joined
from studies.answering.browsers import holder_of, token_refusal
from studies.assignment.leases import end_leases
from studies.assignment.pools import deal
from studies.assignment.seats import lock_seats
from studies.codes import digest_of, new_token
from studies.db.cursor import write_cursor
from studies.errors import Conflict, Forbidden, or_missing
from studies.languages.phrases import Phrase, phrase
from studies.models import Enrolment, Participant, Round


class NotBegun(Conflict):
    """The link is right, and was sent before its round opened."""

    def __init__(self, round: Round) -> None:
        super().__init__(phrase("linkEarly"))
        self.round = round


def round_with_code(code: str) -> Round:
    found = Round.objects.select_related("study").filter(join_code=code).first()
    round = or_missing(found, phrase("linkUnknown"))
    if round.state == Round.State.DRAFT:
        raise NotBegun(round)
    return round


def participant_with_token(token: str) -> Participant:
    participant = holder_of(token)
    if participant is None:
        raise token_refusal(token)
    return participant


def join_round(
    round: Round, attributes: Mapping[str, str] | None = None, token: str = "", *, simulated: bool = False
) -> Joined:
    """Let a new participant into the round, or the one whose token this is."""
    new = not token
    with write_cursor() as cursor:
        if token:
            seats = lock_seats(cursor, participant_with_token(token).digest, or_none=True)
            participant = participant_with_token(token)
            if participant.study_id != round.study_id:
                raise Forbidden("This token belongs to another study. Join without it.")
            round = _reached(participant, round)
        else:
            seats, token = [], new_token()
            participant = Participant(study=round.study, digest=digest_of(token), simulated=simulated)

        enrolment = Enrolment.objects.filter(participant=participant.pk or 0, round=round)
        if not enrolment.update(entered=timezone.now()):
            if round.state != Round.State.OPEN:
                raise Conflict(
                    Phrase.of(f"This round is {round.state}, so nobody new can join.", "joinRefused")
                )
            # What is known of a person stays: answers have been counted under it.
            participant.attributes = {**(attributes or {}), **participant.attributes}
            participant.save()
            enrol(participant, round)

        for seat in seats:
            if seat.round_id != round.pk and seat.leased_until is not None:
                end_leases(cursor, seat)
    return Joined(participant, token, new)


def _reached(participant: Participant, round: Round) -> Round:
    """The link of a chain's first round leads someone who comes back to the round that they have got to."""
    finished = dict(participant.enrolments.values_list("round_id", "finished"))
    for later in round.later_rounds():
        if finished.get(round.pk) is None or later.pk not in finished:
            break
        round = later
    return round


def enrol(participant: Participant, round: Round) -> Enrolment:
    """Put the participant into the round, as the one that they entered last."""
    enrolment = Enrolment.objects.create(participant=participant, round=round, entered=timezone.now())
    if not round.has_entrance:
        deal(enrolment)
    return enrolment
