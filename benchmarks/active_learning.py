"""Active learning against random order on three corpora, with the product's classifier and selection.

    python -m benchmarks.active_learning [CORPUS ...] [--seeds N] [--model NAME]

A corpus's training part is the pool, and its gold labels stand in for annotators. Each seed shuffles it once for
both orders. As in a round, the first batch and the hold-out come in that random order and cost labels like any
other item. The score is the test part's macro F1, from a classifier that learned from all labelled items.
`--model` changes that classifier, and not the one that chooses. To compare strategies, split the pool instead.
"""

import argparse
import json
import sys
import time
import zlib
from collections.abc import Callable, Iterator
from random import Random
from typing import NamedTuple

import numpy as np
from scipy import stats
from sklearn.metrics import accuracy_score, f1_score

from benchmarks.classifiers import death_penalty, semeval
from classifiers.active.choosing import choose_items
from classifiers.estimators import registry
from classifiers.estimators.errors import BadExamples
from classifiers.estimators.estimator import Estimator
from classifiers.estimators.examples import check_labels
from classifiers.estimators.features.term_index import sharing_terms
from classifiers.estimators.recipe import Rows
from studies.schema.active_learning import ActiveLearning
from tests.corpora import ROOT

DEFAULTS = ActiveLearning.model_validate({})
FIRST_SEED = 1000
"""The strategy was chosen with lower ones."""


def stance() -> tuple[Rows, Rows]:
    pool, plan = semeval()
    return pool, plan.test or []


def hate() -> tuple[Rows, Rows]:
    files = (ROOT / f"hs-brexit/HS-Brexit_{part}.json" for part in ("train", "test"))
    pool, test = (
        [{"text": one["text"], "label": one["hard_label"]} for one in json.loads(file.read_bytes()).values()]
        for file in files
    )
    return pool, test


def comments() -> tuple[Rows, Rows]:
    parts: tuple[list[dict[str, str]], list[dict[str, str]]] = ([], [])
    for row in death_penalty()[0]:
        parts[zlib.crc32(row["item"].encode()) % 4 == 0].append(row)
    return parts


class Trial(NamedTuple):
    read: Callable[[], tuple[Rows, Rows]]
    batch: int
    budgets: tuple[int, ...]
    seeds: int


TRIALS = {
    "hs-brexit": Trial(hate, 50, (100, 150, 200, 300), 100),
    "death-penalty": Trial(comments, 50, (100, 150, 200, 300), 100),
    "semeval": Trial(stance, 100, (300, 600, 900), 25),
}


def labels(rows: Rows) -> list[str]:
    return [row["label"] for row in rows]


def fitted(rows: Rows, seed: int, model: str = DEFAULTS.model) -> Estimator:
    return registry.build(model, {"seed": seed}).fit(rows, labels(rows))


def active_order(shuffled: Rows, trial: Trial, seed: int) -> Iterator[Rows]:
    """What is labelled at each budget."""
    rng = Random(f"{seed}|held out")
    held = [rng.random() < DEFAULTS.hold_out for _ in shuffled]
    rest = [row for row, out in zip(shuffled, held, strict=True) if not out]
    learned: list[dict[str, str]] = []
    for spent in range(trial.batch, trial.budgets[-1] + 1, trial.batch):
        count = held[spent - trial.batch : spent].count(False)
        try:
            check_labels(np.array(labels(learned)))
            picks = choose_items(fitted(learned, seed).predict_proba(rest), rest, count)
        except BadExamples:
            picks = list(range(count))
        learned += [rest[pick] for pick in picks]
        rest = [row for place, row in enumerate(rest) if place not in picks]
        if spent in trial.budgets:
            yield learned + [row for row, out in zip(shuffled[:spent], held, strict=False) if out]


def one_seed(pool: Rows, test: Rows, trial: Trial, seed: int, model: str) -> list[list[list[float]]]:
    """For active order, random order, and random order with a third more labels: by budget, the macro F1, the
    accuracy, and how many of the labelled items have the rarest label."""
    shuffled, truth = Random(seed).sample(pool, len(pool)), labels(test)
    rarest = min(sorted(set(labels(pool))), key=labels(pool).count)

    def scores(rows: Rows) -> list[float]:
        guesses = fitted(rows, seed, model).predict(test)
        f1 = f1_score(truth, guesses, average="macro", zero_division=0)
        return [100 * f1, 100 * accuracy_score(truth, guesses), labels(rows).count(rarest)]

    more = [size * 4 // 3 for size in trial.budgets]
    at_random = {size: scores(shuffled[:size]) for size in {*trial.budgets, *more}}
    return [
        [scores(rows) for rows in active_order(shuffled, trial, seed)],
        [at_random[size] for size in trial.budgets],
        [at_random[size] for size in more],
    ]


def gain(differences: np.ndarray) -> str:
    half = stats.t.ppf(0.975, len(differences) - 1) * stats.sem(differences)
    return f"{differences.mean():+.1f} ({differences.mean() - half:+.1f} to {differences.mean() + half:+.1f})"


def table_row(name: str, size: str, runs: np.ndarray) -> str:
    (f1, accuracy, rare), (random_f1, random_accuracy, random_rare), (more_f1, *_) = runs.transpose(1, 2, 0)
    cells = [name, size, f"{random_f1.mean():.1f}", f"{f1.mean():.1f}", gain(f1 - random_f1)]
    cells += [gain(f1 - more_f1), gain(accuracy - random_accuracy)]
    return f"| {' | '.join(cells)} | {random_rare.mean():.0f}; {rare.mean():.0f} |"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpora", nargs="*", metavar="CORPUS", help=", ".join(TRIALS))
    parser.add_argument("--seeds", type=int)
    parser.add_argument("--model", default=DEFAULTS.model)
    options = parser.parse_args()
    print(
        "| Corpus | Labels | Random | Active | Gain | Gain over a third more random labels | Gain in accuracy "
        "| Items with the rarest label: random; active |\n" + "|---" * 8 + "|"
    )
    for name in options.corpora or TRIALS:
        trial, runs = TRIALS[name], []
        pool, test = trial.read()
        with sharing_terms():
            for seed in range(FIRST_SEED, FIRST_SEED + (options.seeds or trial.seeds)):
                runs.append(one_seed(pool, test, trial, seed, options.model))
                print(f"{name}, seed {seed}: {np.round(runs[-1], 2).tolist()}", file=sys.stderr)
        for place, size in enumerate(trial.budgets):
            print(table_row(name, str(size), np.array(runs)[:, :, place]))
        print(table_row(name, "Mean", np.mean(runs, axis=2)), flush=True)
    print(f"\n{time.process_time():.0f} CPU-seconds.")


if __name__ == "__main__":
    main()
