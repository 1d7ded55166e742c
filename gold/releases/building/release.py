"""Building a release. No file but the card holds a time, so the same data gives the same checksum."""

from collections import Counter
from collections.abc import Collection, Mapping, Sequence
from pathlib import Path
from typing import Any

from django.db import transaction
from django.utils import timezone

from agreement.analysis.answers import part_of
from agreement.analysis.left_out import left_out_of
from gold.models import Contributor, Release
from gold.options import ReleaseOptions
from gold.releases.building.history import require_same_codebooks
from gold.releases.building.judgments import (
    order_by_pseudonym,
    read_judgments,
    read_standing,
    write_judgments,
    write_replaced,
)
from gold.releases.building.rounds import RoundPart
from gold.releases.building.splits import Candidate, official_splits, place_items
from gold.releases.disclosure import Names, write_participants
from gold.releases.folders import write_card, write_manifest, write_sums
from gold.releases.preview import texts_left_out
from studies.db.bulk import stream_rows
from studies.db.garbage import collector_paused
from studies.jobs import Abandoned, Progress
from studies.judgments.columns import CHANGE
from studies.models import Job, Study
from studies.observations import Change
from studies.pseudonyms import public_name

FORMAT_VERSION = 1


def build_in(folder: Path, job: Job, progress: Progress) -> Release:
    study, options, begun = job.study, ReleaseOptions.model_validate(job.arguments["options"]), timezone.now()
    rounds = list(study.rounds.filter(slug__in=options.rounds))
    names = {round.slug: Names(study, options) for round in rounds}
    left_out = {round.slug: left_out_of(round) for round in rounds}
    written = {
        round.slug: write_judgments(folder, round, options, names[round.slug], left_out[round.slug])
        for round in rounds
    }
    tables = {slug: blind for slug, (blind, _) in written.items()}
    later = {slug: table for slug, (_, table) in written.items() if table}
    replaced = {
        round.slug: write_replaced(folder, round, options, names[round.slug], left_out[round.slug])
        for round in rounds
    }
    # Items may have joined a round while its answers were read.
    study.refresh_from_db()
    as_read, rounds = rounds, list(study.rounds.filter(slug__in=options.rounds))
    require_same_codebooks(as_read)
    frozen = {round.slug: read_judgments(tables[round.slug], round, left_out[round.slug]) for round in rounds}
    parts, step = [], 0.7 / len(rounds)
    for index, round in enumerate(rounds):
        told = part_of(lambda done, _: progress(done), 0.1 + index * step, 0.1 + (index + 1) * step)
        since = later.get(round.slug)
        standing = read_standing(tables[round.slug], since, round) if since else frozen[round.slug]
        parts.append(RoundPart(round, frozen, standing, options, names[round.slug], told))
        if round.imported and not options.names:
            order_by_pseudonym(tables[round.slug])

    require_same_codebooks(rounds)

    further = _further_columns(study, options.columns)
    official = official_splits(study)
    with collector_paused():
        placed, warnings = _split(study, parts, options, official)
    progress(0.9)
    described = [
        part.write(folder, *written[part.round.slug], replaced[part.round.slug], further, placed)
        for part in parts
    ]
    judgments = Counter(name for answers in frozen.values() for name in answers.annotators)
    judgments.update(
        row["annotator"] for table in later.values() for row in table.cells() if row[CHANGE] == Change.ADDED
    )
    judgments.update({row["annotator"]: 0 for table in replaced.values() if table for row in table.cells()})
    excluded = {one["annotator"]: one["reason"] for part in parts for one in part.report["exclusions"]}
    people, emptied = write_participants(folder, study, judgments, excluded, options)
    manifest = {
        "format_version": FORMAT_VERSION,
        "study": {"slug": study.slug, "title": study.title, "description": study.document["description"]},
        "options": options.model_dump(mode="json"),
        "rounds": described,
        "official_splits": len(official.keys() & {row["item"] for part in parts for row in part.gold.rows}),
        "participants": people.describe(),
        "warnings": [*_warnings(described), *warnings, *emptied, *texts_left_out(rounds, options)],
    }
    write_manifest(folder, manifest)

    last = study.releases.first()
    release = Release(
        study=study,
        number=last.number + 1 if last else 1,
        job=job.pk,
        replaces=job.arguments.get("replaces"),
        manifest=manifest,
        created=begun,
    )
    if options.splits:
        release.placements = {
            split: [key for key in placed if placed[key] == split] for split in options.splits.shares
        }
    files = write_sums(folder, [path.name for path in folder.iterdir()])
    release.checksum = release.first_checksum = files[0]["sha256"]
    release.files = [write_card(folder, release), *files]
    _publish(release, folder, job, {public_name(study, name) for name in [*judgments, *excluded]})
    return release


