"""CPU per answer beside Potato's, over several runs.

A run starts each product afresh, one after the other. Twenty annotators join and give one answer each, which is not
counted. They then answer without pausing, once on kept connections and once with a new one for each request. Runs
take turns in which product and which way goes first.

What is counted is the user and system time of all the server's processes. For Standpoint that is one request per
answer, the reports that refresh meanwhile, and a last report. For Potato it is the three requests that its page makes
per answer, any that are repeated after an HTTP 500, and a second afterwards. It is asked for no report.
"""

import time
from collections import defaultdict
from collections.abc import Callable, Sequence
from pathlib import Path

from benchmarks.answering.load import Connection, Run, drive, with_range
from benchmarks.answering.potato import PotatoAnnotator, potato
from benchmarks.answering.scenarios import ANNOTATORS, standpoint

WAYS = ("kept", "new")
# Each takes some seconds, which the clock's 10 ms can measure well.
OUR_ANSWERS_EACH, POTATO_ANSWERS_EACH = 125, 5

Costs = dict[str, float]
"""Milliseconds of CPU per answer, for each way of connecting."""


def beside_potato(environment: Path | None, runs: int, sizes: Sequence[int]) -> None:
    products: dict[str, Callable[[int, Sequence[str]], Costs]] = {"Standpoint": _standpoint}
    if environment:
        products["Potato"] = lambda items, ways: _potato(environment.absolute(), items, ways)
    lines = []
    for items in sizes:
        costs = defaultdict[str, list[Costs]](list)
        for run in range(runs):
            order = -1 if run % 2 else 1
            for name in list(products)[::order]:
                print(f"{items:,} items, run {run + 1} of {runs}, {name}", flush=True)
                costs[name].append(products[name](items, WAYS[::order]))
        for way in WAYS:
            figures = {name: [one[way] for one in costs[name]] for name in products}
            cells = [f"{name} {with_range(figures[name], '.2f')}" for name in products]
            if environment:
                pairs = zip(figures["Potato"], figures["Standpoint"], strict=True)
                cells.append(f"ratio {with_range([theirs / ours for theirs, ours in pairs], '.0f')}")
            lines.append(f"{items:6,} items, {way:4} connections: {', '.join(cells)}")
    print(f"\nCPU per answer in ms: the median of {runs} runs, with their range", *lines, sep="\n")


def _standpoint(items: int, ways: Sequence[str]) -> Costs:
    with standpoint() as ours:
        round = ours.open(items)
        crowd = ours.crowd(round)
        return _each_way(crowd, ways, lambda each: ours.measure(round, crowd, each), OUR_ANSWERS_EACH)


def _potato(environment: Path, items: int, ways: Sequence[str]) -> Costs:
    with potato(environment, items) as (port, pid):
        crowd = [PotatoAnnotator(port, f"user{number}") for number in range(ANNOTATORS)]

        def measure(each: int) -> Run:
            return drive(crowd, [pid], each, afterwards=lambda: time.sleep(1))

        costs = _each_way(crowd, ways, measure, POTATO_ANSWERS_EACH)
    print(f"  {sum(one.errors for one in crowd)} replies were 500s")
    return costs


def _each_way(
    crowd: Sequence[Connection], ways: Sequence[str], measure: Callable[[int], Run], answers_each: int
) -> Costs:
    measure(1)
    costs = {}
    for way in ways:
        for annotator in crowd:
            annotator.headers["Connection"] = "keep-alive" if way == "kept" else "close"
        run = measure(answers_each)
        print(f"  {way:4} {run}", flush=True)
        costs[way] = run.cpu_ms
    return costs
