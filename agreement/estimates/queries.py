"""Estimates for pages, which show the last ones while newer ones are computed."""

from typing import Any, NamedTuple, cast

from django.utils import timezone

from agreement.estimates.actions import TASK, job_arguments, named_labellers, request_estimates
from agreement.estimates.designs import ADVICE, why_not_random
from agreement.estimates.display.words import entries, leading, stated
from agreement.estimates.options import EstimateOptions, EstimateReport
from agreement.labellers.queries import labelled_variables
from agreement.models import Labeller
from studies.errors import or_missing
from studies.jobs.deferred import KEPT, MOST_ON_A_PAGE, RETRY_AFTER
from studies.models import Job, Round
from studies.observations import counted_answers


class FoundEstimates(NamedTuple):
    report: EstimateReport | None
    job: Job | None = None
    """Where there is no report: the job that is under way, or has failed."""
    lags: bool = False
    """Answers have come since the report."""


class CorrectedShares(NamedTuple):
    """As `agreement/estimates/corrected.html` shows it. Without a `report`, there is a `reason` or a `job`."""

    report: EstimateReport | None = None
    reason: str = ""
    job: Job | None = None
    round: Round | None = None
    """The one whose answers correct the model, or would."""
    model: str = ""
    """What that round's options call the labeller."""
    lags: bool = False

    @property
    def rows(self) -> list[tuple[str, str, str]]:
        """For the mean and each label: its name, the corrected figure, and the model's own."""
        return [
            (name, stated(one["estimate"], key is not None), stated(one["model_alone"], key is not None))
            for key, name, one in (entries(self.report) if self.report else ())
        ]

    @property
    def record(self) -> dict[str, Any]:
        """For the API."""
        return {
            "shares": self.report and self.report["shares"],
            "mean": self.report and self.report["mean"],
            "reason": "They are being computed. Ask again." if self.job else self.reason or None,
            "round": self.round and self.round.slug,
            "model": self.model or None,
        }


def stored_estimates(round: Round, number: int) -> EstimateReport:
    result = round.jobs.filter(task=TASK, pk=number).values_list("result", flat=True).first()
    return or_missing(
        result, f"The round has no estimates {number}, or has them no longer. Ask for new ones."
    )


def find_estimates(round: Round, options: EstimateOptions) -> FoundEstimates:
    """It starts a job if need be. In a large study, new answers are taken in after some minutes."""
    wanted, now = job_arguments(round, options), timezone.now()
    jobs = round.jobs.filter(task=TASK).defer("result")
    alike = [one for one in jobs if one.arguments | {"answers": wanted["answers"]} == wanted]
    job = alike[0] if alike else None
    wait = KEPT if job and job.state == Job.State.DONE else RETRY_AFTER
    if job is None or round.study.item_count <= MOST_ON_A_PAGE or (job.finished or now) + wait < now:
        job = request_estimates(round, options)
    done = next((one for one in [job, *alike] if one.state == Job.State.DONE), None)
    if done is None or job.state == Job.State.FAILED:
        return FoundEstimates(None, job)
    return FoundEstimates(
        cast(EstimateReport, done.result), job if job.pending else None, done.arguments != wanted
    )


def corrected_shares(labeller: Labeller) -> CorrectedShares:
    """What a page that counts this model's labels shows: the corrected shares, or why there are none."""
    if not labeller.finished:
        return CorrectedShares(reason="The model has not labelled all items yet. Let it label again.")
    rounds = [
        round
        for round in labeller.study.rounds.exclude(opened=None)
        if any(one.key == labeller.question for one in labelled_variables(round))
    ]
    rounds.sort(key=lambda round: (round.slug != labeller.round, not round.spec.sample))
    answered = [round for round in rounds if counted_answers(round).exists()]
    if not answered:
        return CorrectedShares(reason=f"People have not labelled a random sample of the items yet. {ADVICE}")
    round = next((one for one in answered if not why_not_random(one)), answered[0])
    name = next(name for name, one in named_labellers(round, labeller.question).items() if one == labeller)
    found = CorrectedShares(round=round, model=name)
    if reason := why_not_random(round):
        return found._replace(reason=f"{reason} {ADVICE}")
    report, job, lags = find_estimates(round, EstimateOptions(question=labeller.question, model=name))
    if report is None:
        return (
            found._replace(job=job)
            if job and job.pending
            else found._replace(reason=job.error if job else "")
        )
    if reason := leading(report)[2]["estimate"]["undefined"] or "":
        return found._replace(reason=reason)
    return found._replace(report=report, lags=lags)