def _further_columns(study: Study, names: Sequence[str]) -> dict[str, dict[str, Any]]:
    """By item: its parent and the chosen columns."""
    if not names:
        return {
            key: {"parent": parent}
            for key, parent in study.items.exclude(parent="").values_list("key", "parent")
        }
    return {
        key: {"parent": parent, **{f"item:{name}": columns.get(name) for name in names}}
        for key, parent, columns in stream_rows(study.items, "key", "parent", "columns")
    }


def _split(
    study: Study, parts: Sequence[RoundPart], options: ReleaseOptions, official: dict[str, str]
) -> tuple[dict[str, str], list[str]]:
    """An item has one split in the whole study, whichever rounds it is in. Its own comes before any other."""
    splits, released = options.splits, {row["item"] for part in parts for row in part.gold.rows}
    lacking = len(released - official.keys())
    if not splits and lacking == len(released):
        return {}, []
    if not splits or not lacking:
        warning = (
            f"Items without a split of their own, from which no model learns: {lacking:,}. "
            "Choose splits for the release to have theirs drawn."
        )
        return official, [warning] * bool(lacking)
    last = study.releases.filter(placements__isnull=False).values_list("placements", flat=True).first()
    earlier = (
        {} if splits.redraw or not last else {key: split for split, keys in last.items() for key in keys}
    )
    earlier |= official
    items: dict[str, Candidate] = {}
    for part in parts:
        for key, strata in part.strata():
            items.setdefault(key, Candidate(part.items[key]["text"])).strata += strata
    parents = dict(study.items.exclude(parent="").values_list("key", "parent"))
    for key, text, topic, target, image in stream_rows(
        study.items, "key", "text", "topic", "target", "image"
    ):
        if key in items or key in earlier:
            link = {"topic": topic, "target": target}.get(splits.group_by or "")
            links = [_root(key, parents)] if splits.group_by == "thread" else [link] if link else []
            # A model must not be tested on an image that it has learned from.
            items.setdefault(key, Candidate(text)).links = links + [f"\0{image}"] * bool(image)
    return place_items(items, splits, options.seed, earlier)


def _root(key: str, parents: dict[str, str]) -> str:
    """The top of the item's thread, which need not be an item itself. `parents` is shortened on the way."""
    above: dict[str, None] = {}
    while parents.get(key) and key not in above:
        above[key] = None
        key = parents[key]
    parents.update(dict.fromkeys(above, key))
    return key


def _warnings(rounds: Sequence[Mapping[str, dict[str, Any]]]) -> list[str]:
    found = []
    for round in rounds:
        counts, name = round["counts"], f"“{round['slug']}”"
        if counts["simulated"]:
            found.append(
                f"Simulated participants in {name}, whose answers say nothing about real people: "
                f"{counts['simulated']:,} of {counts['annotators']:,}."
            )
        found += [f"In {name}: {one}" for one in round.get("active_learning", {}).get("warnings", ())]
        if waiting := round.get("awaiting_recoding"):
            found.append(
                f"Answers in {name} that were sent back and not yet recoded, and count as they are: {waiting:,}."
            )
        if counts["answers_changed"]:
            found.append(
                f"Decisions in {name} whose answers have changed since: {counts['answers_changed']:,}."
            )
    return found


def _publish(release: Release, folder: Path, job: Job, pseudonyms: Collection[str]) -> None:
    with transaction.atomic():
        if not Job.objects.filter(pk=job.pk, state=Job.State.RUNNING, attempts=job.attempts).update(
            progress=1
        ):
            raise Abandoned
        release.save()
        people = [Contributor(release=release, pseudonym=pseudonym) for pseudonym in sorted(pseudonyms)]
        Contributor.objects.bulk_create(people, batch_size=2000)
        folder.rename(release.folder)
