"""The job that computes a round's estimates. Its row keeps the result."""

from typing import Any

from agreement.analysis.answers import refusing
from agreement.estimates.options import EstimateOptions
from agreement.labellers.queries import labeller_for
from studies.jobs import Progress, round_of
from studies.models import Job

KEPT_JOBS = 40


def estimate_round(job: Job, progress: Progress) -> dict[str, Any]:
    from agreement.estimates.rounds import compute_estimates

    round, number = round_of(job), job.arguments["labeller"]
    ended = round.jobs.filter(task=job.task).exclude(finished=None).values_list("pk", flat=True)
    Job.objects.filter(pk__in=list(ended[KEPT_JOBS:])).delete()
    options = EstimateOptions.model_validate(job.arguments["options"])
    with refusing():
        report = compute_estimates(round, options, number and labeller_for(round.study, number), progress)
    return {**report, "id": job.pk}
