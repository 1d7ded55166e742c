"""Whether what has arrived makes a study. Each row was checked by itself, and here they are held together."""

import json
import logging
import os
import shutil
from collections import deque
from collections.abc import Iterator
from contextlib import contextmanager
from itertools import chain
from pathlib import Path
from tempfile import TemporaryDirectory

from django.db import DatabaseError
from django.db.models import F, Max

from gold.models import Release
from gold.options import ReleaseOptions
from gold.releases.actions import remove_files
from gold.releases.amending.erased import Erased
from gold.releases.amending.people import cut_people
from gold.releases.amending.texts import empty_texts
from gold.releases.card import dataset_card
from gold.releases.folders import CARD, MANIFEST, SUMS, describe_file
from gold.releases.queries import released_tables
from standpoint.transfer.format.archive import LONGEST_ROW, Reader
from standpoint.transfer.format.tables import TABLE_OF
from studies.builder.actions import study_document
from studies.db.bulk import stream_rows
from studies.documents.reading import validated
from studies.errors import Refusal
from studies.jobs import Progress
from studies.kinds import Shape
from studies.models import Assignment, DrawnSample, Item, Quota, Round, Study
from studies.observations import observations
from studies.samples.drawing import sample_of
from studies.schema.study import StudyDocument
from studies.uploads.judgments.contributions import reading_of

SPLITS = {"train", "validation", "test"}

logger = logging.getLogger(__name__)


def checked_document(reader: Reader, study: Study) -> StudyDocument:
    try:
        return validated(StudyDocument, study_document(study))
    except Refusal as refusal:
        raise reader.damaged(f"Its study document is invalid. {refusal}") from None


def check_rows(reader: Reader, study: Study, progress: Progress) -> None:
    items = Item.objects.filter(study=study)
    end = items.aggregate(last=Max("position", default=-1))["last"] + 1
    if not items.count() == end == study.item_count or study.removed_items.count() != study.removed_count:
        raise reader.damaged("It has other items than the study counts.")
    codes = set(study.item_images.values_list("code", flat=True))
    for key, file in stream_rows(items.filter(image_file__isnull=False), "key", "image_file"):
        if file["code"] not in codes:
            raise reader.damaged(f"The image of the item “{key[:200]}” is missing.")
    for model, round in ((Assignment, "enrolment__round"), (Quota, "round")):
        table = TABLE_OF[model]
        if table.rows_of(study).exclude(unit__round=F(round)).exists():
            raise reader.damaged(f"A row of {table.path} refers to a unit of another round.")
    rounds = list(study.rounds.all())
    for number, one in enumerate(rounds):
        progress(number / len(rounds))
        with _unreadable(reader, f"The answers in “{one.slug}” do not fit that round."):
            deque(observations(one, excluded=True, surplus=True), 0)
            reading_of(one)
        if sample := sample_of(one):
            with _unreadable(reader, f"The sample of “{one.slug}” does not fit the items."):
                _check_sample(sample, one)


def _check_sample(sample: DrawnSample, round: Round) -> None:
    members = sample.stratum_by_position(round.study.item_count)
    sizes = [members.count(number) for number in range(len(sample.strata) + 1)]
    drawn = all(members[position] for position in round.sampled_items.values_list("position", flat=True))
    strata = sizes[1:] == [one["size"] for one in sample.strata] and all(
        one["share"] > 0 for one in sample.strata
    )
    if not (round.spec.sample and drawn and strata and sum(sizes) == len(members) == round.items_seen):
        raise ValueError("Its strata or its items are not those on record.")


def unpack_releases(reader: Reader, study: Study, progress: Progress) -> None:
    """A file is written only under a name that the archive was allowed to hold."""
    remove_files(study)
    unclaimed = {path for path in reader.manifest.files if path.startswith("releases/")}
    for release in study.releases.all():
        progress(0)
        with _unreadable(reader, f"The record of release {release.number} cannot be read."):
            _check_record(reader, release)
        if release.retracted:
            continue
        release.folder.mkdir(parents=True)
        for file in release.files:
            path = f"releases/{release.number}/{file['name']}"
            if path not in unclaimed:
                raise reader.damaged(f"{path[:200]} is missing.")
            unclaimed.remove(path)
            with (release.folder / file["name"]).open("xb") as copy:
                copy.writelines(reader.chunks(path))
                copy.flush()
                os.fsync(copy.fileno())
            if describe_file(release.folder / file["name"]) != file:
                raise reader.damaged(f"{path} does not match its release's checksum.")
        with _unreadable(reader, f"The files of release {release.number} cannot be read."):
            _check_files(reader, release)
            _rehearse_erasure(release)
    if unclaimed:
        raise reader.damaged(f"{min(unclaimed)} belongs to no release.")


def _check_record(reader: Reader, release: Release) -> None:
    """Paths and links are made of the manifest's names, so each must be that of one of the release's files."""
    manifest = release.manifest
    ReleaseOptions.model_validate(manifest["options"])
    dataset_card(release)
    needed = {CARD, SUMS, MANIFEST, *(f"{table['name']}.csv" for table in _tables(release))}
    for round in release.rounds:
        Shape(round["shape"])
        needed |= {f"{round['slug']}.report.json", f"{round['slug']}.instructions.md"}
        if not {one["split"] for one in round["splits"]} <= SPLITS:
            raise reader.damaged(f"Release {release.number} has an unknown split.")
    if odd := needed ^ {file["name"] for file in release.files}:
        raise reader.damaged(f"Release {release.number} and its manifest disagree on “{min(odd)[:200]}”.")


def _check_files(reader: Reader, release: Release) -> None:
    files = {file["name"]: file for file in release.files}
    sums = "".join(f"{files[name]['sha256']}  {name}\n" for name in sorted(files.keys() - {CARD, SUMS}))
    if (
        max(files[SUMS]["bytes"], files[MANIFEST]["bytes"]) > LONGEST_ROW
        or files[SUMS]["sha256"] != release.checksum
        or (release.folder / SUMS).read_bytes() != sums.encode()
        or json.loads((release.folder / MANIFEST).read_bytes()) != release.manifest
    ):
        raise reader.damaged(f"Release {release.number} does not match its checksum.")
    for table in released_tables(release):
        deque(table.rows(), 0)


def _rehearse_erasure(release: Release) -> None:
    """On a copy of the files. A release that could not be amended would hold up erasures, and backups with them."""
    people = set(release.contributors.values_list("pseudonym", flat=True))
    erased = Erased(release.study, people, True, set(release.study.items.values_list("key", flat=True)[:1]))
    with TemporaryDirectory(dir=release.folder.parent) as scratch:
        shutil.copytree(release.folder, folder := Path(scratch, "files"))
        cut_people(folder, erased, release.disclosure["min_group"])
        empty_texts(folder, release.rounds, erased)


def _tables(release: Release) -> Iterator[dict[str, str]]:
    return chain(*(round["tables"] for round in release.rounds), [release.manifest["participants"]])


@contextmanager
def _unreadable(reader: Reader, cause: str) -> Iterator[None]:
    """The product's own readers are the test. They trust their input, and may raise anything on another's."""
    try:
        yield
    except (Refusal, DatabaseError, OSError):
        raise
    except Exception:
        logger.info(cause, exc_info=True)
        raise reader.damaged(cause) from None
