"""Training, evaluating and deleting models, the jobs that do so, and uploading what they may use."""

import json
from pathlib import PurePath
from typing import IO, Any

from django.db import transaction

from classifiers.errors import refusing
from classifiers.estimators.recipe import Progress as Steps
from classifiers.estimators.results import Evaluation
from classifiers.files.examples import LEXICON_COLUMNS, lexicons_in
from classifiers.files.sources import release_for_training, source_in
from classifiers.models import Resource, TrainedModel
from classifiers.options import EvaluationOptions, TrainingOptions
from classifiers.training import storage
from classifiers.training.queries import require_trained, source_of
from classifiers.training.recipes import experiment_of, with_defaults, without_bulk
from gold.releases.queries import require_files
from studies.documents.section import suggestion
from studies.errors import Conflict, Missing, Refusal, TooLarge
from studies.jobs import Abandoned, Progress, cancel_jobs, start_job
from studies.models import Job, Study
from studies.tables import parse_table

CHECKED_AT_ONCE_ROWS = 5000
"""Up to so many rows, data that cannot be learned from is refused before a job starts."""
MOST_TARGETS_OFFERED = 200
MOST_BYTES = 20_000_000
MOST_CATEGORIES = 500


def start_training(study: Study, options: TrainingOptions) -> Job:
    release = release_for_training(study, options.release)
    source = source_in(release, options.round, options.label)
    with refusing():
        chosen = with_defaults(options, source)
    model = TrainedModel(study=study, release=release, options=chosen, items_seen=study.item_count)
    _check(model, options.evaluation)
    with transaction.atomic():
        model.save()
        return give_job(model, "train_model")


def request_evaluation(model: TrainedModel, options: EvaluationOptions) -> Job:
    """The earlier evaluation stands until this one is done."""
    require_trained(model)
    require_files(model.release)
    _check(model, options)
    return give_job(model, "evaluate_model", options=options.model_dump())


def delete_model(model: TrainedModel) -> None:
    place = (model.study_id, model.pk)
    cancel_jobs(model.study.jobs.filter(pk=model.job_id or 0))
    model.delete()
    storage.remove(*place)


def give_job(model: TrainedModel, task: str, **arguments: Any) -> Job:
    """A model has one job at a time, and a study's models take turns."""
    with transaction.atomic():
        job_id = TrainedModel.objects.select_for_update().filter(pk=model.pk).values_list("job").first()
        if job_id is None or Job.objects.filter(pk=job_id[0], state__in=Job.PENDING).exists():
            raise Conflict(f"{model} is busy. Wait for its job, or cancel that.")
        model.job = start_job(task, model.study, lane="models", long=True, model=model.pk, **arguments)
        model.save(update_fields=["job"])
    return model.job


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
        evaluation = _evaluation_fields(result)
        about = {
            **trained.about,
            "settings": without_bulk(trained.about["settings"]),
            "warnings": [*source.warnings(), *trained.about["warnings"]],
            "inputs": trained.estimator.inputs(),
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


def _check(model: TrainedModel, options: EvaluationOptions) -> None:
    from classifiers.estimators.evaluation.evaluating import prepare

    source = source_of(model)
    others = sum(one["counts"]["items"] for one in model.release.rounds if one["slug"] in source.other_rounds)
    unlabelled = model.items_seen if model.spec.self_training else 0
    if max(source.size, others, unlabelled) <= CHECKED_AT_ONCE_ROWS:
        with refusing():
            prepare(*experiment_of(model, options))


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


def add_resource(study: Study, use: str, file_name: str, file: IO[bytes]) -> Resource:
    """Store the file's content under its name without the extension, replacing one of that name."""
    if use not in Resource.Use.values:
        raise Refusal(f"Say what the file is. {suggestion(use, Resource.Use.values)}")
    data, name = file.read(MOST_BYTES + 1), PurePath(file_name).stem.strip()[:200].strip() or use
    if len(data) > MOST_BYTES:
        raise TooLarge(f"{file_name} is larger than {MOST_BYTES // 10**6} MB.")
    content: Any
    if use == Resource.Use.LEXICON:
        table = parse_table(data, file_name, expect=LEXICON_COLUMNS)
        content = lexicons_in(table, name)
        size = sum(map(len, content.values()))
        if len(content) > MOST_CATEGORIES:
            raise TooLarge(f"{file_name} has {len(content):,} categories, and at most {MOST_CATEGORIES} fit.")
    else:
        table = parse_table(data, file_name, expect=["text", "tweet"])
        content = [text for text in table.column(table.require("text", "tweet")) if text.strip()]
        if not (size := len(content)):
            raise Refusal(f"{file_name} has no texts.")
    values = {"content": content, "size": size, "warnings": table.warnings}
    return study.resources.update_or_create(use=use, name=name, defaults=values)[0]


def remove_resource(study: Study, use: str, resource_id: int) -> None:
    if not study.resources.filter(use=use, pk=resource_id).only("pk").delete()[0]:
        raise Missing(f"The study has no lexicon or reference corpus {resource_id}.")
