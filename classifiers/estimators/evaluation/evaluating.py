"""Running an evaluation, and putting its parts together."""

from collections.abc import Mapping
from dataclasses import replace
from itertools import count
from typing import Any

import numpy as np
from sklearn.metrics import confusion_matrix

from classifiers.estimators import registry
from classifiers.estimators.errors import BadSetting
from classifiers.estimators.estimator import Estimator, Predictions
from classifiers.estimators.evaluation import experiments, inspection, sets
from classifiers.estimators.evaluation.chance import BEYOND_CHANCE
from classifiers.estimators.evaluation.details import details_of
from classifiers.estimators.evaluation.metrics import as_figure, measures
from classifiers.estimators.evaluation.validation import MOST_SPLITS, Run, Trial, guessing_p, plan, run, score
from classifiers.estimators.evaluation.verdict import verdict_of
from classifiers.estimators.examples import Examples
from classifiers.estimators.features.term_index import sharing_terms
from classifiers.estimators.models.multi_target import stances_in
from classifiers.estimators.models.targets import by_target, target_name
from classifiers.estimators.problems import Problem, pose
from classifiers.estimators.recipe import EvaluationPlan, Progress, Recipe, Rows, between, share_of, silent
from classifiers.estimators.results import Evaluation, HeldOutScores, PartScores
from classifiers.estimators.training import Trained, fit, train

FORMAT_VERSION = 1
Prepared = tuple[Problem, Trial, Problem | None]


def prepare(rows: Rows, recipe: Recipe, checks: EvaluationPlan) -> Prepared:
    """The problem, its splits and its rival. Raises whatever can be objected to without any training."""
    problem = pose(rows, recipe)
    trial, rival = plan(problem, checks, rows), _rival(problem, checks, rows)
    if checks.top < 0:
        raise BadSetting("The number of features and errors to list cannot be negative.")
    if checks.ablation:
        experiments.check_ablation(problem)
    if checks.cross_target:
        experiments.check_cross_target(problem)
    return problem, trial, rival


@sharing_terms()
def evaluate(
    rows: Rows,
    recipe: Recipe | None = None,
    checks: EvaluationPlan | None = None,
    *,
    progress: Progress = silent,
) -> Evaluation:
    checks = checks or EvaluationPlan()
    return _evaluate(prepare(rows, recipe or Recipe(), checks), checks, None, progress)


@sharing_terms()
def train_and_evaluate(
    rows: Rows, recipe: Recipe, checks: EvaluationPlan, release: Mapping[str, Any], progress: Progress
) -> tuple[Trained, Evaluation]:
    """What `train` and `evaluate` give, without fitting the same model twice."""
    prepared = prepare(rows, recipe, checks)
    trained = train(rows, recipe, release=release, progress=between(progress, 0, 1 / 7))
    return trained, _evaluate(prepared, checks, trained.estimator, between(progress, 1 / 7, 1))


def _evaluate(
    prepared: Prepared, checks: EvaluationPlan, fitted: Estimator | None, progress: Progress
) -> Evaluation:
    problem, trial, rival = prepared
    stages = 1 + checks.ablation + checks.learning_curve + checks.cross_target + bool(rival)
    numbers = count()

    def stage(name: str) -> Progress:
        return share_of(between(progress, 0, 0.9), next(numbers), stages, name)

    own = run(problem, trial, stage("Evaluating"))
    held_out, estimator, numeric = _held_out(problem, trial, own), problem.estimator, problem.task.numeric
    lexicons = estimator.get_params().get("lexicons", {})
    scores = _scores(problem, trial, own)
    result: Evaluation = {
        "verdict": verdict_of(scores),
        "format_version": FORMAT_VERSION,
        "model": problem.model,
        "task": registry.entry(problem.model).task,
        "label": problem.label,
        "settings": estimator.get_params(),
        "seed": estimator.seed,
        "method": trial.method,
        "counts": {"examples": len(problem.examples), "held_out": len(held_out)},
        **scores,
        "specific": _specific(problem, trial, own),
        # Where people differ, a judgment that the model did not expect is nobody's error.
        "errors": inspection.confident_errors(
            held_out, own.answers, 0 if problem.task.soft else checks.top, numeric
        ),
        "profile": {},
        "ablation": experiments.ablation(problem, trial, own, stage("Ablation")) if checks.ablation else [],
        "learning_curve": (
            experiments.learning_curve(problem, trial, own, stage("Learning curve"))
            if checks.learning_curve
            else None
        ),
        "cross_target": experiments.cross_target(problem, stage("Cross-target"))
        if checks.cross_target
        else [],
        "comparison": experiments.comparison(problem, rival, trial, own, stage(rival.model))
        if rival
        else None,
        "details": details_of(problem, trial, own, between(progress, 0.9, 0.9)),
        "telling_features": [],
        "warnings": list(trial.examples.warnings),
    }
    if "text" in estimator.inputs() and not problem.task.soft:
        examples = sets.label_by_label(problem.examples) if problem.task.sets else problem.examples
        result["profile"] = inspection.profile(examples, lexicons, estimator.seed, numeric)
    final = own.last_model
    if checks.test is not None:
        result["warnings"] += [f"Test data: {warning}" for warning in final.warnings(held_out.rows)]
    elif checks.top and estimator.ablations():
        final = fitted or fit(problem, problem.examples, [], share_of(progress, 9, 10, "Telling features"))[0]
    result["telling_features"] = final.telling_features(checks.top)
    result["warnings"] += final.fit_warnings()
    if len(by_target(held_out.rows)) > MOST_SPLITS:
        result["warnings"].append(f"There are more than {MOST_SPLITS} targets, so none is scored by itself.")
    progress(1, "Evaluated")
    return result


