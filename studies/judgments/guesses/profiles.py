"""What the first rows of a column look like, for the recognisers and their doubts."""

from collections import Counter
from collections.abc import Iterable, Sequence
from functools import cached_property
from itertools import compress, count, islice
from statistics import fmean

from studies.judgments.cells import values
from studies.judgments.cells.missing import outliers
from studies.judgments.cells.reshaping import pick
from studies.judgments.layout import Layout
from studies.tables import Table, grouped

MOST_ROWS = 2000
MOST_CELLS = 200_000
FEWEST_ROWS = 30
MOST_CATEGORIES = 100


class ColumnProfile:
    """`keys` has a label's key for each row, and "" where there seems to be no answer."""

    def __init__(self, name: str, cells: Sequence[str], missing: Iterable[str] = ()) -> None:
        self.name = name
        blank = (values.LOOKS_MISSING - ({"-"} if "+" in cells else set())).union(
            map(values.label_key, missing)
        )
        keys = {cell: "" if (key := values.label_key(cell)) in blank else key for cell in set(cells)}
        numbers = {key: number for key in keys.values() if (number := values.number_in(key)) is not None}
        codes = outliers(numbers)
        self.keys = ["" if (key := keys[cell]) in codes else key for cell in cells]
        self.numbers = [numbers.get(key) for key in self.keys]
        self.counts = Counter(filter(None, self.keys))
        self.size = self.counts.total()

    @cached_property
    def amounts(self) -> list[float]:
        return [number for number in self.numbers if number is not None]

    @property
    def is_numeric(self) -> bool:
        return 2 * len(self.amounts) > self.size

    @property
    def is_prose(self) -> bool:
        """Texts, ids and dates: words that hardly repeat."""
        varied = len(self.counts) > 0.6 * self.size
        long = bool(self.size) and fmean(key.count(" ") for key in self.counts) > 3
        return not self.is_numeric and varied and (self.size >= 30 or long)

    @property
    def is_categorical(self) -> bool:
        return 2 <= len(self.counts) <= min(MOST_CATEGORIES, self.size / 2)


class Profiles(dict[str, ColumnProfile]):
    """Those of a table's columns, each made when it is first needed. `places` are the rows that they cover."""

    def __init__(self, table: Table, layout: Layout, items: Sequence[str] = ()) -> None:
        """With each row's item, whole items are taken, since a file may list one annotator after the other."""
        self.table, self.missing = table, layout.missing or ()
        most = min(MOST_ROWS, max(FEWEST_ROWS, MOST_CELLS // len(table.columns)))
        self.places: Sequence[int] = range(min(len(table), most))
        if len(items) > most:
            first = set(items[: most // 4])
            self.places = list(islice(compress(count(), map(first.__contains__, items)), 10 * most))
        self.rows = len(self.places)

    def __missing__(self, name: str) -> ColumnProfile:
        self[name] = ColumnProfile(name, pick(self.table.column(name), self.places), self.missing)
        return self[name]

    def of(self, names: Iterable[str]) -> list[ColumnProfile]:
        return [self[name] for name in names]


def agreement(groups: Iterable[Sequence[str]]) -> float:
    """Roughly, how far beyond chance the answers within each group agree: 0 is chance, and 1 is always."""
    units = [unit for group in groups if len(unit := [key for key in group if key]) > 1]
    everything = [key for unit in units for key in unit]
    numbers = {key: number for key in set(everything) if (number := values.number_in(key)) is not None}
    on_a_scale = len(numbers) == len(set(everything)) > 3

    def spread(keys: list[str]) -> float:
        if on_a_scale:
            mean = fmean(map(numbers.__getitem__, keys))
            return sum((numbers[key] - mean) ** 2 for key in keys) / (len(keys) - 1)
        return 1 - sum(n * (n - 1) for n in Counter(keys).values()) / (len(keys) * (len(keys) - 1))

    expected = spread(everything) if units else 0
    return 1 - sum(len(unit) * spread(unit) for unit in units) / len(everything) / expected if expected else 0


def agreement_within(items: Iterable[str], labels: Iterable[str]) -> float:
    """If each row is a judgment."""
    return agreement(grouped(items, labels).values())


def agreement_across(columns: Sequence[ColumnProfile]) -> float:
    """If each column is an annotator."""
    return agreement(zip(*(column.keys for column in columns), strict=True))
