"""Every neural model beside its baseline on public corpora, with its time.

    python -m benchmarks.neural [WORD ...] [--training-only]

Runs the rows whose corpus or model contains every WORD, each in a process of its own, and prints a Markdown
table. Exits with 1 if a target is missed. `--training-only` holds out a fifth of the training part and never
scores a test set: use it to choose defaults. Point STANDPOINT_CACHE at an empty folder to time the encoders.
"""

import argparse
import sys
import time
from collections.abc import Callable, Iterator
from concurrent.futures import ProcessPoolExecutor
from dataclasses import replace
from typing import Any

from benchmarks.classifiers import (
    SOFT_TARGETS,
    Case,
    assertions,
    death_penalty,
    hatefulness,
    hs_brexit,
    rows_of,
    semeval,
)
from classifiers.estimators.evaluation.evaluating import evaluate
from classifiers.estimators.evaluation.verdict import MEASURES, direction, shown
from classifiers.estimators.neural.encoders import MULTILINGUAL, SMALL
from classifiers.estimators.recipe import EvaluationPlan, Recipe, Rows
from classifiers.estimators.registry import estimator_class
from classifiers.estimators.rows import with_threads
from tests.corpora import ROOT

Data = tuple[Rows, EvaluationPlan, Rows]
"""Training rows, what is held out, and unlabelled rows."""


def unlabelled(rows: Rows) -> Rows:
    return [{"text": row["text"], "target": row["target"]} for row in rows]


def half_labelled() -> Data:
    rows, checks = semeval()
    return rows[::2], checks, unlabelled(rows[1::2])


def across_targets() -> Data:
    def on(target: str, rows: Rows) -> Rows:
        return [row for row in rows if target in row["target"]]

    rows, checks = semeval()
    return (
        on("Feminist", rows),
        EvaluationPlan(test=on("Abortion", checks.test or [])),
        unlabelled(on("Abortion", rows)),
    )


def across_languages() -> Data:
    """Do most people agree with an assertion? Learned from English ones, and asked of German ones."""

    def majorities(corpus: str, column: str, half: float) -> Rows:
        rows = rows_of(f"{corpus}/published_scores.csv", f"{corpus}/items.csv")
        return [
            {"text": row["text"], "label": "most" if float(row[column]) > half else "few"} for row in rows
        ]

    return (
        majorities("nuanced-assertions", "agreement", 0),
        EvaluationPlan(test=majorities("femhate", "agree_all", 0.5)),
        [],
    )


def threads() -> Data:
    """Every other video is held out, with all its comments."""
    rows = with_threads(death_penalty()[0])
    held = sorted({row["video"] for row in rows})[::2]
    test = [row for row in rows if row["video"] in held]
    return [row for row in rows if row["video"] not in held], EvaluationPlan(test=test), []


def hateful_assertions() -> Data:
    rows, checks = assertions("femhate")
    hate = {row["item"]: row["hate_all"] for row in rows_of("femhate/published_scores.csv")}
    return [{**row, "hate": hate[row["item"]]} for row in rows], checks, []


CORPORA: dict[str, tuple[Callable[[], Data], str]] = {
    "semeval": (lambda: (*semeval(), []), "f_avg"),
    "semeval, half the labels": (half_labelled, "f_avg"),
    "feminism to abortion": (across_targets, "f_avg"),
    "english to german": (across_languages, "macro_f1"),
    "death-penalty": (threads, "micro_f1"),
    "femhate hatefulness": (lambda: (*hatefulness(), []), "pearson_r"),
    "femhate hatefulness by judgments": (hateful_assertions, "pearson_r"),
    "femhate new assertions": (lambda: (*assertions("femhate"), []), "pearson_r"),
    "nuanced new assertions": (lambda: (*assertions("nuanced-assertions"), []), "pearson_r"),
    "hs-brexit": (lambda: (*hs_brexit(), []), "cross_entropy"),
}


