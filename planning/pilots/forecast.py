"""A round taken as a pilot: the reliability to expect of more judgments, and what they would cost."""

from dataclasses import asdict
from math import ceil
from typing import Any

from typing_extensions import TypedDict

from agreement.analysis.answers import refusing
from agreement.display.blocks import Chart
from agreement.display.words import counted
from agreement.reports.rounds import read_answers
from crowd.recruitment.pay import SIGNS, money
from planning.adaptive.queries import at_full_depth
from planning.options import Aim
from planning.pilots.copying import items_of
from planning.rates import Pace, Wage, find_pace, find_wage, unit_reading_seconds
from planning.results import find_result
from planning.words import mid_sentence, reliability_name
from studies.items.selection import round_items
from studies.jobs import Progress
from studies.models import Job, Round
from studies.observations import answers_stamp

FORECASTING = "write_forecast"
TARGET = 0.9
STEPS = (1, 2, 3, 4, 5, 6, 8, 10, 12, 15, 20, 25, 30, 40, 50, 60, 80, 100, 150, 200, 300, 500)
FEWEST_ROWS = 6
A_CROWD = 30


class PlanPoint(TypedDict):
    per_unit: int
    judgments: int
    cents: int
    value: float
    low: float
    high: float


class Forecast(TypedDict):
    up_to_date: bool
    """False if answers have changed since."""
    seed: int
    measure: str
    """spearman_brown or panel_alpha."""
    unit: str
    """item or tuple."""
    target: float
    items: int
    pilot: dict[str, int]
    pace: Pace
    wage: Wage
    verdict: str
    needed: PlanPoint | None
    """Where the curve reaches the target, if it does."""
    needed_at_least: PlanPoint | None
    """Where the top of its band does."""
    needed_at_most: PlanPoint | None
    """Where the bottom of its band does."""
    points: list[PlanPoint]
    cautions: list[str]


def why_no_forecast(round: Round) -> str:
    traits = round.variables[0].shape.traits
    if traits.is_set:
        return (
            "The planner has no forecast for a round whose first question takes several answers. Its report gives "
            "the reliability so far, and says how many more items would settle it."
        )
    if not traits.can_be_forecast:
        return (
            "Free text is collected, not scored, so there is no reliability to forecast. Plan the round in which it "
            "is judged instead."
        )
    return ""


def measure_pilot(round: Round, seed: int, progress: Progress) -> dict[str, Any]:
    stamp, answers, items = answers_stamp(round), read_answers(round), round_items(round)
    progress(0.3)
    design = list(round.work_units.values_list("items", flat=True))
    appearances, designed = sum(map(len, design)), len({item for unit in design for item in unit})
    with refusing():
        unbiased = at_full_depth(round, answers) if round.spec.adaptive and not round.imported else answers
        curve = unbiased.forecast(appearances / designed, seed)
    simulated = round.study.participants.filter(simulated=True).values_list("pseudonym", flat=True)
    return {
        "stamp": stamp,
        "curve": curve,
        "judgments": len(answers.annotators),
        "people": len(set(answers.annotators)),
        "simulated": len(set(answers.annotators).intersection(simulated)),
        "items": _items_stood_for(round) or designed,
        "units_per_item": len(design) / designed,
        "unit": answers.shape.traits.unit,
        "reading": unit_reading_seconds(items, appearances / len(design)),
    }


def find_plan(round: Round, aim: Aim) -> tuple[Forecast | None, Job | None]:
    """The latest forecast, priced. Another aim needs no new job."""
    stored, job = find_result(FORECASTING, round)
    return stored and _plan(round, stored, aim), job


def _items_stood_for(round: Round) -> int:
    """A sample stands for the items of the round that it was drawn from."""
    origin = round.spec.copy_of
    source = (
        round.study.rounds.filter(slug=origin.round).first() if origin and origin.items == "sample" else None
    )
    return len(items_of(source)) if source else 0


def _of_all_answers(curve: dict[str, Any]) -> dict[str, Any]:
    """Split-half r is that of half the answers. Reports and closing rules go by all of them, and so must a plan."""
    if curve["measure"] != "split_half":
        return curve
    ends = {end: [round(2 * r / (1 + r), 5) for r in curve[end]] for end in ("value", "low", "high")}
    return curve | ends | {"measure": "spearman_brown"}


