"""Carrying what models said of a round through a merge of its labels."""

from typing import Any

from classifiers.annotating.actions import TASK
from classifiers.models import ModelAnswer
from studies.codebook.actions import merge_in_values
from studies.codebook.carrying import Merge
from studies.codebook.effects import naming
from studies.codebook.plans import Plan
from studies.models import Job, Round


def foresee_model_answers(round: Round, plan: Plan, **signal: Any) -> dict[str, Any]:
    labels, chosen = round.label_lists[plan.amendment["question"]], set(plan.amendment["labels"])
    values = naming(ModelAnswer.objects.filter(annotator__round=round), chosen).values_list(
        "value", flat=True
    )
    busy = plan.merge and round.jobs.filter(task=TASK, state__in=Job.PENDING).exists()
    return {
        "model_answers": sum(bool(chosen.intersection(labels.used_in(value))) for value in values),
        "problems": ["A model is answering this round in the old labels. Wait for its job, or cancel that."]
        * bool(busy),
    }


def merge_model_answers(round: Round, merge: Merge, **signal: Any) -> None:
    """An endpoint's reply stays as it came."""
    merge_in_values(ModelAnswer.objects.filter(annotator__round=round), merge)
    if merge.question == round.variables[0].key:
        for training in round.retrainings.filter(predictions__isnull=False).only("predictions"):
            training.predictions = list(map(merge.label, training.predictions or ()))
            training.save(update_fields=["predictions"])
