"""Taking items back."""

from collections.abc import Collection, Iterable

from django.utils import timezone

from studies.assignment.removal import cut_units, end_units
from studies.db.batches import batches
from studies.db.cursor import write_cursor
from studies.erasure.actions import request_erasure
from studies.erasure.journal import open_journal
from studies.errors import Refusal
from studies.images.actions import erase_unused_images
from studies.items.importing import item_rows, known_texts, lock_study
from studies.items.removed import Removal, RoundRemoval, units_naming
from studies.models import Item, Round, Study
from studies.removal.examples import cut_document
from studies.signals import items_removed
from studies.tables import shorten
from studies.uploads.erasing import discard_waiting_files, erase_from_uploads

MOST_AT_ONCE = 10_000


def remove_items(study: Study, keys: Iterable[str]) -> int:
    """Erase these items and what was said about them, and take them out of every round. Returns how many there were.

    Ids that name no item are passed over, so it can be repeated. It may be called inside a transaction.
    """
    with write_cursor():
        lock_study(study)
        found = list(item_rows(study, set(keys), "position", "pk", "key", "text"))
        if not found:
            return 0
        removal = Removal({key: text for *_, key, text in found}, [position for position, *_ in found])
        _erase(study, removal.positions)
        erase_from_uploads(study, removal.positions)
        # Whoever changes a person's assignments holds their lock, and takes it before a round's.
        list(study.participants.select_for_update(no_key=True).values_list("pk"))
        for round in study.rounds.select_for_update(no_key=True).order_by("pk"):
            if change := _cut_round(round, removal):
                removal.rounds.append(change)
        items_removed.send(Study, study=study, removal=removal)
        request_erasure(study)
        with open_journal() as journal:
            journal.add_removals(study, ((pk, key) for _, pk, key, _ in found))
    return len(found)


def take_back_items(study: Study, keys: Collection[str]) -> int:
    """Remove items at a researcher's word. An id that the study never had is a mistake, and nothing is removed."""
    require_known(study, keys)
    # In one transaction, so that the job that clears the database's files comes after both.
    with write_cursor():
        if removed := remove_items(study, keys):
            discard_waiting_files(study)
    return removed


def require_known(study: Study, keys: Collection[str]) -> None:
    if not keys:
        raise Refusal("Choose at least one item.")
    if len(keys) > MOST_AT_ONCE:
        raise Refusal(f"Remove {MOST_AT_ONCE:,} items at a time at most, or undo their upload.")
    unknown = set(keys) - known_texts(study, list(keys)).keys()
    for some in batches(list(unknown), 500):
        unknown -= set(study.removed_items.filter(key__in=some).values_list("key", flat=True))
    if unknown:
        first = shorten(next(key for key in keys if key in unknown))
        more = f", nor {len(unknown) - 1:,} more of these ids" if len(unknown) > 1 else ""
        raise Refusal(f"The study has no item “{first}”{more}. Nothing was removed.")


def _erase(study: Study, positions: list[int]) -> None:
    blank = dict.fromkeys(("text", "original", "text2", "target", "topic", "parent", "image"), "")
    now, images = timezone.now(), set[str]()
    for some in batches(positions, 500):
        items = Item.objects.filter(study=study, position__in=some)
        images.update(file["code"] for file in items.values_list("image_file", flat=True) if file)
        items.update(**blank, columns={}, image_file=None, given=None, removed=now)
    erase_unused_images(study, images)
    study.removed_count += len(positions)
    if not study.item_total:
        study.item_columns = []
    study.save(update_fields=["removed_count", "item_columns"])


def _cut_round(round: Round, removal: Removal) -> RoundRemoval | None:
    change, keys, before = RoundRemoval(round), removal.texts.keys(), round.document
    end_units(change, cut_document(change, removal.texts, _texts_gone(round, removal)), keys)
    cut_units(change, list(units_naming(round.units.all(), keys)), keys)
    # A round that is being built may have planned with the items, and looks again when its version has moved.
    if not (change.units or change.replies or round.document != before or round.building):
        return None
    # The version also tells the copies in other processes, in browsers and in reports that they are stale.
    round.version += 1
    round.save(update_fields=["document", "pools", "units_removed", "version"])
    return change


def _texts_gone(round: Round, removal: Removal) -> set[str]:
    """The texts of removed items that the round's examples spell out, and that no other item has."""
    copied = {text for example in round.spec.examples for text in example.texts}
    copied.intersection_update(removal.texts.values())
    kept = round.study.items.filter(text__in=copied).values_list("text", flat=True) if copied else ()
    return copied.difference(kept)
