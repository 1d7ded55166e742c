"""What has happened since a backup and must not be undone by restoring it: erasures, retractions, payments."""

from crowd.models import Listing, Order
from crowd.withdrawals.actions import withdraw_again
from gold.models import Release
from gold.releases.actions import retract_release
from studies.db.batches import batches
from studies.erasure.journal import Journal, open_journal
from studies.models import Study, Withdrawal
from studies.removal.actions import remove_items


def complete_journal(carried: Journal | None = None) -> Journal:
    """Add what the database knows, in case the journal was lost, and what a backup has `carried` from elsewhere."""
    known, studies = carried or Journal(), list(Study.objects.all())
    for study in studies:
        known.add_withdrawals(study, study.withdrawals.values_list("pseudonym", flat=True))
        known.add_removals(study, study.removed_items.values_list("pk", "key"))
    for release in Release.objects.exclude(retracted=None):
        known.retractions[release.journal_key] = release.retraction
    with open_journal() as journal:
        journal.merge(known)
        # Where an import had kept real names, a journal may still list them.
        for study in studies:
            journal.add_withdrawals(study, ())
    return journal


def withdraw_since(journal: Journal, study: Study) -> int:
    """Returns how many people the backup still held."""
    unrecorded = journal.withdrawn_from(study) - set(study.withdrawals.values_list("pseudonym", flat=True))
    Withdrawal.objects.bulk_create(Withdrawal(study=study, pseudonym=name) for name in sorted(unrecorded))
    return withdraw_again(study)


def remove_since(journal: Journal, study: Study) -> int:
    """Returns how many items the backup still held."""
    removed, items = journal.removed_from(study), study.items.values_list("pk", "key")
    held = [row for some in batches(removed, 500) for row in items.filter(pk__in=some)]
    return remove_items(study, [key for pk, key in held if removed[pk] == key])


def retract_since(journal: Journal) -> None:
    for release in Release.objects.all():
        if reason := journal.retractions.get(release.journal_key):
            retract_release(release, reason)


def stop_spending() -> int:
    """A backup cannot know what was paid after it. Returns how many studies must be connected to Prolific anew."""
    Order.objects.filter(state=Order.State.QUOTED).delete()
    Order.objects.filter(state__in=[Order.State.CONFIRMED, Order.State.SENT]).update(
        state=Order.State.UNKNOWN, message="Restored from a backup. Check on Prolific whether this was paid."
    )
    return Listing.objects.exclude(sealed_token="").update(sealed_token="")
