"""Whether one of several annotators was computed from the others."""

from collections import Counter
from collections.abc import Callable, Sequence
from math import sqrt
from statistics import fmean, median

from studies.judgments.guesses.profiles import ColumnProfile

MOST_ROWS = 200
MOST_COMPARED = 12
FEWEST_TELLING_ROWS = 3
FEWEST_DIFFERENCES = 8
# The chance below which nobody would match the rest so well. What is derived mostly comes last.
UNLIKELY, UNLIKELY_IF_LAST = 0.002, 0.03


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
