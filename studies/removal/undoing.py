"""Taking back all that an upload added: its items, the texts that it gave, and its round of judgments."""

from typing import Any

from django.db import transaction
from django.db.models import Exists, OuterRef, Q, QuerySet
from django.utils import timezone
from pydantic import BaseModel, Field

from studies.assignment.removal import end_units
from studies.db.batches import batches
from studies.erasure.actions import request_erasure
from studies.errors import Conflict, Refusal
from studies.images.actions import erase_unused_images
from studies.items.importing import changing_items
from studies.items.removed import RoundRemoval, answers_lost, units_naming
from studies.items.texts import given_by, take_texts_back
from studies.jobs import Progress, cancel_jobs, start_job
from studies.jobs.actions import IMPORT_LANE
from studies.jobs.staging import discard_staging, staging_study
from studies.models import Answer, Assignment, Enrolment, Job, Participant, Round, Unit, Upload
from studies.removal.actions import remove_items
from studies.signals import dropping_round, judgments_changed, upload_undone
from studies.uploads.erasing import erase_texts
from studies.uploads.judgments.appending import answers_of_revision, take_out
from studies.uploads.judgments.contributions import document_for, share_of, uploads_into

AT_ONCE = 5000
"""Items removed in one transaction. Answers wait meanwhile on SQLite."""


class Undoing(BaseModel):
    """What undoing an upload does."""

    items: int = Field(0, description="The items that are removed.")
    answers: int = Field(0, description="The judgments that are erased.")
    texts: int = Field(0, description="The items that lose the text which it gave them, and stay as ids.")
    kept_items: int = Field(0, description="Items that came with its judgments, and stay for other rounds.")
    round: str | None = Field(None, description="The round that is deleted.")
    kept_round: str | None = Field(
        None, description="The round that stays, with its other uploads' judgments."
    )
    problem: str = Field("", description="Why it cannot be undone.")


def foresee_undo(upload: Upload) -> Undoing:
    try:
        _require_undoable(upload)
    except Refusal as refusal:
        return Undoing(problem=str(refusal))
    round, (keys, kept) = _round_of(upload), _own_items(upload)
    undoing = Undoing(items=len(keys), texts=given_by(upload).count(), kept_items=kept)
    if round is None:
        undoing.answers = answers_lost(upload.study, keys)
    elif _is_shared(round):
        undoing.kept_round = round.slug
        undoing.answers = answers_of_revision(round, share_of(upload, round).revision).count()
    else:
        judgments = Assignment.objects.filter(enrolment__round=round, state=Assignment.State.ANSWERED)
        undoing.round, undoing.answers = round.slug, judgments.count()
    return undoing


def request_undo(upload: Upload) -> Job:
    """Asking again gives the same job."""
    with transaction.atomic():
        upload.refresh_from_db(from_queryset=Upload.objects.select_for_update(no_key=True))
        if upload.job and upload.state in (Upload.State.UNDOING, Upload.State.UNDONE):
            return upload.job
        _require_undoable(upload)
        upload.job = job = start_job("undo_upload", upload.study, lane=IMPORT_LANE, upload=upload.pk)
        upload.save(update_fields=["job"])
    return job


def undo_upload(job: Job, progress: Progress) -> dict[str, Any]:
    upload = Upload.objects.select_related("study").get(pk=job.arguments["upload"])
    if upload.undone:
        return (upload.result or {})["undone"]
    undoing = foresee_undo(upload)
    if undoing.problem:
        raise Conflict(undoing.problem)
    keys, _ = _own_items(upload)
    if undoing.kept_round:
        with changing_items(upload.study, job):
            _take_out_share(upload)
            remove_items(upload.study, keys)
            return _finish(job, upload, undoing)
    for number, some in enumerate(batches(keys, AT_ONCE)):
        progress(number * AT_ONCE / len(keys))
        with changing_items(upload.study, job):
            remove_items(upload.study, some)
    return _finish(job, upload, undoing)


def _finish(job: Job, upload: Upload, undoing: Undoing) -> dict[str, Any]:
    with changing_items(upload.study, job) as cursor:
        take_texts_back(cursor, upload)
        erase_unused_images(upload.study)
        if undoing.round and (round := _round_of(upload)):
            _drop_round(job, round)
        upload_undone.send(Upload, upload=upload)
        result = undoing.model_dump(exclude={"problem"})
        erase_texts(upload)
        upload.result, upload.undone = (upload.result or {}) | {"undone": result}, timezone.now()
        upload.save(update_fields=["result", "undone"])
        request_erasure(upload.study)
    return result


