"""Each method beside its fixed design. Rows are (design, the budget or depth that names the point, figures)."""

from collections.abc import Iterator

from benchmarks.adaptive.collecting import collect
from benchmarks.adaptive.crowds import Crowd
from benchmarks.adaptive.scoring import alpha, score_labels, score_rankings, score_votes

Row = tuple[str, float | str, dict[str, float]]


def best_worst(crowd: Crowd, seed: int) -> Iterator[Row]:
    classic = collect(crowd, seed, "bws", judgments_per_unit=8, settings={"tuples_per_item": 1.5})
    for each in (1, 2, 3, 4, 6, 8):
        yield "Classic, counted", each, score_rankings(crowd, classic.first(each), counted=True)
        yield "Classic, weighted model", each, score_rankings(crowd, classic.first(each))
    once = collect(crowd, seed, "bws", judgments_per_unit=1, settings={"tuples_per_item": 4})
    yield "Fixed, each tuple once", 1600, score_rankings(crowd, once.judgments)
    adaptive = collect(crowd, seed, "bws", settings={"design": "adaptive", "budget": 1600})
    for spent in (600, 800, 1000, 1200, 1400, 1600):
        yield "Adaptive", spent, score_rankings(crowd, adaptive.judgments[:spent])


def labels(crowd: Crowd, seed: int) -> Iterator[Row]:
    fixed = collect(crowd, seed, "stance", judgments_per_unit=7)
    for each in (2, 3, 4, 5, 7):
        yield "Fixed", each, score_labels(crowd, fixed.first(each))
    for each in (2.75, 3.25, None):
        rule = {"budget": each and int(each * len(crowd.truth))}
        judgments, full = collect(crowd, seed, "stance", judgments_per_unit=7, adaptive=rule)
        sample = {"α at full depth": alpha([one for one in judgments if one.shown[0] in full])}
        yield "Adaptive", each or "no budget", score_labels(crowd, judgments) | sample


def agreement(crowd: Crowd, seed: int) -> Iterator[Row]:
    fixed = collect(crowd, seed, "agreement", judgments_per_unit=40)
    for each in (15, 20, 25, 30, 35, 39):
        yield "Fixed", each, score_votes(crowd, fixed.first(each))
    for precision in (0.2, 0.15):
        adaptive = collect(crowd, seed, "agreement", judgments_per_unit=40, adaptive={"precision": precision})
        yield "Adaptive", precision, score_votes(crowd, adaptive.judgments)
