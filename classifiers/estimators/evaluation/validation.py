"""Holding examples out, and predicting them with models that never saw them."""

from dataclasses import dataclass, replace
from typing import Any, cast

import numpy as np

from classifiers.estimators.disagreement.judged import numbered
from classifiers.estimators.errors import BadExamples, BadSetting, counted, quoted, rows_have
from classifiers.estimators.estimator import Classifier, Estimator, Predictions
from classifiers.estimators.evaluation.chance import chance_p, chance_p_of_probabilities, chance_p_of_sets
from classifiers.estimators.evaluation.cross_entropy import over_labels, probability_draws
from classifiers.estimators.evaluation.metrics import Draws, label_draws, score_draws, widened
from classifiers.estimators.evaluation.sets import set_draws
from classifiers.estimators.examples import Examples, require, without
from classifiers.estimators.folds import Split, deal, splits_of
from classifiers.estimators.label_sets import check_sets
from classifiers.estimators.models.targets import target_of
from classifiers.estimators.problems import Problem
from classifiers.estimators.recipe import EvaluationPlan, Progress, Row, Rows, between, share_of, silent
from classifiers.estimators.rows import with_threads
from classifiers.estimators.training import fit

MOST_SPLITS = 100
# Across folds an example is tested once and trained on otherwise, so that two alike are right or wrong together.
# That can double the variance which resampling the examples shows.
FOLD_WIDENING = 2**0.5


@dataclass(frozen=True)
class Trial:
    """Examples, and named splits of them into a training part and a held-out part."""

    examples: Examples
    splits: dict[str, Split]
    method: dict[str, Any]

    def held_out(self, part: Any = slice(None)) -> Examples:
        """In the order of a run's answers."""
        return self.examples.take(np.concatenate([held for _, held in self.splits.values()])[part])

    @property
    def widening(self) -> float:
        return FOLD_WIDENING if len(self.splits) > 1 else 1


@dataclass(frozen=True)
class Run:
    """`varies` is false where each split got one answer throughout: such answers correlate with nothing."""

    answers: Predictions
    varies: bool
    last_model: Estimator

    @property
    def probabilities(self) -> np.ndarray:
        """Of a soft task's run, with a column for each of the trial's labels."""
        return cast(np.ndarray, self.answers.probabilities)


def plan(problem: Problem, checks: EvaluationPlan, rows: Rows) -> Trial:
    if checks.test is not None and checks.group:
        raise BadSetting("Hold out either test data or one group at a time, not both.")
    if checks.test is not None:
        return _test_trial(problem, with_threads(checks.test, rows))
    trial = _group_trial(problem, checks.group) if checks.group else _fold_trial(problem, checks.folds)
    for name, (kept, _) in trial.splits.items():
        try:
            problem.task.check(trial.examples.y[kept])
        except BadExamples as error:
            raise BadExamples(f"Without {name}, too little is left to train on. {error}") from None
    return trial


def _unit(problem: Problem, row: Row) -> tuple[str, ...]:
    return tuple(row[column].strip() for column in problem.task.unit)


def _units(problem: Problem, examples: Examples) -> np.ndarray:
    """For each example, the place of the first that it is a copy of."""
    first: dict[tuple[str, ...], int] = {}
    return np.array([first.setdefault(_unit(problem, row), place) for place, row in enumerate(examples.rows)])


def dealt(problem: Problem, examples: Examples, count: int) -> np.ndarray:
    """Each example's part, of so many that are alike. The judgments of a text share one."""
    if not problem.task.soft:
        return deal(examples.y, count, problem.estimator.seed)
    units, unit_of = np.unique(_units(problem, examples), return_inverse=True)
    return deal(examples.y[units], count, problem.estimator.seed)[unit_of]


