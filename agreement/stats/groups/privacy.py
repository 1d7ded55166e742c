"""Keeping small groups out of whatever leaves the study."""

from collections.abc import Mapping
from typing import Any, TypeVar, cast

from agreement.stats.results import JoinedRounds, ReportData

SMALLEST_GROUP = 5
Grouped = TypeVar("Grouped", ReportData, JoinedRounds)


def groups_to_suppress(sizes: Mapping[str, int], total: int, minimum: int = SMALLEST_GROUP) -> set[str]:
    """The groups whose `sizes` are below `minimum`, and the next while subtraction from `total` would bare them.

    People in no group count as hidden from the start, since subtraction would bare them just the same.

    >>> sorted(groups_to_suppress({"north": 20, "south": 9, "west": 2}, total=31))
    ['south', 'west']
    """
    hidden = {name for name, size in sizes.items() if size < minimum}
    for name in sorted(sizes.keys() - hidden, key=lambda name: (sizes[name], name)):
        if not 0 < total - sum(size for shown, size in sizes.items() if shown not in hidden) < minimum:
            break
        hidden.add(name)
    return hidden


def suppress_small_groups(report: Grouped, minimum: int = SMALLEST_GROUP) -> Grouped:
    """A copy of a report, or of joined rounds, without groups below `minimum` and without anybody's own group.

    Suppressed groups are counted but not named.

    >>> report = labels_report(["a"], ["ann"], ["favor"], context=Context(groups={"ann": "west"}))
    >>> list(report["groups"]), list(suppress_small_groups(report)["groups"])
    (['west'], [])
    """
    return cast(Any, _suppressed(_without_telling_weights(cast(Any, report), minimum), minimum))


def _suppressed(report: dict[str, Any], minimum: int) -> dict[str, Any]:
    safe = dict(report)
    if "annotators" in report:
        safe["annotators"] = _without_group(report["annotators"])
    if "participant_map" in report:
        people = _without_group(report["participant_map"]["participants"])
        safe["participant_map"] = {**report["participant_map"], "participants": people}
    if "questions" in report:
        safe["questions"] = {
            name: suppress_small_groups(section, minimum) for name, section in report["questions"].items()
        }
    if "rounds" in report:
        hidden = set().union(*(_hidden(one, minimum) for one in report["rounds"])) & report["groups"].keys()
        safe["rounds"] = [
            {**one, "groups": {name: one["groups"][name] for name in _except(report["groups"], hidden)}}
            for one in report["rounds"]
        ]
    else:
        hidden = _hidden(report, minimum)
    if hidden:
        safe["groups"] = _except(report["groups"], hidden)
        safe["comparisons"] = [
            pair for pair in report.get("comparisons", []) if not {pair["first"], pair["second"]} & hidden
        ]
        safe["warnings"] = [
            *report["warnings"],
            f"Groups left out so that no figure describes fewer than {minimum} people: {len(hidden)}.",
        ]
    return safe


def _without_telling_weights(report: dict[str, Any], minimum: int) -> dict[str, Any]:
    """A weighted share and the plain counts together give away the answers of each group that has a weight."""
    if not (weighted := report.get("weighted")):
        return report
    # Fewer than five unlisted people have no weight of their own.
    sizes = [weighted["smallest_heavy_group"], *(group["people"] for group in weighted["groups"])]
    if min([*sizes, *(size for size in weighted["unlisted"].values() if size >= SMALLEST_GROUP)]) >= minimum:
        return report
    before = weighted["unweighted"]
    warning = (
        f"These figures are not weighted to the population. A group, or a combination of groups with a heavy weight, "
        f"has fewer than {minimum} people, and weighted figures would give their answers away. Leave the "
        "smallest group’s share empty, or weight by fewer attributes."
    )
    items = [row | scores for row, scores in zip(report["items"], before["items"], strict=True)]
    return report | before | {"items": items, "weighted": None, "warnings": [warning, *report["warnings"]]}


def _hidden(report: dict[str, Any], minimum: int) -> set[str]:
    sizes = {name: group["counts"]["annotators"] for name, group in report.get("groups", {}).items()}
    return groups_to_suppress(sizes, report["counts"]["annotators"] or 0, minimum)


def _except(groups: dict[str, Any], hidden: set[str]) -> dict[str, Any]:
    return {name: group for name, group in groups.items() if name not in hidden}


def _without_group(people: list[dict[str, Any]]) -> list[dict[str, Any]]:
    return [_except(person, {"group"}) for person in people]
