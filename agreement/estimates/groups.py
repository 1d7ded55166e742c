"""The groups that a column of the items makes, a window of items at a time."""

from collections import Counter, defaultdict
from collections.abc import Iterator

from agreement.estimates.options import EstimateOptions
from agreement.stats.estimates.periods import period_namer
from studies.items.selection import column_cells
from studies.judgments.cells.values import label_key
from studies.models import Study
from studies.samples.strata import windows
from studies.tables import listing

MOST_EXAMPLES = 3


class ItemGroups:
    """A group goes by a key while items are read, since its usual spelling is known only at the end."""

    def __init__(self, study: Study, options: EstimateOptions) -> None:
        self.study, self.column = study, options.by
        self.period_of = period_namer(options.period, self._cells) if options.period else None
        self.spellings: defaultdict[str, Counter[str]] = defaultdict(Counter)
        self.undated = 0

    def _cells(self) -> Iterator[str]:
        for window in windows(0, self.study.item_count):
            yield from (cell for _, cell in column_cells(self.study, self.column, *window))

    def keys(self, start: int, stop: int, positions: list[int]) -> list[str]:
        if not self.column:
            return [""] * len(positions)
        known = dict(column_cells(self.study, self.column, start, stop))
        cells = [known.get(at, "") for at in positions]
        if self.period_of:
            periods = list(map(self.period_of, cells))
            self.undated += periods.count("")
            return periods
        keys = {}
        for cell, count in Counter(cells).items():
            keys[cell] = key = label_key(cell)
            self.spellings[key][cell] += count
        return [keys[cell] for cell in cells]

    def name_of(self, key: str) -> str:
        return self.spellings[key].most_common(1)[0][0] if key and key in self.spellings else key

    def notes(self) -> Iterator[str]:
        if self.undated:
            yield f"Items with no date that can be read in “{self.column}”: {self.undated:,}."
        if mixed := [one for one in self.spellings.values() if len(one) > 1]:
            examples = (listing([cell for cell, _ in one.most_common()]) for one in mixed[:MOST_EXAMPLES])
            yield f"Spellings of the same group were treated as one: {'; '.join(examples)}."
