"""The job in which a model answers a round."""

from collections import Counter
from typing import Any

from agreement.reports.actions import request_report
from classifiers.annotating.choices import choice_of
from classifiers.annotating.endpoint import EndpointRun, read_exchange
from classifiers.annotating.questions import asked_units
from classifiers.models import Exchange, ModelAnnotator, ModelAnswer
from classifiers.options import EndpointOptions
from studies.db.batches import batches
from studies.errors import Refusal
from studies.jobs import Progress
from studies.models import Job

REWRITTEN = ["items", "outcome", "value", "fault", "learned", "answered_by", "exchange", "created"]


def annotate_round(job: Job, progress: Progress) -> dict[str, Any]:
    annotator = ModelAnnotator.objects.select_related("round__study").get(job=job)
    if job.arguments.get("read_again"):
        return _read_again(annotator, progress)
    round, ids, outcomes = annotator.round, job.arguments["units"], Counter[str]()
    round.document = job.arguments["document"]

    def carry_on() -> None:
        progress(outcomes.total() / len(ids))

    try:
        choice, units = choice_of(round, annotator.model), asked_units(round, ids)
        options = EndpointOptions.model_validate(job.arguments.get("endpoint", {}))
        run = EndpointRun(round, choice.endpoint_name, options, job.created, carry_on)
        for answers in (choice.predict or run.ask)(units):
            _store(annotator, answers)
            outcomes.update(answer.outcome for answer in answers)
            carry_on()
    finally:
        if outcomes:
            request_report(round)
    # Where every outcome is unknown, nothing says that the model is at fault.
    if outcomes.keys() - {ModelAnswer.Outcome.UNKNOWN} and not outcomes[ModelAnswer.Outcome.ANSWERED]:
        raise Refusal(f"{annotator} answered no unit. {run.main_trouble}".strip())
    return _counts(annotator, outcomes)


def _read_again(annotator: ModelAnnotator, progress: Progress) -> dict[str, Any]:
    round, troubles = annotator.round, Counter[str]()
    unread = annotator.answers.filter(exchange__state=Exchange.State.REPLIED).exclude(
        outcome=ModelAnswer.Outcome.ANSWERED
    )
    ids = list(unread.values_list("unit", flat=True))
    for some in batches(asked_units(round, ids), 200):
        found = unread.filter(unit__in=[asked.unit for asked in some]).select_related("exchange")
        earlier = {one.unit_id: (one.items, one.exchange) for one in found}
        read = []
        for asked in some:
            items, exchange = earlier.get(asked.unit, ([], None))
            # A reply names items by their places, which a removal may have shifted.
            if exchange and items == [item["id"] for item in asked.items]:
                read.append(read_exchange(round, asked, exchange))
        _store(annotator, [answer for answer, _ in read])
        troubles.update(trouble for _, trouble in read)
        progress(troubles.total() / len(ids))
    outcomes = Counter(annotator.answers.values_list("outcome", flat=True))
    if troubles[""]:
        request_report(round)
    elif not outcomes[ModelAnswer.Outcome.ANSWERED]:
        why = max(troubles, key=troubles.__getitem__, default="")
        raise Refusal(f"No stored reply of {annotator} holds an answer. {why}".strip())
    return _counts(annotator, outcomes) | {"recovered": troubles[""]}


def _store(annotator: ModelAnnotator, answers: list[ModelAnswer]) -> None:
    for answer in answers:
        answer.annotator = annotator
    ModelAnswer.objects.bulk_create(
        answers, update_conflicts=True, unique_fields=["annotator", "unit"], update_fields=REWRITTEN
    )


def _counts(annotator: ModelAnnotator, outcomes: Counter[str]) -> dict[str, Any]:
    return {"annotator": annotator.pk, **{one.value: outcomes[one] for one in ModelAnswer.Outcome}}