def _fold_trial(problem: Problem, count: int) -> Trial:
    if not 2 <= count <= MOST_SPLITS:
        raise BadSetting(f"The number of folds must be from 2 to {MOST_SPLITS}, not {count}.")
    examples = problem.examples
    units, unit_of = np.unique(_units(problem, examples), return_inverse=True)
    strata = examples.y[units]
    too_few = f"Too few examples for {count} folds"
    if len(units) < count:
        raise BadExamples(f"{too_few}: only {len(units)} are distinct. Add examples, or use fewer folds.")
    if not problem.task.numeric:
        counts = problem.label_counts(examples)
        if problem.task.sets:
            check_sets(examples.y, count)
        elif sum(number >= count for number in counts.values()) < 2:
            found = ", ".join(f"{number:,} '{label}'" for label, number in counts.most_common(8))
            raise BadExamples(
                f"{too_few} ({found}): at least two labels need {count} each. Add some, or use fewer folds."
            )
        if rare := [label for label, number in counts.items() if number < count]:
            warning = f"Fewer examples than folds have the label {quoted(rare)}, so its figures say little."
            examples = replace(examples, warnings=[*examples.warnings, warning])
        strata = np.array([f"{examples.y[unit]}\n{target_of(examples.rows[unit])}" for unit in units])
    splits = splits_of(deal(strata, count, problem.estimator.seed)[unit_of])
    method = {"name": "folds", "folds": count, "description": f"{count}-fold cross-validation"}
    return Trial(examples, {f"fold {number}": split for number, split in enumerate(splits, 1)}, method)


def _group_trial(problem: Problem, column: str) -> Trial:
    rows = problem.examples.rows
    require(rows, [column])
    groups, group_of = np.unique([row[column].strip() for row in rows], return_inverse=True)
    if not 2 <= len(groups) <= MOST_SPLITS:
        raise BadExamples(
            f"Leaving one group out takes 2 to {MOST_SPLITS} groups, and '{column}' has "
            f"{counted(len(groups), 'value')}."
        )
    splits = {f"{column} '{name}'": split for name, split in zip(groups, splits_of(group_of), strict=True)}
    method = {"name": "groups", "group": column, "description": f"leaving out one {column} at a time"}
    examples = problem.examples
    texts = _units(problem, examples).tolist()
    if problem.task.soft and len(set(zip(texts, group_of.tolist(), strict=True))) > len(set(texts)):
        warning = f"Texts occur with more than one '{column}', so the figures do not hold for new texts."
        examples = replace(examples, warnings=[*examples.warnings, warning])
    return Trial(examples, splits, method)


def _test_trial(problem: Problem, rows: Rows) -> Trial:
    known = problem.examples
    try:
        test = problem.task.read(rows, problem.label)
        require(test.rows, problem.estimator.inputs())
    except BadExamples as error:
        raise BadExamples(f"The test data cannot be used. {error}") from None
    warnings = known.warnings + [f"Test data: {warning}" for warning in test.warnings]
    learned, tested = problem.labels(known), problem.labels(test)
    if new := sorted(set(tested) - set(learned)):
        spellings = {label.casefold() for label in learned}
        if len(new) == len(tested) or any(label.casefold() in spellings for label in new):
            raise BadExamples(
                f"The test data has the labels {quoted(new)}, and the training data "
                f"{quoted(learned)}. Spell them alike."
            )
        warnings.append(f"Test data: the label {quoted(new)} is not in the training data.")
    seen = {_unit(problem, row) for row in known.rows}
    if twice := sum(_unit(problem, row) in seen for row in test.rows):
        warnings.append(
            f"Test data: {rows_have(twice)} the same {' and '.join(problem.task.unit)} as a training row, "
            "which can flatter the result."
        )
    y, indices = np.concatenate([known.y, test.y]), np.concatenate([known.indices, test.indices])
    split = (np.arange(len(known)), np.arange(len(known), len(y)))
    method = {"name": "test", "description": "on separate test data"}
    return Trial(Examples(known.rows + test.rows, y, indices, warnings), {"test data": split}, method)


