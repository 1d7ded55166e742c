"""The job in which a model answers a round."""

from collections import Counter
from functools import partial
from typing import Any

from agreement.reports.actions import request_report
from classifiers.annotating.choices import choice_of
from classifiers.annotating.endpoint import ask_endpoint
from classifiers.annotating.questions import asked_units
from classifiers.models import ModelAnnotator, ModelAnswer
from studies.jobs import Progress
from studies.models import Job

REWRITTEN = ["items", "outcome", "value", "fault", "learned", "answered_by", "exchange", "created"]


def annotate_round(job: Job, progress: Progress) -> dict[str, Any]:
    annotator = ModelAnnotator.objects.select_related("round__study").get(job=job)
    round, ids, outcomes = annotator.round, job.arguments["units"], Counter[str]()
    round.document = job.arguments["document"]

    def carry_on() -> None:
        progress(outcomes.total() / len(ids))

    try:
        choice, units = choice_of(round, annotator.model), asked_units(round, ids)
        ask = choice.predict or partial(ask_endpoint, round, choice.endpoint_name, carry_on=carry_on)
        for answers in ask(units):
            for answer in answers:
                answer.annotator = annotator
            ModelAnswer.objects.bulk_create(
                answers, update_conflicts=True, unique_fields=["annotator", "unit"], update_fields=REWRITTEN
            )
            outcomes.update(answer.outcome for answer in answers)
            carry_on()
    finally:
        if outcomes:
            request_report(round)
    return {"annotator": annotator.pk, **{one.value: outcomes[one] for one in ModelAnswer.Outcome}}
