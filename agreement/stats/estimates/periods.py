"""Dates as the names of periods, which sort in the order of time."""

import re
from collections.abc import Callable, Iterable
from contextlib import suppress
from datetime import UTC, date, datetime
from functools import cache, lru_cache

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
EITHER_FIRST = re.compile(r"(\d\d?)[-/](\d\d?)[-/]([12]\d{3}|\d\d)(?!\d)")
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


def _day_comes_first(column: Iterable[str]) -> bool:
    """In dates like 03/04/2024, as those with a day past the 12th show. 24/06/09 may also begin with its year."""
    example, shown = "", dict[bool, str]()
    for found in filter(None, map(EITHER_FIRST.match, column)):
        example, first, second = example or found[0], int(found[1]), int(found[2])
        if first <= 12 < second or (second <= 12 < first and len(found[3]) == 4):
            shown.setdefault(first > second, found[0])
    advice = "Write the dates as 2024-06-09."
    if len(shown) > 1:
        raise DataError(
            f"The dates are written in two ways, as in “{shown[True]}” and “{shown[False]}”. {advice}"
        )
    if not shown:
        raise DataError(f"No date shows whether the day or the month comes first in “{example}”. {advice}")
    return True in shown


def _date_reader(column: Callable[[], Iterable[str]]) -> Callable[[str], date | None]:
    day_first = cache(lambda: _day_comes_first(column()))

    def read(cell: str) -> date | None:
        if not (found := EITHER_FIRST.match(cell)):
            return read_date(cell)
        day, month = (found[1], found[2]) if day_first() else (found[2], found[1])
        year = int(found[3]) if len(found[3]) == 4 else datetime.strptime(found[3], "%y").year
        with suppress(ValueError):
            return date(year, int(month), int(day))
        return None

    return read


def period_namer(period: str, column: Callable[[], Iterable[str]] = tuple) -> Callable[[str], str]:
    """Gives a cell's period, or nothing if it holds no date. A date for a `period` cuts time in two.

    `column` streams all the cells. It is called once at most, if a date can be read in two ways.
    """
    if period in PERIODS:
        name = PERIODS[period]
    elif cut := read_date(period):

        def name(day: date) -> str:
            return f"before {cut}" if day < cut else f"from {cut}"

    else:
        raise DataError(f"A period is one of {', '.join(PERIODS)}, or a date such as 2024-06-09.")
    named, read = lru_cache(10_000)(name), _date_reader(column)
    return lambda cell: named(day) if (day := read(cell)) else ""
