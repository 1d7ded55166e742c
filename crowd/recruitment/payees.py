"""People whom a platform pays. A withdrawal erases what they said, but not what they are owed or have had."""

from typing import Any

from django.db.models import Q, QuerySet

from crowd.models import Outcome, Recruit, Visit
from crowd.recruitment.arrivals import INVITATION
from studies.codes import new_code
from studies.models import Browser, Participant


def keep_payee(participant: Participant, **signal: Any) -> None:
    """Cut their row loose before the erasure. It keeps neither their pseudonym nor the time of the withdrawal."""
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


def deserving(recruits: QuerySet[Recruit], *, screened_out: bool = False) -> QuerySet[Recruit]:
    """Those who completed and are not excluded, or of whom that held when they withdrew."""
    outcomes = [Outcome.COMPLETED, Outcome.SCREENED_OUT] if screened_out else [Outcome.COMPLETED]
    browsers = Browser.objects.filter(outcome=Outcome.COMPLETED).values("participant")
    completed = Q(participant__visit__outcome__in=outcomes) | Q(participant__in=browsers)
    return recruits.filter((completed & Q(participant__exclusion="")) | Q(earned=True))
