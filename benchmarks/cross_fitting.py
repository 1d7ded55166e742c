"""How often the intervals hold when the model has learned from the sample. Ends with status 1 if a rate is off.

python -m benchmarks.cross_fitting [--draws N] [--seed N]

Each draw takes 150 of SemEval 2016's tweets on feminism, trains the n-gram model on them, cross-fitted, labels all
tweets, and estimates the labels' shares.
"""

import argparse
import csv
import sys
import time
from collections import Counter

import numpy as np

from agreement import stats
from benchmarks.estimates import CORPORA, SAMPLE
from classifiers.estimators.cross_fitting import FoldModels
from classifiers.estimators.features.term_index import sharing_terms
from classifiers.estimators.problems import pose
from classifiers.estimators.recipe import Recipe

SOURCES = ("estimate", "people_alone")


def feminism_tweets() -> list[dict[str, str]]:
    rows: list[dict[str, str]] = []
    for part in ("train", "test"):
        with (CORPORA / "semeval2016-stance" / f"{part}.csv").open(encoding="utf-8", newline="") as file:
            rows += (row for row in csv.DictReader(file) if row["target"] == "Feminist Movement")
    return rows


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--draws", type=int, default=1000)
    parser.add_argument("--seed", type=int, default=0)
    options, rows = parser.parse_args(), feminism_tweets()
    rng, ids = np.random.default_rng(options.seed), [row["item"] for row in rows]
    truth = {label: count / len(rows) for label, count in Counter(row["label"] for row in rows).items()}
    sums: Counter[tuple[str, str, str]] = Counter()
    with sharing_terms():
        for _ in range(options.draws):
            sample = [rows[at] for at in rng.choice(len(rows), SAMPLE, replace=False)]
            said = FoldModels(pose(sample, Recipe("ngram-svm"))).answer(rows)
            judged, labels = ([row[name] for row in sample] for name in ("item", "label"))
            predictions = {item: label for item, (label, _) in zip(ids, said, strict=True)}
            shares = stats.corpus_estimates(judged, ["gold"] * SAMPLE, labels, predictions)["shares"]
            for label, share in truth.items():
                for source in SOURCES:
                    low, high = (shares[label][source][end] for end in ("low", "high"))  # type: ignore[literal-required]
                    sums[label, source, "covered"] += low <= share <= high
                    sums[label, source, "width"] += high - low
                for source in ("estimate", "model_alone"):
                    sums[label, source, "value"] += shares[label][source]["value"]  # type: ignore[literal-required]
    mean = {key: total / options.draws for key, total in sums.items()}
    print(
        f"{options.draws:,} draws of {SAMPLE} from {len(rows)} tweets, in {time.process_time():.0f} s of CPU time\n"
    )
    print("| Label | Truth | Model alone | Estimate | Covered | People alone | Width, against theirs |")
    print("|---|--:|--:|--:|--:|--:|--:|")
    for label, share in sorted(truth.items()):
        rates = [share, mean[label, "model_alone", "value"], mean[label, "estimate", "value"]]
        rates += [mean[label, source, "covered"] for source in SOURCES]
        width = mean[label, "estimate", "width"] / mean[label, "people_alone", "width"]
        print(f"| {label} | {' | '.join(f'{rate:.1%}' for rate in rates)} | {width:.2f} |")
    sys.exit(not all(0.93 <= mean[label, "estimate", "covered"] <= 0.98 for label in truth))


if __name__ == "__main__":
    main()
