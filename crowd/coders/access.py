"""Who is an invited coder. Nobody else reaches a coder's pages and routes."""

from crowd.models import Recruit
from crowd.recruitment.arrivals import INVITATION
from crowd.teams.names import invitations
from studies.answering.joining import participant_with_token
from studies.errors import Forbidden, Missing, or_missing
from studies.languages.phrases import phrase
from studies.models import Assignment, Enrolment, Study


def coder_with_token(token: str) -> Recruit:
    participant = participant_with_token(token)
    found = Recruit.objects.filter(participant=participant, source=INVITATION, revoked=False)
    coder = found.select_related("study", "participant").first()
    if coder is None or coder.study.state != Study.State.LIVE:
        raise Forbidden(phrase("onlyInvited"))
    return coder


def coder_with_link(study: Study, secret: str) -> Recruit:
    """They need not have joined yet."""
    found = invitations(study).filter(secret=secret, revoked=False)
    coder = found.select_related("study", "participant").first()
    if coder is None:
        raise Forbidden(phrase("onlyInvited"))
    return coder


def enrolment_in(coder: Recruit, slug: str) -> Enrolment:
    found = Enrolment.objects.filter(participant=coder.participant_id or 0, round__slug=slug)
    return or_missing(found.select_related("participant", "round__study").first(), phrase("notEntered"))


def own_assignment(coder: Recruit, number: int) -> Assignment:
    theirs = Assignment.objects.filter(enrolment__participant=coder.participant_id or 0)
    assignment = theirs.exclude(state=Assignment.State.REMOVED).filter(pk=number).first()
    if assignment is None:
        raise Missing(phrase("answerGone"))
    return assignment


def may_discuss(enrolment: Enrolment) -> bool:
    """Whoever has not passed the warning and the consent sees no item, and the excluded see nobody's answers."""
    return bool(enrolment.cleared or enrolment.done) and not enrolment.participant.exclusion
