"""The neural default beside the SVM as the labels grow, with time and memory.

    python -m benchmarks.many_rows DATA.NOUN [ROWS ...]

DATA.NOUN is that file of WordNet 3.0 (Debian's wordnet-base has it). A model learns from a noun's definition
which of six kinds of thing it is, and is scored on 3,000 other definitions. The texts are read by the encoder
first, so the seconds are those of learning and answering. Each row runs in a process of its own.
"""

import argparse
import random
import resource
import time
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path

from classifiers.estimators.evaluation.evaluating import evaluate
from classifiers.estimators.evaluation.verdict import shown
from classifiers.estimators.neural import embeddings, encoders
from classifiers.estimators.recipe import EvaluationPlan, Recipe, Rows

KINDS = {
    "04": "act",
    "06": "artifact",
    "07": "attribute",
    "09": "cognition",
    "10": "communication",
    "26": "state",
}
HELD_OUT = 3000
SIZES = [3000, 3100, 7900, 8100, 15_000, 30_000]


def definitions(path: Path) -> Rows:
    labels = {}
    for line in path.read_text().splitlines():
        if not line.startswith(" ") and (kind := KINDS.get(line.split()[1])):
            labels[line.partition("| ")[2].partition('; "')[0].strip()] = kind
    rows = [{"text": text, "label": label} for text, label in labels.items()]
    random.Random(0).shuffle(rows)
    return rows


def read_texts(path: Path, size: int) -> float:
    start, rows = time.process_time(), definitions(path)[: HELD_OUT + size]
    embeddings.read(encoders.SMALL, embeddings.passages(rows, ""))
    return time.process_time() - start


def measure(path: Path, size: int, model: str | None) -> list[str]:
    rows, start = definitions(path), time.process_time()
    result = evaluate(rows[HELD_OUT:][:size], Recipe(model), EvaluationPlan(test=rows[:HELD_OUT], top=0))
    seconds, peak = time.process_time() - start, resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 2**10
    score = shown(result["measures"]["macro_f1"])
    return [f"{result['counts']['examples']:,}", result["model"], score, f"{seconds:.0f}", f"{peak:,.0f}"]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("path", type=Path, metavar="DATA.NOUN")
    parser.add_argument("sizes", type=int, nargs="*", default=SIZES, metavar="ROWS")
    options = parser.parse_args()
    with ProcessPoolExecutor(1, max_tasks_per_child=1) as pool:
        seconds = pool.submit(read_texts, options.path, max(options.sizes)).result()
        print(f"Reading the texts that were not cached took {seconds:.0f} CPU seconds.\n")
        print("| Rows | Model | Macro-F1 | CPU s | MB |\n" + "|---" * 5 + "|")
        for size in options.sizes:
            for model in (None, "ngram-svm"):
                print(
                    "|", " | ".join(pool.submit(measure, options.path, size, model).result()), "|", flush=True
                )


if __name__ == "__main__":
    main()
