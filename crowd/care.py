"""What participants tell the researchers, and their withdrawal."""

from collections import defaultdict
from collections.abc import Sequence
from typing import Any

from django.db.models import Count, Q, QuerySet
from django.dispatch import receiver
from django.urls import reverse
from django.utils import timezone

from crowd.models import Note, Ruling
from studies.attention import RECENT, Concern, gathering
from studies.codes import digest_of
from studies.errors import Missing, Refusal
from studies.kinds import ShownItem
from studies.models import Assignment, Participant, Study, Unit, Withdrawal
from studies.work.ledger import open_ledger
from studies.work.screens import load_items
from studies.work.seats import lock_seats
from studies.work.withdrawal import tracing, withdraw_participant

LONGEST_NOTE = 2000
MOST_NOTES = 1000
"""Per participant and round."""


def leave_note(token: str, text: str, assignment: int | None = None) -> Note:
    """Report a unit of one's own or, with none, comment on the study. Sending it twice changes nothing."""
    with open_ledger() as ledger:
        seats = [seat.id for seat in lock_seats(ledger, digest_of(token))]
        enrolment = seats[0]
        if assignment is not None:
            theirs = Assignment.objects.filter(pk=assignment, enrolment__in=seats)
            if (holder := theirs.values_list("enrolment", flat=True).first()) is None:
                raise Missing(f"Assignment {assignment} is not one of yours.")
            enrolment = holder
        earlier = Note.objects.filter(enrolment=enrolment)
        if same := earlier.filter(assignment=assignment, text=text).first():
            return same
        if earlier.count() >= MOST_NOTES:
            raise Refusal(
                f"You have sent {MOST_NOTES:,} reports and comments, which is all that a round takes."
            )
        return Note.objects.create(enrolment_id=enrolment, assignment_id=assignment, text=text)


def notes_of(study: Study) -> QuerySet[Note]:
    """The open ones first, the newest in front."""
    notes = Note.objects.filter(enrolment__round__study=study)
    return notes.select_related("enrolment__participant", "enrolment__round", "assignment__unit")


def mark_note(study: Study, number: int, *, handled: bool) -> Note:
    if not notes_of(study).filter(pk=number).update(handled=handled):
        raise Missing(f"The study has no report or comment {number}.")
    return notes_of(study).get(pk=number)


def items_shown(study: Study, units: Sequence[Unit]) -> dict[int, list[ShownItem]]:
    """The items of these units by unit id, in one query."""
    items = load_items(study.pk, (key for unit in units if not unit.own_items for key in unit.items))
    return {unit.pk: unit.own_items or [items[key] for key in unit.items] for unit in units}


def with_items(study: Study, notes: Sequence[Note]) -> list[tuple[Note, list[ShownItem]]]:
    """Each note with the items that it reports."""
    shown = items_shown(study, [note.assignment.unit for note in notes if note.assignment])
    return [(note, shown[note.assignment.unit_id] if note.assignment else []) for note in notes]


def withdraw_for(participant: Participant, confirmation: str) -> Withdrawal:
    """A withdrawal that reached the researchers some other way. It cannot be undone."""
    if confirmation.strip() != participant.pseudonym:
        raise Refusal(f"To erase this person's data for good, confirm with their pseudonym, “{participant}”.")
    return withdraw_participant(participant)


def with_releases(study: Study, withdrawals: Sequence[Withdrawal]) -> list[dict[str, Any]]:
    """Each withdrawal with the numbers of the releases that held the person's data."""
    held = defaultdict(list)
    replies: list[tuple[Any, Any]] = tracing.send(Study, study=study)
    for _, releases in replies:
        for number, pseudonyms in sorted(releases.items()):
            for pseudonym in pseudonyms:
                held[pseudonym].append(number)
    return [
        {"participant": one.pseudonym, "created": one.created, "releases": held[one.pseudonym]}
        for one in withdrawals
    ]


@receiver(gathering)
def concerns_of_people(study: Study, **details: Any) -> list[Concern]:
    since = timezone.now() - RECENT
    counts = Note.objects.filter(enrolment__round__study=study, handled=False).aggregate(
        reports=Count("id", filter=Q(assignment__isnull=False)),
        comments=Count("id", filter=Q(assignment=None)),
    )
    excluded = Ruling.objects.filter(participant__study=study, automatic=True, created__gt=since)
    news = [
        (counts["reports"], "Open reports on items", "notes", ""),
        (counts["comments"], "Open comments from participants", "notes", ""),
        (
            excluded.exclude(participant__exclusion="").count(),
            "Participants whom a limit excluded lately",
            "participants",
            "?view=excluded",
        ),
        (study.withdrawals.filter(created__gt=since).count(), "Recent withdrawals", "withdrawals", ""),
    ]
    return [
        Concern(f"{words}: {count:,}.", link=reverse(page, args=[study.slug]) + query)
        for count, words, page, query in news
        if count
    ]
