"""The things a model can be asked to predict, and which of them some data asks for."""

from collections import Counter
from collections.abc import Callable, Collection
from dataclasses import dataclass, replace

import numpy as np

from classifiers.estimators import examples, label_sets, registry, set_cells
from classifiers.estimators.disagreement.judged import judged_examples
from classifiers.estimators.errors import BadExamples, BadSetting
from classifiers.estimators.estimator import Estimator
from classifiers.estimators.examples import Examples
from classifiers.estimators.neural.extra import NO_ENCODER
from classifiers.estimators.recipe import Recipe, Rows
from classifiers.estimators.rows import number_in, with_threads

MOST_SCALE_POINTS = 11


@dataclass(frozen=True)
class Task:
    """`headline` lists measures, of which the first that applies leads. Rows that agree in the `unit`
    columns are never parted by a split."""

    read: examples.Reader
    check: Callable[[np.ndarray], None]
    baseline: str
    headline: tuple[str, ...]
    unit: tuple[str, ...] = ("text",)
    numeric: bool = False
    sets: bool = False
    soft: bool = False
    """Whether its examples are single judgments of texts, and its answers are scored as probabilities."""


LABELS = Task(examples.label_examples, examples.check_labels, "majority", ("f_avg", "macro_f1"))
SCORES = Task(examples.score_examples, examples.check_scores, "mean", ("pearson_r",), numeric=True)
TASKS = {
    "labels": LABELS,
    "sets": Task(label_sets.set_examples, label_sets.check_sets, "majority-set", ("macro_f1",), sets=True),
    "disagreement": Task(judged_examples, examples.check_labels, "prior", ("cross_entropy",), soft=True),
    "scores": SCORES,
    "judgments": replace(
        LABELS,
        read=examples.judgment_examples,
        baseline="judgment-majority",
        headline=("accuracy",),
        unit=("item", "annotator"),
    ),
    "assertions": replace(SCORES, read=examples.assertion_examples),
}


@dataclass(frozen=True)
class Problem:
    """A recipe with nothing left open, its unfitted estimator, and the examples for it."""

    recipe: Recipe
    model: str
    label: str
    task: Task
    estimator: Estimator
    examples: Examples

    def baseline(self) -> "Problem":
        name = self.task.baseline
        return replace(self, recipe=Recipe(), model=name, estimator=registry.build(name))

    def headline(self, measures: Collection[str]) -> str:
        return next(name for name in self.task.headline if name in measures)

    def labels(self, examples: Examples) -> list[str]:
        return sorted(self.label_counts(examples))

    def label_counts(self, examples: Examples) -> Counter[str]:
        if self.task.sets:
            return label_sets.label_counts(examples.y)
        return Counter(() if self.task.numeric else examples.y.tolist())


def pose(rows: Rows, recipe: Recipe) -> Problem:
    if not rows:
        raise BadExamples("There are no examples: the data has no rows.")
    label = recipe.label or ("score" if "score" in rows[0] and "label" not in rows[0] else "label")
    examples.require(rows, [label])
    model = recipe.model or registry.best_model(_task_in(rows, label), recipe.settings)
    task, estimator = TASKS[registry.entry(model).task], registry.build(model, recipe.settings)
    task = replace(task, read=estimator.reader() or task.read)
    if label in estimator.inputs() + estimator.training_columns():
        raise BadExamples(f"'{label}' is what the model predicts, so it cannot be an input as well.")
    if "features" in estimator.get_params() and not estimator.ablations():
        raise BadSetting("Choose at least one feature set.")
    if estimator.needs_unlabelled and not recipe.unlabelled:
        raise BadSetting(f"The model {model} also learns from unlabelled texts: give some with --unlabelled.")
    if recipe.unlabelled and not estimator.self_trains:
        raise BadSetting("Self-training needs a classifier of texts, such as ngram-svm.")
    if recipe.unlabelled and (not 0 <= recipe.threshold <= 1 or recipe.cap < 1):
        raise BadSetting("Self-training needs a threshold from 0 to 1 and a cap of at least 1.")
    found = task.read(with_threads(rows), label)
    examples.require(found.rows, estimator.inputs() + estimator.training_columns())
    task.check(found.y)
    estimator.settle(found)
    plain = registry.default_model(registry.entry(model).task)
    if not recipe.model and registry.has_settings(plain, recipe.settings) and not estimator.can_fetch():
        problem = pose(rows, replace(recipe, model=plain))
        problem.examples.warnings.append(
            f"The encoder of {model} could not be downloaded, so the model is {plain}, which is usually less "
            f"accurate. --model {model} says why."
        )
        return problem
    unnamed = estimator.does_without_encoder and not recipe.settings.get("encoder")
    if unnamed and recipe.may_download and not estimator.can_fetch():
        found.warnings.append(
            f"The encoder {estimator.get_params()['encoder']} could not be downloaded, so {model} reads n-grams "
            "alone, which is usually less accurate."
        )
        estimator.set_params(encoder=NO_ENCODER)
    return Problem(recipe, model, label, task, estimator, found)


def pose_for_training(rows: Rows, recipe: Recipe) -> Problem:
    """As `pose`, but a model that needs no labels takes rows that have none."""
    label = recipe.label or "label"
    if not (rows and recipe.model) or recipe.unlabelled or any(row.get(label, "").strip() for row in rows):
        return pose(rows, recipe)
    if (estimator := registry.build(recipe.model, recipe.settings)).needs_labels:
        return pose(rows, recipe)
    examples.require(rows, estimator.inputs())
    found = Examples(list(rows), np.array([], dtype=str), np.arange(len(rows)))
    return Problem(recipe, recipe.model, label, LABELS, estimator, found)


def _task_in(rows: Rows, label: str) -> str:
    columns, cells = rows[0].keys(), {row[label].strip() for row in rows} - {""}
    if "text" in columns and cells and all(set_cells.listed(cell) is not None for cell in cells):
        return "sets"
    if {"item", "annotator"} <= columns and (
        "text" not in columns or len({row["item"] for row in rows}) < len(rows)
    ):
        return "judgments"
    numbers = [number for cell in cells if (number := number_in(cell)) is not None]
    graded = len(numbers) > MOST_SCALE_POINTS or any(number % 1 for number in numbers)
    return "scores" if label == "score" or (graded and len(numbers) > len(cells) / 2) else "labels"
