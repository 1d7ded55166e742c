"""How often the intervals of corpus estimates hold, as Markdown tables. Ends with status 1 if a rate is off.

python -m benchmarks.estimates [corpora] [simulated] [designs] [peer] [--draws N] [--seed N]

The part `peer` runs only when named, and needs `ppi-python` on the path.
"""

import argparse
import csv
import os
import sys
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache
from pathlib import Path

import numpy as np

from agreement.stats.arrays import Array
from agreement.stats.estimates.alt_test import no_alt_test
from agreement.stats.estimates.intervals import Strata, corrected_mean, plain_mean
from agreement.stats.estimates.outcomes import Outcomes
from agreement.stats.estimates.report import JudgedSample, estimate_corpus
from agreement.stats.estimates.tally import CorpusTally
from agreement.stats.judgments import encode_judgments
from studies.samples.allocation import allocate

CORPORA = Path(os.environ.get("STANDPOINT_CORPORA") or Path(__file__).parents[2] / "shared" / "corpora")
SAMPLE, ITEMS = 150, 20_000
Random = np.random.Generator


@dataclass(frozen=True)
class Coverage:
    name: str
    covered: float
    covered_alone: float
    width: float
    """The mean width, over that from people alone."""
    worth: float


def draws_of(rng: Random, items: int, size: int, draws: int) -> Array:
    return np.array([rng.choice(items, size, replace=False) for _ in range(draws)])


def coverage(name: str, y: Array, f: Array, drawn: Array, limits: tuple[float, float] = (0, 1)) -> Coverage:
    """Of simple random samples, which are the rows of `drawn`."""
    strata, truth = Strata.counted(np.zeros(drawn.shape[1], int), np.array([len(y)])), y.mean()
    both = corrected_mean(y[drawn], f[drawn], f.mean(), strata, limits), plain_mean(y[drawn], strata, limits)
    (low, high), (least, most) = (one.ends() for one in both)
    width = (high - low).mean() / (most - least).mean()
    held = [((a <= truth) & (truth <= b)).mean() for a, b in ((low, high), (least, most))]
    return Coverage(name, *held, width, width**-2)


def read_corpus(folder: Path, name: str) -> tuple[list[tuple[str, ...]], dict[str, dict[str, str]]]:
    """People's judgments as the columns item, annotator and label, and each model's labels."""
    people, rows = (
        list(csv.reader((folder / f"{name}-{part}.csv").read_text().splitlines()[1:]))
        for part in ("people", "models")
    )
    models: dict[str, dict[str, str]] = {}
    for item, model, label in rows:
        models.setdefault(model, {})[item] = label
    return list(zip(*people, strict=True)), models


def corpus_cases(folder: Path = CORPORA / "model-labels") -> Iterator[tuple[str, Array, Array]]:
    """For every model and every label above 2%: each item's share of people's answers, and the model's."""
    for name in ("cebab", "framing"):
        people, models = read_corpus(folder, name)
        table = encode_judgments(*people)
        votes = table.votes().toarray()
        for label, y in zip(table.labels, (votes / votes.sum(axis=1, keepdims=True)).T, strict=True):
            for model, said in models.items() if y.mean() > 0.02 else ():
                yield (
                    f"{name}, {label}, {model}",
                    y,
                    np.array([said[item] == label for item in table.items]) * 1.0,
                )


def on_corpora(rng: Random, draws: int, folder: Path = CORPORA / "model-labels") -> Iterator[Coverage]:
    drawn = cache(lambda items: draws_of(rng, items, SAMPLE, draws))
    return (coverage(name, y, f, drawn(len(y))) for name, y, f in corpus_cases(folder))


def simulated(rng: Random, draws: int) -> Iterator[Coverage]:
    for size in (20, 60, SAMPLE, 600):
        drawn = draws_of(rng, ITEMS, size, draws)
        for share in (0.025, 0.06, 0.2, 0.5):
            true, luck = rng.random(ITEMS) < share, rng.random(ITEMS)
            people = {"one person": true * 1.0, "three": rng.binomial(3, np.where(true, 0.85, 0.01)) / 3}
            models = {
                "useless": luck < 0.3,
                "wrong on 15%": true ^ (luck < 0.15),
                "wrong on 3%": true ^ (luck < 0.03),
                "misses half": true & (luck < 0.5),
            }
            for who, y in people.items():
                for model, f in models.items():
                    yield coverage(f"{size} items, share {share}, {who}, {model}", y, f * 1.0, drawn)
        for scale, mean in (("even", 4), ("skewed", 1)):
            true = rng.normal(mean, 1.3, ITEMS)
            y = (true + rng.normal(0, 0.5, ITEMS)).round().clip(1, 7)
            for model, f in {
                "useless": rng.random(ITEMS),
                "biased": 0.5 * true + rng.normal(2, 0.3, ITEMS),
            }.items():
                yield coverage(f"{size} items, {scale} scale, {model}", y, f, drawn, (1, 7))


@dataclass(frozen=True)
class DesignRates:
    name: str
    covered: float
    groups_covered: float
    """The worst of the groups, where it has an estimate."""
    groups_estimated: float
    differences_covered: float
    claimed: float
    """The draws in which some difference was called clear."""


