"""The learning curve: every training scored on the same held-out items, those that are labelled by now."""

from collections.abc import Sequence
from dataclasses import asdict
from typing import Any

from typing_extensions import TypedDict

from agreement.display.blocks import Chart
from agreement.stats.results import Figure
from classifiers.active.queries import latest_training
from classifiers.display.charts import curve_chart
from classifiers.estimators.evaluation.verdict import MEASURES
from classifiers.estimators.results import CurvePoint
from classifiers.models import Retraining
from studies.errors import Missing
from studies.models import Round

FEWEST_TESTED = 10


class RoundGain(Figure):
    since: int
    helped: bool


class RoundCurve(TypedDict):
    measure: str
    tested_on: int
    points: list[CurvePoint]
    baseline: Figure
    gain: RoundGain | None


def learning_curve(
    trainings: Sequence[Retraining],
    truth: Sequence[str | None],
    commonest: str,
    seed: int,
    targets: Sequence[str] = (),
) -> RoundCurve | None:
    """`baseline` always gives the commonest label. `gain` is the last point less the one with half its examples.

    It has `helped` if it lies above zero and the last training is more than guessing within each of the `targets`.
    """
    import numpy as np

    from classifiers.estimators.evaluation.chance import BEYOND_CHANCE, chance_p
    from classifiers.estimators.evaluation.metrics import figure, label_draws

    # Items that joined the round later were not there for the earlier trainings to label.
    guesses = [one.predictions or [] for one in trainings]
    tested = [place for place in range(min(map(len, guesses))) if truth[place] is not None]
    if len(tested) < FEWEST_TESTED:
        return None
    columns = [
        np.array([one[place] for place in tested]) for one in (truth, *guesses, [commonest] * len(truth))
    ]
    *draws, baseline = label_draws(columns[0], columns[1:], np.unique(columns).tolist(), seed)
    measure = "f_avg" if "f_avg" in baseline else "macro_f1"

    def scored(values: Any) -> Figure:
        return figure(values, len(tested), "The hold-out has too few labels.")

    halved = [place for place, one in enumerate(trainings) if 2 * one.examples <= trainings[-1].examples]
    gain: RoundGain | None = None
    if halved:
        change = scored(draws[-1][measure] - draws[halved[-1]][measure])
        strata = np.array(targets)[tested] if targets else np.zeros(len(tested))
        helped = (change["low"] or 0) > 0 and chance_p(columns[0], columns[-2], strata, seed) <= BEYOND_CHANCE
        gain = {"since": trainings[halved[-1]].examples, **change, "helped": helped}
    return {
        "measure": measure,
        "tested_on": len(tested),
        "points": [
            {"examples": one.examples, "score": scored(own[measure]), "accuracy": scored(own["accuracy"])}
            for one, own in zip(trainings, draws, strict=True)
        ],
        "baseline": scored(baseline[measure]),
        "gain": gain,
    }


def chart_of(curve: RoundCurve | None) -> Chart | None:
    chart = curve_chart(curve["points"], MEASURES[curve["measure"]], "Items learned from") if curve else None
    if chart:
        chart.note += (
            " All points are scored on the same held-out items. The baseline gives the commonest label."
        )
    return chart


def latest_chart(round: Round) -> dict[str, Any]:
    training = latest_training(round)
    if (chart := chart_of(training.curve if training else None)) is None:
        raise Missing("There is no learning curve yet. It takes two trainings and ten held-out labels.")
    return asdict(chart)
