"""People whom a platform pays. A withdrawal erases what they said, but not what they are owed or have had."""

from typing import Any

from django.db.models import Q, QuerySet

from crowd.admission import INVITATION
from crowd.models import Outcome, Recruit, Visit
from crowd.plan import plan_of
from studies.models import Participant


def keep_payee(participant: Participant, **signal: Any) -> None:
    """Cut their row loose before the erasure. It keeps neither their pseudonym nor the time of the withdrawal."""
    rows = Recruit.objects.filter(participant=participant).exclude(source=INVITATION)
    if not plan_of(participant.study).recruitment.by_platform:
        rows = rows.filter(payments__claimed=True)
    earned = Visit.objects.filter(
        participant=participant, outcome=Outcome.COMPLETED, participant__exclusion=""
    ).exists()
    rows.update(participant=None, withdrawn=True, earned=earned, session="")


def deserving(recruits: QuerySet[Recruit]) -> QuerySet[Recruit]:
    """Those who completed and are not excluded, or of whom that held when they withdrew."""
    completed = Q(participant__visit__outcome=Outcome.COMPLETED, participant__exclusion="")
    return recruits.filter(completed | Q(earned=True))