def _held_out(problem: Problem, trial: Trial, own: Run) -> Examples:
    """With answers that can be set against the run's as they are."""
    if problem.task.sets:
        return sets.completed(trial.held_out(), own.answers.predicted, problem.labels(trial.examples))
    return trial.held_out()


def _rival(problem: Problem, checks: EvaluationPlan, rows: Rows) -> Problem | None:
    if checks.compare is None:
        return None
    model = checks.compare.model or problem.model
    own_task, task = registry.entry(problem.model).task, registry.entry(model).task
    if task != own_task:
        raise BadSetting(
            f"{problem.model} predicts {own_task} and {model} {task}, so they cannot be compared."
        )
    rival = pose(rows, replace(checks.compare, model=model, label=problem.label))
    plan(rival, checks, rows)
    return rival


def _scores(problem: Problem, trial: Trial, own: Run) -> HeldOutScores:
    baseline = problem.baseline()
    runs, held_out = [own, run(baseline, trial)], trial.held_out()
    ours, theirs = score(problem, trial, runs)
    key, labels, n = problem.headline(ours), problem.labels(trial.examples), len(held_out)

    def within(part: np.ndarray) -> PartScores:
        found, base = (measures(draws, len(part)) for draws in score(problem, trial, runs, part))
        return {"measures": found, "baseline": base}

    targets, p = by_target(held_out.rows), guessing_p(problem, trial, own)
    single, given = labels and not problem.task.sets, problem.label_counts(held_out)
    counts = confusion_matrix(held_out.y, own.answers.predicted, labels=labels).tolist() if single else []
    ends = np.cumsum([len(held) for _, held in trial.splits.values()])
    groups = np.split(np.arange(n), ends[:-1]) if "group" in trial.method else []
    return {
        "headline": key,
        "measures": measures(ours, n),
        "baseline": {"model": baseline.model, "measures": measures(theirs, n)},
        "gain": {name: as_figure(name, ours[name] - theirs[name], n) for name in measures(ours, n)},
        "guessing": {"p": p, "ruled_out": p <= BEYOND_CHANCE},
        "labels": {
            label: {
                name: as_figure(name, ours[f"{name}:{label}"], given[label])
                for name in ("precision", "recall", "f1")
            }
            for label in labels
        },
        "confusion": {"labels": labels, "counts": counts} if single else None,
        "calibration": inspection.calibration(_held_out(problem, trial, own).y, own.answers)
        if labels
        else [],
        "targets": {
            target_name(held_out.rows, indices): within(np.array(indices))
            for indices in (targets.values() if 1 < len(targets) <= MOST_SPLITS else ())
        },
        "groups": {held_out.rows[part[0]][trial.method["group"]].strip(): within(part) for part in groups},
    }


def _specific(problem: Problem, trial: Trial, own: Run) -> dict[str, PartScores]:
    """How well the stance on each specific target is predicted, where the held-out rows have it."""
    results, rows = dict[str, PartScores](), trial.examples.rows
    for name, predicted in own.answers.more.items():
        column = name.removeprefix("predicted_")
        if column != name and column in rows[-1]:
            theirs = replace(trial, examples=replace(trial.examples, y=stances_in(rows, column)))
            answers = Predictions(np.array(predicted), own.answers.confidence)
            runs = [replace(own, answers=answers), run(problem.baseline(), theirs)]
            found, base = (measures(draws, len(predicted)) for draws in score(problem, theirs, runs))
            results[column] = {"measures": found, "baseline": base}
    return results
