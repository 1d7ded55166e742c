"""What differs between two releases of a study."""

import json
from collections import Counter
from collections.abc import Callable, Iterator
from typing import Any, NamedTuple

from typing_extensions import TypedDict

from gold.models import Release
from gold.releases.queries import ReleasedRound, released_round
from gold.releases.tables import PARSERS
from gold.spans import span_identity

Parser = Callable[[str], Any]


class GoldChange(NamedTuple):
    """An item whose gold differs. Its cells are parsed when it is shown, since a page shows few of many."""

    round: str
    item: str
    parsers: list[tuple[str, Parser]]
    old: tuple[str, ...] | None
    new: tuple[str, ...] | None

    @property
    def change(self) -> str:
        return "added" if self.old is None else "removed" if self.new is None else "changed"

    @property
    def before(self) -> dict[str, Any] | None:
        return self._values(self.old)

    @property
    def after(self) -> dict[str, Any] | None:
        return self._values(self.new)

    def differences(self) -> Iterator[str]:
        for (name, parse), old, new in zip(self.parsers, self.old or (), self.new or (), strict=False):
            if old != new and parse(old) != parse(new):
                yield name

    def _values(self, cells: tuple[str, ...] | None) -> dict[str, Any] | None:
        """Those that differ, or all of an item that only one release has."""
        if cells is None:
            return None
        values = {name: parse(cell) for (name, parse), cell in zip(self.parsers, cells, strict=True)}
        return {name: values[name] for name in self.differences()} or values


class RoundDifferences(TypedDict):
    slug: str
    title: str
    before: dict[str, Any] | None
    """Its `counts` and `reliability` as in manifest.json, if that release has the round."""
    after: dict[str, Any] | None
    items: dict[str, int] | None
    """How many were `added`, `removed`, `changed` and `unchanged`, if both releases have its files."""


class ReleaseDifferences(TypedDict):
    before: int
    after: int
    identical: bool
    """Whether their checksums are equal."""
    options: list[str]
    """The choices that differ."""
    annotators: dict[str, list[str]]
    """The pseudonyms `added` and `removed`."""
    rounds: list[RoundDifferences]


class Comparison(NamedTuple):
    summary: ReleaseDifferences
    changes: list[GoldChange]


def compare_releases(before: Release, after: Release) -> Comparison:
    """A retracted release has no files left, so only what its record says is compared."""
    options = before.manifest["options"], after.manifest["options"]
    people = [set(one.contributors.values_list("pseudonym", flat=True)) for one in (before, after)]
    sides = [{round["slug"]: round for round in one.rounds} for one in (before, after)]
    rounds, all_changes = list[RoundDifferences](), list[GoldChange]()
    for slug, round in (sides[0] | sides[1]).items():
        old, new = (
            side.get(slug) and {key: side[slug][key] for key in ("counts", "reliability")} for side in sides
        )
        items = None
        if old and new and not before.retracted and not after.retracted:
            changes = list(_changes(released_round(before, slug), released_round(after, slug)))
            counts = Counter(change.change for change in changes)
            items = {name: counts[name] for name in ("added", "removed", "changed")}
            items["unchanged"] = new["counts"]["items"] - counts["added"] - counts["changed"]
            all_changes += changes
        rounds.append({"slug": slug, "title": round["title"], "before": old, "after": new, "items": items})
    summary: ReleaseDifferences = {
        "before": before.number,
        "after": after.number,
        "identical": before.checksum == after.checksum,
        "options": sorted(
            key for key in options[0] | options[1] if options[0].get(key) != options[1].get(key)
        ),
        "annotators": {"added": sorted(people[1] - people[0]), "removed": sorted(people[0] - people[1])},
        "rounds": rounds,
    }
    return Comparison(summary, all_changes)


def _changes(before: ReleasedRound, after: ReleasedRound) -> Iterator[GoldChange]:
    columns = [
        name
        for name in after.gold.columns
        if name in before.gold.columns
        and not name.startswith("item:")
        and name.rpartition(".")[2] in ("label", "labels", "mean", after.score, "targets", "spans", "split")
    ]

    earlier = dict(before.gold.by_item(columns))
    parsers = [(name, _parser(name, after.gold.columns[name])) for name in columns]
    for item, new in after.gold.by_item(columns):
        if (old := earlier.pop(item, None)) != new:
            change = GoldChange(after.slug, item, parsers, old, new)
            if old is None or any(change.differences()):
                yield change
    for item, old in earlier.items():
        yield GoldChange(after.slug, item, parsers, old, None)


def _parser(name: str, type: str) -> Parser:
    """It leaves out votes and quotes, which can differ while the gold is the same."""
    if name == "targets":
        return lambda cell: [f"{one['target']}: {one['stance'] or 'unsettled'}" for one in json.loads(cell)]
    if name == "spans":
        return lambda cell: [
            f"{one['start']}–{one['end']} {one['target']}: {', '.join(span_identity(one)[3:])}"
            for one in json.loads(cell)
        ]
    parse = PARSERS[type]
    return lambda cell: parse(cell) if cell else None
