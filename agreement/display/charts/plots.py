"""The data behind each chart, cut down to what a picture can show."""

import math
from collections import Counter
from collections.abc import Sequence
from typing import Any, TypeVar

from agreement.display.blocks import Chart, Row, TableBlock, Wording
from agreement.display.words import one_line, written
from agreement.stats.results import Figure

MOST_NAMED = 25
MOST_POINTS = 1500
MOST_RANKS = 400
BINS = 20
T = TypeVar("T")


def thinned(values: Sequence[T], most: int) -> list[T]:
    """Evenly spaced ones, with the first and the last."""
    if len(values) <= most:
        return list(values)
    return [values[round(place * (len(values) - 1) / (most - 1))] for place in range(most)]


def _estimates(rows: Sequence[Row], key: str) -> dict[str, Any]:
    cells = {"value": key, "low": f"{key}_low", "high": f"{key}_high"}
    return {end: [row.get(cell) for row in rows] for end, cell in cells.items()}


def _range_of(rows: Sequence[Row], key: str) -> str:
    spread = any(row.get(f"{key}_range") == "spread" for row in rows)
    return "the spread of the random splits" if spread else "the 95% intervals"


def ranges(key: str, title: str, rows: Sequence[Row], name: str, score: str, axis: str) -> Chart | None:
    """Named values with their intervals, highest first. Of too many, the highest and the lowest."""
    known = sorted((row for row in rows if row.get(score) is not None), key=lambda row: -row[score])
    if len(known) < 2:
        return None
    note, half = f"Lines show {_range_of(known, score)}.", MOST_NAMED // 2
    if len(known) > MOST_NAMED:
        note += f" These are the {half} highest and the {half} lowest of {len(known):,}."
        known = known[:half] + known[-half:]
    names = [one_line(str(row[name]), 80) for row in known]
    ends = [f"{written(known[place][score])} for {names[place]}" for place in (0, -1)]
    data = {"names": names, **_estimates(known, score), "x": axis}
    return Chart(key, title, "ranges", data, f"{axis} runs from {ends[0]} to {ends[1]}.", note)


def ranges_of(key: str, title: str, table: TableBlock, score: str) -> Chart | None:
    column = next((column for column in table.columns if column.key == score), None)
    return column and ranges(key, title, list(table.rows), table.columns[0].key, score, column.title)


def ranked(
    key: str, title: str, rows: Sequence[Row], score: str, axis: str, wording: Wording
) -> Chart | None:
    """`rows` all have the score, and the highest comes first."""
    if len(rows) <= MOST_NAMED:
        named = [{**row, "name": f"{row['item']} {wording.texts.get(row['item'], '')}"} for row in rows]
        return ranges(key, title, named, "name", score, axis)
    places = thinned(range(len(rows)), MOST_RANKS)
    data = {"places": [place + 1 for place in places], **_estimates([rows[at] for at in places], score)}
    said = (
        f"{axis} of {len(rows):,} items falls from {written(rows[0][score])} to {written(rows[-1][score])}."
    )
    note = "The band is each item’s 95% interval."
    if len(places) < len(rows):
        note += f" {len(places)} evenly spaced items are drawn."
    return Chart(key, title, "ranked", data | {"x": "Rank", "y": axis}, said, note)


def histogram(
    key: str, title: str, values: Sequence[float], axis: str, span: tuple[float, float] | None = None
) -> Chart | None:
    if len(values) < 2:
        return None
    low, high = span or (min(values), max(values))
    if high - low < 1e-9 * max(1, abs(high)):
        return None
    bins = min(BINS, max(5, math.isqrt(len(values))))
    width = (high - low) / bins
    counts = Counter(min(int((value - low) / width + 1e-9), bins - 1) for value in values)
    peak, most = counts.most_common(1)[0]
    edges = [low + place * width for place in range(bins + 1)]
    said = f"The fullest bin, {written(edges[peak])} to {written(edges[peak + 1])}, holds {most:,} items."
    data = {"edges": edges, "counts": [counts[place] for place in range(bins)], "x": axis, "y": "Items"}
    return Chart(key, title, "histogram", data, said)


def bars(key: str, title: str, counts: Sequence[tuple[str, int]], axis: str) -> Chart | None:
    if not any(count for _, count in counts):
        return None
    names = [one_line(name, 80) for name, _ in counts]
    data: dict[str, Any] = {"names": names, "counts": [count for _, count in counts], "x": axis}
    said = ", ".join(f"{name}: {count:,}" for name, count in zip(names[:12], data["counts"], strict=False))
    return Chart(key, title, "bars", data, f"{said}.")


def scatter(
    key: str,
    title: str,
    points: Sequence[tuple[float, float]],
    axes: tuple[str, str],
    r: Figure,
    same_scale: bool,
) -> Chart | None:
    if len(points) < 3:
        return None
    shown = thinned(points, MOST_POINTS)
    note = r["undefined"] or f"Pearson’s r = {written(r['value'])} over {r['n']:,} items."
    if len(shown) < len(points):
        note += f" {len(shown):,} of the points are drawn."
    data = {"points": shown, "x": axes[0], "y": axes[1], "diagonal": same_scale}
    return Chart(key, title, "scatter", data, f"{axes[0]} against {axes[1]}, a point for each item.", note)


def trend(key: str, title: str, rows: Sequence[Row], score: str, axis: str) -> Chart | None:
    known = [row for row in rows if row.get(score) is not None]
    if len(known) < 2:
        return None
    places = [row["last"] for row in known]
    data = {"places": places, **_estimates(known, score), "x": "Answers given", "y": axis}
    said = f"{axis} goes from {written(known[0][score])} at first to {written(known[-1][score])} in the end."
    return Chart(key, title, "trend", data, said, f"The band shows {_range_of(known, score)}.")
