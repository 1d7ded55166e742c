"""Withdrawals as researchers deal with them."""

from collections import defaultdict
from collections.abc import Sequence
from typing import Any

from crowd.withdrawals.erasing import withdraw_participant
from studies.errors import Refusal
from studies.models import Participant, Study, Withdrawal
from studies.pseudonyms import public_name
from studies.signals import tracing_withdrawals


def withdraw_for(participant: Participant, confirmation: str) -> Withdrawal:
    """A withdrawal that reached the researchers some other way. It cannot be undone."""
    pseudonym = public_name(participant.study, participant.pseudonym)
    # An import may have kept their real name, and their page then shows both.
    if confirmation.strip() not in (pseudonym, participant.pseudonym):
        raise Refusal(f"To erase this person's data for good, confirm with their pseudonym, “{pseudonym}”.")
    return withdraw_participant(participant)


def with_releases(study: Study, withdrawals: Sequence[Withdrawal]) -> list[dict[str, Any]]:
    """Each withdrawal with the numbers of the releases that held the person's data."""
    held = defaultdict(list)
    replies: list[tuple[Any, Any]] = tracing_withdrawals.send(Study, study=study)
    for _, releases in replies:
        for number, pseudonyms in sorted(releases.items()):
            for pseudonym in pseudonyms:
                held[pseudonym].append(number)
    return [
        {"participant": one.pseudonym, "created": one.created, "releases": held[one.pseudonym]}
        for one in withdrawals
    ]
