"""What differs between two releases of a study."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Any

from gold.models import Release
from gold.releases.reading import ReleasedRound, released_round

Json = dict[str, Any]


@dataclass
class Comparison:
    summary: Json
    changes: list[Json] = field(default_factory=list)
    """For each item that was `added`, `removed` or `changed`: the values that differ, `before` and `after`."""


def compare_releases(before: Release, after: Release) -> Comparison:
    """A retracted release has no files left, so only what its record says is compared."""
    options = before.manifest["options"], after.manifest["options"]
    people = [set(one.contributors.values_list("pseudonym", flat=True)) for one in (before, after)]
    comparison = Comparison(
        {
            "before": before.number,
            "after": after.number,
            "identical": before.checksum == after.checksum,
            "options": sorted(
                key for key in {*options[0], *options[1]} if options[0].get(key) != options[1].get(key)
            ),
            "annotators": {"added": sorted(people[1] - people[0]), "removed": sorted(people[0] - people[1])},
            "rounds": [],
        }
    )
    sides = [{round["slug"]: round for round in one.rounds} for one in (before, after)]
    for slug, round in (sides[0] | sides[1]).items():
        old, new = (
            side.get(slug) and {key: side[slug][key] for key in ("counts", "reliability")} for side in sides
        )
        items = None
        if old and new and not before.retracted and not after.retracted:
            changes = list(_changes(released_round(before, slug), released_round(after, slug)))
            counts = Counter(change["change"] for change in changes)
            items = {name: counts[name] for name in ("added", "removed", "changed")}
            items["unchanged"] = new["counts"]["items"] - counts["added"] - counts["changed"]
            comparison.changes += changes
        entry = {"slug": slug, "title": round["title"], "before": old, "after": new, "items": items}
        comparison.summary["rounds"].append(entry)
    return comparison


def _changes(before: ReleasedRound, after: ReleasedRound) -> Iterator[Json]:
    columns = [
        name
        for name in after.gold.columns
        if name in before.gold.columns
        and not name.startswith("item:")
        and name.rpartition(".")[2] in ("label", "mean", after.score, "targets", "spans", "split")
    ]

    def change(item: str, what: str, old: Json | None, new: Json | None) -> Json:
        return {"round": after.slug, "item": item, "change": what, "before": old, "after": new}

    earlier = {row["item"]: _gold_of(row, columns) for row in before.gold.rows()}
    for row in after.gold.rows():
        old, new = earlier.pop(row["item"], None), _gold_of(row, columns)
        if old is None:
            yield change(row["item"], "added", None, new)
        elif differing := [name for name in columns if old[name] != new[name]]:
            yield change(
                row["item"], "changed", *({name: side[name] for name in differing} for side in (old, new))
            )
    for item, old in earlier.items():
        yield change(item, "removed", old, None)


def _gold_of(row: Json, columns: list[str]) -> Json:
    """Without votes and quotes, which can differ while the gold is the same."""
    gold = {name: row[name] for name in columns}
    if "targets" in gold:
        gold["targets"] = [f"{one['target']}: {one['stance'] or 'unsettled'}" for one in row["targets"]]
        gold["spans"] = [
            f"{one['start']}–{one['end']} {one['target']}: {one['stance']}" for one in row["spans"]
        ]
    return gold
