"""What is known about a chart without drawing it: its size, its colours and its formats."""

import re
from functools import cache
from importlib.resources import files
from typing import Any

CHART_TYPES = {"svg": "image/svg+xml", "pdf": "application/pdf"}
WIDTH = 4.0
"""Inches: about a column of a paper, and small enough that the letters stay legible on a phone."""
PIXELS_PER_INCH = 96
NAME_WIDTH = 26
"""Letters on each of the two lines that name a row."""
INKS = ("ink", "muted", "line", "line-strong", "accent", "against", "favor", "warning")


def height_of(chart: dict[str, Any]) -> float:
    data = chart["data"]
    if chart["form"] == "corrected":
        return 1 + 0.42 * len(data["names"])
    if "names" in data:
        row = 0.34 if any(len(name) > NAME_WIDTH for name in data["names"]) else 0.22
        return 0.7 + max(row * len(data["names"]), 0.32 * min(len(data["names"]), 6))
    if chart["form"] == "heat":
        return min(3.5, 1.4 + 0.5 * len(data["rows"]))
    return 3.5 if "points" in data else 2.8


def size_of(chart: dict[str, Any]) -> list[int]:
    """Its width and height on a page."""
    return [round(inches * PIXELS_PER_INCH) for inches in (WIDTH, height_of(chart))]


def style_sheet(name: str) -> str:
    return (files("frontend") / "static" / "standpoint" / name).read_text("utf-8")


@cache
def palette() -> list[dict[str, str]]:
    """The design tokens that charts use: light, then dark."""
    schemes = style_sheet("tokens.css").split("prefers-color-scheme: dark")
    found = [dict(re.findall(r"--([\w-]+): (#\w{6});", scheme)) for scheme in schemes]
    return [{name: scheme[name] for name in INKS} for scheme in found]


def darkened(svg: bytes) -> bytes:
    """The picture for a dark page. Only tags change, so a text that spells a colour stays as it is."""
    light, dark = palette()
    swaps = {light[name].encode(): dark[name].encode() for name in INKS}

    def recolour(tag: re.Match[bytes]) -> bytes:
        return re.sub(rb"#[0-9a-f]{6}\b", lambda colour: swaps.get(colour[0], colour[0]), tag[0])

    return re.sub(rb"<[^>]*style=[^>]*>", recolour, svg)
