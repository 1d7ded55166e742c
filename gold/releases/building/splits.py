"""Train, validation and test: seeded, stratified, grouped, and kept from one release to the next."""

from collections import Counter, defaultdict
from collections.abc import Hashable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from random import Random

from gold.options import Splits
from studies.db.bulk import stream_rows
from studies.items.files import SPLIT_COLUMNS, split_named
from studies.models import Study
from studies.preparation.near_duplicates import group_near_duplicates
from studies.tables import column_key


@dataclass(slots=True)
class Candidate:
    """An item to be placed. It counts towards each of its strata, which are all kept in proportion."""

    text: str
    links: Sequence[str] = ()
    """Items that share a link stay together."""
    strata: list[Hashable] = field(default_factory=list)


def place_items(
    items: Mapping[str, Candidate], splits: Splits, seed: int, earlier: Mapping[str, str]
) -> tuple[dict[str, str], list[str]]:
    """Each item's split, those placed earlier included, and warnings."""
    shares = {name: share for name, share in splits.shares.items() if share}
    placed, warnings = dict(earlier), []
    held: dict[str, Counter[Hashable]] = defaultdict(Counter)
    seen: Counter[Hashable] = Counter()

    def put(keys: Iterable[str], split: str) -> None:
        for key in keys:
            placed[key] = split
            for stratum in items[key].strata:
                held[split][stratum] += 1
                seen[stratum] += 1

    free, torn, unplaced = [], 0, 0
    for group in _groups(items, splits.similarity):
        known = {earlier[key] for key in group if key in earlier}
        if not known:
            free.append(group)
        elif len(known) == 1:
            put(group, known.pop())
        else:
            torn += 1
            unplaced += sum(key not in earlier for key in group)
            for key in earlier.keys() & group:
                put([key], earlier[key])

    Random(seed).shuffle(free)
    free.sort(key=len, reverse=True)
    for index, group in enumerate(free):
        sizes = Counter(stratum for key in group for stratum in items[key].strata)
        shortfall = {
            split: sum(n * (share * (seen[one] + n) - held[split][one]) for one, n in sizes.items())
            for split, share in shares.items()
        }
        empty = [split for split in shares if not held[split]]
        put(group, max(empty if len(empty) >= len(free) - index else shares, key=shortfall.__getitem__))

    if torn:
        warnings.append(
            f"Groups of related items that are spread over several splits already: {torn:,}. Their items keep "
            f"their splits, and new ones ({unplaced:,}) get none. Splits from earlier releases can be redrawn."
        )
    counts = Counter(placed.get(key) for key, item in items.items() if item.strata)
    if any(not counts[one] or abs(counts[one] / counts.total() - shares[one]) > 0.1 for one in shares):
        sizes_in_words = ", ".join(
            f"{one} has {counts[one]:,} instead of {shares[one]:.0%}" for one in shares
        )
        warnings.append(
            f"The splits miss their shares of the {counts.total():,} items: {sizes_in_words}. Related items stay "
            "together, and earlier splits are kept."
        )
    return placed, warnings


def _groups(items: Mapping[str, Candidate], similarity: float) -> list[list[str]]:
    leader = list(range(len(items)))

    def find(place: int) -> int:
        while leader[place] != place:
            leader[place] = place = leader[leader[place]]
        return place

    first: dict[str | int, int] = {}
    alike = group_near_duplicates([item.text for item in items.values()], similarity)
    for place, item in enumerate(items.values()):
        links: list[str | int] = [*item.links, alike[place]] if item.text else [*item.links]
        for link in links:
            leader[find(place)] = find(first.setdefault(link, place))
    groups = defaultdict(list)
    for place, key in enumerate(items):
        groups[find(place)].append(key)
    return list(groups.values())


def official_splits(study: Study) -> dict[str, str]:
    """By item, the one that it brings in a column called `split`. One whose cell names no split is left out."""
    names = [name for name in study.item_columns if column_key(name) in SPLIT_COLUMNS]
    rows = stream_rows(study.items, "key", "columns") if names else ()
    return {
        key: split for key, columns in rows for name in names if (split := split_named(columns.get(name)))
    }
