"""Charts drawn with matplotlib. Import this only where one is wanted, since that loads NumPy."""

import io
import math
import re
import textwrap
import threading
import warnings
from collections.abc import Callable
from typing import Any

import matplotlib
import numpy as np
from matplotlib.axes import Axes
from matplotlib.axis import Axis
from matplotlib.collections import LineCollection
from matplotlib.colors import to_rgba
from matplotlib.figure import Figure
from matplotlib.ticker import FuncFormatter, MaxNLocator, StrMethodFormatter

from agreement.analysis.options import THRESHOLD
from agreement.display.charts.pictures import NAME_WIDTH, WIDTH, height_of, palette
from agreement.display.words import one_line, written

MOST_WRITTEN_IN = 7
MOST_TICKS = 20
STRONGEST_SHADE = 0.55
MARKS = (("accent", "o"), ("against", "s"), ("favor", "^"), ("warning", "D"), ("muted", "P"))

# Matplotlib's settings and fonts belong to the whole process.
_lock = threading.Lock()


def draw(chart: dict[str, Any], suffix: str, threshold: float = THRESHOLD) -> bytes:
    """As `svg` or `pdf`, in the light colours and with no background. The same chart gives the same bytes."""
    colour, file = palette()[0], io.BytesIO()
    settings: Any = {
        "text.parse_math": False,
        "text.usetex": False,
        "svg.fonttype": "none",
        "svg.hashsalt": "standpoint",
        "pdf.fonttype": 42,
        "font.size": 9.5,
        "font.family": "sans-serif",
        "font.sans-serif": ["DejaVu Sans", "Helvetica", "Arial"],
        "axes.spines.top": False,
        "axes.spines.right": False,
        "axes.axisbelow": True,
        "axes.edgecolor": colour["line-strong"],
        "grid.color": colour["line"],
        **dict.fromkeys(("xtick.color", "ytick.color"), colour["line-strong"]),
        **dict.fromkeys(("text.color", "xtick.labelcolor", "ytick.labelcolor"), colour["ink"]),
        "axes.labelcolor": colour["muted"],
    }
    with _lock, matplotlib.rc_context(settings), warnings.catch_warnings():
        # An SVG leaves its letters to the browser, which has fonts for more scripts.
        warnings.filterwarnings("ignore", "Glyph .* missing|Matplotlib currently does not support")
        figure = Figure((WIDTH, height_of(chart)), layout="constrained")
        axes, data = figure.add_subplot(), chart["data"]
        axes.set_xlabel(one_line(data.get("x", ""), 44))
        axes.set_ylabel(one_line(data.get("y", ""), 34))
        FORMS[chart["form"]](axes, data | {"threshold": threshold}, colour)
        undated = {"Date": None, "Creator": None, "Type": None, "Format": None}
        metadata = undated if suffix == "svg" else {"CreationDate": None}
        figure.savefig(file, format=suffix, transparent=True, metadata=metadata)
    # The document type names a file on another host.
    return (
        re.sub(rb"<!DOCTYPE[^>]*>\s*", b"", file.getvalue(), count=1) if suffix == "svg" else file.getvalue()
    )


def _estimates(data: dict[str, Any]) -> list[Any]:
    return [np.array(data[part], dtype=float) for part in ("value", "low", "high")]


def _name_rows(axes: Axes, names: list[str]) -> None:
    lines = [textwrap.fill(one_line(name, 80), NAME_WIDTH, max_lines=2, placeholder="…") for name in names]
    axes.set_yticks(range(len(names)), lines, fontsize=8.5 if "\n" in "".join(lines) else None)
    axes.set_ylim(len(names) - 0.5, -0.5)
    axes.tick_params(axis="y", length=0)
    axes.xaxis.set_major_locator(MaxNLocator(4))


def _ranges(axes: Axes, data: dict[str, Any], colour: dict[str, str]) -> None:
    value, low, high = _estimates(data)
    axes.hlines(np.arange(len(value)), low, high, color=colour["accent"], alpha=0.45, linewidth=3)
    axes.plot(value, np.arange(len(value)), "o", color=colour["accent"], markersize=5)
    _name_rows(axes, data["names"])
    axes.grid(axis="x")


def _in_percent(axis: Axis, data: dict[str, Any]) -> None:
    if data["percent"]:
        axis.set_major_formatter(FuncFormatter(lambda share, _: f"{100 * share:.3g}%"))


