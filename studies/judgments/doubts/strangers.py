"""Whether one of several columns is no annotator: it has other values than the rest, or was computed from them."""

from collections import Counter
from collections.abc import Callable, Sequence
from itertools import pairwise
from math import sqrt
from statistics import fmean, median, median_high, median_low

from studies.judgments.guesses.coders import A_PERSON
from studies.judgments.guesses.profiles import ColumnProfile, agreement_across
from studies.tables import listing

FEWEST_CELLS = 8
MOST_ROWS = 200
MOST_COMPARED = 12
FEWEST_TELLING_ROWS = 3
FEWEST_DIFFERENCES = 8
# The chance below which nobody would match the rest so well. What is derived mostly comes last.
UNLIKELY, UNLIKELY_IF_LAST = 0.002, 0.03


def strange_columns(columns: list[ColumnProfile], *, people: bool = True) -> dict[str, str]:
    """By name, what is strange about each. Unless they are `people`, columns may differ a good deal."""
    numeric = [one for one in columns if one.is_numeric]
    used_by = Counter(key for one in columns for key in one.counts)
    cells = sum(one.size for one in columns)
    found = {}
    mostly_numeric = numeric and 2 * len(numeric) >= sum(bool(one.size) for one in columns)
    scale = _SharedScale(numeric) if mostly_numeric else None
    for column in columns:
        if scale and column.is_numeric:
            cause = scale.objection(column, people=people)
        else:
            own = [key for key in column.counts if used_by[key] == 1 and not _is_part(key, used_by)]
            count = sum(map(column.counts.__getitem__, own))
            rest_is_known = cells - column.size >= max(FEWEST_CELLS, 2 * (len(used_by) - len(own)))
            enough = count > 0.2 * column.size if people else count > 0.7 * column.size and len(own) > 1
            cause = f"alone has {listing(own, 3)}" if rest_is_known and count > 1 and enough else ""
        if cause:
            found[column.name] = cause
    return found


def off_the_scale(causes: dict[str, str]) -> dict[str, str]:
    """Of what is strange about columns, only that they have other values."""
    return {name: cause for name, cause in causes.items() if cause.startswith(("alone", "runs"))}


def unrelated_columns(columns: list[ColumnProfile]) -> dict[str, str]:
    """A careless annotator's answers are unrelated to the rest too, so the name must stand out as well."""
    found, named = {}, [one for one in columns if A_PERSON.search(one.name.casefold())]
    suspects = [one for one in columns if one not in named] if 1 < len(named) < len(columns) else []
    for column in suspects or (columns[0], columns[-1]) if 3 <= len(columns) <= MOST_COMPARED else ():
        rest = named if suspects else [one for one in columns if one is not column]
        if column.size >= FEWEST_CELLS and (suspects or stands_out(column.name, [one.name for one in rest])):
            with_them = fmean(agreement_across([column, other]) for other in rest)
            if with_them < 0.5 * agreement_across(rest) > 0.1:
                found[column.name] = "has answers that are unrelated to the others'"
    return found


def legends(columns: list[ColumnProfile]) -> dict[str, str]:
    """A list of the labels beside the table has each once, at the top."""
    fullest = max(one.size for one in columns)
    return {
        one.name: "has each label once, as a legend does"
        for one in columns
        if 1 < one.size == len(one.counts) <= fullest / 4 and not any(one.keys[one.size + 3 :])
    }


def stands_out(name: str, others: list[str]) -> bool:
    def style(text: str) -> tuple[bool, ...]:
        return text.islower(), text.isupper(), text.isalpha()

    return style(name) not in map(style, others) or len(name) > max(map(len, others)) + 2


def _is_part(key: str, used_by: Counter[str]) -> bool:
    """Whether a cell is a set of labels that others use too, in whatever order."""
    parts = [part.strip(" '\"[]") for mark in ";,|+/&" if mark in key for part in key.split(mark)]
    return bool(parts) and all(
        sum(n for other, n in used_by.most_common(200) if part in other) > 1 for part in parts
    )


class _SharedScale:
    """What most of the numeric columns have in common."""

    def __init__(self, columns: list[ColumnProfile]) -> None:
        self.columns = columns
        self.low = median_high(min(one.amounts) for one in columns)
        self.high = median_low(max(one.amounts) for one in columns)
        self.whole = 2 * sum(all(n.is_integer() for n in one.amounts) for one in columns) >= len(columns)
        self.varied = sum(len(one.counts) > 1 for one in columns) > 1

    def objection(self, column: ColumnProfile, *, people: bool) -> str:
        numbers, margin = column.amounts, max(1, abs(self.high - self.low) / 4) * (1 if people else 2)
        if len(numbers) < 5:
            return ""
        if fmean(not self.low - margin <= number <= self.high + margin for number in numbers) > 0.3:
            return f"runs from {min(numbers):g} to {max(numbers):g}, unlike the others"
        if self.whole and fmean(not (2 * number).is_integer() for number in numbers) > 0.2:
            return "has fractions, where the others have whole numbers"
        if not people or len(numbers) < FEWEST_CELLS:
            return ""
        if self.high >= 3 and set(numbers) == {0, 1}:
            return "has only 0 and 1"
        if len(column.counts) == 1 and self.varied:
            return f"is {numbers[0]:g} throughout"
        rises = len(column.counts) > 1 and all(one <= other for one, other in pairwise(numbers))
        others = [one for one in self.columns[:5] if one is not column]
        if rises and others and all(agreement_across([column, other]) < 0.2 for other in others):
            return "only ever rises, as the number of a batch does"
        return ""


