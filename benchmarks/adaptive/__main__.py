"""Quality against judgments, for adaptive and fixed designs, through the real assignment code on SQLite.

    python -m benchmarks.adaptive [--only best-worst|labels|agreement] [--seeds 10] [--first-seed 0] [--plot FILE]

The reported figures are those of the seeds from 0. Try changes on `--first-seed 100`.
"""

import argparse
import os
import sys
from collections import defaultdict
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path
from typing import Any, NamedTuple

import django
import numpy as np

from benchmarks.adaptive import crowds
from benchmarks.planning import CORPORA

Results = dict[tuple[str, Any], dict[str, list[float]]]
"""By design and point: each figure's value for each seed."""


class Trial(NamedTuple):
    method: str
    name: str
    crowd: Callable[[int], crowds.Crowd]
    quality: str


def trials(corpora: Path) -> list[Trial]:
    rankers = partial(crowds.Rankers, corpora=corpora)
    replay, simulated = "femhate replayed", "two groups, simulated"
    return [
        Trial("best-worst", "one view, simulated", partial(rankers, kinship=1), "r"),
        Trial("best-worst", simulated, partial(rankers, kinship=0.5), "r"),
        Trial("labels", simulated, partial(crowds.Labellers, items=400), "accuracy"),
        Trial("labels", replay, partial(crowds.ReplayedLabellers, corpora=corpora, items=400), "accuracy"),
        Trial("agreement", simulated, partial(crowds.Voters, items=60), "widest ±"),
        Trial("agreement", replay, partial(crowds.ReplayedVoters, corpora=corpora, items=60), "widest ±"),
    ]


def measure(trial: Trial, seeds: range) -> Results:
    from benchmarks.adaptive import designs

    results: Results = defaultdict(lambda: defaultdict(list))
    for seed in seeds:
        for design, point, figures in getattr(designs, trial.method.replace("-", "_"))(
            trial.crowd(seed), seed
        ):
            for name, value in figures.items():
                results[design, point][name].append(value)
    return results


def targets(trial: Trial, results: Results) -> Iterator[tuple[str, bool]]:
    def against(ours: tuple[str, Any], theirs: tuple[str, Any]) -> tuple[str, bool]:
        gain = np.subtract(results[ours][trial.quality], results[theirs][trial.quality])
        said = f"{gain.mean():+.4f} ({gain.min():+.4f} to {gain.max():+.4f} over the seeds)"
        return f"{ours[0]} ({ours[1]}) against {theirs[0]} ({theirs[1]}): {said}", gain.mean() >= 0

    def covered(point: tuple[str, Any]) -> tuple[str, bool]:
        share = np.mean(results[point]["covered"])
        return (
            f"{point[0]} ({point[1]}): intervals hold the truth {share:.1%} of the time",
            0.9 <= share <= 0.98,
        )

    if trial.method == "best-worst":
        yield against(("Adaptive", 1600), ("Classic, counted", 8))
        yield covered(("Adaptive", 1600))
    elif trial.method == "labels":
        yield against(("Adaptive", 3.25), ("Fixed", 5))
    else:
        yield covered(("Adaptive", 0.15))


def plot(measured: dict[Trial, Results], path: Path) -> None:
    from matplotlib.figure import Figure

    names = {
        "r": "r with the truth",
        "accuracy": "Accuracy of the majority",
        "widest ±": "Widest interval, ±",
    }
    styles = {"Adaptive": ("#0072b2", "o-"), "Classic, weighted model": ("#999999", "^--")}
    styles["Fixed, each tuple once"] = ("#009e73", "D")
    figure = Figure((3.6 * len(measured) / 2, 5.6), layout="constrained")
    cells = figure.subplots(2, len(measured) // 2, squeeze=False).T.flat
    for axes, (trial, results) in zip(cells, measured.items(), strict=True):
        for design in sorted({design for design, _ in results}):
            points = [figures for (name, _), figures in results.items() if name == design]
            points.sort(key=lambda figures: np.mean(figures["judgments"]))
            x, y = (np.array([one[key] for one in points]) for key in ("judgments", trial.quality))
            colour, line = styles.get(design, ("#d55e00", "s-"))
            axes.plot(x.mean(axis=1), y.mean(axis=1), line, color=colour, markersize=3.5, label=design)
            axes.fill_between(x.mean(axis=1), y.min(axis=1), y.max(axis=1), color=colour, alpha=0.15, lw=0)
        axes.set_title(f"{trial.method.capitalize().replace('-', '–')}: {trial.name}", fontsize=10)
        axes.set(xlabel="Judgments", ylabel=names[trial.quality])
        axes.spines[["top", "right"]].set_visible(False)
        axes.legend(frameon=False, fontsize=8)
    figure.savefig(path, dpi=100)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("--only", choices=["best-worst", "labels", "agreement"])
    parser.add_argument("--seeds", type=int, default=10)
    parser.add_argument("--first-seed", type=int, default=0)
    parser.add_argument("--corpora", type=Path, default=CORPORA)
    parser.add_argument("--plot", type=Path)
    options = parser.parse_args()
    os.environ |= {"DJANGO_SETTINGS_MODULE": "tests.settings"}
    os.environ.pop("DATABASE_URL", None)
    django.setup()
    from django.conf import settings
    from django.core.management import call_command

    settings.ALLOWED_HOSTS = ["testserver"]
    call_command("migrate", verbosity=0)
    measured, missed = {}, False
    for trial in trials(options.corpora):
        if options.only in (None, trial.method):
            results = measured[trial] = measure(
                trial, range(options.first_seed, options.first_seed + options.seeds)
            )
            print(f"\n{trial.method}: {trial.name}; means of {options.seeds} seeds")
            for (design, point), figures in sorted(results.items(), key=lambda row: row[0][0]):
                said = ", ".join(f"{name} {np.mean(values):.4g}" for name, values in figures.items())
                print(f"  {design} ({point}): {said}")
            for line, met in targets(trial, results):
                print(f"{line} {'met' if met else 'MISSED'}", flush=True)
                missed |= not met
    if options.plot:
        plot(measured, options.plot)
    sys.exit(missed)


if __name__ == "__main__":
    main()
