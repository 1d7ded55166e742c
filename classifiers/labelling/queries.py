"""A model's labels, for pages and as a file."""

from collections.abc import Iterator
from typing import Any

from django.db.models import OuterRef, QuerySet, Subquery

from classifiers.estimators.recipe import MODEL_LABELLED
from classifiers.models import ModelLabel, TrainedModel
from studies.errors import Conflict
from studies.models import Item
from studies.tables.writing import csv_lines

COLUMNS = ("item", "text", "target", "label", "confidence", "source", "self_trained")


def can_label(model: TrainedModel) -> bool:
    return bool(model.folder) and "text" in model.about["inputs"]


def labels_of(model: TrainedModel) -> QuerySet[ModelLabel]:
    """With their items' `text` and `target`."""
    if model.labelled is None:
        raise Conflict(f"{model} has not labelled the study's items. Ask it to first.")
    item = Item.objects.filter(study=model.study_id, position=OuterRef("position"))
    return model.labels.annotate(text=Subquery(item.values("text")), target=Subquery(item.values("target")))


def label_lines(model: TrainedModel) -> Iterator[str]:
    labels = labels_of(model).values()

    def rows() -> Iterator[dict[str, Any]]:
        last = -1
        while some := list(labels.filter(position__gt=last)[:2000]):
            yield from ({**row, "source": MODEL_LABELLED} for row in some)
            last = some[-1]["position"]

    return csv_lines(COLUMNS, rows())
