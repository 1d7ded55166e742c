"""The verdicts, advice and intervals of a model's evaluation.

An interval's truth is what the recipe scores on fresh examples, on average over training sets of the same size.
"""

from collections.abc import Callable
from functools import cache
from typing import Any

import numpy as np

from classifiers.estimators.evaluation.evaluating import evaluate
from classifiers.estimators.recipe import EvaluationPlan, Recipe

from .corpora import Rows, disputed, flourish, in_parts, judged, labelled, scored
from .frame import Claim, Scenario, coverage, false_alarm, holds, power

Json = dict[str, Any]
Make = Callable[[np.random.Generator, int], Rows]

SVM = Recipe("ngram-svm", {"features": ["words"]})
RIDGE = Recipe("ngram-regression", {"features": ["words"]})
CODER_A, CODER_B = (Recipe("ngram-svm", {"features": [], "columns": [name]}) for name in "ab")
SOFT, PERSONAL = (
    Recipe(name, {**SVM.settings, "encoder": "none"}) for name in ("soft-labels", "per-annotator")
)
TRAININGS, FRESH = 30, 1000


def run(rows: Rows, recipe: Recipe = SVM, **checks: Any) -> Json:
    return evaluate(rows, recipe, EvaluationPlan(top=0, **checks))


def learnable(rng: np.random.Generator, count: int) -> Rows:
    return labelled(rng, count, 0.2)


def easy(rng: np.random.Generator, count: int) -> Rows:
    return labelled(rng, count, 0.6, cues=2, mistakes=0.05)


def graded(rng: np.random.Generator, count: int) -> Rows:
    return scored(rng, count, 0.25)


def divisive(rng: np.random.Generator, count: int) -> Rows:
    return disputed(rng, count, 0.4)


