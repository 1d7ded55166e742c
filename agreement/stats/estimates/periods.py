"""Dates as the names of periods, which sort in the order of time."""

import re
from collections.abc import Callable
from contextlib import suppress
from datetime import UTC, date, datetime
from functools import lru_cache

from agreement.stats.errors import DataError

PERIODS: dict[str, Callable[[date], str]] = {
    "year": lambda day: f"{day.year}",
    "quarter": lambda day: f"{day.year}-Q{(day.month + 2) // 3}",
    "month": lambda day: f"{day.year}-{day.month:02}",
    "week": lambda day: "{}-W{:02}".format(*day.isocalendar()),
    "day": date.isoformat,
}
YEAR_FIRST = re.compile(r"([12]\d{3})[-/](\d\d?)[-/](\d\d?)(?!\d)")
DAY_FIRST = re.compile(r"(\d\d?)\. ?(\d\d?)\. ?([12]\d{3})(?!\d)")
UNIX_TIME = re.compile(r"(\d{9,10})(\d{3}|\.\d+)?")
WORDED = ("%a %b %d %H:%M:%S %z %Y", "%d %b %Y", "%d %B %Y", "%b %d, %Y", "%B %d, %Y")
"""Twitter's, and the usual English ones."""


def read_date(cell: str) -> date | None:
    """The day as it is written, whatever its time zone. 03/04/2024 can be read in two ways, and so is not."""
    with suppress(ValueError):
        if found := YEAR_FIRST.match(cell):
            return date(*map(int, found.groups()))
        if found := DAY_FIRST.match(cell):
            return date(*map(int, reversed(found.groups())))
        if found := UNIX_TIME.fullmatch(cell):
            return datetime.fromtimestamp(int(found[1]), UTC).date()
    for pattern in WORDED if 10 <= len(cell) <= 30 else ():
        with suppress(ValueError):
            return datetime.strptime(cell, pattern).date()
    return None


def period_namer(period: str) -> Callable[[str], str]:
    """Gives a cell's period, or nothing if it holds no date. A date for a `period` cuts time in two."""
    if period in PERIODS:
        name = PERIODS[period]
    elif cut := read_date(period):

        def name(day: date) -> str:
            return f"before {cut}" if day < cut else f"from {cut}"

    else:
        raise DataError(f"A period is one of {', '.join(PERIODS)}, or a date such as 2024-06-09.")
    named = lru_cache(10_000)(name)
    return lambda cell: named(day) if (day := read_date(cell)) else ""