def with_designs(rng: Random, draws: int, size: int = 200) -> Iterator[DesignRates]:
    """Four groups of unlike sizes. The model leans another way in each, and leaves a tenth unanswered."""
    outcomes = Outcomes(["against", "favor", "none"])
    group = rng.choice(4, ITEMS, p=[0.5, 0.3, 0.13, 0.07])
    for effect in (0, 0.3):
        luck = np.empty(ITEMS)
        for one in range(4):
            luck[group == one] = rng.permutation(np.linspace(0, 1, (group == one).sum()))
        true = np.where(luck < 0.06, 1, np.where(luck < 0.4 + effect * (group == 1), 0, 2))
        doubt = rng.integers(4, size=ITEMS)
        said = np.where(rng.random(ITEMS) < 0.05 + 0.1 * doubt, group % 3, true)
        labels = [None if rng.random() < 0.1 else outcomes.labels[one] for one in said]
        designs = {
            "simple": (0 * group, np.array([1])),
            "equal by group": (group, np.ones(4)),
            "more where unsure": (doubt, np.array([1, 1.5, 2, 3])),
            "more of rare labels": (said, np.sqrt(np.bincount(said))),
        }
        for name, (stratum, shares) in designs.items():
            words = f"{name}, {'one group 30 points apart' if effect else 'groups alike'}"
            yield _rates(words, rng, draws, size, outcomes, np.eye(3)[true], labels, group, stratum, shares)


def _rates(
    name: str,
    rng: Random,
    draws: int,
    size: int,
    outcomes: Outcomes,
    y: Array,
    labels: list[str | None],
    group: Array,
    stratum: Array,
    shares: Array,
) -> DesignRates:
    tally, names, f = CorpusTally(outcomes, len(shares)), group.astype(str), outcomes.rows(labels)
    tally.add(labels, names.tolist(), stratum)
    members = [np.flatnonzero(stratum == one) for one in range(len(shares))]
    counts = allocate(size, shares.tolist(), [0] * len(shares), list(map(len, members)))
    parts = {"": y} | {one: y[names == one] for one in tally.groups}
    truth = {one: dict(zip(outcomes.labels, part.mean(axis=0), strict=True)) for one, part in parts.items()}
    held: dict[str, list[bool]] = {one: [] for one in [*truth, "differences", "claimed"]}
    for _ in range(draws):
        at = np.concatenate([rng.choice(*one, replace=False) for one in zip(members, counts, strict=True)])
        sample = JudgedSample(y[at], f[at], names[at].tolist(), stratum[at], size)
        result = estimate_corpus(sample, tally, no_alt_test("", 0), grouped=True)
        for one, part in ({"": result} | result["groups"]).items():
            figures = [(entry["estimate"], truth[one][label]) for label, entry in part["shares"].items()]
            held[one] += [got["low"] <= true <= got["high"] for got, true in figures if not got["undefined"]]
        for one in result["differences"]:
            true = truth[one["second"]][one["label"]] - truth[one["first"]][one["label"]]
            held["differences"].append(one["estimate"]["low"] <= true <= one["estimate"]["high"])
        held["claimed"].append(any(one["clear"] for one in result["differences"]))
    rates, groups = {key: float(np.mean(one)) for key, one in held.items()}, tally.groups
    estimated = sum(len(held[one]) for one in groups) / (draws * y.shape[1] * len(groups))
    return DesignRates(
        name, rates[""], min(rates[one] for one in groups), estimated, rates["differences"], rates["claimed"]
    )


def beside_peer(rng: Random, draws: int) -> Iterator[str]:
    """`ppi-python` infers to an endless population, with Wald's interval. So the corpus is taken 50 times."""
    from ppi_py import ppi_mean_ci, ppi_mean_pointestimate

    for name, y, f in corpus_cases():
        apart, widths, corpus = [], [], np.tile(f, 50)
        strata = Strata.counted(np.zeros(SAMPLE, int), np.array([len(corpus)]))
        for at in draws_of(rng, len(y), SAMPLE, draws):
            ours, given = (
                corrected_mean(y[at][None], f[at][None], f.mean(), strata),
                (y[at], f[at], np.delete(corpus, at)),
            )
            (low, high), (least, most) = ours.ends(), ppi_mean_ci(*given, alpha=0.05)
            apart.append(np.abs(ours.value - ppi_mean_pointestimate(*given)))
            widths.append((high - low) / (most - least))
        yield f"| {name} | {100 * np.mean(apart):.2f} | {np.median(widths):.2f} |"


def main() -> int:
    parser = argparse.ArgumentParser(prog="python -m benchmarks.estimates", description=__doc__)
    parser.add_argument("part", nargs="*", default=["corpora", "simulated", "designs"])
    parser.add_argument("--draws", type=int, default=1000)
    parser.add_argument("--seed", type=int, default=0)
    options = parser.parse_args()
    rng, missed = np.random.default_rng(options.seed), 0
    for part, measure, least, most, widest in (
        ("corpora", on_corpora, 0.93, 0.98, 1.03),
        ("simulated", simulated, 0.9, 1, 1.15),
    ):
        if part in options.part:
            print(f"\n| {part} | Covered | People alone | Width | Worth |\n|---|---|---|---|---|")
            for one in measure(rng, options.draws):
                off = bool(not least <= one.covered <= most or one.width > widest)
                missed += off
                cells = f"{one.covered:.1%} | {one.covered_alone:.1%} | {one.width:.3f} | {one.worth:.2f}"
                print(f"| {one.name}{' **missed**' * off} | {cells} |")
    if "designs" in options.part:
        print("\n| Design | Covered | Worst group | Groups estimated | Differences covered | Any claimed |")
        print("|---|---|---|---|---|---|")
        for rates in with_designs(rng, options.draws):
            name, *cells = vars(rates).values()
            missed += min(rates.covered, rates.groups_covered, rates.differences_covered) < 0.92
            missed += "alike" in name and rates.claimed > 0.06
            print(f"| {name} | {' | '.join(f'{cell:.1%}' for cell in cells)} |", flush=True)
    if "peer" in options.part:
        print(
            "\n| Against ppi-python | Points apart | Width |\n|---|---|---|", *beside_peer(rng, 30), sep="\n"
        )
    return int(missed > 0)


if __name__ == "__main__":
    sys.exit(main())
