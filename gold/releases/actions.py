"""Asking for a release, and retracting it."""

import shutil
from typing import Any

from django.utils import timezone

from gold.models import Release, releases_folder
from gold.options import ReleaseOptions
from gold.releases.folders import locked
from gold.releases.queries import known_attributes
from studies.documents.section import suggestion
from studies.erasure.journal import open_journal
from studies.errors import Conflict, Refusal
from studies.jobs import start_job
from studies.models import Job, Study
from studies.observations import counted_answers

TASK = "build_release"
LONGEST_REASON = 2000


def request_release(study: Study, options: ReleaseOptions, replaces: Release | None = None) -> Job:
    opened = {round.slug: round for round in study.rounds.exclude(opened=None)}
    _require_known(options.rounds, list(opened), "The study has no opened round")
    _require_known(options.columns, study.item_columns, "No item has the further column")
    if options.attributes:
        _require_known(options.attributes, known_attributes(study), "No participant has the attribute")
    slugs = [slug for slug in opened if slug in (options.rounds or opened)]
    if not any(counted_answers(opened[slug]).exists() for slug in slugs):
        raise Conflict("There is nothing to release yet: no answer counts in these rounds.")
    group = options.splits and options.splits.group_by
    if group and not study.items.exclude(**{"parent" if group == "thread" else group: ""}).exists():
        raise Refusal(f"The splits cannot be grouped by {group}: no item has one of its own.")
    chosen = options.model_dump(mode="json") | {"rounds": slugs}
    return start_job(TASK, study, options=chosen, replaces=replaces.number if replaces else None)


def request_successor(release: Release) -> Job:
    """A new release with the same choices, from the answers as they stand now. Items keep their splits.

    A choice that did not exist when the release was made takes its default.
    """
    options = release.manifest["options"]
    known = known_attributes(release.study)
    options = options | {
        "splits": options["splits"] and options["splits"] | {"redraw": False},
        "attributes": [name for name in options["attributes"] if name in known],
    }
    return request_release(release.study, ReleaseOptions.model_validate(options), replaces=release)


def retract_release(release: Release, reason: str) -> None:
    """Delete its files for good. Its number, its record and its checksums stay."""
    if not 0 < len(reason.strip()) <= LONGEST_REASON:
        raise Refusal(f"A retraction needs a reason, of {LONGEST_REASON:,} characters at most.")
    Release.objects.filter(pk=release.pk, retracted=None).update(
        retracted=timezone.now(), retraction=reason.strip()
    )
    release.refresh_from_db(fields=["retracted", "retraction"])
    with open_journal() as journal:
        journal.retractions[release.journal_key] = release.retraction
    with locked(release.study_id, "amending"):
        if release.folder.exists():
            shutil.rmtree(release.folder)


def remove_files(study: Study, **signal: Any) -> None:
    if (folder := releases_folder(study.pk)).exists():
        shutil.rmtree(folder)


def _require_known(names: list[str], known: list[str], complaint: str) -> None:
    for name in names:
        if name not in known:
            raise Refusal(f"{complaint} “{name}”. {suggestion(name, known)}")
