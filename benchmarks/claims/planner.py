"""The planner's band and verdicts, and the comparison of two pilots, on the crowds of `benchmarks.planning`."""

from collections.abc import Callable
from functools import cache
from typing import Any

import numpy as np

from agreement import stats
from agreement.stats.rounds import forecast
from benchmarks.planning import Crowd, at
from planning.pilots.differences import beyond_chance, difference

from .frame import Scenario, coverage, false_alarm, holds, power

LARGE = 2**31


def crowd(rng: np.random.Generator, items: int, people: int, spread: float = 1) -> Crowd:
    """A smaller `spread` of the items makes them harder to tell apart."""
    made = Crowd(items, people, int(rng.integers(LARGE)), fresh=True)
    made.quality *= spread
    return made


@cache
def true_alpha(spread: float = 1) -> float:
    large = Crowd(30_000, 40, LARGE)
    large.quality *= spread
    return stats.krippendorff_alpha(*large.label(5, "nominal"))["value"]


@cache
def repeats_at(kind: str, depth: int) -> float:
    """How well the scores of a large study correlate with those of a repeat on the same units by other people."""
    large = Crowd(4000, 400, LARGE)
    if kind == "votes":
        found = [np.reshape(large.vote(depth)[2], (-1, depth)) == "agree" for _ in range(2)]
        return np.corrcoef([one.mean(axis=1) for one in found])[0, 1]
    tuples, best, worst, _ = large.rank(2 * depth)
    halves = [stats.bws_scores(tuples[half::2], best[half::2], worst[half::2]) for half in range(2)]
    scores = [{row["item"]: row["counting_score"] for row in half} for half in halves]
    return np.corrcoef([[half[item] for item in large.items] for half in scores])[0, 1]


def band_holds(depth: int, truth: Callable[[], float]) -> Callable[[dict[str, Any]], bool]:
    def check(curve: dict[str, Any]) -> bool:
        _, low, high = at(curve, depth)
        if curve["measure"] == "split_half":
            low, high = forecast.step_up(np.array([low, high]), 2)
        return low <= truth() <= high

    return check


def close_coders(rng: np.random.Generator) -> dict[str, Any]:
    """Each of two gives the wrong one of two labels once in 40, so that α is 0.95²."""
    said = (rng.random(12) < 0.5).repeat(2) != (rng.random(24) < 0.025)
    said[:4] = [True, True, False, False] if said.all() or not said.any() else said[:4]
    return forecast.labels_forecast(
        [f"i{n // 2}" for n in range(24)], ["a", "b"] * 12, said.astype(str).tolist()
    )


def pilots(
    items: int, people: int, spreads: tuple[float, float]
) -> Callable[[np.random.Generator], dict[str, Any] | None]:
    return lambda rng: difference(
        *(stats.krippendorff_alpha(*crowd(rng, items, people, one).label(3, "nominal")) for one in spreads)
    )


def closing_depth(rng: np.random.Generator, target: float) -> int | None:
    """People label all 60 items one after another, and from the fifth on the rule looks after each of them."""
    made = crowd(rng, 60, 30)
    given = np.array(made.label(30, "nominal"))
    for depth in range(5, 31):
        alpha = stats.krippendorff_alpha(*given[:, np.isin(given[1], made.people[:depth])].tolist())
        if forecast.step_up(alpha["low"], depth) >= target:
            return depth
    return None


BAND, HOPELESS = "The planner’s band", "Even 500 judgments will not give 0.9"
CLOSED = "The round has reached its reliability"
DIFFER, DIFFERENCE = "The pilots differ by more than chance", "The difference between pilots"

SCENARIOS = [
    Scenario(
        "labels: 60 items × 3 of 20 people, forecast for 5",
        lambda rng: forecast.labels_forecast(*crowd(rng, 60, 20).label(3, "nominal")),
        [coverage(BAND, band_holds(5, lambda: float(forecast.step_up(true_alpha(), 5))))],
        quick=15,
    ),
    Scenario(
        "labels: 300 items × 3 of 15 people, forecast for 5",
        lambda rng: forecast.labels_forecast(*crowd(rng, 300, 15).label(3, "nominal")),
        [coverage(BAND, band_holds(5, lambda: float(forecast.step_up(true_alpha(), 5))))],
    ),
    Scenario(
        "labels: 300 items × 3 of 40 people, forecast for 5",
        lambda rng: forecast.labels_forecast(*crowd(rng, 300, 40).label(3, "nominal")),
        [coverage(BAND, band_holds(5, lambda: float(forecast.step_up(true_alpha(), 5))))],
    ),
    Scenario(
        "two coders, 12 items, true α 0.9",
        close_coders,
        [coverage(BAND, band_holds(1, lambda: 0.95**2), few=True)],
        quick=15,
    ),
    Scenario(
        "labels: 20 hard items × 2 people, true α 0.1",
        lambda rng: forecast.labels_forecast(*crowd(rng, 20, 20, 0.35).label(2, "nominal")),
        [false_alarm(HOPELESS, lambda curve: curve["high"][-1] < 0.9)],
        quick=15,
    ),
    Scenario(
        "votes: 15 items that differ little × 3 people",
        lambda rng: forecast.agreement_forecast(*crowd(rng, 15, 20, 0.35).vote(3)),
        [false_alarm(HOPELESS, lambda curve: forecast.step_up(curve["high"][-1], 2) < 0.9)],
    ),
    Scenario(
        "votes: 60 items × 20 people, forecast for a repeat with 40",
        lambda rng: forecast.agreement_forecast(*crowd(rng, 60, 20).vote(20)),
        [coverage(BAND, band_holds(40, lambda: repeats_at("votes", 40)))],
    ),
    Scenario(
        "best–worst: 60 items, 2 of 20 people a tuple, forecast for a repeat with 4",
        lambda rng: forecast.bws_forecast(*crowd(rng, 60, 20).rank(2)),
        [coverage(BAND, band_holds(4, lambda: repeats_at("choices", 4)))],
    ),
    Scenario(
        "labels: closing at a panel α of 0.9, looked at after each of 30 people",
        lambda rng: closing_depth(rng, 0.9),
        [
            false_alarm(CLOSED, lambda depth: bool(depth and forecast.step_up(true_alpha(), depth) < 0.9)),
            power(CLOSED, lambda depth: depth is not None),
        ],
        runs=100,
    ),
    *(
        Scenario(
            f"two pilots alike, each {items} items × 3 of {people} new people",
            pilots(items, people, (1, 1)),
            [
                false_alarm(DIFFER, beyond_chance),
                coverage(DIFFERENCE, lambda found: found and holds(found, 0)),
            ],
            quick=quick,
        )
        for items, people, quick in ((50, 20, 15), (300, 40, 0))
    ),
    Scenario(
        "two pilots of 100 items, true α 0.1 and 0.4",
        pilots(100, 20, (0.35, 1)),
        [power(DIFFER, beyond_chance, least=0.5)],
    ),
]
