"""What must hold for every report."""

import json

from pydantic import TypeAdapter

from agreement.stats.results import ReportData

REPORT = TypeAdapter(ReportData)
FIGURE_KEYS = {"value", "low", "high", "n", "undefined"}


def check_types(report):
    """Validation drops the keys that the types do not know, so a report with one comes back changed."""
    assert REPORT.validate_python(report, strict=True) == report


def check_report(report):
    """It is plain JSON without NaN, and each figure has a value inside its interval, or a reason."""
    assert json.loads(json.dumps(report, allow_nan=False)) == report
    if "shape" in report:
        check_types({key: part for key, part in report.items() if key not in ("up_to_date", "failure")})
    pending = [report]
    while pending:
        node = pending.pop()
        if isinstance(node, dict):
            for found in node.get("measures", {}).values():
                assert found.keys() >= FIGURE_KEYS
                assert (found["value"] is None) == bool(found["undefined"]), found
                assert found["low"] is None or found["low"] <= found["value"] <= found["high"], found
            pending += node.values()
        elif isinstance(node, list):
            pending += node
    return report


def long_table(*units):
    """Units such as "F F -" as items, annotators and values. A dash is a missing answer."""
    cells = [
        (f"i{item:03}", f"p{person:02}", None if value == "-" else value)
        for item, unit in enumerate(units)
        for person, value in enumerate(unit.split())
    ]
    return tuple([cell[column] for cell in cells] for column in range(3))


def value(report, measure):
    return report["measures"][measure]["value"]


def by_item(rows):
    return {row["item"]: row for row in rows}
