"""Active learning against random order on SemEval-2016, with the product's classifier and selection.

    python -m benchmarks.active_learning [--seeds 5] [--embeddings]

The training file is the pool, and its gold labels stand in for annotators. Both orders start from the same random
batch. Nothing is tuned here: the settings are the document's defaults, with n-grams for diversity unless
`--embeddings` is given.
"""

import argparse
import sys
import time
from functools import partial
from random import Random

import numpy as np
from scipy import stats
from sklearn.metrics import f1_score

from benchmarks.classifiers import semeval
from classifiers.active.choosing import Vectors, choose_items, ngram_vectors
from classifiers.estimators import registry
from classifiers.estimators.estimator import Estimator
from classifiers.estimators.neural import embeddings, encoders
from classifiers.estimators.recipe import Rows
from studies.schema.active_learning import ActiveLearning

BATCH = 100
POINTS = (200, 400, 500, 800, 1000)
DEFAULTS = ActiveLearning.model_validate({})


def fitted(rows: Rows, seed: int) -> Estimator:
    return registry.build(DEFAULTS.model, {"seed": seed}).fit(rows, [row["label"].lower() for row in rows])


def f_avg(estimator: Estimator, test: Rows) -> float:
    truth = [row["label"].lower() for row in test]
    return 100 * f1_score(truth, estimator.predict(test), labels=["favor", "against"], average="macro")


def one_seed(pool: Rows, test: Rows, seed: int, vectors_of: Vectors) -> list[list[float]]:
    """F_avg at each point, in random order and in the active one."""
    shuffled = Random(seed).sample(pool, len(pool))
    at_random = [f_avg(fitted(shuffled[:size], seed), test) for size in POINTS]
    labelled, rest, active = shuffled[:BATCH], shuffled[BATCH:], []
    while True:
        estimator = fitted(labelled, seed)
        if len(labelled) in POINTS:
            active.append(f_avg(estimator, test))
        if len(labelled) >= POINTS[-1]:
            return [at_random, active]
        picks = choose_items(
            estimator.predict_proba(rest), rest, labelled, BATCH, DEFAULTS.diversity, vectors_of
        )
        labelled += [rest[pick] for pick in picks]
        rest = [row for place, row in enumerate(rest) if place not in picks]


def gain(differences: np.ndarray) -> str:
    half = stats.t.ppf(0.975, len(differences) - 1) * stats.sem(differences)
    return f"{differences.mean():+.1f} ({differences.mean() - half:+.1f} to {differences.mean() + half:+.1f})"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seeds", type=int, default=5)
    parser.add_argument("--embeddings", action="store_true")
    options, (pool, checks), runs = parser.parse_args(), semeval(), []
    vectors_of = (
        partial(embeddings.sentence_vectors, encoder=encoders.SMALL) if options.embeddings else ngram_vectors
    )
    for seed in range(options.seeds):
        runs.append(one_seed(pool, checks.test or [], seed, vectors_of))
        print(f"Seed {seed}: {np.round(runs[-1], 2).tolist()}", file=sys.stderr)
    at_random, active = np.transpose(runs, (1, 2, 0))
    print(
        "| Labels learned from | Random | Active | Gain (95% interval over seeds) | Gain, hold-out paid for |"
    )
    print("|---|---|---|---|---|")
    for place, size in enumerate(POINTS):
        paid = round(size / (1 - DEFAULTS.hold_out))
        fair = gain(active[place] - at_random[POINTS.index(paid)]) if paid in POINTS else ""
        means = f"{at_random[place].mean():.1f} | {active[place].mean():.1f}"
        print(f"| {size:,} | {means} | {gain(active[place] - at_random[place])} | {fair} |")
    print(f"\n{len(runs)} seeds, {time.process_time():.0f} CPU-seconds.")


if __name__ == "__main__":
    main()
