"""The job that labels a study's unlabelled items."""

from collections import Counter
from itertools import chain
from typing import Any

from classifiers.estimators.set_cells import labels_in, written
from classifiers.models import ModelLabel
from classifiers.training import storage
from classifiers.training.data import POSITION, TrainingData
from classifiers.training.queries import source_of
from classifiers.training.tasks import finish, job_on_model
from studies.db.batches import batches
from studies.errors import Refusal
from studies.jobs import Progress
from studies.models import Job


def label_items(job: Job, progress: Progress) -> dict[str, Any]:
    """Written in short transactions. Nothing reads the labels until `labelled` is set."""
    from classifiers.estimators.training import predict

    model, _ = job_on_model(job, progress)
    trained, rows = storage.load(model), list(TrainingData(source_of(model)).unlabelled())
    if not rows:
        raise Refusal(
            "Every item of the study has a label in this release, or was excluded. Upload more items first."
        )
    finish(job, labelled=None)
    for ids in batches(list(model.labels.values_list("pk", flat=True)), 500):
        ModelLabel.objects.filter(pk__in=ids).delete()
    learned = model.about["self_trained"]
    answered, of_sets = list[str](), model.about["task"] == "sets"
    for batch in batches(rows):
        labels = []
        answers = predict(trained, batch, lambda done, step: progress(len(answered) / len(rows))).rows
        for row, answer in zip(batch, answers, strict=True):
            # What it says of an item that it has learned from would be too sure, so its first word stands.
            label, confidence = learned.get(row["item"], (answer["predicted"], answer["confidence"]))
            labels.append(
                ModelLabel(
                    model=model,
                    position=row[POSITION],
                    item=row["item"],
                    label=written(label) if isinstance(label, list) else str(label),
                    confidence=confidence,
                    self_trained=row["item"] in learned,
                )
            )
        finish(job, labelled=None)
        ModelLabel.objects.bulk_create(labels, ignore_conflicts=True)
        answered.extend(one.label for one in labels)
        progress(len(answered) / len(rows))
    counts = Counter(chain.from_iterable(map(labels_in, answered)) if of_sets else answered)
    labelled = {
        "count": len(rows),
        "labels": counts.most_common() if model.about["labels"] else [],
        "warnings": trained.estimator.warnings(rows),
    }
    finish(job, labelled=labelled)
    return {"model": model.pk, **labelled}
