"""Starting to train or evaluate a model, deleting one, and uploading what models may use."""

from dataclasses import replace
from pathlib import PurePath
from typing import IO, Any

from django.db import transaction

from agreement.labellers.actions import delete_labellers
from classifiers.errors import refusing
from classifiers.files.examples import LEXICON_COLUMNS, lexicons_in
from classifiers.files.sources import release_for_training, source_in
from classifiers.models import Resource, TrainedModel
from classifiers.options import EvaluationOptions, TrainingOptions
from classifiers.training import storage
from classifiers.training.queries import require_trained, source_of
from classifiers.training.recipes import experiment_of, with_defaults
from gold.releases.queries import require_files
from studies.documents.section import suggestion
from studies.errors import Conflict, Missing, Refusal, TooLarge
from studies.jobs import cancel_jobs, start_job
from studies.models import Job, Study
from studies.tables import parse_table

CHECKED_AT_ONCE_ROWS = 5000
"""Up to so many rows, data that cannot be learned from is refused before a job starts."""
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
    delete_labellers(model.study.labellers.filter(origin=f"trained:{model.pk}"))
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


def _check(model: TrainedModel, options: EvaluationOptions) -> None:
    from classifiers.estimators.evaluation.evaluating import prepare

    source = source_of(model)
    others = sum(one["counts"]["items"] for one in model.release.rounds if one["slug"] in source.other_rounds)
    unlabelled = model.items_seen if model.spec.self_training else 0
    if max(source.size, others, unlabelled) <= CHECKED_AT_ONCE_ROWS:
        with refusing():
            rows, recipe, checks = experiment_of(model, options)
            prepare(rows, replace(recipe, may_download=False), checks)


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
