"""Withdrawing a participant on their behalf."""

from crowd.withdrawals.erasing import withdraw_participant
from studies.errors import Refusal
from studies.models import Participant, Withdrawal
from studies.pseudonyms import public_name


def withdraw_for(participant: Participant, confirmation: str) -> Withdrawal:
    """A withdrawal that reached the researchers some other way. It cannot be undone."""
    pseudonym = public_name(participant.study, participant.pseudonym)
    # An import may have kept their real name, and their page then shows both.
    if confirmation.strip() not in (pseudonym, participant.pseudonym):
        raise Refusal(f"To erase this person's data for good, confirm with their pseudonym, “{pseudonym}”.")
    return withdraw_participant(participant)
