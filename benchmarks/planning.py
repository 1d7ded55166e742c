"""Whether the planner's forecasts come true, and whether 95% intervals hold the truth.

    python -m benchmarks.planning [--only femhate|intervals] [--studies 300] [--corpora FOLDER]

The simulated crowds follow none of Standpoint's models: what people perceive has normal noise, a tenth of them
click at random, and they fall into two groups whose views differ.
"""

import argparse
import csv
import os
import sys
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import numpy as np
from scipy.special import ndtr

from agreement import stats
from agreement.stats.rounds import forecast

CORPORA = Path(os.environ.get("STANDPOINT_CORPORA") or Path(__file__).parents[2] / "shared" / "corpora")
QUARTERS = 10
MOST_OFF = 0.03
COVERED = (0.90, 0.98)
NOISE, DIVIDE, CLICKERS = 0.5, 0.3, 0.1
LEVELS = {"nominal": [-0.4, 0.6], "ordinal": [-1.2, -0.4, 0.4, 1.2], "interval": [-1.2, -0.4, 0.4, 1.2]}
Result = tuple[str, bool]


class Crowd:
    """Items with a standard normal quality, which the two groups see shifted in opposite directions.

    A `fresh` crowd is drawn at random, so its mix varies. Otherwise it has exactly the population's.
    """

    def __init__(self, items: int, people: int, seed: int, *, fresh: bool = False) -> None:
        self.rng = rng = np.random.default_rng(seed)
        self.quality, self.shift = rng.normal(size=items), rng.normal(0, DIVIDE, items)
        number = rng.integers(20, size=people) if fresh else np.arange(people) % 20
        self.side, self.clicks = np.where(number % 2, 1, -1), number < 20 * CLICKERS
        self.items = np.array([f"i{one:06}" for one in range(items)])
        self.people = np.array([f"p{one}" for one in range(people)])

    def deal(self, units: int, each: int) -> tuple[np.ndarray, np.ndarray]:
        who = np.argsort(self.rng.random((units, len(self.people))), axis=1)[:, :each]
        return np.repeat(np.arange(units), each), who.ravel()

    def perceive(self, item: np.ndarray, who: np.ndarray) -> np.ndarray:
        return self.quality[item] + self.side[who] * self.shift[item] + self.rng.normal(0, NOISE, item.shape)

    def judge(self, each: int, cuts: list[float], labels: list[str]) -> tuple[list[str], ...]:
        item, who = self.deal(len(self.items), each)
        said = np.digitize(self.perceive(item, who), cuts)
        said = np.where(self.clicks[who], self.rng.integers(len(labels), size=len(who)), said)
        return self.items[item].tolist(), self.people[who].tolist(), np.array(labels)[said].tolist()

    def label(self, each: int, level: str) -> tuple[list[str], ...]:
        return self.judge(each, LEVELS[level], [str(one) for one in range(len(LEVELS[level]) + 1)])

    def vote(self, each: int) -> tuple[list[str], ...]:
        return self.judge(each, [0], ["disagree", "agree"])

    def share_agreeing(self) -> np.ndarray:
        careful = (ndtr((self.quality + self.shift) / NOISE) + ndtr((self.quality - self.shift) / NOISE)) / 2
        return (1 - CLICKERS) * careful + CLICKERS / 2

    def rank(self, each: int) -> tuple[list[Any], ...]:
        """Twice as many tuples of four as there are items."""
        design = np.concatenate([self.rng.permutation(len(self.items)).reshape(-1, 4) for _ in range(8)])
        unit, who = self.deal(len(design), each)
        shown, row = design[unit], np.arange(len(unit))
        felt = self.perceive(shown, who[:, None])
        felt = np.where(self.clicks[who, None], self.rng.random(felt.shape), felt)
        picks = (self.items[shown[row, pick]].tolist() for pick in (felt.argmax(axis=1), felt.argmin(axis=1)))
        return self.items[shown].tolist(), *picks, self.people[who].tolist()


def column(rows: list[dict[str, Any]], key: str) -> np.ndarray:
    return np.array([row[key] for row in rows])


def covered(name: str, hits: list[Any]) -> Result:
    share = float(np.mean(hits))
    return f"{name}: {share:.1%}", COVERED[0] <= share <= COVERED[1]


