"""Train a model on rows, and answer other rows with it."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

from sklearn.base import clone

from classifiers.estimators import registry, set_cells
from classifiers.estimators.errors import BadSetting
from classifiers.estimators.estimator import Classifier, Estimator, Predictions
from classifiers.estimators.examples import Examples, require
from classifiers.estimators.problems import Problem, pose_for_training
from classifiers.estimators.recipe import Progress, Recipe, Rows, silent
from classifiers.estimators.results import AnsweredRows
from classifiers.estimators.rows import with_threads
from classifiers.estimators.self_training import self_train


@dataclass
class Trained:
    """`about` is JSON: model, task, label, settings, release, examples, labels, self_training, warnings."""

    estimator: Estimator
    about: dict[str, Any]
    model_labelled: Rows = ()


def train(
    rows: Rows,
    recipe: Recipe | None = None,
    *,
    release: Mapping[str, Any] | None = None,
    progress: Progress = silent,
) -> Trained:
    """`release` says where the rows came from, in any JSON, and is kept with the model."""
    problem = pose_for_training(rows, recipe or Recipe())
    recipe, examples = problem.recipe, problem.examples
    estimator, added = fit(problem, examples, [], progress)
    warnings = examples.warnings + estimator.fit_warnings()
    self_training = None
    if recipe.unlabelled and not estimator.adapts:
        self_training = {"threshold": recipe.threshold, "cap": recipe.cap, "model_labelled": len(added)}
        if not added:
            warnings.append(
                f"Self-training added nothing: too few new rows of each label reached a confidence of "
                f"{recipe.threshold:g}. Try a lower threshold."
            )
    progress(1, "Trained")
    about = {
        "model": problem.model,
        "task": registry.entry(problem.model).task,
        "label": problem.label,
        "settings": estimator.get_params(),
        "release": None if release is None else dict(release),
        "examples": len(examples.y),
        "labels": dict(problem.label_counts(examples).most_common()),
        "self_training": self_training,
        "warnings": warnings,
    }
    return Trained(estimator, about, added)


def fit(problem: Problem, examples: Examples, held_out: Rows, progress: Progress) -> tuple[Estimator, Rows]:
    if problem.recipe.unlabelled:
        return self_train(problem.estimator, examples, problem.recipe, held_out, progress)
    return clone(problem.estimator).fit(examples.rows, examples.y, progress), []


def probability_columns(trained: Trained) -> list[str]:
    if not hasattr(trained.estimator, "classes_"):
        raise BadSetting(f"The model {trained.about['model']} gives scores, which have no probabilities.")
    return [f"probability:{label}" for label in trained.estimator.classes_.tolist()]


def _probabilities(trained: Trained, rows: Rows, answers: Predictions) -> dict[str, list[float]]:
    """With significant digits, since a small one that was rounded to 0 would make a cross-entropy infinite."""
    if not isinstance(trained.estimator, Classifier):
        # A model of sets gives them unasked.
        return {}
    table = trained.estimator.predict_proba(rows) if answers.probabilities is None else answers.probabilities
    columns = zip(probability_columns(trained), table.T.tolist(), strict=True)
    return {name: [float(f"{one:.6g}") for one in column] for name, column in columns}


def predict(
    trained: Trained, rows: Rows, progress: Progress = silent, probabilities: bool = False
) -> AnsweredRows:
    """Answer every row. Where the model falls back on less than it would like, a warning says so."""
    if probabilities:
        probability_columns(trained)
    if not rows:
        return AnsweredRows([], [])
    rows = with_threads(rows)
    require(rows, trained.estimator.inputs())
    trained.estimator.read_ahead(rows, progress)
    answers = trained.estimator.answer(rows)
    predicted = answers.predicted.tolist()
    if answers.predicted.dtype.kind == "f":
        predicted = [float(f"{score:.6g}") for score in predicted]
    elif trained.about["task"] == "sets":
        predicted = list(map(set_cells.labels_in, predicted))
    columns = {"predicted": predicted, "confidence": answers.confidence.round(4).tolist(), **answers.more}
    if probabilities:
        columns |= _probabilities(trained, rows, answers)
    answered = [dict(zip(columns, cells, strict=True)) for cells in zip(*columns.values(), strict=True)]
    return AnsweredRows(answered, trained.estimator.warnings(rows))