def _key_above(axes: Axes) -> None:
    axes.figure.legend(
        loc="outside upper center", ncols=3, frameon=False, handletextpad=0.1, columnspacing=0.9
    )


def _corrected(axes: Axes, data: dict[str, Any], colour: dict[str, str]) -> None:
    """For each name an estimate, and under it what people alone and the model alone give."""
    rows = np.arange(len(data["names"]))
    for series, shift, token, marker in zip(
        data["series"], (-0.2, 0.2, 0), ("accent", "muted", "against"), "osx", strict=False
    ):
        value, low, high = _estimates(series)
        at = rows + shift * (len(data["series"]) > 1)
        axes.hlines(at, low, high, color=colour[token], alpha=0.45, linewidth=3 if marker == "o" else 1.5)
        axes.plot(
            value,
            at,
            marker,
            color=colour[token],
            markersize=3.5 if marker == "s" else 5,
            label=series["name"],
        )
    _name_rows(axes, data["names"])
    _in_percent(axes.xaxis, data)
    _key_above(axes)
    axes.grid(axis="x")


def _periods(axes: Axes, data: dict[str, Any], colour: dict[str, str]) -> None:
    (first, *others), places = data["series"], np.arange(len(data["periods"]))
    value, low, high = _estimates(first)
    axes.vlines(places, low, high, color=colour["accent"], alpha=0.45, linewidth=3)
    axes.plot(places, value, "o-", color=colour["accent"], markersize=4, linewidth=1, label=first["name"])
    for series in others[1:]:
        axes.plot(
            places, _estimates(series)[0], "x--", color=colour["against"], linewidth=0.8, label=series["name"]
        )
    step = math.ceil(len(places) / 4)
    axes.set_xticks(places[::step], data["periods"][::step], fontsize=8.5)
    axes.set_xlim(-0.5, len(places) - 0.5)
    axes.yaxis.set_major_locator(MaxNLocator(5))
    _in_percent(axes.yaxis, data)
    _key_above(axes)
    axes.grid(axis="y")


def _bars(axes: Axes, data: dict[str, Any], colour: dict[str, str]) -> None:
    drawn = axes.barh(range(len(data["counts"])), data["counts"], height=0.65, color=colour["accent"])
    axes.bar_label(drawn, [f"{count:,}" for count in data["counts"]], padding=3)
    _name_rows(axes, data["names"])
    axes.set(xticks=[], xlim=(0, 1.25 * max(data["counts"])))
    axes.spines["bottom"].set_visible(False)


def _ranked(axes: Axes, data: dict[str, Any], colour: dict[str, str], marker: str = "") -> None:
    value, low, high = _estimates(data)
    axes.fill_between(data["places"], low, high, color=colour["accent"], alpha=0.22, linewidth=0)
    axes.plot(data["places"], value, color=colour["accent"], marker=marker, markersize=4)
    axes.xaxis.set_major_locator(MaxNLocator(4, integer=True))
    axes.xaxis.set_major_formatter(StrMethodFormatter("{x:,.0f}"))
    axes.grid(axis="y")


def _trend(axes: Axes, data: dict[str, Any], colour: dict[str, str]) -> None:
    _ranked(axes, data, colour, "o")
    axes.set_ylim(min(0, axes.get_ylim()[0]), max(1.03, axes.get_ylim()[1]))


def _forecast(axes: Axes, data: dict[str, Any], colour: dict[str, str]) -> None:
    """A trend with its target, and what the judgments cost along the top."""
    _trend(axes, data, colour)
    axes.set_xlim(left=0)
    axes.axhline(data["target"], color=colour["muted"], linewidth=0.9, linestyle="--")
    price = data["price"]
    cost = axes.secondary_xaxis("top", functions=(lambda x: x * price, lambda x: x / price))
    cost.set_xlabel(data["money"])
    cost.xaxis.set_major_locator(MaxNLocator(4))
    cost.xaxis.set_major_formatter(StrMethodFormatter("{x:,.10g}"))


def _histogram(axes: Axes, data: dict[str, Any], colour: dict[str, str]) -> None:
    edges = np.array(data["edges"])
    axes.bar((edges[1:] + edges[:-1]) / 2, data["counts"], 0.9 * np.diff(edges), color=colour["accent"])
    axes.xaxis.set_major_locator(MaxNLocator(5))
    axes.yaxis.set_major_locator(MaxNLocator(5, integer=True))
    axes.grid(axis="y")


