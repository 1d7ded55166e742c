"""What a participant may look back at."""

from typing import Any

from studies.assignment.pools import CONDITION
from studies.errors import or_missing
from studies.kinds.labels import without_retired
from studies.languages.phrases import phrase
from studies.models import Assignment, Browser, Participant, Round
from studies.observations import standing_answers
from studies.screens.presenting import Lease, present_leases, present_round

HISTORY = 50


def entered_round(participant: Participant, slug: str | None = None) -> Round:
    """The participant's round with this slug, or the one that they entered last."""
    rounds = Round.objects.filter(enrolments__participant=participant).order_by("-enrolments__entered")
    round = (rounds if slug is None else rounds.filter(slug=slug)).select_related("study").first()
    return or_missing(round, phrase("notEntered"))


def present_entered_round(participant: Participant, slug: str) -> dict[str, Any]:
    """The round with the instructions of this person's condition, once they have been dealt one."""
    round = entered_round(participant, slug)
    dealt = participant.enrolments.filter(round=round).exclude(pool=None).exists()
    return present_round(round, participant.attributes.get(CONDITION, "") if dealt else None)


def recent_answers(
    participant: Participant, round: Round, browser: Browser | None = None
) -> list[dict[str, Any]]:
    """The participant's last assignments in the round with their answers, oldest first."""
    theirs = standing_answers(round).filter(assignment__enrolment__participant=participant)
    if browser:
        theirs = theirs.filter(assignment__in=browser.assignments.all())
    answers = list(theirs.select_related("assignment__unit").order_by("-assignment_id")[:HISTORY])[::-1]
    leases = [lease_of(answer.assignment) for answer in answers]
    return [
        {
            **screen,
            "value": answer.value and without_retired(round.with_retired, answer.value),
            "skip": answer.skip or None,
            "revision": answer.revision,
        }
        for screen, answer in zip(
            present_leases(round.study_id, round.spec, round.seed, leases), answers, strict=True
        )
    ]


def lease_of(assignment: Assignment) -> Lease:
    unit = assignment.unit
    return Lease(assignment.pk, unit.items, unit.thread, unit.own_items, assignment.suggestion)
