"""Finding the near-duplicates among more assertions than a page can compare."""

from typing import Any

from studies.jobs import Progress, round_of
from studies.models import Job
from surveys.review.queries import GROUPING, done_jobs, find_groups, with_decisions, written_assertions


def group_assertions(job: Job, progress: Progress) -> dict[str, Any]:
    round = round_of(job)
    last = done_jobs(round, GROUPING).values_list("pk", flat=True)[:1]
    round.jobs.filter(task=GROUPING, id__lt=job.pk).exclude(pk__in=list(last)).delete()
    firsts = find_groups(round, with_decisions(round, written_assertions(round)))
    return {"pairs": [[key, first] for key, first in firsts.items() if key != first]}
