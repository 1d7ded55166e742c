"""Sending answers back for recoding, and calling that off."""

from typing import Any

from gold.models import NO_CURATOR, Decision
from gold.recoding.queries import SETTLING, RecodingChoice, check_choice, choose_answers
from studies.access import require_active
from studies.codebook.actions import committed_result, lock_round, run_if_small
from studies.db.batches import batches
from studies.db.cursor import write_cursor
from studies.errors import Conflict
from studies.jobs import Progress, round_of, start_job
from studies.models import Assignment, Job, Round

TASK = "send_back"
WHY = "It was then sent back for recoding."


def request_recoding(round: Round, choice: RecodingChoice) -> Job:
    require_active(round.study)
    check_choice(round, choice)
    return run_if_small(start_job(TASK, round.study, round, choice=choice.model_dump()), round, send_back)


def send_back(job: Job, progress: Progress) -> dict[str, Any]:
    if done := committed_result(job):
        return done
    chosen = choose_answers(round := round_of(job), RecodingChoice.model_validate(job.arguments["choice"]))
    if not chosen.assignments:
        raise Conflict("No answer that could be recoded meets these conditions.")
    with write_cursor():
        round = lock_round(round)
        if done := committed_result(job):
            return done
        for some in batches(chosen.assignments, 500):
            answered = Assignment.objects.filter(pk__in=some, state=Assignment.State.ANSWERED)
            answered.update(recode=round.codebook_version)
        # A decision would otherwise overrule the very answers that were asked for.
        Decision.objects.bulk_create(
            (
                Decision(
                    round=round,
                    item=item,
                    revision=revision + 1,
                    action=Decision.Action.REOPEN,
                    curator=NO_CURATOR,
                    note=WHY,
                )
                for item, revision in Decision.objects.standing(round)
                .filter(action__in=SETTLING)
                .values_list("item", "revision")
                if item in chosen.items
            ),
            batch_size=500,
        )
        if not round.recoding:
            round.recoding, round.version = True, round.version + 1
            round.save(update_fields=["recoding", "version"])
        Job.objects.filter(pk=job.pk).update(result=(result := chosen.effects.model_dump()))
    return result


def call_off_recoding(round: Round) -> int:
    """The answers that still wait stay as they are. Returns their number. Decisions stay taken back."""
    require_active(round.study)
    with write_cursor():
        round = lock_round(round)
        waiting = Assignment.objects.filter(enrolment__in=round.enrolments.all(), recode__isnull=False)
        count = waiting.update(recode=None)
        # The version takes the units off open screens.
        round.version += 1
        round.save(update_fields=["version"])
    return count