def with_copies(rng: np.random.Generator, count: int) -> Rows:
    return learnable(rng, count // 4) * 4


@cache
def truths(make: Make, count: int, model: str) -> list[Json]:
    rng, recipe = np.random.default_rng(2**31), Recipe(model, SVM.settings)
    recipe = PERSONAL if model == PERSONAL.model else recipe
    return [run(make(rng, count), recipe, test=make(rng, FRESH)) for _ in range(TRAININGS)]


def covers(says: str, make: Make, count: int, *figures: str, few: bool = False) -> Claim:
    """`figures` are paths such as `gain/f_avg`, and `count` is the size of a training part."""

    def at(result: Any, path: str) -> Json:
        for key in path.split("/"):
            result = result[key]
        return result

    def covered(result: Json) -> list[bool | None]:
        large = truths(make, count, result["model"])
        values = [np.array([at(one, path)["value"] for one in large], dtype=float) for path in figures]
        return [holds(at(result, path), np.nanmean(own)) for path, own in zip(figures, values, strict=True)]

    return coverage(says, covered, few)


def level_is(level: str) -> Callable[[Json], bool]:
    return lambda result: result["verdict"]["level"] == level


def curve_is(verdict: str) -> Callable[[Json], bool]:
    return lambda result: result["learning_curve"]["verdict"] == verdict


def one_is_better(result: Json) -> bool:
    return result["comparison"]["better"] is not None


def mattering(result: Json) -> set[str]:
    return {part["without"] for part in result["ablation"] if part["matters"]}


def overconfident(result: Json) -> list[bool]:
    return [tenth["confidence"] > tenth["right_high"] for tenth in result["calibration"]]


def judgments(model: str, rival: str | None = None, **world: float) -> Callable[[np.random.Generator], Json]:
    recipe = Recipe(model, {"sweeps": 40} if model == "factor" else {})
    return lambda rng: run(judged(rng, **world), recipe, compare=Recipe(rival) if rival else None)


BETTER, WORSE = "Better than the baseline", "Worse than the baseline"
RISING, FLAT = "More labels would probably help", "More labels are unlikely to help much"
RIVAL, CONFIDENCE = "This model, or the other, is better", "A confidence above its share right’s interval"
GUESSES = false_alarm(BETTER, level_is("better"))
PER_LABEL = [
    f"labels/{label}/{name}" for label in ("favor", "none") for name in ("precision", "recall", "f1")
]

SCENARIOS = [
    Scenario(
        "150 texts with random labels, default features",
        lambda rng: run(labelled(rng, 150), Recipe("ngram-svm")),
        [GUESSES],
        runs=100,
    ),
    Scenario(
        "150 texts with random, even labels; compared with the majority",
        lambda rng: run(
            labelled(rng, 150, shares=[1 / 3] * 3), learning_curve=True, compare=Recipe("majority")
        ),
        [GUESSES, false_alarm(RISING, curve_is("rising")), false_alarm(RIVAL, one_is_better)],
        runs=60,
    ),
    Scenario(
        "60 texts with random, even labels, 2 folds",
        lambda rng: run(labelled(rng, 60, shares=[1 / 3] * 3), folds=2),
        [GUESSES],
        quick=12,
    ),
    Scenario(
        "3 targets with shares of their own, random labels within",
        lambda rng: run(in_parts(rng, "target", 3, 50), folds=2),
        [GUESSES],
        runs=100,
    ),
    Scenario(
        "4 held-out groups with words and shares of their own",
        lambda rng: run(in_parts(rng, "video", 4, 40), group="video"),
        [GUESSES],
        runs=100,
    ),
    Scenario(
        "150 texts with a signal",
        lambda rng: run(learnable(rng, 150)),
        [
            power(BETTER, level_is("better"), least=0.7),
            false_alarm(CONFIDENCE, overconfident),
            covers(
                "F_avg, macro-F1, accuracy",
                learnable,
                120,
                *(f"measures/{key}" for key in ("f_avg", "macro_f1", "accuracy")),
            ),
            covers("The gain over the baseline", learnable, 120, "gain/f_avg", "gain/accuracy"),
            covers("A label’s precision, recall and F1", learnable, 120, *PER_LABEL),
        ],
        runs=150,
    ),
    Scenario(
        "80 texts with a signal, four copies of each",
        lambda rng: run(with_copies(rng, 320)),
        [covers("F_avg and accuracy", with_copies, 256, "measures/f_avg", "measures/accuracy")],
        runs=80,
    ),
    Scenario(
        "an easy task, 20 separate test texts",
        lambda rng: run(easy(rng, 60), test=easy(rng, 20)),
        [
            power(BETTER, level_is("better"), least=0.7),
            covers("F_avg and accuracy", easy, 60, "measures/f_avg", "measures/accuracy", few=True),
            covers("A label’s precision, recall and F1", easy, 60, *PER_LABEL, few=True),
        ],
        quick=12,
    ),
    Scenario(
        "300 texts with many rare cues, so that doubling helps",
        lambda rng: run(labelled(rng, 300, 0.15, cues=25), folds=2, learning_curve=True),
        [power(RISING, curve_is("rising")), false_alarm(FLAT, curve_is("flat"))],
        runs=60,
    ),
    Scenario(
        "an easy task that 600 texts have exhausted",
        lambda rng: run(easy(rng, 600), folds=2, learning_curve=True),
        [false_alarm(RISING, curve_is("rising")), power(FLAT, curve_is("flat"))],
        runs=40,
    ),
    Scenario(
        "200 texts; words tell, three more feature sets do not",
        lambda rng: run(
            [row | {"text": f"{row['text']} {flourish(rng)}"} for row in labelled(rng, 200, 0.4, cues=4)],
            Recipe("ngram-svm", {"features": ["words", "length", "punctuation", "shape"]}),
            folds=2,
            ablation=True,
        ),
        [
            false_alarm("Worse without a useless set", lambda result: bool(mattering(result) - {"words"})),
            power("Worse without words", lambda result: "words" in mattering(result)),
        ],
        runs=50,
    ),
    Scenario(
        "two equally good models, 150 texts",
        lambda rng: run(labelled(rng, 150), CODER_A, folds=2, compare=CODER_B),
        [
            false_alarm(RIVAL, one_is_better),
            coverage(
                "The difference between models", lambda result: holds(result["comparison"]["difference"], 0)
            ),
        ],
    ),
    Scenario(
        "two equally good models, 100 separate test texts",
        lambda rng: run(labelled(rng, 300), CODER_A, test=labelled(rng, 100), compare=CODER_B),
        [
            false_alarm(RIVAL, one_is_better),
            false_alarm(
                "McNemar’s p is below 0.05", lambda result: result["comparison"]["mcnemar"]["p"] < 0.05
            ),
        ],
        runs=100,
    ),
    Scenario(
        "100 texts with random scores", lambda rng: run(scored(rng, 100), RIDGE, folds=2), [GUESSES], runs=60
    ),
    Scenario(
        "150 texts with scores and a signal",
        lambda rng: run(graded(rng, 150), RIDGE, folds=3),
        [
            power(BETTER, level_is("better")),
            covers(
                "Pearson’s r and the errors",
                graded,
                100,
                *(f"measures/{key}" for key in ("pearson_r", "mae", "rmse")),
            ),
            covers("The gain over the baseline", graded, 100, "gain/mae"),
        ],
    ),
    Scenario(
        "600 judgments by tossing a coin, two simple rules",
        judgments("item-majority", "participant-tendency"),
        [
            GUESSES,
            false_alarm(WORSE, level_is("worse")),
            false_alarm(RIVAL, one_is_better),
            coverage("Accuracy", lambda result: holds(result["measures"]["accuracy"], 0.5)),
        ],
        quick=12,
    ),
    Scenario(
        "cross-entropy: 100 texts that say nothing, soft labels",
        lambda rng: run(disputed(rng, 100), SOFT, folds=3),
        [GUESSES],
        runs=100,
    ),
    Scenario(
        "cross-entropy: 100 texts that say nothing, and annotators who lean",
        lambda rng: run(disputed(rng, 100), PERSONAL, folds=3),
        [GUESSES],
        runs=100,
    ),
    Scenario(
        "cross-entropy: 150 texts that divide the annotators",
        lambda rng: run(divisive(rng, 150), PERSONAL, folds=3),
        [
            power(BETTER, level_is("better")),
            covers(
                "Cross-entropy and its gain", divisive, 100, "measures/cross_entropy", "gain/cross_entropy"
            ),
        ],
        runs=100,
    ),
    Scenario("600 judgments by tossing a coin, factor model", judgments("factor"), [GUESSES], runs=50),
    Scenario(
        "600 judgments by nearness, factor model against the item’s majority",
        judgments("factor", "item-majority", heeding=0.9),
        [
            power(BETTER, level_is("better"), least=0.9),
            power(RIVAL, one_is_better, least=0.7),
            false_alarm(CONFIDENCE, overconfident),
        ],
        runs=40,
    ),
    Scenario(
        "600 random judgments, 80% agreeing, copied from a neighbour",
        judgments("nearest-participant", agreeing=0.8),
        [power(WORSE, level_is("worse"))],
        runs=40,
    ),
]
