"""An upload of existing judgments, which becomes a closed round or joins one."""

from typing import Any

from django.db.models import Max
from django.utils import timezone

from studies.db.cursor import Cursor
from studies.db.garbage import collector_paused
from studies.errors import Conflict
from studies.items.importing import changing_items, reveal_items, write_items
from studies.items.texts import give_texts
from studies.jobs import Progress
from studies.jobs.staging import staging_study
from studies.models import Job, Round, Study, Upload
from studies.signals import importing_models, judgments_changed
from studies.uploads.choices import Choices
from studies.uploads.judgments import contributions
from studies.uploads.judgments.appending import add_collected
from studies.uploads.judgments.codebooks import write_versions
from studies.uploads.judgments.contributions import Share
from studies.uploads.judgments.planning import ImportedRound, free_slug, plan_round, read_upload
from studies.uploads.judgments.records import clear_record, reading_for
from studies.uploads.judgments.writing import move_people, write_collected
from studies.uploads.storage import remove_files


@collector_paused()
def import_judgments(job: Job, progress: Progress) -> dict[str, Any]:
    upload = Upload.objects.get(pk=job.arguments["upload"])
    if upload.result is None:
        upload.study, choices = job.study, Choices.model_validate(upload.choices)
        study, removed = upload.study, upload.study.removed_count
        judgments = read_upload(upload, choices)
        plan = plan_round(upload, judgments, choices)
        write_items(job, plan.items.fields, plan.items.further, lambda done: progress(0.1 + 0.1 * done))
        staged = None if choices.add_to else _stage(job, plan, lambda done: progress(0.2 + 0.8 * done))
        with changing_items(study, job) as cursor:
            if study.removed_count != removed:
                raise Conflict("Items were removed while the file was being imported. Import it again.")
            upload.first_item = study.item_count
            give_texts(cursor, study, upload, plan.items.texts)
            reveal_items(study, plan.items.fields, plan.items.further)
            share = _reveal(study, staged, plan) if staged else _add(cursor, study, plan)
            if judgments.models:
                round = study.rounds.get(slug=plan.spec.slug)
                for _, warnings in importing_models.send(
                    Round, round=round, upload=upload, said=judgments.models
                ):
                    plan.warnings += warnings or ()
            _record(upload, plan, share, reading_for(judgments, names=False))
    # The file names people, and holds answers that a withdrawal must be able to erase.
    remove_files(upload)
    return upload.result or {}


def _stage(job: Job, plan: ImportedRound, progress: Progress) -> Round:
    round = Round.objects.create(
        study=staging_study(job),
        slug=plan.spec.slug,
        position=0,
        document=plan.spec.model_dump(mode="json"),
        instructions_version=1,
        imported=True,
    )
    round.instruction_versions.create(version=1)
    if plan.offers:
        write_versions(round, plan.offers)
    write_collected(round, plan.collected, progress)
    return round


def _reveal(study: Study, round: Round, plan: ImportedRound) -> Share:
    staging, now = round.study, timezone.now()
    free_slug(study, "", round.slug)
    move_people(round, study)
    round.position = study.rounds.aggregate(last=Max("position", default=-1))["last"] + 1
    round.study, round.items_seen, round.opened = study, study.item_count, now
    # A design that nobody has judged yet waits to be resumed.
    round.state, round.closed = (
        (Round.State.CLOSED, now) if plan.collected.answers else (Round.State.PAUSED, None)
    )
    round.save()
    staging.delete()
    return Share(0, 0, round.unit_count, plan.needs)


def _add(cursor: Cursor, study: Study, plan: ImportedRound) -> Share:
    # Whoever changes a person's assignments holds their lock, and takes it before a round's.
    list(study.participants.select_for_update(no_key=True).values_list("pk"))
    list(study.rounds.filter(slug=plan.spec.slug).select_for_update(no_key=True).values_list("pk"))
    round = contributions.round_to_add_to(study, plan.spec.slug)
    shares = {one: contributions.share_of(one, round) for one in contributions.uploads_into(round)}
    for earlier, share in shares.items():
        if "share" not in (result := earlier.result or {}):
            Upload.objects.filter(pk=earlier.pk).update(result=result | {"share": share._asdict()})
    needs = [share.settings for share in shares.values()]
    round.document = contributions.document_for(round, [*needs, plan.needs]).model_dump(mode="json")
    revision, first_unit = max(share.revision for share in shares.values()) + 1, round.unit_count
    add_collected(cursor, round, plan.collected, revision)
    round.items_seen = study.item_count
    round.save()
    judgments_changed.send(Round, round=round)
    return Share(revision, first_unit, round.unit_count - first_unit, plan.needs)


def _record(upload: Upload, plan: ImportedRound, share: Share, reading: list[str]) -> None:
    upload.result = {
        "reading": reading,
        "round": plan.spec.slug,
        "kind": plan.spec.kind,
        **plan.counts,
        "warnings": plan.warnings,
        "share": share._asdict(),
    }
    # Those who withdrew are not among the collected people.
    hidden = [name for name in plan.people.names if name not in plan.collected.people]
    clear_record(upload, reading, hidden)
    upload.save(update_fields=["result", "first_item", "preview", "choices", "files", "changed"])
