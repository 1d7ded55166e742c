"""Inviting annotators by name, revoking an invitation, and keeping a payee who withdraws."""

from collections.abc import Sequence
from typing import Any

from django.db import transaction

from crowd.models import Outcome, Recruit, Visit
from crowd.recruitment.arrivals import INVITATION, LONGEST_ID
from crowd.signals import invitations_changed
from studies.codes import digest_of, new_code, new_token
from studies.errors import Conflict, Refusal, or_missing
from studies.models import Participant, Study

MOST_AT_ONCE = 500


def invite_annotators(study: Study, names: Sequence[str]) -> list[Recruit]:
    """A name that is invited already keeps its link. One that was revoked gets a new link, and keeps its work."""
    wanted = list(dict.fromkeys(" ".join(name.split()) for name in names if name.strip()))
    if not wanted:
        raise Refusal("Give at least one name.")
    if len(wanted) > MOST_AT_ONCE:
        raise Refusal(f"Invite at most {MOST_AT_ONCE} people at a time.")
    if max(map(len, wanted)) > LONGEST_ID:
        raise Refusal(f"A name may have {LONGEST_ID} characters at most.")
    invited = study.recruits.filter(source=INVITATION, identifier__in=wanted)
    with transaction.atomic():
        new = [Recruit(study=study, source=INVITATION, identifier=name) for name in wanted]
        Recruit.objects.bulk_create(new, ignore_conflicts=True)
        invited.update(revoked=False)
    invitations_changed.send(Study, study=study)
    return list(invited.select_related("participant__visit"))


def revoke_invitation(study: Study, number: int) -> None:
    """The link stops working, and so does any browser that followed it. The person's answers stay."""
    with transaction.atomic():
        found = study.recruits.select_for_update().filter(pk=number).first()
        recruit = or_missing(found, f"The study has no invitation {number}.")
        if recruit.source != INVITATION:
            raise Conflict("Only an invitation can be revoked. Exclude this participant instead.")
        if recruit.participant_id is None:
            recruit.delete()
        else:
            recruit.secret, recruit.revoked = new_code(), True
            recruit.save()
            Participant.objects.filter(pk=recruit.participant_id).update(digest=digest_of(new_token()))
    invitations_changed.send(Study, study=study)


def personal_link(recruit: Recruit, round_link: str) -> str | None:
    """The same code works with the link of any round of the study."""
    if recruit.source != INVITATION or recruit.revoked or not round_link:
        return None
    return f"{round_link}?{INVITATION}={recruit.secret}"


def keep_payee(participant: Participant, **signal: Any) -> None:
    """A withdrawal erases what they said, but not what a platform owes them or has paid.

    So their row is cut loose before the erasure. It keeps neither their pseudonym nor the time of the withdrawal.
    """
    rows = Recruit.objects.filter(participant=participant).exclude(source=INVITATION)
    if not participant.study.spec.recruitment.by_platform:
        rows = rows.filter(payments__claimed=True)
    earned = Visit.objects.filter(
        participant=participant, outcome=Outcome.COMPLETED, participant__exclusion=""
    ).exists()
    # Withdrawing gives nobody a second try at the screening, the quiz or the checks.
    ended = Visit.objects.filter(participant=participant).exclude(outcome__in=["", Outcome.NO_CONSENT])
    may_return = not (participant.exclusion or ended.exists())
    rows.update(
        participant=None, withdrawn=True, earned=earned, may_return=may_return, session="", secret=new_code()
    )