def _plan(round: Round, stored: dict[str, Any], aim: Aim) -> Forecast:
    curve, items = _of_all_answers(stored["curve"]), aim.items or stored["items"]
    target = aim.target or (round.spec.closing and round.spec.closing.reliability) or TARGET
    pace, wage = find_pace(round, stored["reading"], aim), find_wage(round, aim)
    units = max(1, int(items * stored["units_per_item"] + 0.5))
    lists = round.spec.lists
    most_each = min(round.spec.max_per_participant or units, ceil(units / lists))

    def cost(depth: int) -> int:
        return wage.cost(depth * units * pace.seconds, max(depth * lists, ceil(depth * units / most_each)))

    points = [
        PlanPoint(per_unit=depth, judgments=depth * units, cents=cost(depth), value=value, low=low, high=high)
        for depth, value, low, high in zip(
            *(curve[key] for key in ("per_unit", "value", "low", "high")), strict=True
        )
    ]
    needed = next((point for point in points if point["value"] >= target), None)
    least = next((point for point in points if point["high"] >= target), None)
    most = next((point for point in points if point["low"] >= target), None)
    if not points[-1]["low"]:
        # Nothing shows that the items differ at all, so the estimate may be that of noise.
        needed = None
    marked = {round.spec.judgments_per_unit, *(point["per_unit"] for point in (needed, most) if point)}
    last = max(*marked, 1.5 * (needed or points[-1])["per_unit"], STEPS[FEWEST_ROWS])
    plan: Forecast = {
        "up_to_date": stored["stamp"] == answers_stamp(round),
        "seed": curve["seed"],
        "measure": curve["measure"],
        "unit": stored["unit"],
        "target": target,
        "items": items,
        "pilot": {key: stored[key] for key in ("judgments", "people", "simulated")},
        "pace": pace,
        "wage": wage,
        "verdict": "",
        "needed": needed,
        "needed_at_least": least,
        "needed_at_most": most,
        "points": [one for one in points if one["per_unit"] in marked or last >= one["per_unit"] in STEPS],
        "cautions": _cautions(round, stored),
    }
    return plan | {"verdict": _verdict(plan, points[-1])}


def _verdict(plan: Forecast, last: PlanPoint) -> str:
    needed, least, most = plan["needed"], plan["needed_at_least"], plan["needed_at_most"]
    aim = f"{mid_sentence(reliability_name(plan['measure']))} of {plan['target']:g}"
    if least is None:
        return (
            f"Even {last['per_unit']} judgments per {plan['unit']} are not expected to give a {aim}. "
            "Revise the instructions or the items first."
        )
    if needed is None:
        return (
            f"This pilot cannot tell whether a {aim} can be reached. It would take at least "
            f"{counted(least['per_unit'], 'judgment')} per {plan['unit']}, and perhaps no number is enough. "
            "Have more items judged, or revise the instructions."
        )
    if most is None:
        doubt = f"at least {least['per_unit']}, and perhaps far more"
    else:
        doubt = f"{least['per_unit']} to {most['per_unit']}" if least != most else ""
    return (
        f"For a {aim}, plan on {counted(needed['per_unit'], 'judgment')} per {plan['unit']}{doubt and f' ({doubt})'}: "
        f"{needed['judgments']:,} in all for {counted(plan['items'], 'item')}, "
        f"or about {money(needed['cents'], plan['wage'].currency)}."
    ) + " No plan has fewer, since reliability cannot be measured with one." * (needed["per_unit"] == 2)


def _cautions(round: Round, stored: dict[str, Any]) -> list[str]:
    found = []
    if stored["simulated"]:
        found.append(
            f"Simulated participants, whose answers say nothing about real people: {stored['simulated']:,}."
        )
    if round.spec.copy_of and round.spec.copy_of.items == "disputed":
        found.append("This round has disputed items only, so ordinary ones should need fewer judgments.")
    if round.spec.adaptive:
        found.append("This rests on the items at full depth, and holds if every item gets the same number.")
    if not stored["curve"]["people_resampled"] or stored["people"] < A_CROWD:
        found.append(
            "So few people answered that the band holds for people who judge as these do. A larger crowd may have "
            "careless ones whom this pilot happened to lack."
        )
    return found


def plan_chart(plan: Forecast) -> dict[str, Any]:
    points, name = plan["points"], reliability_name(plan["measure"])
    first, last = points[0], points[-1]
    data = {
        "places": [point["judgments"] for point in points],
        **{part: [dict(point)[part] for point in points] for part in ("value", "low", "high")},
        "x": "Judgments in all",
        "y": name,
        "target": plan["target"],
        "price": max(last["cents"], 1) / 100 / last["judgments"],
        "money": f"Cost in {SIGNS[plan['wage'].currency]}",
    }
    said = (
        f"{name} is expected to rise from {first['value']:.2f} at {first['judgments']:,} judgments "
        f"to {last['value']:.2f} at {last['judgments']:,}."
    )
    note = "The band is the 95% interval, and the dashed line is the target."
    return asdict(Chart("forecast", "Expected reliability", "forecast", data, said, note))
