"""The jobs that train and evaluate a model."""

import json
from typing import Any

from classifiers.estimators.recipe import Progress as Steps
from classifiers.estimators.results import Evaluation
from classifiers.models import TrainedModel
from classifiers.options import EvaluationOptions
from classifiers.training import storage
from classifiers.training.queries import source_of
from classifiers.training.recipes import MOST_UNLABELLED, experiment_of, without_bulk
from studies.errors import Conflict
from studies.jobs import Abandoned, Progress
from studies.models import Job

MOST_TARGETS_OFFERED = 200


def job_on_model(job: Job, progress: Progress) -> tuple[TrainedModel, Steps]:
    """The job's model, and a progress callback for the estimators."""
    model = TrainedModel.objects.filter(job=job).first()
    if model is None:
        raise Conflict("The model was deleted.")
    return model, lambda done, step: progress(done)


def finish(job: Job, **fields: Any) -> None:
    """Store a job's outcome on its model, unless the job was cancelled or taken over in the meantime."""
    wanted = TrainedModel.objects.filter(
        job=job, job__state=Job.State.RUNNING, job__attempts=job.attempts, job__cancelled=False
    )
    if not wanted.update(**fields):
        raise Abandoned


def train_model(job: Job, progress: Progress) -> dict[str, Any]:
    from classifiers.estimators.evaluation.evaluating import train_and_evaluate

    model, steps = job_on_model(job, progress)
    if not model.folder:
        # What an earlier attempt left, or the weights that this training replaces.
        storage.remove(model.study_id, model.pk)
        rows, recipe, checks = experiment_of(model, model.spec.evaluation)
        source = source_of(model)
        trained, result = train_and_evaluate(rows, recipe, checks, source.origin(), steps)
        if len(recipe.unlabelled) == MOST_UNLABELLED:
            trained.about["warnings"].append(
                f"Of the unlabelled items it read the first {MOST_UNLABELLED:,}."
            )
        evaluation = _evaluation_fields(result)
        about = {
            **trained.about,
            "settings": without_bulk(trained.about["settings"]),
            "warnings": [*source.warnings(), *trained.about["warnings"]],
            "inputs": trained.estimator.inputs(),
            "optional_inputs": trained.estimator.optional_inputs(),
            "groups": trained.estimator.group_names(),
            "targets": sorted({row.get("target", "") for row in rows} - {""})[:MOST_TARGETS_OFFERED],
            "self_trained": {
                row["item"]: [row["label"], row["confidence"]] for row in trained.model_labelled
            },
        }
        folder = storage.save(model, trained)
        try:
            finish(job, folder=folder, about=about, **evaluation)
        except Abandoned:
            storage.remove(folder)
            raise
        model.refresh_from_db()
    return {"model": model.pk, **model.summary}


def evaluate_model(job: Job, progress: Progress) -> dict[str, Any]:
    from classifiers.estimators.evaluation.evaluating import evaluate

    model, steps = job_on_model(job, progress)
    asked = job.arguments["options"]
    experiment = experiment_of(model, EvaluationOptions.model_validate(asked))
    evaluation = _evaluation_fields(evaluate(*experiment, progress=steps))
    finish(job, options=model.options | {"evaluation": asked}, **evaluation)
    return {"model": model.pk, **evaluation["summary"]}


def _evaluation_fields(result: Evaluation) -> dict[str, Any]:
    key, verdict = result["headline"], result["verdict"]
    result["settings"] = without_bulk(result["settings"])
    summary = {
        "verdict": verdict,
        "method": result["method"]["description"],
        "measure": key,
        "score": result["measures"][key],
        "baseline": result["baseline"]["measures"][key],
    }
    return {"evaluation": json.dumps(result, allow_nan=False), "summary": summary}
