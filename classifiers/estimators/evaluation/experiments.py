"""The parts of an evaluation that train further models."""

from dataclasses import replace

import numpy as np
from scipy.stats import binomtest
from sklearn.base import clone
from statsmodels.stats.multitest import multipletests

from classifiers.estimators import results
from classifiers.estimators.errors import BadExamples, BadSetting, counted
from classifiers.estimators.estimator import Predictions
from classifiers.estimators.evaluation.chance import BEYOND_CHANCE
from classifiers.estimators.evaluation.cross_entropy import losses_of
from classifiers.estimators.evaluation.metrics import as_figure, figure, measures, p_of
from classifiers.estimators.evaluation.validation import Run, Trial, dealt, guessing_p, run, score
from classifiers.estimators.evaluation.verdict import direction, shown
from classifiers.estimators.models.targets import by_target, target_name
from classifiers.estimators.problems import Problem
from classifiers.estimators.recipe import Progress, share_of

EIGHTHS = (1, 2, 4)
WORTHWHILE_GAIN = 0.02
MOST_TARGETS = 20
SIGNIFICANT = 0.05
VERDICTS = {
    "rising": "More labels would probably help: the last doubling of the examples gained {gain}.",
    "flat": "More labels are unlikely to help much: the last doubling changed the score by {gain}.",
    "unclear": "It is too early to tell whether more labels would help: the last doubling changed the score "
    "by {gain}.",
}
GUESSING = "It is too early to tell whether more labels would help: so far the model may be guessing."


def check_ablation(problem: Problem) -> None:
    if len(problem.estimator.ablations()) < 2:
        raise BadSetting(f"An ablation needs at least two feature sets, and this {problem.model} has fewer.")


def ablation(problem: Problem, trial: Trial, full: Run, progress: Progress) -> list[results.Ablation]:
    """The headline score without each feature set, and its change from the full model's.

    A set `matters` if the model is more than guessing, and does worse without it after Holm's correction.
    """
    ablations, n = problem.estimator.ablations(), len(full.answers.predicted)
    found = []
    for number, (name, settings) in enumerate(ablations.items()):
        reduced = replace(problem, estimator=clone(problem.estimator).set_params(**settings))
        lesser = run(reduced, trial, share_of(progress, number, len(ablations), f"without {name}"))
        before, after = score(problem, trial, [full, lesser])
        key = problem.headline(before)
        found.append((after[key], after[key] - before[key]))
    learned = guessing_p(problem, trial, full) <= BEYOND_CHANCE
    corrected = multipletests([p_of(change) or 1.0 for _, change in found], method="holm")[1].tolist()
    return [
        {
            "without": name,
            "score": as_figure(key, draws, n),
            "change": as_figure(key, change, n),
            "p": p,
            "matters": bool(learned and p < SIGNIFICANT and direction(key) * change[0] < 0),
        }
        for name, (draws, change), p in zip(ablations, found, corrected, strict=True)
    ]


