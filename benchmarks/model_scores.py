"""How often the intervals of a model's scores miss, and the comparison of two is wrong, on simulated labels.

Run `python -m benchmarks.model_scores`.
"""

from collections import Counter

import numpy as np

from agreement.stats.accuracy.scores import AgainstGold, compare_against_gold, score_against_gold
from agreement.stats.arrays import Array

LABELS, SHARES = ["a", "b", "c"], [0.6, 0.3, 0.1]
RUNS = 1000


def made_up(rng: np.random.Generator, items: int, *accuracies: float) -> tuple[Array, list[Array]]:
    """Gold and each model's labels. Half of the items are equally hard for all the models."""
    gold, hardness, alike = rng.choice(3, items, p=SHARES), rng.random(items), rng.random(items) < 0.5
    wrong = [np.where(alike, hardness, rng.random(items)) > accuracy for accuracy in accuracies]
    return gold, [(gold + one * rng.integers(1, 3, items)) % 3 for one in wrong]


def table_of(gold: Array, said: Array, weights: Array | None = None) -> AgainstGold:
    """-1 is no answer."""
    rows = np.vstack([np.eye(3), np.full(3, np.nan)])
    return AgainstGold(LABELS, rows[gold], rows[said], np.ones(len(gold)) if weights is None else weights)


def comparisons(design: str, items: int, lead: float, runs: int = RUNS) -> Counter[str]:
    """The share of each verdict. The first model leads by that much accuracy, or twice that in its errors' SD."""
    rng, levels = np.random.default_rng([items, round(100 * lead)]), Counter[str]()
    for _ in range(runs):
        gold, said = made_up(rng, items, 0.7 + lead, 0.7)
        tables = [
            table_of(gold, one, np.array([1.0, 0.5, 0.2])[gold] if design == "weighted" else None)
            for one in said
        ]
        if design == "scale":
            scores = rng.normal(size=(items, 1))
            tables = [
                AgainstGold([], scores, scores + rng.normal(0, spread, (items, 1)), np.ones(items))
                for spread in (1 - 2 * lead, 1)
            ]
        found = compare_against_gold(tables[0], tables[1])
        f1 = found["macro_f1_difference"]
        levels.update(
            [found["level"], *["macro F1 differs"] * (not (f1["low"] or 0) <= 0 <= (f1["high"] or 0))]
        )
    return Counter({level: count / runs for level, count in levels.items()})  # type: ignore[misc]


def coverage(items: int, accuracy: float, runs: int = RUNS) -> dict[str, float]:
    rng, shares = np.random.default_rng(items), np.array(SHARES)
    given = shares * accuracy + (1 - shares) * (1 - accuracy) / 2
    f1 = 2 * shares * accuracy / (shares + given)
    truths, covered = (
        {"accuracy": accuracy, "macro F1": f1.mean(), "rarest label's F1": f1[2]},
        Counter[str](),
    )
    for run in range(runs):
        gold, [said] = made_up(rng, items, accuracy)
        found = score_against_gold(table_of(gold, said), run)
        figures = (found["accuracy"], found["macro_f1"], found["labels"][2]["f1"])
        for (name, truth), one in zip(truths.items(), figures, strict=True):
            covered[name] += (one["low"] or 0) <= truth <= (one["high"] or 1)
    return {name: count / runs for name, count in covered.items()}


def main() -> None:
    for items in (50, 150):
        for accuracy in (0.7, 0.95):
            print(f"Covered, {items} items, accuracy {accuracy}:", coverage(items, accuracy))
        for design in ("labels", "weighted", "scale"):
            for lead in (0, 0.15):
                print(
                    f"Verdicts, {items} items, {design}, lead {lead}:", dict(comparisons(design, items, lead))
                )


if __name__ == "__main__":
    main()
