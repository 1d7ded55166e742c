"""The statistics against their peers, on a million simulated judgments.

    python -m benchmarks.measurement [--items 200000] [--runs 5] [--peer-python PYTHON]

Each contestant runs in a fresh process that reads the same file, so that its peak memory is its own.
They take turns, and each figure is the median of the runs, with their range.
Crowd-Kit is no dependency of the project: --peer-python names an interpreter that has it, with pandas.
"""

import argparse
import csv
import json
import os
import resource
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from concurrent.futures import ProcessPoolExecutor
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np

LABELS = np.array(["against", "favor", "none"])
ANNOTATORS = 500
PER_ITEM = 5
ROOT = Path(__file__).parents[1]
RSS_PER_MEGABYTE = 1e6 if sys.platform == "darwin" else 1e3
Work = Callable[[], Any]
Run = dict[str, Any]


def simulate(items: int, seed: int = 0) -> tuple[list[str], list[str], list[str], np.ndarray]:
    """Annotators of mixed skill, a tenth of whom click at random. Returns the columns and the truth."""
    rng = np.random.default_rng(seed)
    truth = rng.choice(3, items, p=[0.5, 0.3, 0.2])
    skill = np.where(np.arange(ANNOTATORS) % 10 == 0, 0, np.linspace(0.4, 0.95, ANNOTATORS))
    steps = rng.integers(1, ANNOTATORS // PER_ITEM, (items, PER_ITEM)).cumsum(axis=1)
    who = ((rng.integers(ANNOTATORS, size=(items, 1)) + steps) % ANNOTATORS).ravel()
    item = np.repeat(np.arange(items), PER_ITEM)
    said = np.where(rng.random(len(who)) < skill[who], truth[item], rng.integers(3, size=len(who)))
    order = rng.permutation(len(who))
    names = [f"t{one:07}" for one in item[order]], [f"w{one:03}" for one in who[order]]
    return *names, LABELS[said[order]].tolist(), LABELS[truth]


def read(path: Path) -> tuple[list[str], list[str], list[str]]:
    items, annotators, labels = [], [], []
    with path.open(newline="") as file:
        for row in csv.DictReader(file):
            items.append(row["item"])
            annotators.append(row["annotator"])
            labels.append(row["label"])
    return items, annotators, labels


def dict_reader(path: Path) -> Work:
    def work() -> int:
        with path.open(newline="") as file:
            return sum(1 for _ in csv.DictReader(file))

    return work


def our_alpha(path: Path) -> Work:
    from agreement.stats import krippendorff_alpha

    columns = read(path)
    return lambda: krippendorff_alpha(*columns)["value"]


def peer_alpha(path: Path) -> Work:
    import krippendorff

    item, who, said = (np.unique(column, return_inverse=True)[1] for column in read(path))
    matrix = np.full((who.max() + 1, item.max() + 1), np.nan)
    matrix[who, item] = said
    return lambda: krippendorff.alpha(matrix, level_of_measurement="nominal")


def our_dawid_skene(path: Path) -> Work:
    from agreement.stats import dawid_skene_labels

    columns = read(path)
    return lambda: [row["model_label"] for row in dawid_skene_labels(*columns)]


def peer_dawid_skene(path: Path) -> Work:
    import pandas as pd
    from crowdkit.aggregation import DawidSkene

    frame = pd.DataFrame(dict(zip(("task", "worker", "label"), read(path), strict=True)))
    return lambda: DawidSkene().fit_predict(frame).sort_index().tolist()


CONTESTANTS = {
    one.__name__: one for one in (dict_reader, our_alpha, peer_alpha, our_dawid_skene, peer_dawid_skene)
}


def run_here(name: str, path: Path) -> None:
    work = CONTESTANTS[name](path)
    wall, cpu = time.perf_counter(), time.process_time()
    result = work()
    wall, cpu = time.perf_counter() - wall, time.process_time() - cpu
    megabytes = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / RSS_PER_MEGABYTE
    print(json.dumps({"wall": wall, "cpu": cpu, "megabytes": megabytes, "result": result}))


def run(name: str, path: Path, python: str = sys.executable) -> Run:
    command = [python, "-m", "benchmarks.measurement", "--run", name, str(path)]
    done = subprocess.run(command, cwd=ROOT, check=True, stdout=subprocess.PIPE)
    return json.loads(done.stdout)


def run_command(path: Path) -> Run:
    """The whole of `analyze --json`, from the interpreter's start to the last byte written."""
    command = [sys.executable, "manage.py", "analyze", str(path), "--kind", "labels", "--json", "-v", "0"]
    start = time.perf_counter()
    with path.with_suffix(".json").open("wb") as output:
        environment = {**os.environ, "STANDPOINT_DATA": str(path.parent)}
        process = subprocess.Popen(command, cwd=ROOT, env=environment, stdout=output)
        _, status, usage = os.wait4(process.pid, 0)
    if status:
        sys.exit("analyze failed.")
    found = {"wall": time.perf_counter() - start, "cpu": usage.ru_utime + usage.ru_stime}
    return found | {"megabytes": usage.ru_maxrss / RSS_PER_MEGABYTE}


def in_turns(runs: int, contestants: dict[str, Callable[[], Run]]) -> list[list[Run]]:
    """Each contestant's runs. Taking turns, they meet the same load on the machine."""
    turns = [[contestant() for contestant in contestants.values()] for _ in range(runs)]
    found = [list(own) for own in zip(*turns, strict=True)]
    for name, own in zip(contestants, found, strict=True):
        wall, cpu, megabytes = (spread([one[key] for one in own]) for key in ("wall", "cpu", "megabytes"))
        print(f"{name:22} {wall} s, {cpu} s CPU, {megabytes} MB", flush=True)
    return found


def spread(values: list[float]) -> str:
    return f"{statistics.median(values):.4g} ({min(values):.4g} to {max(values):.4g})"


def cpu_ratios(one: list[Run], other: list[Run]) -> list[float]:
    return [first["cpu"] / second["cpu"] for first, second in zip(one, other, strict=True)]


def write(folder: str, items: int) -> tuple[Path, np.ndarray]:
    *columns, truth = simulate(items)
    path = Path(folder) / f"{items}.csv"
    with path.open("w", newline="") as file:
        csv.writer(file).writerows([("item", "annotator", "label"), *zip(*columns, strict=True)])
    return path, truth


def judge(claim: str, found: list[float], most: float) -> bool:
    met = statistics.median(found) <= most
    print(f"  {claim}: {spread(found)}, at most {most:.3g}: {'met' if met else 'MISSED'}")
    return met


def compare_alpha(path: Path, runs: int) -> list[bool]:
    ours, peer = in_turns(runs, {name: partial(run, name, path) for name in ("our_alpha", "peer_alpha")})
    return [
        judge("α with its interval / krippendorff's bare value, CPU", cpu_ratios(ours, peer), 1),
        judge("difference in α", [abs(ours[0]["result"] - peer[0]["result"])], 1e-9),
    ]


def compare_command(path: Path, tenth: Path, runs: int) -> list[bool]:
    contestants: dict[str, Callable[[], Run]] = {
        "dict_reader": partial(run, "dict_reader", path),
        "analyze --json": partial(run_command, path),
        "the same on a tenth": partial(run_command, tenth),
    }
    reading, whole, small = in_turns(runs, contestants)
    return [
        judge("analyze / csv.DictReader, CPU", cpu_ratios(whole, reading), 10),
        judge("analyze / a tenth of the file, CPU", cpu_ratios(whole, small), 11),
        judge("peak memory, GB", [one["megabytes"] / 1000 for one in whole], 1),
    ]


def compare_dawid_skene(path: Path, truth: np.ndarray, runs: int, peer_python: str | None) -> list[bool]:
    def scored(name: str, python: str) -> Run:
        found = run(name, path, python)
        return found | {"result": np.mean(truth == np.array(found["result"]))}

    pythons = {"our_dawid_skene": sys.executable, "peer_dawid_skene": peer_python}
    found = in_turns(
        runs, {name: partial(scored, name, python) for name, python in pythons.items() if python}
    )
    if not peer_python:
        print("  Crowd-Kit was not run: give --peer-python.")
        return []
    ours, peer = found
    print(f"  accuracy: {ours[0]['result']:.4f}, and Crowd-Kit's {peer[0]['result']:.4f}")
    print(f"  times as fast as Crowd-Kit: {spread(cpu_ratios(peer, ours))}")
    return [
        judge("Dawid–Skene / Crowd-Kit, CPU", cpu_ratios(ours, peer), 1 / 15),
        judge("accuracy lost", [peer[0]["result"] - ours[0]["result"]], 0.001),
    ]


def compare(items: int, runs: int, peer_python: str | None) -> bool:
    with tempfile.TemporaryDirectory() as folder:
        # A child inherits its parent's peak memory, so this process must stay small.
        with ProcessPoolExecutor(1) as writer:
            (path, truth), (tenth, _) = writer.map(write, [folder] * 2, [items, items // 10])
        print(f"{items:,} items with {PER_ITEM} judgments each; medians of {runs} runs", flush=True)
        met = compare_alpha(path, runs) + compare_command(path, tenth, runs)
        return all(met + compare_dawid_skene(path, truth, runs, peer_python))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("--items", type=int, default=200_000)
    parser.add_argument("--runs", type=int, default=5)
    parser.add_argument("--peer-python")
    parser.add_argument("--run", nargs=2, help=argparse.SUPPRESS)
    options = parser.parse_args()
    if options.run:
        run_here(options.run[0], Path(options.run[1]))
    elif not compare(options.items, options.runs, options.peer_python):
        sys.exit(1)


if __name__ == "__main__":
    main()