def run(problem: Problem, trial: Trial, progress: Progress = silent) -> Run:
    """The model that answers a held-out row is given its inputs and nothing else of it."""
    parts, tables = [], []
    for number, (name, (kept, held)) in enumerate(trial.splits.items()):
        step = share_of(progress, number, len(trial.splits), name)
        step(0, "Starting")
        rows = without(trial.examples.take(held).rows, problem.estimator.training_columns())
        model, _ = fit(problem, trial.examples.take(kept), rows, step)
        model.read_ahead(rows, between(step, 1, 1))
        parts.append(model.answer(rows))
        if problem.task.soft:
            found, known = cast(np.ndarray, parts[-1].probabilities), cast(Classifier, model).classes_
            tables.append(over_labels(found, known, problem.labels(trial.examples), len(kept)))
    answers = Predictions(
        np.concatenate([part.predicted for part in parts]),
        np.concatenate([part.confidence for part in parts]),
        {name: [cell for part in parts for cell in part.more[name]] for name in parts[0].more},
        np.vstack(tables) if tables else None,
    )
    return Run(answers, any(len(set(part.predicted)) > 1 for part in parts), model)


def score(problem: Problem, trial: Trial, runs: list[Run], part: Any = slice(None)) -> list[Draws]:
    """Each run's scores on the same bootstrap draws, over all held-out examples or a part of them."""
    held_out, labels = trial.held_out(part), problem.labels(trial.examples)
    units = _units(problem, held_out)
    copies = units if len(np.unique(units)) < len(units) else None
    predictions = [each.answers.predicted[part] for each in runs]
    seed, y = problem.estimator.seed, held_out.y
    if problem.task.soft:
        drawn = probability_draws(y, [each.probabilities[part] for each in runs], labels, seed, copies)
    elif labels:
        drawn = (set_draws if problem.task.sets else label_draws)(y, predictions, labels, seed, copies)
    else:
        drawn = score_draws(y, predictions, seed, copies)
    scored = [widened(draws, trial.widening) for draws in drawn]
    for each, draws in zip(runs, scored, strict=True):
        if not each.varies and "pearson_r" in draws:
            draws["pearson_r"] = np.full_like(draws["pearson_r"], np.nan)
    return scored


def guessing_p(problem: Problem, trial: Trial, own: Run) -> float:
    """How often the run's answers do as well when they are shuffled within each target and held-out group.

    Copies of a text count once. So do a group's examples where every group has one label only.
    """
    held_out = trial.held_out()
    units = _units(problem, held_out)
    strata = np.unique([target_of(row) for row in held_out.rows], return_inverse=True)[1]
    if "group" in trial.method:
        sizes = [len(held) for _, held in trial.splits.values()]
        groups = np.repeat(np.arange(len(sizes)), sizes)
        if len(set(zip(groups.tolist(), held_out.y.tolist(), strict=True))) > len(sizes):
            strata = strata * len(sizes) + groups
        else:
            units = groups
    if problem.task.soft:
        # A person's liking for a label, or a fold's share of it, is nothing that was learned from the texts.
        folds = [name for name, (_, held) in trial.splits.items() for _ in held]
        personal = "annotator" in own.last_model.optional_inputs()
        people = [row["annotator"].strip() if personal else "" for row in held_out.rows]
        strata = numbered(zip(strata.tolist(), people, folds, strict=True))
        given = (held_out.y[:, None] == np.array(problem.labels(trial.examples))).astype(float)
        seed = problem.estimator.seed
        return chance_p_of_probabilities(given, own.probabilities, strata, units, seed, trial.widening)
    # At random, since a file may be sorted by its labels.
    order = np.random.default_rng(problem.estimator.seed).permutation(len(units))
    once = order[np.unique((units * (strata.max() + 1) + strata)[order], return_index=True)[1]]
    truth, predicted = held_out.y[once], own.answers.predicted[once]
    if problem.task.sets:
        labels = problem.labels(trial.examples)
        return chance_p_of_sets(
            truth, predicted, labels, strata[once], problem.estimator.seed, trial.widening
        )
    return chance_p(truth, predicted, strata[once], problem.estimator.seed, trial.widening)
