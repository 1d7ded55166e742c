"""A round's labellers, and a trained model's labels for the items that its release has none for."""

import json
from collections.abc import Iterable, Iterator
from typing import Any

from django.db.models import QuerySet

from agreement.labellers.labels import ItemLabel, Predicted
from agreement.labellers.listing import LabelSequence, with_items
from agreement.labellers.queries import LABELLED_SHAPES, labelled_variables
from agreement.models import Labeller
from classifiers.estimators.recipe import MODEL_LABELLED
from classifiers.models import TrainedModel
from classifiers.training.queries import labeller_of
from studies.errors import Conflict
from studies.models import Round

COLUMNS = ("item", "text", "target", "label", "confidence", "source", "self_trained")


def labellers_for(round: Round) -> QuerySet[Labeller]:
    """Those of its questions, be they another round's, newest first."""
    found = round.study.labellers.filter(question__in=[one.key for one in labelled_variables(round)])
    return found.select_related("job").defer("job__arguments")


def can_label(model: TrainedModel) -> bool:
    return bool(model.folder) and "text" in model.about["inputs"]


def title_of(model: TrainedModel) -> str:
    return f"{model} ({model.about['model']}, release {model.release.number})"


def question_of(model: TrainedModel) -> tuple[str, bool]:
    """The key of the question that it answers, and true. For a score that no question asks for, its column."""
    round = next(one for one in model.release.rounds if one["slug"] == model.spec.round)
    keys = [one["key"] for one in round["questions"] if one["shape"] in LABELLED_SHAPES]
    question, _, part = str(model.spec.label).rpartition(".")
    question = question or next(iter(keys), "")
    return (question, True) if question in keys and part in ("label", "labels", "mean") else (part, False)


def labels_in(label: ItemLabel) -> list[str]:
    """Those that count it. A score has none."""
    return (
        label.value
        if isinstance(label.value, list)
        else [label.value]
        if isinstance(label.value, str)
        else []
    )


def as_cell(value: Predicted | None) -> str:
    return (
        json.dumps(value, ensure_ascii=False)
        if isinstance(value, list)
        else ""
        if value is None
        else str(value)
    )


def labels_of(model: TrainedModel) -> LabelSequence:
    labeller = labeller_of(model)
    if model.labelled is None or labeller is None:
        raise Conflict(f"{model} has not labelled the study's items. Ask it to first.")
    return LabelSequence(labeller, model.labelled["count"], set(labeller.about.get("settled", ())))


def own_rows(
    model: TrainedModel, labeller: Labeller, labels: Iterable[ItemLabel]
) -> Iterator[dict[str, Any]]:
    """With `COLUMNS`. They are what the model itself predicts."""
    for label, item in with_items(labeller, labels, "key", "text", "target"):
        cells = (
            as_cell(label.value),
            label.confidence,
            MODEL_LABELLED,
            item[0] in model.about["self_trained"],
        )
        yield dict(zip(COLUMNS, (*item, *cells), strict=True))