def _require_undoable(upload: Upload) -> None:
    if upload.result is None:
        raise Conflict("This upload has not been imported. Discard it instead.")
    if upload.undone:
        raise Conflict("This upload has been undone already.")
    if upload.first_item is None:
        raise Conflict(
            "It is not on record which items came with this upload. Remove them on the Items page."
        )
    for other in upload.study.rounds.all():
        is_theirs = upload.name == f"{other.slug}.jsonl" and not upload.preview
        if is_theirs and other.kind.shape.traits.is_free_text:
            raise Conflict(
                f"These items are the assertions that people wrote in “{other.slug}”. "
                "Remove those that must go on the Items page."
            )
    if round := _round_of(upload):
        _require_droppable(round)
    if keys := list(given_by(upload).values_list("key", flat=True)):
        answers = Answer.objects.filter(created__gte=upload.changed, assignment__imported=False)
        for units in batches(units_naming(Unit.objects.filter(round__study=upload.study), keys), 500):
            if answers.filter(assignment__unit__in=units).exists():
                raise Conflict(
                    "People have judged the texts that this upload gave, and their answers must not pass to "
                    "other texts. Remove those items on the Items page instead."
                )


def _require_droppable(round: Round) -> None:
    if Assignment.objects.filter(enrolment__round=round, imported=False).exists():
        raise Conflict(
            f"People have worked in “{round.slug}” since its import, and their record must stay. "
            "Remove its items on the Items page instead."
        )
    for other in () if _is_shared(round) else round.study.rounds.all():
        if other.spec.then == round.slug:
            raise Conflict(f"The round “{other.slug}” leads on to “{round.slug}”. Change that first.")
    dropping_round.send(Round, round=round)


def _round_of(upload: Upload) -> Round | None:
    slug = (upload.result or {}).get("round")
    return upload.study.rounds.filter(slug=slug, imported=True).first() if slug else None


def _is_shared(round: Round) -> bool:
    return len(uploads_into(round)) > 1


def _own_items(upload: Upload) -> tuple[list[str], int]:
    """The ids of the items to remove, and how many stay because they came with judgments and others have them.

    What an undone upload had to leave in the round goes with the last one that needs it.
    """
    round, keys = _round_of(upload), list[str]()
    for one in [upload, *(uploads_into(round, undone=True) if round else ())]:
        first = one.first_item or 0
        items = upload.study.items.filter(position__gte=first, position__lt=first + one.new_items)
        keys += items.values_list("key", flat=True)
    if round is None:
        return keys, 0
    units = Unit.objects.filter(round__study=upload.study)
    others = (
        units.exclude(pk__in=_own_units(upload, round)) if _is_shared(round) else units.exclude(round=round)
    )
    needed = {key for unit in units_naming(others, keys) for key in (*unit.items, *unit.thread)}
    own = [key for key in keys if key not in needed]
    return own, len(keys) - len(own)


def _own_units(upload: Upload, round: Round) -> QuerySet[Unit]:
    """Those that came with it or with an undone upload, and that no other upload has judged."""
    brought = Q()
    for one in (upload, *uploads_into(round, undone=True)):
        share = share_of(one, round)
        brought |= Q(position__gte=share.first_unit, position__lt=share.first_unit + share.unit_count)
    others = Answer.objects.filter(assignment__unit=OuterRef("pk"))
    return round.work_units.filter(
        brought, ~Exists(others.exclude(revision=share_of(upload, round).revision))
    )


def _take_out_share(upload: Upload) -> None:
    # Whoever changes a person's assignments holds their lock, and takes it before a round's.
    list(upload.study.participants.select_for_update(no_key=True).values_list("pk"))
    round = upload.study.rounds.select_for_update(no_key=True).get(slug=(upload.result or {})["round"])
    needs = [share_of(one, round).settings for one in uploads_into(round) if one != upload]
    round.document = document_for(round, needs).model_dump(mode="json")
    units = list(_own_units(upload, round))
    take_out(round, share_of(upload, round).revision)
    # With no ids, they leave no trace among the removed items that a report lists.
    end_units(RoundRemoval(round), units, ())
    round.save()
    judgments_changed.send(Round, round=round)


def _drop_round(job: Job, round: Round) -> None:
    """Out of sight at once, with the annotators who came with it. A job erases the rows."""
    hidden = staging_study(job)
    cancel_jobs(round.jobs.all())
    elsewhere = Enrolment.objects.filter(round__study=round.study_id).exclude(round=round)
    theirs = Participant.objects.filter(enrolments__round=round).exclude(
        pk__in=elsewhere.values("participant")
    )
    theirs.update(study=hidden)
    round.jobs.update(study=hidden)
    Round.objects.filter(pk=round.pk).update(study=hidden, state=Round.State.CLOSED)
    discard_staging(hidden)
