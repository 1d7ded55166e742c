"""Making a study of a file. Nobody sees it until it is whole."""

from collections.abc import Callable
from itertools import chain, count

from django.contrib.auth.hashers import make_password
from django.contrib.auth.models import User
from django.db import IntegrityError, transaction
from pydantic import BaseModel, Field

from agreement.reports.queries import TASK as REPORT
from crowd.models import Listing, Ruling
from crowd.withdrawals.actions import withdraw_again
from gold.releases.actions import retract_release
from gold.releases.amending.release import amend_release
from gold.releases.queries import awaiting_amendment
from standpoint.transfer.format.archive import Reader
from standpoint.transfer.importing.checking import check_rows, checked_document, unpack_releases
from standpoint.transfer.importing.rows import Arriving
from standpoint.transfer.staging import arriving_study
from studies.assignment.leases import end_leases
from studies.assignment.seats import by_round, lock_seats
from studies.db.batches import batches
from studies.db.cursor import write_cursor
from studies.documents.reading import validated
from studies.erasure.actions import request_erasure
from studies.erasure.journal import Journal, open_journal
from studies.errors import Conflict
from studies.jobs import Progress, start_job
from studies.models import Assignment, Item, Role, Round, Study, Withdrawal
from studies.removal.actions import remove_items
from studies.schema.study import StudyDocument


class Imported(BaseModel):
    study: str = Field(description="The new study's slug.")
    notes: list[str] = Field(description="What its owner should know.")


def require_free(slug: str) -> None:
    validated(StudyDocument, {"slug": slug})
    if Study.objects.filter(slug=slug).exists():
        raise _taken(slug)


def import_file(
    reader: Reader, slug: str, progress: Progress, hand_over: Callable[[Study, Imported], User]
) -> Imported:
    """Without a `slug` it takes a free one. `hand_over` runs in the last transaction, and names the owner."""
    if slug:
        require_free(slug)
    for share in reader.verify():
        progress(0.05 * share)
    with arriving_study() as study:
        arriving = Arriving(reader, study)
        arriving.write(lambda share: progress(0.05 + 0.75 * share))
        document = checked_document(reader, study)
        check_rows(reader, study, lambda share: progress(0.8 + 0.1 * share))
        unpack_releases(reader, study, lambda share: progress(0.9))
        study.document = document.model_dump(mode="json", exclude={"rounds"})
        notes = _settle(arriving, lambda share: progress(0.95))
        with write_cursor():
            _name(study, slug, document)
            imported = Imported(study=study.slug, notes=notes)
            _reveal(arriving, hand_over(study, imported))
    return imported


def _settle(arriving: Arriving, progress: Progress) -> list[str]:
    study, ancestors = arriving.study, arriving.reader.manifest.ancestors
    with write_cursor():
        # A withdrawal holds its study's lock. So it is either in the journal by now, or will find this copy.
        living = Study.objects.filter(slug__in=[name.partition(" ")[0] for name in ancestors])
        list(living.order_by("pk").select_for_update(no_key=True).values_list("pk"))
        study.ancestors = ancestors
        study.save(update_fields=["ancestors", "document"])
        for theirs, state in arriving.states.items():
            Round.objects.filter(pk=arriving.ids["rounds"][theirs]).update(state=state)
    leased = Assignment.objects.filter(enrolment__round__study=study, state=Assignment.State.LEASED)
    for digest in set(leased.values_list("enrolment__participant__digest", flat=True)):
        progress(0)
        with write_cursor() as cursor:
            for seat in by_round(lock_seats(cursor, digest, or_none=True)):
                end_leases(cursor, seat)
    with open_journal() as journal:
        pass
    notes = _erase_again(arriving, journal)
    for release in study.releases.all():
        progress(0)
        if not amend_release(release):
            raise arriving.reader.damaged(f"{release} cannot be checked for people who have withdrawn.")
    if study.rounds.filter(state=Round.State.PAUSED).exists():
        notes.append("Rounds that were open are paused, and every round has a new link.")
    if Listing.objects.filter(study=study).exclude(remote_id="").exists():
        notes.append(
            "It is not connected to Prolific. Enter a token only once the original has none, and check on "
            "Prolific what has been paid since the export."
        )
    return notes


def _erase_again(arriving: Arriving, journal: Journal) -> list[str]:
    """What this installation has erased since the file was written."""
    study, notes = arriving.study, []
    recorded = set(study.withdrawals.values_list("pseudonym", flat=True))
    since = journal.withdrawn_from_relatives(study) - recorded
    Withdrawal.objects.bulk_create(Withdrawal(study=study, pseudonym=name) for name in sorted(since))
    if awaiting_amendment(study).exists():
        request_erasure(study)
    if people := withdraw_again(study):
        notes.append(f"People who have withdrawn since the export were erased again: {people:,}.")
    # The journal knows a removed item by its row, and the file has the rows of the study that it was made from.
    removals = journal.removals.get(study.ancestors[-1], {})
    removed = {arriving.ids["items"].get(int(row)): key for row, key in removals.items()}
    items = Item.objects.filter(study=study, removed=None).values_list("pk", "key")
    held = (row for some in batches(filter(None, removed), 500) for row in items.filter(pk__in=some))
    if keys := [key for pk, key in held if removed[pk] == key]:
        count = sum(remove_items(study, some) for some in batches(keys))
        notes.append(f"Items that have been removed since the export were erased again: {count:,}.")
    for release in study.releases.filter(retracted=None):
        key = f"{release.number} {release.first_checksum}"
        in_ancestors = [key, *(f"{key} {name.partition(' ')[2]}" for name in study.ancestors)]
        if reason := next(filter(None, map(journal.retractions.get, in_ancestors)), ""):
            retract_release(release, reason)
            notes.append(f"{release} has been retracted since the export, and is retracted here too.")
    return notes


def _name(study: Study, chosen: str, document: StudyDocument) -> None:
    numbered = (f"{document.slug[:44]}-{number}" for number in count(2))
    hidden = Study.objects.filter(pk=study.pk, state=Study.State.ARRIVING)
    for slug in [chosen] if chosen else chain([document.slug], numbered):
        named = {"slug": slug, "title": document.title or slug, "document": study.document | {"slug": slug}}
        try:
            with transaction.atomic():
                if not hidden.update(state=Study.State.LIVE, **named):
                    raise Conflict("The import was taken for one that had crashed. Try again.")
        except IntegrityError:
            continue
        study.refresh_from_db()
        return
    raise _taken(chosen)


def _reveal(arriving: Arriving, owner: User) -> None:
    study = arriving.study
    study.memberships.create(user=owner, role=Role.OWNER)
    for name, rulings in arriving.rulings.items():
        # An exclusion points to an account, so its author gets one that nobody can sign in to or be invited as.
        closed = {"is_active": False, "password": make_password(None)}
        author, _ = User.objects.get_or_create(username=name, defaults=closed)
        for some in batches(map(arriving.ids["rulings"].__getitem__, rulings), 500):
            Ruling.objects.filter(pk__in=some).update(by=author)
    for round in study.rounds.filter(pk__in=arriving.reports):
        start_job(REPORT, study, round, options=arriving.reports[round.pk].model_dump())
    withdrawn = list(study.withdrawals.values_list("pseudonym", flat=True))
    removed = list(study.removed_items.values_list("pk", "key"))
    with open_journal() as journal:
        journal.add_copy(study)
        journal.add_withdrawals(study, withdrawn)
        journal.add_removals(study, removed)


def _taken(slug: str) -> Conflict:
    return Conflict(f"The slug “{slug}” is taken. Choose another, or none to get a free one.")
