"""A bundled model's predictions as answers to a round. It reads the items, and no instructions."""

import json
from collections.abc import Iterable, Iterator, Sequence
from typing import Any

from django.utils import timezone

from classifiers.annotating.questions import Asked
from classifiers.estimators import registry
from classifiers.estimators.neural import extra
from classifiers.estimators.recipe import Row
from classifiers.estimators.rows import THREAD_DEPTH, polar_labels
from classifiers.models import ModelAnswer, TrainedModel
from classifiers.training import storage
from classifiers.training.data import TrainingData
from classifiers.training.queries import source_of
from studies.db.batches import batches
from studies.errors import Refusal
from studies.kinds import ShownItem, Value, Variable
from studies.models import Round

AT_HAND = {"text", "target", "topic", "thread"}
BATCH = 32


def main_question(round: Round) -> Variable:
    return round.variables[0]


def misfit(round: Round, labels: Sequence[str], inputs: Sequence[str], sets: bool = False) -> str:
    """Why a model cannot answer the round, if it cannot. One without `labels` gives scores."""
    question, schema = main_question(round), round.kind.answer_schema(round.spec.settings, []) or {}
    if "text" not in inputs or not AT_HAND.issuperset(inputs):
        return "It reads more than the items' texts."
    if len(schema["required"]) > (len(question.shape.traits.picks) or question.key in schema["required"]):
        return "It answers one question, and the round requires others."
    if sets != question.shape.traits.is_set:
        return (
            "It gives sets of labels."
            if sets
            else "It gives one answer, and the round asks for a set of labels."
        )
    if not labels:
        gives_numbers = schema["properties"].get(question.key, {}).get("type") in ("integer", "number")
        return "" if gives_numbers or question.shape.traits.compares_items else "It gives scores, not labels."
    if question.shape.traits.compares_items:
        return "It gives labels, and best and worst take scores."
    return "" if set(labels) <= set(question.values) else "Its labels are not those of this round."


def zero_shot_misfit(round: Round) -> str:
    labels = [str(label) for label in main_question(round).values]
    if not polar_labels(labels) or len(labels) > 3:
        return "It knows the labels favor and against, and one for neither."
    return misfit(round, labels, ["text"]) or ("" if extra.installed() else f"It {extra.MISSING}")


def row_of(round: Round, item: ShownItem, thread: Sequence[str] = ()) -> Row:
    return {
        "text": item["text"],
        "target": item.get("target") or round.kind.target(round.spec.settings),
        "topic": item.get("topic", ""),
        "thread": "\n".join(thread[-THREAD_DEPTH:]),
    }


def ask_trained(round: Round, model: TrainedModel, units: Iterable[Asked]) -> Iterator[list[ModelAnswer]]:
    learned = {row["text"] for row in TrainingData(source_of(model)).examples()[0]}
    return _ask(round, storage.load(model).estimator, units, learned)


def ask_zero_shot(round: Round, units: Iterable[Asked]) -> Iterator[list[ModelAnswer]]:
    estimator = registry.build("zero-shot").fit([], list(main_question(round).values))
    return _ask(round, estimator, (_with_target(round, asked) for asked in units), set())


def _with_target(round: Round, asked: Asked) -> Asked:
    if not all(row_of(round, item)["target"].strip() for item in asked.items):
        raise Refusal("Zero-shot stance needs a target, and an item of this round has none.")
    return asked


def _ask(
    round: Round, estimator: Any, units: Iterable[Asked], learned: set[str]
) -> Iterator[list[ModelAnswer]]:
    for batch in batches(units, BATCH):
        rows = [row_of(round, item, asked.thread) for asked in batch for item in asked.items]
        predicted = iter(estimator.predict(rows).tolist())
        yield [_answer(round, asked, [next(predicted) for _ in asked.items], learned) for asked in batch]


def _answer(round: Round, asked: Asked, predicted: list[Any], learned: set[str]) -> ModelAnswer:
    answer = ModelAnswer(
        unit_id=asked.unit,
        items=[item["id"] for item in asked.items],
        outcome=ModelAnswer.Outcome.ANSWERED,
        learned=any(item["text"] in learned for item in asked.items),
        created=timezone.now(),
    )
    try:
        answer.value = round.kind.validate(round.spec.settings, asked.items, _value(round, answer, predicted))
    except Refusal as refusal:
        answer.outcome, answer.fault = ModelAnswer.Outcome.MALFORMED, str(refusal)
    return answer


def _value(of: Round, answer: ModelAnswer, predicted: list[Any]) -> Value:
    """The highest score is best. On a scale, a score goes to the nearest point."""
    question = main_question(of)
    if question.shape.traits.compares_items:
        ranked = sorted(range(len(predicted)), key=predicted.__getitem__)
        return {"best": answer.items[ranked[-1]], "worst": answer.items[ranked[0]]}
    field = (of.kind.answer_schema(of.spec.settings, []) or {})["properties"][question.key]
    if field["type"] == "array":
        return {question.key: json.loads(predicted[0])}
    if field["type"] == "string":
        return {question.key: predicted[0]}
    number = float(predicted[0])
    number = min(max(number, field.get("minimum", number)), field.get("maximum", number))
    return {question.key: round(number) if field["type"] == "integer" else number}
