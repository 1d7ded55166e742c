"""Labelling a study's unlabelled items with a model. The labels are the model's, and are marked so."""

from classifiers.labelling.queries import can_label
from classifiers.models import TrainedModel
from classifiers.training.actions import give_job
from classifiers.training.queries import require_trained, source_of
from gold.releases.queries import require_files
from studies.errors import Refusal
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
