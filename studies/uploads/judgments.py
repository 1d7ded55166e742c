"""An upload of existing judgments, which becomes a closed round."""

from collections import Counter
from dataclasses import dataclass
from itertools import chain, count
from pathlib import PurePath
from typing import Any

from django.db.models import Max
from django.utils import timezone
from django.utils.text import slugify

from studies.adoption import UNNAMED
from studies.documents.reading import validated
from studies.documents.schema import MAX_ROUNDS, RoundDocument
from studies.documents.section import suggestion
from studies.errors import Conflict, Refusal
from studies.importing import require_attempt, reveal_items, write_items
from studies.items.texts import give_texts
from studies.jobs import Progress
from studies.judgments import Judgments, read_judgments
from studies.kinds import Kind, kinds
from studies.models import Job, Round, Study, Upload
from studies.pseudonyms import public_name
from studies.uploads.choices import Choices
from studies.uploads.judged_items import NewItems, find_new_items, prefix_ids
from studies.uploads.people import People, find_people
from studies.uploads.staging import staging_study
from studies.uploads.storage import remove_files
from studies.work.imported import Collected, move_people, write_collected
from studies.work.ledger import open_ledger


@dataclass
class ImportedRound:
    """All that an import would add."""

    spec: RoundDocument
    items: NewItems
    people: People
    collected: Collected
    counts: dict[str, int]
    warnings: list[str]


def importing_kinds() -> dict[str, Kind[Any]]:
    return {name: kind for name, kind in kinds().items() if kind.reads}


def read_upload(upload: Upload, choices: Choices) -> Judgments:
    known = importing_kinds()
    if choices.kind and choices.kind not in known:
        raise Refusal(
            f"Judgments cannot become a round of “{choices.kind}”. {suggestion(choices.kind, known)}"
        )
    return read_judgments(
        *upload.file(), known[choices.kind].reads if choices.kind else None, choices.columns
    )


def fitting_kind(judgments: Judgments, choices: Choices) -> Kind[Any]:
    if choices.kind:
        return kinds()[choices.kind]
    able = [kind for kind in kinds().values() if kind.reads == judgments.shape]
    return max(able, key=lambda kind: kind.fit(judgments))


def plan_round(upload: Upload, judgments: Judgments, choices: Choices) -> ImportedRound:
    """Check everything, and write nothing."""
    if choices.prepare:
        raise Refusal("Only items can be prepared. Judgments keep the texts that were judged.")
    if choices.id_prefix:
        prefix_ids(judgments, choices.id_prefix)
    study, kind = upload.study, fitting_kind(judgments, choices)
    adopted = kind.adopt(judgments)
    items = find_new_items(upload, judgments, choices.id_prefix)
    people = find_people(upload, judgments, choices.pseudonyms)
    collected = _collect(judgments, people, adopted.values)
    warnings = [*judgments.warnings, *adopted.warnings, *items.warnings, *people.warnings]
    warnings = list(map(people.without_ids, warnings)) + _meet_the_study(study, collected)
    if given := sorted(choices.settings.keys() & adopted.settings.keys()):
        raise Refusal(f"The setting “{given[0]}” follows from the file, and cannot be chosen.")
    sizes = Counter(judgments.items or map(frozenset, judgments.tuples)).values()
    document = {
        "slug": _slug(study, upload.name, choices.round),
        "kind": kind.name,
        "title": choices.title,
        "judgments_per_unit": min(Counter(sizes).most_common(1)[0][0], 100_000) if sizes else None,
        "settings": adopted.settings | choices.settings,
    }
    counts = {
        "judgments": len(collected.answers),
        "items": len(judgments.item_ids),
        "new_items": len(items.fields["key"]),
        "annotators": len(collected.people) if judgments.annotators else 0,
        "units": len(collected.units),
        **({"texts_given": len(items.texts)} if items.texts else {}),
    }
    return ImportedRound(validated(RoundDocument, document), items, people, collected, counts, warnings)


def import_judgments(job: Job, progress: Progress) -> dict[str, Any]:
    upload = Upload.objects.get(pk=job.arguments["upload"])
    if upload.result is None:
        upload.study, choices = job.study, Choices.model_validate(upload.choices)
        plan = plan_round(upload, read_upload(upload, choices), choices)
        write_items(job, plan.items.fields, plan.items.further, lambda done: progress(0.1 + 0.1 * done))
        round = Round.objects.create(
            study=staging_study(job),
            slug=plan.spec.slug,
            position=0,
            document=plan.spec.model_dump(mode="json"),
            instructions_version=1,
            imported=True,
        )
        round.instruction_versions.create(version=1)
        write_collected(round, plan.collected, lambda done: progress(0.2 + 0.8 * done))
        _reveal(job, upload, round, plan)
    # The file names people, and holds answers that a withdrawal must be able to erase.
    remove_files(upload)
    return upload.result or {}


