"""Withdrawing a participant, or one of their several browsers."""

from typing import Any

from django.db.models import F

from crowd.models import Note
from crowd.recruitment.platform_ids import add_browser
from studies.answering.browsers import answering_browsers, browser_with_token, part_from, withdrawn_browsers
from studies.answering.joining import participant_with_token
from studies.assignment.leases import end_leases
from studies.assignment.seats import by_round, lock_seats
from studies.codes import new_token
from studies.db.cursor import write_cursor
from studies.erasure.actions import request_erasure
from studies.erasure.journal import open_journal
from studies.errors import Refusal
from studies.items.importing import lock_study
from studies.models import Answer, Browser, Participant, Round, Study, Withdrawal, WithdrawnToken
from studies.pseudonyms import public_name
from studies.signals import before_withdrawal, withdrawn
from studies.uploads.erasing import discard_waiting_judgments, replace_name

ASKED_TO_WITHDRAW = (
    "Noted by Standpoint: this participant's id was used in several browsers, and one of them has withdrawn. Only "
    "its answers were erased. If the person asks, withdraw them wholly."
)


def withdraw_for(participant: Participant, confirmation: str) -> Withdrawal:
    """A withdrawal that reached the researchers some other way. It cannot be undone."""
    pseudonym = public_name(participant.study, participant.pseudonym)
    # An import may have kept their real name, and their page then shows both.
    if confirmation.strip() not in (pseudonym, participant.pseudonym):
        raise Refusal(f"To erase this person's data for good, confirm with their pseudonym, “{pseudonym}”.")
    return withdraw_participant(participant)


def withdraw_participant(participant: Participant, shared_with: str = "") -> Withdrawal:
    """Erase the person and all they said from the live study, offer their places to others, and queue the rest."""
    study, pseudonym = participant.study, public_name(participant.study, participant.pseudonym)
    with write_cursor() as cursor:
        # Items may go with them, and a removal locks the study before any person.
        lock_study(study)
        withdrawal = study.withdrawals.filter(pseudonym=pseudonym).first()
        withdrawal = withdrawal or study.withdrawals.create(pseudonym=pseudonym)
        if not Participant.objects.filter(pk=participant.pk).exists():
            return withdrawal
        if shared_with:
            withdrawal.shared_with = shared_with
            withdrawal.save(update_fields=["shared_with"])
        before_withdrawal.send(Participant, participant=participant)
        seats = by_round(lock_seats(cursor, participant.digest, or_none=True))
        for seat in seats:
            if not seat.exclusion:
                end_leases(cursor, seat, with_answers=True)
        withdrawn.send(Participant, withdrawal=withdrawal, participant=participant)
        if participant.enrolments.filter(round__imported=True).exists():
            discard_waiting_judgments(study)
        if participant.pseudonym != pseudonym:
            replace_name(study, participant.pseudonym, pseudonym)
        # Older exports and backups may know them by the pseudonym that their first browser was told.
        names = [pseudonym, *participant.browsers.filter(first=True).values_list("alias", flat=True)]
        Answer.objects.filter(assignment__enrolment__participant=participant).delete()
        participant.delete()
        # Their count of changes is gone with them, so the version tells reports that they are stale.
        Round.objects.filter(id__in=[seat.round_id for seat in seats]).update(version=F("version") + 1)
        request_erasure(study)
        with open_journal() as journal:
            journal.add_withdrawals(study, names)
    return withdrawal


def withdraw_browser(browser: Browser) -> None:
    """Erase what it gave, and nothing of the other browsers. The study and the participant must be locked."""
    participant = browser.participant
    latest = participant.enrolments.order_by("entered").last()
    Note.objects.filter(pk__in=browser.notes).delete()
    if browser.questions:
        participant.attributes = {
            key: value for key, value in participant.attributes.items() if key not in browser.questions
        }
        participant.save(update_fields=["attributes"])
        participant.enrolments.update(cleared=0)
    if latest and browser.assignments.exists():
        Note.objects.get_or_create(enrolment=latest, assignment=None, text=ASKED_TO_WITHDRAW)
    apart = part_from(browser)
    if latest and not apart.enrolments.exists():
        apart.enrolments.create(round_id=latest.round_id, entered=apart.created)
    withdraw_participant(apart, shared_with=participant.pseudonym)


def withdraw_again(study: Study, **signal: Any) -> int:
    """Erase those who withdrew and are there all the same, and return how many they were.

    A restore brings them back, as does an import that was under way. One person may also have been imported twice,
    under their name and under its pseudonym.
    """
    gone = set(study.withdrawals.values_list("pseudonym", flat=True))
    names = study.participants.values_list("pk", "pseudonym") if gone else ()
    back = [pk for pk, name in names if public_name(study, name) in gone]
    for participant in Participant.objects.filter(pk__in=back).select_related("study"):
        withdraw_participant(participant)
    browsers = withdrawn_browsers(study, gone) if gone else []
    for pk, alias in browsers:
        _withdraw_browser_again(study, pk, alias)
    with open_journal() as journal:
        journal.add_withdrawals(study, gone)
    return len(back) + len(browsers)


def _withdraw_browser_again(study: Study, pk: int, alias: str) -> None:
    with write_cursor() as cursor:
        lock_study(study)
        participant = study.participants.select_for_update(no_key=True).filter(pk=pk).first()
        if participant is None:
            return
        lock_seats(cursor, participant.digest, or_none=True)
        if not participant.browsers.exclude(alias=alias).exists():
            # This state is older than the browser that stayed. A row stands in for that one, or else the
            # participant would go on counting as the browser that left.
            add_browser(participant, new_token())
        for browser in participant.browsers.filter(alias=alias):
            withdraw_browser(browser)


def withdraw_with_token(token: str) -> tuple[str, bool]:
    """Erase what its holder gave. Returns the pseudonym that they know, and whether other browsers' work stays."""
    if browser := browser_with_token(token):
        return browser.alias, _withdraw_own_part(browser)
    return withdraw_participant(participant_with_token(token)).pseudonym, False


def _withdraw_own_part(browser: Browser) -> bool:
    with write_cursor() as cursor:
        participant = browser.participant
        lock_study(participant.study)
        lock_seats(cursor, participant.digest)
        participant.refresh_from_db()
        others, answering = participant.browsers.exclude(pk=browser.pk), answering_browsers(participant)
        needed = answering - {browser.pk} or any(other.questions or other.notes for other in others)
        if not others or (not needed and (browser.first or browser.pk in answering)):
            withdraw_participant(participant)
            return False
        if not (browser.pk in answering or browser.questions or browser.notes):
            WithdrawnToken.objects.create(digest=browser.digest, study=participant.study)
            browser.delete()
            return True
        withdraw_browser(browser)
    return True
