"""Labelling a study's unlabelled items with a model. The labels are the model's, and are marked so."""

from collections import Counter
from typing import Any

from classifiers.labelling.queries import can_label
from classifiers.models import ModelLabel, TrainedModel
from classifiers.training import storage
from classifiers.training.actions import finish, give_job, job_on_model
from classifiers.training.data import POSITION, TrainingData
from classifiers.training.queries import require_trained, source_of
from gold.releases.queries import require_files
from studies.db.batches import batches
from studies.errors import Refusal
from studies.jobs import Progress
from studies.models import Job


def request_labelling(model: TrainedModel) -> Job:
    require_trained(model)
    if not can_label(model):
        raise Refusal(f"{model} predicts what one participant says of a judged item, and labels no texts.")
    require_files(model.release)
    at_hand = ["text", "thread", *source_of(model).known_beforehand]
    if absent := [name for name in model.about["inputs"] if name not in at_hand]:
        raise Refusal(f"{model} reads “{absent[0]}”, which unlabelled items lack. Train one without it.")
    return give_job(model, "label_items")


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
    for ids in batches(iter(list(model.labels.values_list("pk", flat=True))), 500):
        ModelLabel.objects.filter(pk__in=ids).delete()
    counts: Counter[str] = Counter()
    learned = model.about["self_trained"]
    for batch in batches(iter(rows)):
        labels = []
        answers = predict(trained, batch, lambda done, step: progress(counts.total() / len(rows))).rows
        for row, answer in zip(batch, answers, strict=True):
            # What it says of an item that it has learned from would be too sure, so its first word stands.
            label, confidence = learned.get(row["item"], (answer["predicted"], answer["confidence"]))
            labels.append(
                ModelLabel(
                    model=model,
                    position=row[POSITION],
                    item=row["item"],
                    label=str(label),
                    confidence=confidence,
                    self_trained=row["item"] in learned,
                )
            )
        finish(job, labelled=None)
        ModelLabel.objects.bulk_create(labels, ignore_conflicts=True)
        counts.update(each.label for each in labels)
        progress(counts.total() / len(rows))
    labelled = {
        "count": len(rows),
        "labels": counts.most_common() if model.about["labels"] else [],
        "warnings": trained.estimator.warnings(rows),
    }
    finish(job, labelled=labelled)
    return {"model": model.pk, **labelled}