def _reveal(job: Job, upload: Upload, round: Round, plan: ImportedRound) -> None:
    staging, now = round.study, timezone.now()
    with open_ledger() as ledger:
        study = Study.objects.select_for_update(no_key=True).get(pk=job.study_id)
        require_attempt(job)
        _slug(study, upload.name, round.slug)
        upload.first_item = study.item_count
        give_texts(ledger, study, upload, plan.items.texts)
        reveal_items(study, plan.items.fields, plan.items.further)
        move_people(round, study)
        round.position = study.rounds.aggregate(last=Max("position", default=-1))["last"] + 1
        round.study, round.items_seen, round.opened = study, study.item_count, now
        # A design that nobody has judged yet waits to be resumed.
        round.state, round.closed = (
            (Round.State.CLOSED, now) if plan.collected.answers else (Round.State.PAUSED, None)
        )
        round.save()
        staging.delete()
        upload.result = {
            "round": round.slug,
            "kind": plan.spec.kind,
            **plan.counts,
            "warnings": plan.warnings,
        }
        upload.preview = upload.preview and {**upload.preview, "rows": []}
        if plan.people.replaced and upload.preview:
            # In a table with a column for each annotator, the columns are named after them.
            upload.preview |= {"columns": [], "mapping": {}}
            upload.choices |= {"columns": {}}
        upload.save(update_fields=["result", "first_item", "preview", "choices", "changed"])


def _collect(judgments: Judgments, people: People, values: list[dict[str, Any]]) -> Collected:
    """Judgments of the same items in one order share a unit. Nobody has one twice, so a repeat gets its own."""
    names = [people.names[name] for name in judgments.annotators] or [UNNAMED] * len(judgments)
    if judgments.items:
        units: list[tuple[str, ...]] = [(item,) for item in judgments.item_ids]
        place = {item: index for index, item in enumerate(judgments.item_ids)}
        places = list(map(place.__getitem__, judgments.items))
    else:
        units, places = list(judgments.design), []
        seen, copies = Counter[tuple[Any, ...]](), dict[tuple[Any, ...], int]()
        for name, shown in zip(names, judgments.tuples, strict=True):
            seen[name, shown] += 1
            places.append(copies.setdefault((seen[name, shown], shown), len(units)))
            if places[-1] == len(units):
                units.append(shown)
    answers = list(zip(places, names, values, judgments.times or [0.0] * len(values), strict=True))
    answers.sort(key=lambda answer: answer[3])
    return Collected(
        units, {name: people.attributes.get(name, {}) for name in people.names.values()}, answers
    )


def _meet_the_study(study: Study, collected: Collected) -> list[str]:
    """Leave out those who withdrew, and tell of those who are known."""
    warnings = []
    withdrawn = set(study.withdrawals.values_list("pseudonym", flat=True))
    if gone := {name for name in collected.people if withdrawn and public_name(study, name) in withdrawn}:
        collected.answers = [answer for answer in collected.answers if answer[1] not in gone]
        collected.people = {name: one for name, one in collected.people.items() if name not in gone}
        warnings.append(f"Annotators who withdrew from the study were left out: {len(gone):,}.")
        if not collected.answers:
            raise Refusal("All annotators of this file have withdrawn from the study.")
    named = set(study.participants.values_list("pseudonym", flat=True)) - {UNNAMED}
    if known := collected.people.keys() & named:
        warnings.append(f"Annotators with the name of a participant count as that person: {len(known):,}.")
    return warnings


def _slug(study: Study, name: str, wanted: str | None) -> str:
    taken = set(study.rounds.values_list("slug", flat=True))
    if len(taken) >= MAX_ROUNDS:
        raise Conflict(f"A study may have {MAX_ROUNDS} rounds at most.")
    if wanted in taken:
        raise Conflict(f"The study has a round “{wanted}” already. Choose another name.")
    stem = slugify(PurePath(name).stem)[:40] or "imported"
    return wanted or next(
        slug for slug in chain([stem], (f"{stem}-{n}" for n in count(2))) if slug not in taken
    )
