"""Prints false alarms, power and coverage as Markdown tables, and ends with status 1 if a target is missed.

python -m benchmarks.claims [AREA ...] [--only WORDS] [--runs N] [--quick] [--seed N]
"""

import argparse
import sys
import time
from dataclasses import replace

from .frame import Rate, Scenario, areas, measure


def narrowed(scenario: Scenario, words: str) -> Scenario:
    """With the claims that mention the words, or with all if the scenario does."""
    kept = [one for one in scenario.claims if words.lower() in f"{one.says}\n{scenario.when}".lower()]
    return replace(scenario, claims=kept)


def line(scenario: Scenario, rate: Rate) -> str:
    value = f"{rate.value:.0%}" if rate.runs else "never applied"
    missed = "" if rate.met else " **missed**"
    return f"| {rate.claim.says} | {scenario.when} | {rate.claim.kind} | {value}{missed} | {rate.runs} |"


def main() -> int:
    parser = argparse.ArgumentParser(prog="python -m benchmarks.claims", description=__doc__)
    parser.add_argument("area", nargs="*", help="modules of benchmarks/claims; all by default")
    parser.add_argument("--only", default="", help="the claims or scenarios that contain these words")
    parser.add_argument("--runs", type=int, help="simulated studies per scenario")
    parser.add_argument("--quick", action="store_true", help="the part that the tests run")
    parser.add_argument("--seed", type=int, default=0)
    options = parser.parse_args()
    chosen = areas(options.area)
    if unknown := set(options.area) - set(chosen):
        parser.error(f"{min(unknown)} is no area. There are {', '.join(areas())}.")

    rates: list[Rate] = []
    for area, scenarios in chosen.items():
        began = time.process_time()
        print(f"\n### {area}\n\n| Claim | Simulated study | Measured | Rate | Runs |\n|---|---|---|---|---|")
        for scenario in (narrowed(one, options.only) for one in scenarios):
            runs = scenario.quick if options.quick else options.runs or scenario.runs
            for rate in measure(scenario, runs, options.seed) if runs and scenario.claims else ():
                rates.append(rate)
                print(line(scenario, rate), flush=True)
        print(f"\n{time.process_time() - began:.0f} CPU-seconds.")
    missed = sum(rate.refuted if options.quick else not rate.met for rate in rates)
    print(f"\nTargets: at most 8% false alarms, 90 to 98% covered. Missed: {missed} of {len(rates)}.")
    return int(missed > 0 or not rates)


if __name__ == "__main__":
    sys.exit(main())
