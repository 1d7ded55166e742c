"""A plan as a chart."""

from dataclasses import asdict
from typing import Any

from agreement.display.blocks import Chart
from crowd.recruitment.pay import SIGNS
from planning.pilots.forecast import Forecast
from planning.words import reliability_name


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
