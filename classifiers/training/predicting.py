"""Asking a trained model. A neural one answers in a worker, so that no web process loads PyTorch."""

from typing import Any

from classifiers.errors import refusing
from classifiers.estimators import registry
from classifiers.estimators.recipe import Rows
from classifiers.estimators.rows import with_threads
from classifiers.models import TrainedModel
from classifiers.training import storage
from classifiers.training.queries import model_for, require_trained
from studies.errors import Missing, Refusal, TooLarge, TooMany
from studies.jobs import Progress, start_job
from studies.models import Job
from studies.pseudonyms import public_name

MOST_CHARACTERS = 1_000_000
MOST_WAITING = 100


def ask_model(model: TrainedModel, rows: Rows, probabilities: bool = False) -> dict[str, Any] | Job:
    """`{rows, warnings}`, or a job with that result. A row that lacks an input is answered as if it were empty."""
    if sum(len(cell) for row in rows for cell in row.values()) > MOST_CHARACTERS:
        raise TooLarge(f"Send at most {MOST_CHARACTERS:,} characters at a time, or download the model.")
    require_trained(model)
    blank = dict.fromkeys((column for row in rows for column in row), "")
    rows = with_threads([{**blank, **row} for row in rows])
    if rows and (absent := [name for name in model.about["inputs"] if name not in rows[0]]):
        raise Refusal(f"{model} reads “{absent[0]}”, which no row has.")
    if probabilities and not model.about["labels"]:
        raise Refusal(f"{model} gives scores, which have no probabilities.")
    if not registry.needs_extra(model.about):
        return _answers(model, rows, probabilities, lambda done: None)
    if any("\0" in text for row in rows for pair in row.items() for text in pair):
        raise Refusal("The rows cannot hold a null character.")
    if model.study.jobs.filter(task="answer_rows", state=Job.State.QUEUED).count() >= MOST_WAITING:
        raise TooMany(f"{MOST_WAITING} predictions of this study are waiting. Try again when they are done.")
    return start_job("answer_rows", model.study, model=model.pk, rows=rows, probabilities=probabilities)


def answer_rows(job: Job, progress: Progress) -> dict[str, Any]:
    model, asked = model_for(job.study, job.arguments["model"]), job.arguments
    return _answers(model, asked["rows"], asked.get("probabilities", False), progress)


def prediction_job(model: TrainedModel, job_id: str) -> Job:
    jobs = model.study.jobs.filter(task="answer_rows", arguments__model=model.pk)
    if job := job_id.isdecimal() and len(job_id) < 19 and jobs.filter(pk=int(job_id)).first():
        return job
    raise Missing(f"{model} was asked no such question.")


def _answers(model: TrainedModel, rows: Rows, probabilities: bool, progress: Progress) -> dict[str, Any]:
    from classifiers.estimators.training import predict

    trained = storage.load(model)
    with refusing():
        return vars(
            predict(trained, _as_released(model, rows), lambda done, step: progress(done), probabilities)
        )


def _as_released(model: TrainedModel, rows: Rows) -> Rows:
    """A model knows people by what its release calls them, and a researcher may ask by an imported name."""
    reads = [*model.about["inputs"], *model.about.get("optional_inputs", ())]
    if (
        not rows
        or "annotator" not in reads
        or "annotator" not in rows[0]
        or model.release.disclosure["names"]
    ):
        return rows
    study = model.study
    names = {
        name: public_name(study, name) for name in study.participants.values_list("pseudonym", flat=True)
    }
    return [{**row, "annotator": names.get(row["annotator"].strip(), row["annotator"])} for row in rows]
