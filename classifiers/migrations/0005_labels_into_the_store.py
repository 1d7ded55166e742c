"""A trained model's labels move into the store that all models share.

They are not cross-fitted, so their labeller stays unfinished, and no estimate rests on it until it labels again.
"""

import heapq
import json
from collections.abc import Iterator
from itertools import groupby
from typing import Any

from django.db import migrations

BLOCK, NOTED = 1000, 200


def question_of(model: Any) -> str:
    question, _, part = model.options["label"].rpartition(".")
    round: dict[str, Any] = next(
        (one for one in model.release.manifest["rounds"] if one["slug"] == model.options["round"]), {}
    )
    keys = [one["key"] for one in round.get("questions", ()) if one["shape"] in ("labels", "sets")]
    question = question or next(iter(keys), "")
    return question if question in keys and part in ("label", "labels", "mean") else part


def rows_of(labels: Any) -> Iterator[Any]:
    last = -1
    while some := list(
        labels.filter(position__gt=last).values_list("position", "label", "confidence")[:BLOCK]
    ):
        yield from some
        last = some[-1][0]


def move_labels(apps: Any, schema_editor: Any) -> None:
    database = schema_editor.connection.alias
    labellers = apps.get_model("agreement", "Labeller").objects.using(database)
    blocks = apps.get_model("agreement", "LabelBlock").objects.using(database)
    for model in apps.get_model("classifiers", "TrainedModel").objects.using(database).exclude(labelled=None):
        if not model.labelled or not model.about:
            continue
        read = json.loads if model.about["task"] == "sets" else str if model.about["labels"] else float
        labeller = labellers.create(
            study_id=model.study_id,
            round=model.options["round"],
            question=question_of(model),
            name=f"Model {model.pk} ({model.about['model']}, release {model.release.number})",
            source="trained",
            origin=f"trained:{model.pk}",
        )
        least, most = list[Any](), list[Any]()
        for number, group in groupby(rows_of(model.labels.order_by("position")), lambda row: row[0] // BLOCK):
            rows = list(group)
            values, confidences = (list[Any]([None]) * (rows[-1][0] % BLOCK + 1) for _ in range(2))
            for position, label, confidence in rows:
                values[position % BLOCK], confidences[position % BLOCK] = read(label), confidence
            blocks.create(labeller=labeller, number=number, values=values, confidences=confidences)
            labeller.count += len(rows)
            some = [(confidence, position) for position, _, confidence in rows]
            least, most = heapq.nsmallest(NOTED, least + some), heapq.nlargest(NOTED, most + some)
        labeller.about = {"least_sure": [at for _, at in least], "surest": [at for _, at in most]}
        labeller.save()


class Migration(migrations.Migration):
    dependencies = [("agreement", "0003_labellers"), ("classifiers", "0004_untested_verdicts")]

    operations = [migrations.RunPython(move_labels)]
