"""The job that builds a release. No file but the card holds a time, so the same data gives the same checksum."""

import hashlib
import json
import os
import shutil
from collections import Counter
from collections.abc import Mapping, Sequence
from pathlib import Path

from django.db import transaction
from django.utils import timezone

from agreement.analysis import Json, part_of
from gold.models import Contributor, Release, releases_folder
from gold.options import ReleaseOptions, Splits
from gold.releases.card import dataset_card
from gold.releases.judgments import read_judgments, write_judgments
from gold.releases.participants import write_participants
from gold.releases.rounds import RoundPart
from gold.releases.splits import Candidate, place_items
from studies.jobs import Abandoned, Progress
from studies.models import Job, Study

FORMAT_VERSION = 1
CARD, SUMS = "README.md", "SHA256SUMS"


def build_release(job: Job, progress: Progress) -> Json:
    release = Release.objects.filter(job=job.pk).first()
    if release is None:
        home = releases_folder(job.study_id)
        for left_by_a_crash in home.glob("building-*"):
            shutil.rmtree(left_by_a_crash)
        folder = home / f"building-{job.pk}-{job.attempts}"
        folder.mkdir(parents=True)
        try:
            release = _build(job, folder, progress)
        finally:
            shutil.rmtree(folder, ignore_errors=True)
    return {"number": release.number, "checksum": release.checksum, "warnings": release.manifest["warnings"]}


def _build(job: Job, folder: Path, progress: Progress) -> Release:
    study, options = job.study, ReleaseOptions.model_validate(job.arguments["options"])
    rounds = list(study.rounds.filter(slug__in=options.rounds))
    tables = {round.slug: write_judgments(folder, round, options.texts) for round in rounds}
    # Items may have joined a round while its answers were read.
    study.refresh_from_db()
    rounds = list(study.rounds.filter(slug__in=options.rounds))
    frozen = {round.slug: read_judgments(tables[round.slug], round) for round in rounds}
    parts, step = [], 0.7 / len(rounds)
    for index, round in enumerate(rounds):
        told = part_of(lambda done, _: progress(done), 0.1 + index * step, 0.1 + (index + 1) * step)
        parts.append(RoundPart(round, frozen, options, told))

    further = _further_columns(study, options.columns)
    placed, warnings = _split(study, parts, options.splits, options.seed) if options.splits else ({}, [])
    progress(0.9)
    described = [part.write(folder, tables[part.round.slug], further, placed) for part in parts]
    judgments = Counter(name for answers in frozen.values() for name in answers.annotators)
    excluded = {one["annotator"]: one["reason"] for part in parts for one in part.report["exclusions"]}
    people = write_participants(folder, study, judgments, excluded, options.attributes)
    manifest = {
        "format_version": FORMAT_VERSION,
        "study": {"slug": study.slug, "title": study.title, "description": study.document["description"]},
        "options": options.model_dump(mode="json"),
        "rounds": described,
        "participants": people.describe(),
        "warnings": [*_warnings(described), *warnings],
    }
    written = json.dumps(manifest, ensure_ascii=False, allow_nan=False, indent=1, sort_keys=True)
    (folder / "manifest.json").write_bytes(f"{written}\n".encode())

    last = study.releases.first()
    release = Release(
        study=study,
        number=last.number + 1 if last else 1,
        job=job.pk,
        replaces=job.arguments.get("replaces"),
        manifest=manifest,
        created=timezone.now(),
    )
    if options.splits:
        release.placements = {
            split: [key for key in placed if placed[key] == split] for split in options.splits.shares
        }
    _seal(release, folder)
    _publish(release, folder, job, sorted({*judgments, *excluded}))
    return release


def _further_columns(study: Study, names: Sequence[str]) -> dict[str, Json]:
    """By item: its parent and the chosen columns."""
    if not names:
        return {
            key: {"parent": parent}
            for key, parent in study.items.exclude(parent="").values_list("key", "parent")
        }
    return {
        key: {"parent": parent, **{f"item:{name}": columns.get(name) for name in names}}
        for key, parent, columns in study.items.values_list("key", "parent", "columns").iterator(5000)
    }


def _split(
    study: Study, parts: Sequence[RoundPart], splits: Splits, seed: int
) -> tuple[dict[str, str], list[str]]:
    """An item has one split in the whole study, whichever rounds it is in."""
    last = study.releases.filter(placements__isnull=False).values_list("placements", flat=True).first()
    earlier = (
        {} if splits.redraw or not last else {key: split for split, keys in last.items() for key in keys}
    )
    items: dict[str, Candidate] = {}
    for part in parts:
        for key, strata in part.strata():
            items.setdefault(key, Candidate(part.items[key]["text"])).strata += strata
    rows = list(study.items.values_list("key", "text", "parent", "topic", "target"))
    parents = {key: parent for key, _, parent, _, _ in rows}
    for key, text, _, topic, target in rows:
        if key in items or key in earlier:
            link = {"topic": topic, "target": target}.get(splits.group_by or "")
            links = [_root(key, parents)] if splits.group_by == "thread" else [link] if link else []
            items.setdefault(key, Candidate(text)).links = links
    return place_items(items, splits, seed, earlier)


def _root(key: str, parents: dict[str, str]) -> str:
    """The top of the item's thread, which need not be an item itself. `parents` is shortened on the way."""
    above: dict[str, None] = {}
    while parents.get(key) and key not in above:
        above[key] = None
        key = parents[key]
    parents.update(dict.fromkeys(above, key))
    return key


def _warnings(rounds: Sequence[Mapping[str, Json]]) -> list[str]:
    found = []
    for round in rounds:
        counts, name = round["counts"], f"“{round['slug']}”"
        if counts["simulated"]:
            found.append(
                f"Simulated participants in {name}, whose answers say nothing about real people: "
                f"{counts['simulated']:,} of {counts['annotators']:,}."
            )
        found += [f"In {name}: {one}" for one in round.get("active_learning", {}).get("warnings", ())]
        if counts["answers_changed"]:
            found.append(
                f"Decisions in {name} whose answers have changed since: {counts['answers_changed']:,}."
            )
    return found


def _seal(release: Release, folder: Path) -> None:
    files = [_flushed(path) for path in sorted(folder.iterdir())]
    (folder / SUMS).write_bytes("".join(f"{file['sha256']}  {file['name']}\n" for file in files).encode())
    sums = _flushed(folder / SUMS)
    release.checksum = sums["sha256"]
    (folder / CARD).write_bytes(dataset_card(release).encode())
    release.files = [_flushed(folder / CARD), sums, *files]


def _flushed(path: Path) -> Json:
    with path.open("r+b") as file:
        os.fsync(file.fileno())
        digest = hashlib.file_digest(file, "sha256").hexdigest()
    return {"name": path.name, "bytes": path.stat().st_size, "sha256": digest}


def _publish(release: Release, folder: Path, job: Job, pseudonyms: Sequence[str]) -> None:
    with transaction.atomic():
        if not Job.objects.filter(pk=job.pk, state=Job.State.RUNNING, attempts=job.attempts).update(
            progress=1
        ):
            raise Abandoned
        release.save()
        people = [Contributor(release=release, pseudonym=pseudonym) for pseudonym in pseudonyms]
        Contributor.objects.bulk_create(people, batch_size=2000)
        # An attempt that crashed between the renaming and its commit leaves a folder without a record.
        shutil.rmtree(release.folder, ignore_errors=True)
        folder.rename(release.folder)
