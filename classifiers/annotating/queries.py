"""A round's model annotators and their answers: as rows, as records, and in the round's report."""

from collections.abc import Iterator
from dataclasses import replace
from typing import Any

from django.db.models import Count, Max, Min, Q, QuerySet

from agreement.analysis.answers import Answers
from agreement.analysis.stand_ins import compare_with_people
from agreement.reports.rounds import collect_answers
from agreement.stats.results import ReportData
from classifiers.annotating.prompts import storable
from classifiers.estimators.recipe import MODEL_LABELLED
from classifiers.models import ModelAnnotator, ModelAnswer
from studies.db.bulk import stream_rows
from studies.errors import or_missing
from studies.models import Round
from studies.observations import Observation


def answers_of(annotator: ModelAnnotator) -> QuerySet[ModelAnswer]:
    return annotator.answers.select_related("exchange")


def all_records(annotator: ModelAnnotator) -> Iterator[dict[str, Any]]:
    """A few at a time, since each holds a whole reply."""
    last = 0
    while some := list(answers_of(annotator).filter(unit__gt=last)[:200]):
        yield from map(record_of, some)
        last = some[-1].unit_id


def record_of(answer: ModelAnswer) -> dict[str, Any]:
    return {
        "source": MODEL_LABELLED,
        "model": answer.annotator.model,
        "answered_by": answer.answered_by,
        "items": answer.items,
        "outcome": answer.outcome,
        "value": answer.value,
        "fault": answer.fault,
        "learned": answer.learned,
        "reply": storable(bytes(answer.exchange.reply).decode(errors="replace")) if answer.exchange else "",
        "answered": answer.created.isoformat(),
    }


def add_model_annotators(
    round: Round, report: ReportData, answers: Answers, released: bool, **signal: Any
) -> None:
    """Add how each model agrees with people. A release holds people's work alone.

    Models' answers are kept in today's labels only, so the report on one codebook version lacks them.
    """
    if not (released or round.as_given) and (annotators := list(round.model_annotators.order_by("id"))):
        report["model_annotators"] = [_entry(round, one, answers, report["seed"]) for one in annotators]


def _entry(round: Round, annotator: ModelAnnotator, people: Answers, seed: int) -> dict[str, Any]:
    dates = annotator.answers.aggregate(first=Min("created"), last=Max("created"))
    outcomes = dict(annotator.answers.order_by().values_list("outcome").annotate(Count("id")))
    names = annotator.answers.exclude(answered_by="").order_by("answered_by").values_list("answered_by")
    own = collect_answers(round, replace(people.left_out).sift(_observed(round, annotator)))
    return {
        "id": annotator.pk,
        "source": MODEL_LABELLED,
        "model": annotator.model,
        "title": annotator.title,
        "answered_by": [name for (name,) in names.distinct()[:10]],
        "instructions_version": annotator.instructions_version if annotator.prompt else None,
        "temperature": annotator.temperature,
        "dates": [date and date.date().isoformat() for date in dates.values()],
        "counts": {one.value: outcomes.get(one, 0) for one in ModelAnswer.Outcome}
        | {"learned": annotator.answers.filter(learned=True).count()},
        "comparisons": compare_with_people(people, own, seed),
    }


def _observed(round: Round, annotator: ModelAnnotator) -> Iterator[Observation]:
    """What a model has learned from would flatter it, and is left out."""
    fair = annotator.answers.filter(outcome=ModelAnswer.Outcome.ANSWERED, learned=False)
    for unit, keys, value in stream_rows(fair, "unit", "items", "value"):
        for item, question, said in round.kind.flatten(round.spec.settings, keys, value or {}):
            yield Observation(
                item, annotator.title, question, said, unit, codebook_version=round.codebook_version
            )


def annotators_of(round: Round) -> QuerySet[ModelAnnotator]:
    """With a count for each outcome."""
    counts = {one.value: Count("answers", filter=Q(answers__outcome=one)) for one in ModelAnswer.Outcome}
    found = round.model_annotators.select_related("job").defer("job__arguments")
    return found.annotate(**counts).order_by("-id")


def annotator_for(round: Round, number: int) -> ModelAnnotator:
    annotator = annotators_of(round).filter(pk=number).first()
    return or_missing(annotator, f"The round has no model annotator {number}.")
