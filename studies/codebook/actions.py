"""Merging, retiring and restoring labels."""

import json
from collections import defaultdict
from collections.abc import Iterable
from typing import Any

from django.db.models import QuerySet

from studies.access import require_active
from studies.checks.units import reword_checks
from studies.codebook.carrying import Merge
from studies.codebook.effects import ChangeEffects, Holding, effects_of, foresee_change, holding, naming
from studies.codebook.plans import CodebookChange, plan_change
from studies.codebook.versions import begin_version
from studies.db.batches import batches
from studies.db.cursor import Cursor, marks, write_cursor
from studies.errors import Conflict
from studies.items.importing import lock_study
from studies.jobs import JobFunction, Progress, round_of, run_job, start_job
from studies.jobs.actions import IMPORT_LANE
from studies.jobs.deferred import MOST_ON_A_PAGE
from studies.models import Assignment, Job, Round
from studies.signals import labels_merged, merging_labels

TASK = "change_codebook"


def request_change(round: Round, change: CodebookChange) -> Job:
    """In a small round it is done, or refused, by the time that this returns."""
    require_active(round.study)
    plan_change(round, change)
    if round.unit_count <= MOST_ON_A_PAGE:
        _require_no_loss(foresee_change(round, change))
    asked = change.model_dump() | {"version": round.codebook_version}
    return run_if_small(start_job(TASK, round.study, round, change=asked), round, change_codebook)


def run_if_small(job: Job, round: Round, work: JobFunction) -> Job:
    if round.unit_count <= MOST_ON_A_PAGE:
        run_job(job.pk, work)
        job.refresh_from_db()
    return job


def committed_result(job: Job) -> dict[str, Any] | None:
    """For a job that stores its result in the transaction of its work, so that a second attempt does nothing."""
    return Job.objects.values_list("result", flat=True).get(pk=job.pk)


def change_codebook(job: Job, progress: Progress) -> dict[str, Any]:
    """One transaction changes the labels and all that names them, so nobody reads a round that is half merged."""
    change = CodebookChange.model_validate(job.arguments["change"])
    with write_cursor() as cursor:
        round = lock_round(round_of(job))
        if done := committed_result(job):
            return done
        if round.study.jobs.filter(lane__endswith=f"/{IMPORT_LANE}", state__in=Job.PENDING).exists():
            raise Conflict("A file is being imported or taken back. Try again when that job is done.")
        before, plan = round.spec, plan_change(round, change)
        answers = list(holding(round, plan.amendment["labels"]))
        _require_no_loss(effects := effects_of(round, plan, answers))
        if plan.merge:
            merging_labels.send(Round, round=round, merge=plan.merge)
            _merge_answers(cursor, plan.merge, answers)
            _merge_in_units(round, plan.merge)
        round.document, round.spec = plan.after.document, plan.after.spec
        begin_version(round, before, [plan.amendment])
        round.version += 1
        round.save(update_fields=["document", "version", "codebook_version", "unoffered"])
        reword_checks(round, before)
        if plan.merge:
            labels_merged.send(Round, round=round, merge=plan.merge)
        result = effects.model_dump(exclude={"problems"}) | {"version": round.codebook_version}
        Job.objects.filter(pk=job.pk).update(result=result)
    return result


def lock_round(round: Round) -> Round:
    """The round as it is now. Until the transaction ends, nobody answers it or joins it."""
    lock_study(round.study)
    # Whoever answers holds their own lock, and takes it before a round's. Whoever joins needs the round's key.
    people = round.study.participants.select_for_update(no_key=True).order_by("pk").values_list("pk")
    list(people.all())
    locked = Round.objects.select_for_update().get(pk=round.pk)
    list(people.all())
    locked.study = round.study
    return locked


def merge_in_values(rows: QuerySet[Any], merge: Merge) -> None:
    """For other apps' rows whose `value` is an answer to the round."""
    changed = [row for row in naming(rows, merge.new).only("value") if merge.touches(row.value)]
    for row in changed:
        row.value = merge.carry(row.value).value
    rows.model.objects.bulk_update(changed, ["value"], batch_size=500)


def _require_no_loss(effects: ChangeEffects) -> None:
    if effects.problems:
        raise Conflict(f"Nothing was changed. {' '.join(effects.problems)}")


def _merge_answers(cursor: Cursor, merge: Merge, answers: Iterable[Holding]) -> None:
    by_value = defaultdict(list)
    for answer in answers:
        if merge.touches(answer.value):
            by_value[json.dumps(merge.carry(answer.value).value)].append(answer.id)
    for value, ids in by_value.items():
        for some in batches(ids, 500):
            cursor.run(
                f"""UPDATE studies_answer SET original = COALESCE(original, value), value = %s
                    WHERE id IN ({marks(some)})""",
                value,
                *some,
            )


def _merge_in_units(round: Round, merge: Merge) -> None:
    for pk, expected in list(round.units.filter(position__lt=0).values_list("pk", "expected")):
        if expected and merge.question in expected:
            expected[merge.question] = merge.label(expected[merge.question])
            round.units.filter(pk=pk).update(expected=expected)
    if round.spec.active_learning and merge.question == round.variables[0].key:
        round.units.filter(predicted__in=merge.new).update(predicted=merge.into)
        suggested = Assignment.objects.filter(enrolment__round=round, suggestion__in=merge.new)
        suggested.update(suggestion=merge.into)
