"""A withdrawal reaches the copies that this installation holds of a study.

It never goes the other way: a file can claim any origin, and a copy's owner may have no say in the original.
"""

from typing import Any

from gold.models import Contributor
from studies.answering.browsers import withdrawn_browsers
from studies.erasure.actions import request_erasure
from studies.erasure.journal import journal_name
from studies.models import Participant, Study, Withdrawal


def withdraw_from_copies(withdrawal: Withdrawal, participant: Participant, **signal: Any) -> None:
    """Each copy's own job erases them, so that nothing in a copy can make this withdrawal fail."""
    name = journal_name(participant.study)
    copies = Study.objects.exclude(first_id=None).exclude(state=Study.State.DELETED)
    for pk in [pk for pk, ancestors in copies.values_list("pk", "ancestors") if name in ancestors]:
        copy = Study.objects.get(pk=pk)
        if pseudonym := _known_as(copy, participant, withdrawal.pseudonym):
            if not copy.withdrawals.filter(pseudonym=pseudonym).exists():
                copy.withdrawals.create(pseudonym=pseudonym)
            request_erasure(copy)


def _known_as(copy: Study, participant: Participant, pseudonym: str) -> str:
    if (
        copy.participants.filter(pseudonym__in=[pseudonym, participant.pseudonym]).exists()
        or Contributor.objects.filter(release__study=copy, pseudonym=pseudonym).exists()
    ):
        return pseudonym
    if withdrawn_browsers(copy, {pseudonym}):
        return pseudonym
    # The copy may be older than the answer by which they took another browser's pseudonym.
    earlier = copy.participants.filter(pseudonym__in=participant.browsers.values("alias")).first()
    return earlier.pseudonym if earlier else ""