def _squares(numbers: list[float]) -> float:
    mean = fmean(numbers)
    return sum((number - mean) ** 2 for number in numbers)


FORMULAS: list[tuple[str, Callable[[list[float]], float]]] = [
    ("the mean", fmean),
    ("the sum", sum),
    ("the range", lambda numbers: max(numbers) - min(numbers)),
    ("the difference", lambda numbers: numbers[0] - numbers[-1]),
    ("the difference", lambda numbers: numbers[-1] - numbers[0]),
    ("the standard deviation", lambda numbers: sqrt(_squares(numbers) / (len(numbers) - 1))),
    ("the standard deviation", lambda numbers: sqrt(_squares(numbers) / len(numbers))),
    ("the variance", lambda numbers: _squares(numbers) / (len(numbers) - 1)),
    ("the agreement", lambda numbers: len(set(numbers)) == 1),
    ("the disagreement", lambda numbers: len(set(numbers)) > 1),
    ("the number", len),
]


def computed_columns(columns: list[ColumnProfile]) -> dict[str, str]:
    """By name, what each column is that follows from the others."""
    found: dict[str, str] = {}
    size = len(columns)
    for place in range(size) if size <= MOST_COMPARED else range(size - 3, size):
        column, rest = columns[place], [one for one in columns if one is not columns[place]]
        # Several derived columns stand side by side, each computed from those before them all.
        sources = [rest, *(columns[:end] for end in range(max(2, place - 3), place + 1))]
        if formula := next(filter(None, (_formula(column, source) for source in sources)), None):
            found[column.name] = f"{formula} of other columns"
    if len(found) == size:
        # Of two answers and their agreement, each follows from the other two.
        found = {columns[-1].name: found[columns[-1].name]}
    people = [one for one in columns if one.name not in found]
    if 3 <= len(people) <= MOST_COMPARED:
        found |= _copies(people) or _verdicts(people)
    return found


def _rows(column: ColumnProfile, others: Sequence[ColumnProfile]) -> list[tuple[int, float, list[float]]]:
    rows = []
    for row, own in enumerate(column.numbers[:MOST_ROWS]):
        theirs = [number for other in others if (number := other.numbers[row]) is not None]
        if own is not None and len(theirs) > 1:
            rows.append((row, own, theirs))
    return rows


def _formula(column: ColumnProfile, others: Sequence[ColumnProfile]) -> str | None:
    rows = _rows(column, others) if column.is_numeric else []
    telling = sum(len(set(theirs)) > 1 for _, _, theirs in rows)
    if telling < FEWEST_TELLING_ROWS or len(column.counts) < 2:
        return None
    decimals = max(len(key.replace(",", ".").partition(".")[2]) for key in column.counts)
    slack = 0.51 * 10**-decimals if decimals else 0
    # Few whole numbers can fit a formula by chance.
    if not decimals and len(rows) < FEWEST_DIFFERENCES:
        return None
    for name, formula in FORMULAS:
        if all(abs(own - formula(theirs)) <= slack + 1e-9 for _, own, theirs in rows):
            return name
    return None


def _copies(people: list[ColumnProfile]) -> dict[str, str]:
    def differences(one: ColumnProfile, other: ColumnProfile) -> int | None:
        both = [(mine, theirs) for mine, theirs in zip(one.keys, other.keys, strict=True) if mine and theirs]
        return sum(mine != theirs for mine, theirs in both) if len(both) > 0.9 * one.size > 0 else None

    pairs = {
        (one.name, other.name): differences(one, other)
        for n, one in enumerate(people)
        for other in people[:n]
    }
    others = [count for count in pairs.values() if count]
    if min(others, default=0) < FEWEST_DIFFERENCES:
        return {}
    return {name: f"a copy of '{other}'" for (name, other), count in pairs.items() if count == 0}


def _verdicts(people: list[ColumnProfile]) -> dict[str, str]:
    """A majority vote, or an adjudicator's column, is never outvoted, where any one person is at times."""
    outvoted, among = Counter[int](), Counter[int]()
    for keys in zip(*(one.keys for one in people), strict=True):
        votes = Counter(filter(None, keys))
        losers = [place for place, key in enumerate(keys) if key and votes[key] < max(votes.values())]
        outvoted.update(losers)
        among.update({place: len(losers) for place, key in enumerate(keys) if key})
    found = {}
    for place, column in enumerate(people):
        limit = UNLIKELY_IF_LAST if column is people[-1] else UNLIKELY
        rows = _rows(column, [one for one in people if one is not column]) if column.is_numeric else []
        telling = sum(max(theirs) - min(theirs) > 1 for _, _, theirs in rows) + sum(
            len(set(theirs)) > 1 for _, _, theirs in rows
        )
        if not outvoted[place] and (1 - 1 / len(people)) ** among[place] < limit:
            found[column.name] = "the majority's answer throughout"
        elif 0.75**telling < limit and len(column.counts) > 2 and all(map(float.is_integer, column.amounts)):
            for name, middle in (("mean", fmean), ("median", median)):
                if all(abs(own - middle(theirs)) <= 0.5 for _, own, theirs in rows):
                    found[column.name] = f"the rounded {name} of the others"
    return found
