"""Keeping earlier releases free of withdrawn people and of removed items' texts.

A pass compares a release with the study as it stands, so any number of passes may run. It replaces files one by
one and writes the record last. Files that are ahead of their record, after a crash or in a backup, are taken up by
the next pass. The database is written outside the lock, since a holder of SQLite's own lock may be waiting for it.
"""

import csv
import hashlib
import json
import logging
import shutil
from contextlib import suppress
from typing import Any

from django.db import transaction
from django.utils import timezone

from gold.models import Contributor, Departure, Release, releases_folder
from gold.releases.amending.browsers import partly_withdrawn
from gold.releases.amending.erased import Erased
from gold.releases.amending.people import cut_people
from gold.releases.amending.texts import empty_texts
from gold.releases.folders import describe_file, locked, write_card, write_sums
from studies.erasure.actions import TASK as ERASURE
from studies.errors import Refusal
from studies.models import Item, Study

AMENDED_FIELDS = ("manifest", "files", "checksum", "amended", "amended_for", "removals", "checked")

logger = logging.getLogger(__name__)


def amend_releases(study: Study, **signal: Any) -> None:
    """Check every release of the study, whatever its record says."""
    if releases_folder(study.pk).exists():
        # A release that is being built is amended by its own job.
        with suppress(BlockingIOError), locked(study.pk, "building", wait=False):
            remove_leftovers(study)
    failed = [
        one for one in study.releases.all() if not amend_release(one, again=True) and one.folder.exists()
    ]
    if failed:
        raise Refusal(
            f"{failed[0]} could not be amended. If the disk has room, one of its files is damaged: retract it."
        )


def amend_release(release: Release, *, again: bool = False) -> bool:
    """Bring the release and this copy of its record up to date. False if its files cannot be read or written.

    If nothing has been erased since its last pass, this costs two look-ups.
    """
    while (stamp := _erasures_so_far(release.study)) != release.checked or again:
        again = False
        if not release.retracted and not release.folder.is_dir():
            return False
        try:
            _amend(release, stamp)
        except (OSError, ValueError, csv.Error):
            logger.exception("A release could not be amended", extra={"facts": {"release": release.pk}})
            return False
        finally:
            release.refresh_from_db(fields=AMENDED_FIELDS)
    return True


def remove_leftovers(study: Study) -> None:
    """The folders of builds that crashed, and those that a backup copied without their record."""
    recorded = set(map(str, study.releases.values_list("number", flat=True)))
    for path in releases_folder(study.pk).iterdir():
        if path.is_dir() and path.name not in recorded:
            shutil.rmtree(path)


def _erasures_so_far(study: Study) -> str:
    """It differs after every withdrawal, removal and restore, each of which starts that job."""
    rows = (study.jobs.filter(task=ERASURE), study.withdrawals.all())
    return ".".join(str(one.order_by("-id").values_list("id", flat=True).first() or 0) for one in rows)


def _amend(release: Release, stamp: str) -> None:
    with locked(release.study_id, "amending"):
        release.refresh_from_db(fields=[*AMENDED_FIELDS, "retracted"])
        as_found = Release.objects.filter(pk=release.pk, checked=release.checked, checksum=release.checksum)
        withdrawals = dict(release.study.withdrawals.values_list("pseudonym", "id"))
        held = release.contributors.values_list("id", "pseudonym")
        left = {pk: withdrawals[name] for pk, name in held if name in withdrawals}
        partly = {name: rest for name, rest in partly_withdrawn(release).items() if name not in withdrawals}
        if not release.retracted:
            erased = Erased(release.study, set(withdrawals), bool(left or partly), _removed(release), partly)
            _amend_files(release, erased)
        elif release.folder.exists():
            shutil.rmtree(release.folder)
    release.checked = stamp
    with transaction.atomic():
        if as_found.update(**{name: getattr(release, name) for name in AMENDED_FIELDS}):
            for contributor in left:
                Contributor.objects.filter(pk=contributor).delete()
            for withdrawal in [*left.values(), *(rest.withdrawal for rest in partly.values())]:
                Departure.objects.get_or_create(release=release, withdrawal_id=withdrawal)


def _removed(release: Release) -> set[str]:
    """An id can be uploaded again after its removal. A release that was begun after that holds the new item."""
    items = Item.objects.filter(study=release.study_id)
    present = items.filter(removed=None).values("key")
    removed = items.exclude(removed=None).exclude(removed__lt=release.created, key__in=present)
    return set(removed.values_list("key", flat=True))


def _amend_files(release: Release, erased: Erased) -> None:
    folder, names = release.folder, [file["name"] for file in release.files]
    for path in folder.iterdir():
        if path.name.endswith(".draft"):
            path.unlink()
    removals = hashlib.sha256(json.dumps(sorted(erased.items)).encode()).hexdigest() if erased.items else ""
    something_removed, release.removals = removals != release.removals, removals
    as_recorded = all(describe_file(folder / file["name"]) == file for file in release.files)
    if as_recorded and not erased.someone_left and not something_removed:
        return
    emptied = bool(erased.items) and empty_texts(folder, release.rounds, erased)
    release.manifest = cut_people(folder, erased, release.disclosure["min_group"])
    files = write_sums(folder, names)
    if files[0]["sha256"] != release.checksum:
        causes = {
            Release.Cause.WITHDRAWAL: erased.someone_left,
            Release.Cause.REMOVAL: emptied or (something_removed and not as_recorded),
        }
        found = [cause for cause, applies in causes.items() if applies] or [Release.Cause.MISMATCH]
        release.amended_for = [
            cause.value for cause in Release.Cause if cause in (*release.amended_for, *found)
        ]
        release.checksum, release.amended = files[0]["sha256"], timezone.now()
    elif as_recorded:
        return
    release.files = [write_card(folder, release), *files]
