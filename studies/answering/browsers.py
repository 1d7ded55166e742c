"""Whose a token is. Several browsers may work as one participant, and each then has only what it gave."""

from typing import Any

from django.db.models import F
from django.db.models.functions import Coalesce

from studies.assignment.seats import unknown_token
from studies.codes import digest_of, new_token
from studies.errors import Conflict, Unauthenticated
from studies.languages.phrases import phrase
from studies.models import Assignment, Browser, Enrolment, Participant, Study, WithdrawnToken
from studies.pseudonyms import withdrawal_name


class HasWithdrawn(Unauthenticated):
    code = "withdrawn"


def browser_with_token(token: str) -> Browser | None:
    return Browser.objects.select_related("participant__study").filter(digest=digest_of(token)).first()


def holder_of(token: str) -> Participant | None:
    if participant := Participant.objects.filter(digest=digest_of(token)).first():
        return participant
    browser = browser_with_token(token)
    return browser.participant if browser else None


def is_withdrawn(token: str) -> bool:
    return WithdrawnToken.objects.filter(digest=digest_of(token)).exists()


def token_refusal(token: str) -> Unauthenticated:
    if is_withdrawn(token):
        return HasWithdrawn(phrase("hasWithdrawn"))
    return unknown_token()


def pseudonym_for(participant: Participant, token: str) -> str:
    """The real one would lead a stranger to the other browsers' answers in a release."""
    browser = browser_with_token(token)
    return browser.alias if browser else participant.pseudonym


def split_off_first(participant: Participant) -> Browser:
    """Give the only browser so far a row of its own, with all its answers. The participant must be locked."""
    first = participant.browsers.create(digest=participant.digest, first=True, alias=participant.pseudonym)
    answered = Assignment.objects.filter(enrolment__participant=participant).exclude(revision=None)
    first.assignments.set(answered.values_list("pk", flat=True))
    # From now on no token takes the short way, on which nothing asks who gave an answer.
    participant.digest = digest_of(new_token())
    participant.save(update_fields=["digest"])
    return first


def claim_assignment(browser: Browser, assignment: int) -> None:
    """An answer belongs to the browser that gives it first. Called in the transaction that stores it."""
    theirs = Assignment.objects.filter(pk=assignment, enrolment__participant=browser.participant_id).first()
    if theirs is None or browser.assignments.filter(pk=assignment).exists():
        return
    if theirs.revision is not None:
        raise Conflict(phrase("otherBrowser"))
    if not answering_browsers(browser.participant):
        # A browser that only came first must not know under which name this one's work is published.
        Participant.objects.filter(pk=browser.participant_id).update(pseudonym=browser.alias)
    browser.assignments.add(theirs)


def answering_browsers(participant: Participant) -> set[int]:
    """The ids of those that have answered. Empty for a participant who has only ever had one."""
    return set(participant.browsers.exclude(assignments=None).values_list("pk", flat=True))


def part_from(browser: Browser) -> Participant:
    """Move the browser and its answers to a participant of their own, to be erased. The rows must be locked."""
    participant = browser.participant
    apart = participant.study.participants.create(
        digest=browser.digest, pseudonym=withdrawal_name(browser.alias), exclusion=participant.exclusion
    )
    for enrolment in participant.enrolments.all():
        own = browser.assignments.filter(enrolment=enrolment)
        # A repeat means nothing without the answer that it repeats.
        repeats = enrolment.assignments.filter(purpose=Assignment.Purpose.REPEAT, unit__in=own.values("unit"))
        moved = Assignment.objects.filter(pk__in=[row.pk for row in (*own, *repeats)])
        if done := moved.exclude(revision=None).count():
            Enrolment.objects.filter(pk=enrolment.pk).update(done=F("done") - done)
            shared = {name: getattr(enrolment, name) for name in ("round", "pool", "entered")}
            moved.update(enrolment=apart.enrolments.create(**shared, done=done))
    browser.delete()
    return apart


def withdrawn_browsers(study: Study, pseudonyms: set[str]) -> list[tuple[int, str]]:
    """The browsers that withdrew under these pseudonyms and are in the study: their participant's id and their alias.

    A participant's only browser has no row yet, and their pseudonym will be its alias.
    """
    aliases = study.participants.values_list("pk", Coalesce("browsers__alias", "pseudonym"))
    return [(pk, alias) for pk, alias in aliases if withdrawal_name(alias) in pseudonyms]


def remember_withdrawal(participant: Participant, **signal: Any) -> None:
    digests = [participant.digest, *participant.browsers.values_list("digest", flat=True)]
    tokens = [WithdrawnToken(digest=digest, study=participant.study) for digest in digests]
    WithdrawnToken.objects.bulk_create(tokens, ignore_conflicts=True)
