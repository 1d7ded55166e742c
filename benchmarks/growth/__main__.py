"""Each kind through a study's life at two sizes, with simulated data: python -m benchmarks.growth

It prints each step's CPU seconds, the growth of its peak memory, and how both grow from the first size to the
last. A study has one person for every 25 items, and three judgments of each item or tuple. In `elicit` the size
counts assertions. It needs Linux, and runs on PostgreSQL as `.ci/services python -m benchmarks.growth`.
"""

import argparse
import os
import tempfile
from pathlib import Path
from typing import Any

import django

MOST_GROWTH = 1.2
"""Times that of the data."""
LEAST_MEGABYTES = 5
"""Less than this is the allocator's noise, and counts as this much."""
COMPARISONS = [
    (("spans", "report"), ("stance", "report")),
    (("spans", "judgments"), ("stance", "judgments")),
    (("spans", "label-studio"), ("stance", "judgments")),
    (("spans", "label-studio"), ("stance", "label-studio")),
]


def row(step: str, costs: list[Any], sizes: list[int]) -> str:
    line = f"  {step:17}" + "".join(f"{cost.seconds:10.4f} s {cost.megabytes:6.0f} MB" for cost in costs)
    first, last = costs[0], costs[-1]
    if len(costs) > 1:
        memory = max(last.megabytes, LEAST_MEGABYTES) / max(first.megabytes, LEAST_MEGABYTES)
        for growth in (last.seconds / first.seconds, memory):
            line += f"{growth:7.1f}×{'!' if growth > MOST_GROWTH * sizes[-1] / sizes[0] else ' '}"
    return f"{line}  {last.note}".rstrip()


def main() -> None:
    os.environ["DJANGO_SETTINGS_MODULE"] = "tests.settings"
    os.environ["STANDPOINT_JOINS_PER_MINUTE"] = "1000000"
    django.setup()
    from django.db import connection

    from benchmarks.growth.measuring import Bench, load_everything
    from benchmarks.growth.steps import SETTINGS, STEPS

    parser = argparse.ArgumentParser("python -m benchmarks.growth", description=__doc__)
    parser.add_argument("--kinds", nargs="+", choices=SETTINGS, default=list(SETTINGS))
    parser.add_argument("--steps", nargs="+", choices=STEPS, default=list(STEPS)[1:])
    parser.add_argument("--sizes", nargs="+", type=int, default=[5000, 50_000], help="Numbers of items.")
    parser.add_argument(
        "--keep", type=Path, help="A folder in which to keep what was built, for the next run."
    )
    parser.add_argument("--profile", action="store_true", help="Print each step's profile, which slows it.")
    parser.add_argument(
        "--runs", type=int, default=1, help="Of several, the one with the median time counts."
    )
    options = parser.parse_args()
    sizes, largest = options.sizes, {}
    load_everything()
    print(f"CPU time on {connection.vendor}; load {os.getloadavg()[0]:.1f} on {os.cpu_count()} cores")
    print(f"! marks what grows over {MOST_GROWTH} times as fast as the data")
    with tempfile.TemporaryDirectory() as scratch:
        bench = Bench(options.keep or Path(scratch))
        for kind in options.kinds:
            heads = "".join(f"{size:16,} items" for size in sizes) + "    time   memory" * (len(sizes) > 1)
            print(f"\n{kind:19}{heads}", flush=True)
            for step in options.steps:
                if kind in STEPS[step].not_for:
                    print(f"  {step:17} does not apply: {STEPS[step].why_not}", flush=True)
                    continue
                runs = [
                    [bench.measure(kind, size, step, options.profile) for size in sizes]
                    for _ in range(options.runs)
                ]
                costs = [sorted(at_size)[options.runs // 2] for at_size in zip(*runs, strict=True)]
                largest[kind, step] = costs[-1].seconds
                print(row(step, costs, sizes), flush=True)
    print()
    for one, other in [*COMPARISONS, *(((kind, "splits"), (kind, "release")) for kind in options.kinds)]:
        if one in largest and other in largest:
            print(f"{' '.join(one)} against {' '.join(other)}: {largest[one] / largest[other]:.2f}×")


if __name__ == "__main__":
    main()
