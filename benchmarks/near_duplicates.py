"""The recall and the speed of the search for near-duplicates: python -m benchmarks.near_duplicates

Recall is the share of similar pairs that end in one group. The corpora's own pairs come from comparing every text
with every other. Planted pairs are a text and a copy that has been edited until it only just reaches the threshold.
"""

import argparse
import csv
import json
import time
from collections import Counter
from random import Random
from xml.etree import ElementTree

import numpy as np
from rapidfuzz import process
from rapidfuzz.distance import Levenshtein

from studies.preparation.near_duplicates import group_near_duplicates
from tests.corpora import ROOT
from tests.support.similar_texts import EDITS, STYLES, planted, prose, scattered

COLUMNS = {
    "semeval2016-stance/train.csv": "text",
    "semeval2016-stance/test.csv": "text",
    "nuanced-assertions/items.csv": "text",
    "femhate/items.csv": "text",
    "refugee-hate/german hatespeech refugees.csv": "Tweet",
}
LONG_TEXTS_FEWER = 10


def real_texts() -> list[str]:
    texts = []
    for name, column in COLUMNS.items():
        with (ROOT / name).open(encoding="utf-8", newline="") as file:
            texts += [row[column] for row in csv.DictReader(file)]
    for path in (ROOT / "hs-brexit").glob("*.json"):
        texts += [row["text"] for row in json.loads(path.read_bytes()).values()]
    comments = ElementTree.parse(ROOT / "death-penalty/sub_stance_death_penalty_corpus.xml").iter("text")
    return sorted({*texts, *(" ".join((one.text or "").split()) for one in comments)} - {""})


def own_pairs(texts: list[str], threshold: float) -> str:
    groups, found = group_near_duplicates(texts, threshold), []
    for start in range(0, len(texts), 500):
        similar = process.cdist(
            texts[start : start + 500],
            texts[start:],
            scorer=Levenshtein.normalized_similarity,
            score_cutoff=threshold - 1e-6,
        )
        found += [
            groups[start + one] == groups[start + other] for one, other in np.argwhere(np.triu(similar, 1))
        ]
    return f"{sum(found):,} of {len(found):,}"


def planted_pairs(rng: Random, texts: list[str], count: int, threshold: float) -> str:
    pairs = planted(rng, texts, min(count, len(texts)), threshold)
    groups = group_near_duplicates([*texts, *(copy for _, copy in pairs)], threshold)
    missed = Counter(
        EDITS[n % len(EDITS)].__name__.replace("_", " ")
        for n, (place, _) in enumerate(pairs)
        if groups[place] != groups[len(texts) + n]
    )
    misses = "".join(f"; {number} missed with edits {name}" for name, number in missed.items())
    return f"{1 - missed.total() / len(pairs):.1%} of {len(pairs):,}{misses}"


def measure_recall(size: int, threshold: float) -> None:
    print(f"Recall at {threshold}")
    rng, real = Random(0), real_texts()
    print(f"  {'corpora, own pairs':26}{len(real):8,} texts  {own_pairs(real, threshold)}")
    print(f"  {'corpora':26}{len(real):8,} texts  {planted_pairs(rng, real, 2000, threshold)}", flush=True)
    for name, make in STYLES.items():
        fewer = LONG_TEXTS_FEWER if "long" in name else 1
        texts = [make(rng) for _ in range(size // fewer)]
        print(
            f"  {name:26}{len(texts):8,} texts  {planted_pairs(rng, texts, 2000 // fewer, threshold)}",
            flush=True,
        )


def measure_growth(size: int) -> None:
    print("CPU seconds at 0.85, for a tenth of the texts and for all")
    rng, original = Random(0), prose(Random(1), 200)
    styles = {name: STYLES[name] for name in ("posts", "posts from one template", "long texts")}
    group_near_duplicates(["loads", "the libraries"])
    for name, make in (styles | {"copies of one post": lambda rng: scattered(rng, original, 12)}).items():
        texts, seconds = [make(rng) for _ in range(size // (LONG_TEXTS_FEWER if "long" in name else 1))], []
        for count in (len(texts) // 10, len(texts)):
            start = time.process_time()
            group_near_duplicates(texts[:count])
            seconds.append(time.process_time() - start)
        few, many = seconds
        print(f"  {name:26}{len(texts):8,} texts {few:6.2f} {many:6.2f} {many / few:5.1f}×", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser("python -m benchmarks.near_duplicates", description=__doc__)
    parser.add_argument("--size", type=int, default=50_000, help="The number of made-up short texts.")
    parser.add_argument("--thresholds", type=float, nargs="*", default=[0.85])
    options = parser.parse_args()
    measure_growth(options.size)
    for threshold in options.thresholds:
        measure_recall(options.size, threshold)


if __name__ == "__main__":
    main()
