"""Further figures for two models: the hybrid's parts, and the Siamese network's two splits."""

from dataclasses import replace

import numpy as np
from sklearn.base import clone

from classifiers.estimators.estimator import Predictions
from classifiers.estimators.evaluation.metrics import DRAWS, as_figure, figure, score_draws, widened
from classifiers.estimators.evaluation.validation import Run, Trial, score
from classifiers.estimators.neural.siamese import Siamese, judgment_matrix, judgment_similarity, topics_of
from classifiers.estimators.problems import Problem
from classifiers.estimators.recipe import Progress, between, share_of
from classifiers.estimators.results import DetailScore

PAIR_DRAWS = DRAWS // 4
UNDEFINED = "The predicted or the true values do not vary."


def details_of(problem: Problem, trial: Trial, run: Run, progress: Progress) -> list[DetailScore]:
    if isinstance(problem.estimator, Siamese):
        return _both_splits(problem.estimator, trial, progress)
    return _hybrid_parts(problem, trial, run) if problem.model == "hybrid" else []


def _hybrid_parts(problem: Problem, trial: Trial, run: Run) -> list[DetailScore]:
    truth = trial.held_out().y
    svm, bilstm = np.array(run.answers.more["svm"]), np.array(run.answers.more["bilstm"])
    answers = {
        "The SVM alone": svm,
        "The BiLSTM alone": bilstm,
        "The oracle, which always routes to a part that is right": np.where(bilstm == truth, bilstm, svm),
    }
    runs = [replace(run, answers=Predictions(each, run.answers.confidence)) for each in answers.values()]
    scored = score(problem, trial, runs)
    key = problem.headline(scored[0])
    return [
        {"title": title, "measure": key, "score": as_figure(key, draws[key], len(truth))}
        for title, draws in zip(answers, scored, strict=True)
    ]


def _both_splits(model: Siamese, trial: Trial, progress: Progress) -> list[DetailScore]:
    """Under a split by assertion, and under the flattering split by pair."""
    rows = trial.examples.rows
    truth, topics = judgment_similarity(rows), topics_of(rows)
    pairs = (topics[:, None] == topics) & ~np.eye(len(rows), dtype=bool)
    return [
        *_by_assertion(model, trial, truth, pairs, between(progress, 0, 0.8)),
        *_by_pair(model, trial, truth, pairs, between(progress, 0.8, 1)),
    ]


def _by_assertion(
    model: Siamese, trial: Trial, truth: np.ndarray, pairs: np.ndarray, progress: Progress
) -> list[DetailScore]:
    """Each held-out assertion is paired with those of its topic that were trained on."""
    examples = trial.examples
    judgments, people = judgment_matrix(examples.rows)
    guessed, asked, counts = np.zeros_like(truth), np.zeros_like(pairs), []
    for number, (kept, held) in enumerate(trial.splits.values()):
        known = examples.take(kept)
        fitted = clone(model).fit(known.rows, known.y, share_of(progress, number, len(trial.splits)))
        similarity = fitted.similarity(examples.take(held).rows)
        guessed[np.ix_(held, kept)], asked[np.ix_(held, kept)] = similarity, True
        places = {person: place for place, person in enumerate(fitted.people_)}
        agrees = fitted.leanings(similarity)[:, [places.get(person, -1) for person in people]] >= 0
        given, usual = judgments[held].toarray(), np.where(judgments[kept].sum() >= 0, 1, -1)
        hits = [given == np.where(agrees, 1, -1), given == usual, given != 0]
        counts.append(np.column_stack([each.sum(axis=1) for each in hits]))
    table = np.vstack(counts)
    right, baseline, total = (_resamples(len(table), DRAWS, model.seed) @ table).T
    title, wider = "Judgment similarity, split by assertion", trial.widening
    return [
        _correlation(title, guessed, truth, asked & pairs, model.seed, wider),
        _detail("One person's judgment of a new assertion", "accuracy", right / total, len(table), wider),
        _detail("Its baseline, the most frequent judgment", "accuracy", baseline / total, len(table), wider),
    ]


def _by_pair(
    model: Siamese, trial: Trial, truth: np.ndarray, pairs: np.ndarray, progress: Progress
) -> list[DetailScore]:
    """A tenth of the pairs is held out, and another decides when to stop. Every assertion is trained on."""
    examples = trial.examples
    tenths = np.triu(np.random.default_rng(model.seed).integers(10, size=truth.shape, dtype=np.int8))
    tenths = np.maximum(tenths, tenths.T)
    fitted = clone(model).fit_pairs(examples.rows, examples.y, tenths > 1, tenths == 1, progress)
    guessed = fitted.similarity(examples.rows)
    scores = fitted.rate(guessed - 10 * np.eye(len(guessed)))
    draws = score_draws(examples.y, [scores], model.seed)[0]["pearson_r"]
    seen = "split by pair, so that no assertion is new"
    return [
        _correlation(f"Judgment similarity, {seen}", guessed, truth, (tenths == 0) & pairs, model.seed),
        _detail(f"The score, {seen}", "pearson_r", draws, len(scores)),
    ]


def _resamples(count: int, draws: int, seed: int) -> np.ndarray:
    """How often each assertion is in the sample itself, and then in each draw."""
    drawn = np.random.default_rng(seed).multinomial(count, np.full(count, 1 / count), draws)
    return np.vstack([np.ones(count), drawn])


def _correlation(
    title: str, guessed: np.ndarray, truth: np.ndarray, asked: np.ndarray, seed: int, widening: float = 1
) -> DetailScore:
    """Pairs that share an assertion are not independent, so the bootstrap draws assertions."""
    weights, truth = _resamples(len(truth), PAIR_DRAWS, seed), truth.astype(float)
    factors = [(1, 1), (guessed, 1), (truth, 1), (guessed, guessed), (truth, truth), (guessed, truth)]
    n, x, y, xx, yy, xy = (
        (weights @ (asked * 1.0 * one * other) * weights).sum(axis=1) for one, other in factors
    )
    spread = (n * xx - x * x) * (n * yy - y * y)
    r = (n * xy - x * y) / np.sqrt(np.where(spread > 1e-12, spread, np.nan))
    return _detail(title, "pearson_r", r.clip(-1, 1), int(asked.any(axis=1).sum()), widening)


def _detail(title: str, measure: str, draws: np.ndarray, n: int, widening: float = 1) -> DetailScore:
    draws = widened({measure: draws}, widening)[measure]
    return {"title": title, "measure": measure, "score": figure(draws, n, UNDEFINED)}