def _scatter(axes: Axes, data: dict[str, Any], colour: dict[str, str]) -> None:
    x, y = np.array(data["points"]).T
    if data["diagonal"]:
        ends = [min(x.min(), y.min()), max(x.max(), y.max())]
        axes.plot(ends, ends, color=colour["line-strong"], linewidth=0.8, linestyle="--")
    axes.scatter(x, y, 14, colour["accent"], alpha=0.45 if len(x) > 50 else 0.8, linewidths=0)
    axes.locator_params(nbins=5)


def _heat(axes: Axes, data: dict[str, Any], colour: dict[str, str]) -> None:
    """Shades are degrees of transparency, so that they suit any background and the ink stays legible."""
    cells, (lowest, highest) = np.array(data["cells"], dtype=float), data["span"]
    written_in = max(cells.shape) <= MOST_WRITTEN_IN
    strongest = STRONGEST_SHADE if written_in else 1

    def shades(values: Any) -> Any:
        rgba = np.where(values[..., None] < 0, to_rgba(colour["against"]), to_rgba(colour["accent"]))
        rgba[..., 3] = np.where(
            np.isnan(values), 0, 0.04 + (strongest - 0.04) * np.minimum(abs(values) / highest, 1)
        )
        return rgba

    edges = [np.arange(size + 1) - 0.5 for size in cells.shape]
    axes.pcolormesh(edges[1], edges[0], shades(cells), linewidth=0)
    axes.invert_yaxis()
    for axis, names in ((axes.xaxis, data["columns"]), (axes.yaxis, data["rows"])):
        step = math.ceil(len(names) / MOST_TICKS)
        axis.set_ticks(range(0, len(names), step), [one_line(name, 13) for name in names[::step]])
    crowded = len(data["columns"]) * (max(len(one_line(name, 13)) for name in data["columns"]) + 1) > 33
    axes.tick_params(length=0, labelsize=9.5 if written_in else 7.5)
    axes.tick_params(axis="x", labelrotation=90 if crowded else 0)
    axes.spines[:].set_visible(False)
    if written_in:
        for (row, column), value in np.ndenumerate(cells):
            texts = {"share": f"{value:.0%}", "number": f"{value:z.2f}", "count": f"{value:,.0f}"}
            text = written(None) if np.isnan(value) else texts[data["style"]]
            axes.text(column, row, text, ha="center", va="center", fontsize=9.5 if len(cells.T) < 6 else 8)
        return
    key, steps = axes.inset_axes((1.04, 0, 0.04, 1)), np.linspace(lowest, highest, 21)
    key.pcolormesh([0, 1], steps, shades((steps[1:] + steps[:-1])[:, None] / 2), linewidth=0)
    key.set(xticks=[], yticks=[lowest, (lowest + highest) / 2, highest])
    key.yaxis.tick_right()
    key.tick_params(length=0, labelsize=7.5)
    key.spines[:].set_visible(False)


def _map(axes: Axes, data: dict[str, Any], colour: dict[str, str]) -> None:
    points, groups = np.array(data["points"]), np.array(data["groups"])
    lines = [
        points[[one, other]] for one, other, similarity in data["edges"] if similarity >= data["threshold"]
    ]
    axes.add_collection(
        LineCollection(lines, colors=colour["line-strong"], alpha=0.35, linewidths=0.5, zorder=0)
    )
    for name, (token, marker) in zip(sorted(set(data["groups"])), MARKS, strict=False):
        x, y = points[groups == name].T
        size = 22 if len(points) < 200 else 9
        axes.scatter(x, y, size, colour[token], marker=marker, alpha=0.85, linewidths=0, label=name)
    axes.set(xticks=[], yticks=[])
    if groups[0]:
        axes.legend(
            ncols=5, loc="lower left", bbox_to_anchor=(0, 1), frameon=False, handletextpad=0, columnspacing=1
        )


FORMS: dict[str, Callable[[Axes, dict[str, Any], dict[str, str]], None]] = {
    "ranges": _ranges,
    "corrected": _corrected,
    "periods": _periods,
    "bars": _bars,
    "ranked": _ranked,
    "trend": _trend,
    "forecast": _forecast,
    "histogram": _histogram,
    "scatter": _scatter,
    "heat": _heat,
    "map": _map,
}
