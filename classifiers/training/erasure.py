"""A model keeps what it learned from: people's judgments, and the words of texts. So it is erased with them."""

import shutil
from collections.abc import Sequence
from typing import Any

from django.db.models import QuerySet
from django.utils import timezone

from agreement.labellers.actions import delete_labellers
from classifiers.estimators import registry
from classifiers.estimators.recipe import NO_GROUPS
from classifiers.models import TrainedModel
from classifiers.training import storage
from classifiers.training.actions import give_job
from studies.items.removed import Removal
from studies.jobs import cancel_jobs
from studies.models import Job, Participant, Study, Withdrawal

PER_PERSON = ("judgments", "assertions", "disagreement")
"""The tasks that learn from each person's answers. The others learn from gold, which a withdrawal leaves."""


def erase_models_of_person(participant: Participant, withdrawal: Withdrawal, **signal: Any) -> None:
    rounds = set(participant.enrolments.values_list("round__slug", flat=True))
    released_as = withdrawal.shared_with or withdrawal.pseudonym
    models = _learned(participant.study).filter(release__contributors__pseudonym=released_as)
    per_person = (one for one in models if registry.entry(one.options["model"]).task in PER_PERSON)
    _erase(
        participant.study, [one for one in per_person if one.options["round"] in rounds or _has_groups(one)]
    )


def _has_groups(model: TrainedModel) -> bool:
    """Whoever leaves any round of its release can leave a group too small for that to show."""
    return "min_group" in model.options["settings"] and model.options["settings"]["group"] != NO_GROUPS


def erase_models_of_items(study: Study, removal: Removal, **signal: Any) -> None:
    rounds, first = {change.round.slug for change in removal.rounds}, min(removal.positions)
    models = _learned(study).filter(items_seen__gt=first)
    _erase(study, [one for one in models if one.options["round"] in rounds or one.options["self_training"]])


def remove_erased_models(study: Study, **signal: Any) -> None:
    """Delete the folders that no model names. Those of a training under way are its own to clear."""
    folders = list(storage.place(study.pk).glob("*/*"))
    rows = list(study.trained_models.values_list("pk", "folder", "job__state"))
    named = {storage.place(folder) for _, folder, _ in rows}
    training = {str(pk) for pk, folder, state in rows if not folder and state == Job.State.RUNNING}
    for folder in folders:
        if folder not in named and folder.parent.name not in training:
            shutil.rmtree(folder, ignore_errors=True)
    _train_again(study)


def _learned(study: Study) -> QuerySet[TrainedModel]:
    models = study.trained_models.only("options", "job", "study")
    return models.exclude(folder="", job__state=Job.State.FAILED)


def _erase(study: Study, models: Sequence[TrainedModel]) -> None:
    """The rows stop naming their folders at once, so nothing is served from them before they are deleted."""
    if not (ids := [model.pk for model in models]):
        return
    jobs = study.jobs.filter(arguments__model__in=ids)
    cancel_jobs(jobs)
    jobs.filter(task="answer_rows").delete()
    delete_labellers(study.labellers.filter(origin__in=[f"trained:{pk}" for pk in ids]))
    study.trained_models.filter(pk__in=ids).update(
        folder="", about=None, evaluation="", summary=None, labelled=None, job=None, erased=timezone.now()
    )
    _train_again(study)


def _train_again(study: Study) -> None:
    waiting = study.trained_models.filter(erased__isnull=False, folder="", job=None, release__retracted=None)
    for model in waiting.order_by("pk"):
        give_job(model, "train_model")