def at(found: dict[str, Any], per_unit: int) -> tuple[float, ...]:
    return tuple(found[part][found["per_unit"].index(per_unit)] for part in ("value", "low", "high"))


def split_half(report: dict[str, Any]) -> float:
    return report["measures"]["split_half"]["value"]


def femhate(corpora: Path, quarters: int = QUARTERS) -> Iterator[Result]:
    def votes(rows: list[dict[str, str]]) -> list[list[Any]]:
        return [[row[key] for row in rows] for key in ("item", "annotator", "label")]

    def choices(rows: list[dict[str, str]]) -> list[list[Any]]:
        tuples = [[row[f"item{place}"] for place in range(1, 5)] for row in rows]
        return [tuples, *([row[key] for row in rows] for key in ("best", "worst", "annotator"))]

    # The design has 600 tuples of 4 over 400 items, of which a quarter of the answers misses some.
    for name, columns, report, predict, depth, design in (
        ("agreement", votes, stats.agreement_report, forecast.agreement_forecast, 80, {}),
        ("bws", choices, stats.bws_report, forecast.bws_forecast, 8, {"tuples_with_item": 6}),
    ):
        with (corpora / "femhate" / f"{name}.csv").open(encoding="utf-8", newline="") as file:
            rows = list(csv.DictReader(file))
        truth = split_half(report(*columns(rows)))
        for part, keys in (("people", column(rows, "annotator")), ("judgments", np.arange(len(rows)))):
            names, found = np.unique(keys), []
            for seed in range(quarters):
                kept = np.isin(keys, np.random.default_rng(seed).permutation(names)[: len(names) // 4])
                quarter = [row for row, keep in zip(rows, kept, strict=True) if keep]
                found.append(at(predict(*columns(quarter), **design), depth))
            value, low, high = np.array(found).T
            off, inside = np.abs(value - truth).max(), np.sum((low <= truth) & (truth <= high))
            yield (
                f"{name}, a quarter of the {part}: {value.min():.3f} to {value.max():.3f} against {truth:.3f}, "
                f"at most {off:.3f} off; inside the band {inside} of {quarters} times",
                off <= MOST_OFF,
            )


def intervals(studies: int) -> Iterator[Result]:
    for level in LEVELS:
        question = stats.Question(level=level)
        truth = stats.krippendorff_alpha(*Crowd(100_000, 40, 2**31).label(5, level), question)["value"]
        for items, fresh in ((50, False), (500, False), *([(50, True), (500, True)] * (level == "nominal"))):
            crowds = (Crowd(items, 40, seed, fresh=fresh) for seed in range(studies))
            found = [stats.krippendorff_alpha(*crowd.label(5, level), question) for crowd in crowds]
            name = f"{level} α, {items} items × 5 of 40 people{', a fresh crowd each time' * fresh}"
            yield covered(name, [one["low"] <= truth <= one["high"] for one in found])
    for people in (10, 40, 80):
        hits = []
        for seed in range(studies // 3):
            crowd = Crowd(100, people, seed, fresh=True)
            scored, share = stats.agreement_scores(*crowd.vote(people)), crowd.share_agreeing()
            hits.append(
                (column(scored, "share_agree_low") <= share) & (share <= column(scored, "share_agree_high"))
            )
        yield covered(f"share_agree, {people} people", hits)
    for each in (1, 4, 8):
        hits = []
        for seed in range(studies // 15):
            crowd = Crowd(400, 40, seed, fresh=True)
            scored = stats.bws_scores(*crowd.rank(each))
            score, low, high = (column(scored, f"model_score{end}") for end in ("", "_low", "_high"))
            true = (crowd.quality - crowd.quality.mean()) / crowd.quality.std() * score.std() + score.mean()
            hits.append((low <= true) & (true <= high))
        yield covered(f"standardised model_score, 400 items, {8 * each} appearances", hits)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("--only", choices=["femhate", "intervals"])
    parser.add_argument("--studies", type=int, default=300)
    parser.add_argument("--corpora", type=Path, default=CORPORA)
    options, missed = parser.parse_args(), False
    parts = {
        "femhate": femhate(options.corpora),
        "intervals": intervals(options.studies),
    }
    for name in [options.only] if options.only else parts:
        for line, met in parts[name]:
            print(f"{line} {'met' if met else 'MISSED'}", flush=True)
            missed |= not met
    sys.exit(missed)


if __name__ == "__main__":
    main()