def learning_curve(problem: Problem, trial: Trial, full: Run, progress: Progress) -> results.LearningCurve:
    """The headline score after training on nested eighths, quarters and halves of each training part."""
    y, n = trial.examples.y, len(full.answers.predicted)
    stages = []
    for number, eighths in enumerate(EIGHTHS):
        splits = {
            name: (kept[dealt(problem, trial.examples.take(kept), 8) % (8 // eighths) == 0], held)
            for name, (kept, held) in trial.splits.items()
        }
        try:
            for kept, _ in splits.values():
                problem.task.check(y[kept])
            smaller = replace(trial, splits=splits)
            stages.append((smaller, run(problem, smaller, share_of(progress, number, len(EIGHTHS)))))
        except (BadExamples, BadSetting):
            # So small a sample can lack a label that the model needs; the curve then starts later.
            stages.clear()
    stages.append((trial, full))
    scored = score(problem, trial, [each for _, each in stages])
    key = problem.headline(scored[0])
    sizes = [round(float(np.mean([len(kept) for kept, _ in stage.splits.values()]))) for stage, _ in stages]
    points: list[results.CurvePoint] = [
        {"examples": size, "score": as_figure(key, draws[key], n)}
        for size, draws in zip(sizes, scored, strict=True)
    ]
    change = scored[-1][key] - scored[-2][key] if len(stages) > 1 else np.array([np.nan])
    gain = as_figure("gain", direction(key) * change, n)
    verdict: results.Trend = "unclear"
    if gain["low"] is None or gain["high"] is None:
        advice = "There are too few examples for a learning curve: label more."
    elif guessing_p(problem, trial, full) > BEYOND_CHANCE:
        advice = GUESSING
    else:
        verdict = "rising" if gain["low"] > 0 else "flat" if gain["high"] < WORTHWHILE_GAIN else "unclear"
        advice = VERDICTS[verdict].format(gain=shown(gain, "+"))
    return {"points": points, "gain": gain, "verdict": verdict, "advice": advice}


def comparison(
    problem: Problem, rival: Problem, trial: Trial, own: Run, progress: Progress
) -> results.ModelComparison:
    """A paired bootstrap test of the headline score, and the oracle that takes the better answer each time.

    For labels also McNemar's exact test, on the examples that only one of the two gets right. It `holds` on separate
    test data, and is too bold across folds. `better` is "this" or "other" where
    the bootstrap test tells them apart and the one ahead is more than guessing.
    """
    other, truth = run(rival, trial, progress), trial.held_out().y
    first, second, n = own.answers.predicted, other.answers.predicted, len(truth)
    mcnemar = closer = None
    if problem.task.soft:
        mine, yours = (
            losses_of(truth, one.probabilities, problem.labels(trial.examples)) for one in (own, other)
        )
        losses = yours < mine
        closer = np.where(losses[:, None], other.probabilities, own.probabilities)
    elif problem.task.numeric:
        losses = abs(second - truth) < abs(first - truth)
    else:
        wins, losses = (first == truth) & (second != truth), (first != truth) & (second == truth)
        won, lost = int(wins.sum()), int(losses.sum())
        exact = float(binomtest(won, won + lost).pvalue) if won + lost else 1.0
        mcnemar = {"only_first_right": won, "only_second_right": lost, "p": exact}
        mcnemar["holds"] = len(trial.splits) == 1
    oracle = Run(Predictions(np.where(losses, second, first), np.ones(n), {}, closer), True, own.last_model)
    ours, theirs, best = score(problem, trial, [own, other, oracle])
    key = problem.headline(ours)
    difference = ours[key] - theirs[key]
    p, ahead = p_of(difference), own if direction(key) * difference[0] > 0 else other
    clear = p is not None and p < SIGNIFICANT and guessing_p(problem, trial, ahead) <= BEYOND_CHANCE
    return {
        "model": rival.model,
        "measures": measures(theirs, n),
        "difference": as_figure(key, difference, n),
        "p": p,
        "better": ("this" if ahead is own else "other") if clear else None,
        "mcnemar": mcnemar,
        "oracle": measures(best, n),
    }


def check_cross_target(problem: Problem) -> None:
    count = len(by_target(problem.examples.rows))
    if not 2 <= count <= MOST_TARGETS:
        raise BadExamples(
            f"A cross-target evaluation takes 2 to {MOST_TARGETS} targets, in a column 'target', and the "
            f"data has {counted(count, 'target')}."
        )


def cross_target(problem: Problem, progress: Progress) -> list[results.CrossTarget]:
    """Train on all examples of one target, and test on each of the others."""
    examples = problem.examples
    targets = {target_name(examples.rows, own): np.array(own) for own in by_target(examples.rows).values()}
    pairs: list[results.CrossTarget] = []
    for number, (source, kept) in enumerate(targets.items()):
        held = np.setdiff1d(np.arange(len(examples)), kept)
        trial = Trial(examples, {source: (kept, held)}, {})
        try:
            problem.task.check(examples.y[kept])
            step = share_of(progress, number, len(targets))
            runs = [run(problem, trial, step), run(problem.baseline(), trial)]
        except (BadExamples, BadSetting) as error:
            runs, undefined = [], str(error)
        for target, own in targets.items():
            if target == source:
                continue
            if runs:
                scored = score(problem, trial, runs, np.isin(held, own))
                key = problem.headline(scored[0])
                found, baseline = (as_figure(key, draws[key], len(own)) for draws in scored)
            else:
                found = baseline = figure(np.array([np.nan]), len(own), undefined)
            pairs.append({"trained_on": source, "tested_on": target, "score": found, "baseline": baseline})
    return pairs
