"""Ids that each annotator's program has spelt in its own way, as `007`, `7` and `7.0`."""

from collections import Counter
from collections.abc import Collection

from studies.tables import grouped

MOST_PEOPLE = 30
"""A crowd answers through one platform, which spells each id in one way."""
FEWEST_IDS = 5
QUOTES = str.maketrans("‘’‚“”„", "'''\"\"\"")
MARKS = ("\n0", ".0\n", *map(chr, QUOTES))
"""Without one of these, ids in one letter case have no second spelling, and need no closer look."""


def id_key(cell: str) -> str:
    if cell.isascii() and cell.isdigit():
        return cell.lstrip("0")
    whole, point, fraction = cell.partition(".")
    if point and whole.isdigit() and fraction.isdigit():
        # Sentence 10 of document 1 is not sentence 1.
        return whole.lstrip("0") if fraction == "0" else cell
    return " ".join(cell.translate(QUOTES).casefold().split())


def may_be_spelt_twice(items: Collection[str], people: int) -> bool:
    """A quick look at the different ids."""
    joined = "\n" + "\n".join(items) + "\n" if 1 < people <= MOST_PEOPLE else ""
    return any(mark in joined for mark in MARKS) or joined not in (joined.lower(), joined.upper())


def usual_spellings(items: list[str], annotators: list[str], *, texts: bool) -> dict[str, str]:
    """For each id that is another's in a different spelling, that other. `texts` says that texts stand in for ids.

    Two spellings are two items if one person judged both, or if they are so few that chance may have made them.
    """
    different = dict.fromkeys(items)
    alike = grouped(map(id_key, different), different)
    usual = {item: same[0] for same in alike.values() if len(same) > 1 for item in same}
    if len(set(usual.values())) < (1 if texts else FEWEST_IDS):
        return {}
    judged = {(person, item) for item, person in zip(items, annotators, strict=True) if item in usual}
    if len({(person, usual[item]) for person, item in judged}) < len(judged):
        return {}
    affected, work = Counter(person for person, _ in judged), Counter(annotators)
    if texts or any(2 * count >= work[person] for person, count in affected.items()):
        return {item: first for item, first in usual.items() if item != first}
    return {}