def cases() -> Iterator[Case]:
    yield Case("semeval", "frozen-encoder", "the default", target=0.75)
    yield Case("semeval", "frozen-encoder", "MiniLM", {"encoder": SMALL})
    for model in ("zero-shot", "transformer", "bilstm", "kim-cnn", "tan", "atgru", "gcae", "hybrid"):
        yield Case("semeval", model)
    for model in ("transformer", "noisy-student"):
        yield Case("semeval, half the labels", model, "3 epochs", {"epochs": 3})
    for model in ("ngram-svm", "transformer", "domain-adversarial"):
        yield Case("feminism to abortion", model)
    yield Case("english to german", "ngram-svm")
    yield Case(
        "english to german", "transformer", "multilingual, 2 epochs", {"encoder": MULTILINGUAL, "epochs": 2}
    )
    yield Case("death-penalty", "ngram-svm")
    for context in ("target", "thread"):
        settings = {"context": context, "batch": 8, "epochs": 2}
        yield Case("death-penalty", "transformer", f"context {context}, 2 epochs", settings)
    yield Case("femhate hatefulness", "frozen-regression")
    yield Case("femhate hatefulness by judgments", "siamese", settings={"scores": "hate"})
    yield from (Case(f"{name} new assertions", "siamese") for name in ("femhate", "nuanced"))
    yield from (
        Case("hs-brexit", model, "the default", target=target) for model, target in SOFT_TARGETS.items()
    )


def measure(case: Case, training_only: bool) -> tuple[dict[str, Any], float]:
    """The evaluation and its CPU seconds, loading PyTorch and the encoder included."""
    rows, checks, pool = CORPORA[case.corpus][0]()
    if training_only and "annotator" in rows[0]:
        # Every fifth row would part the judgments of a text.
        checks = EvaluationPlan()
    elif training_only and checks.test is not None:
        rows, checks = [row for index, row in enumerate(rows) if index % 5], EvaluationPlan(test=rows[::5])
    recipe = Recipe(
        case.model, case.settings, unlabelled=pool if estimator_class(case.model).needs_unlabelled else []
    )
    start = time.process_time()
    return evaluate(rows, recipe, replace(checks, top=0)), time.process_time() - start


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("words", nargs="*", metavar="WORD")
    parser.add_argument("--training-only", action="store_true")
    options = parser.parse_args()
    if not ROOT.is_dir():
        sys.exit(f"{ROOT} is missing; set STANDPOINT_CORPORA to the folder of the corpora.")
    print("| Corpus | Model | Measure | Result | Baseline | Target | CPU s |\n" + "|---" * 7 + "|")
    missed = False
    with ProcessPoolExecutor(1, max_tasks_per_child=1) as pool:
        for case in cases():
            if not all(word in f"{case.corpus} | {case.title()} |" for word in options.words):
                continue
            result, cpu = pool.submit(measure, case, options.training_only).result()
            key, verdict = CORPORA[case.corpus][1], ""
            found, baseline = result["measures"], result["baseline"]["measures"]
            if case.target and not options.training_only:
                met = direction(key) * (found[key]["value"] - case.target) >= 0
                verdict, missed = f"{case.target}: {'met' if met else 'MISSED'}", missed or not met
            beside = (
                f"MAE {baseline['mae']['value']:.3f} (model: {found['mae']['value']:.3f})"
                if "mae" in baseline
                else f"{baseline[key]['value']:.3f}"
            )
            lines = [
                [case.corpus, case.title(), MEASURES[key], shown(found[key]), beside, verdict, f"{cpu:.0f}"]
            ]
            for part in result["details"]:
                lines.append(["", part["title"], MEASURES[part["measure"]], shown(part["score"]), "", "", ""])
            print("\n".join(f"| {' | '.join(cells)} |" for cells in lines), flush=True)
    sys.exit(missed)


if __name__ == "__main__":
    main()
