"""A withdrawal reaches the copies that this installation holds of a study.

It never goes the other way: a file can claim any origin, and a copy's owner may have no say in the original.
"""

from typing import Any

from gold.models import Contributor
from studies.erasure.actions import request_erasure
from studies.erasure.journal import journal_name
from studies.models import Answer, Participant, Study, Withdrawal
from studies.pseudonyms import public_name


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
    # One of several browsers with the same platform id withdraws under a new pseudonym. Its answers give it away.
    place = ("assignment__unit__round__slug", "assignment__unit__position", "created")
    theirs = Answer.objects.filter(assignment__enrolment__participant=participant, assignment__imported=False)
    first = theirs.order_by("pk").values(*place).first()
    same = Answer.objects.filter(assignment__unit__round__study=copy, **first) if first else theirs.none()
    holder = same.values_list("assignment__enrolment__participant__pseudonym", flat=True).first()
    return public_name(copy, holder) if holder else ""
