"""Which columns of a table could each be an annotator."""

import re
from collections import Counter, defaultdict

from studies.judgments.cells import values
from studies.judgments.columns import SYNONYMS
from studies.judgments.guesses.profiles import ColumnProfile, Profiles
from studies.tables import Table, column_key, grouped

DERIVED = (
    r"gold|majority|final|consensus|adjudicat\w*|resolved|reconciled|agreed|master|truth|"
    r"mehrheit|konsens|abgleich|einigung"
)
"""Counting what was derived from the annotators would inflate their agreement."""
A_VERDICT = re.compile(rf"({DERIVED}|mean|average|aggregated?)( (label|vote|standard|answer))?|ground truth")
NOT_AN_ANNOTATOR = re.compile(
    rf"\b({DERIVED}|mean|average|avg|median|mode|sum|total|count|agreement|conf|confidence|certainty|"
    r"comments?|notes?|remarks?|predict\w*|split|batch|index|unnamed|id|instructions version)\b"
)
A_PERSON = re.compile(r"annotat|coder|rater|expert|judge|worker|labell?er|^r\d+$")
PIECES = re.compile(r"[^\W\d_]+|\d+")
MOST_GROUPS = 200


def pieces(name: str) -> list[str]:
    """The words and numbers of a column's name."""
    return PIECES.findall(re.sub(r"(?<=[a-z])(?=[A-Z])", " ", name).casefold())


def words_of(name: str) -> str:
    return " ".join(pieces(name))


def is_named_otherwise(name: str) -> bool:
    return bool(NOT_AN_ANNOTATOR.search(words_of(name)))


def versions_among(names: list[str]) -> dict[str, str]:
    """`Ann_v2` and `Copy of Ann` beside `Ann`. A `coder` beside `coder 2` is somebody else."""
    words = {name: pieces(name) for name in names}
    people = [name for name in names if not A_PERSON.search(name.casefold()) and len(words[name]) == 1]
    return {
        name: f"is named like a version of '{other}'"
        for other in people
        if column_key(other) not in SYNONYMS["label"].split() and len(other) > 1 and other.isalpha()
        for name in names
        if words[other][0] in words[name] and len(words[name]) > 1
    }


def is_id(name: str) -> bool:
    return column_key(name) in SYNONYMS["item"].split() or pieces(name)[-1:] in (["id"], ["nr"], ["no"])


def is_numbering(table: Table, name: str) -> bool:
    """Whether a first column counts the rows, whatever it is called."""
    if name != table.columns[0]:
        return False
    cells = table.column(name)
    if name == "column 1" and table.framing.header:
        return True
    distinct = len(set(cells)) == len(cells) and (name == "column 1" or not name[-1].isdigit())
    counts = len(cells) > 2 and cells[:3] in (["0", "1", "2"], ["1", "2", "3"])
    return distinct and (counts or (len(cells) > 10 and _all_ids(cells)))


def _all_ids(cells: list[str]) -> bool:
    """Whole numbers that rise or are long. A row of totals may follow them."""
    numbers = [int(cell) for cell in cells if cell.isascii() and cell.isdigit() and len(cell) < 30]
    return len(numbers) >= len(cells) - 3 and (numbers == sorted(numbers) or max(numbers) > 100)


def sharing_labels(profiles: Profiles, names: list[str]) -> list[list[str]]:
    """Groups of columns, the largest first. One joins if half of its cells, or of the group's, have labels of both."""
    groups: list[tuple[list[str], Counter[str]]] = []
    for name in names:
        column = profiles[name]
        if not column.size:
            # In a crowd's table, most people have not judged the first items.
            column = ColumnProfile(
                name, list(filter(None, profiles.table.column(name)))[:100], profiles.missing
            )
        if not column.size or column.is_prose:
            continue
        # Two columns of ratings belong together even if they have no number in common.
        used = Counter({"any number": column.size}) if column.is_numeric else _words(column)
        joined = [group for group in groups if _overlap(used, group[1])]
        members = [member for group in joined for member in group[0]]
        groups = [group for group in groups if not any(group is other for other in joined)]
        groups.append(([*members, name], sum((labels for _, labels in joined), used)))
        if len(groups) > MOST_GROUPS:
            return []
    place = {name: index for index, name in enumerate(profiles.table.columns)}
    found = [sorted(members, key=place.__getitem__) for members, _ in groups]
    return sorted(found, key=lambda members: (-len(members), place[members[0]]))


def _words(column: ColumnProfile) -> Counter[str]:
    """A set of labels is the same in any order."""
    words = Counter[str]()
    for key, count in column.counts.items():
        parts = sorted(map(values.label_key, re.split(r"[;,|+/&\[\]]", key))) if key[1:] else [key]
        words["|".join(parts)] += count
    return words


def _overlap(one: Counter[str], other: Counter[str]) -> bool:
    both = one.keys() & other.keys()
    return any(2 * sum(side[key] for key in both) >= side.total() for side in (one, other))


def numbered_series(names: list[str]) -> list[list[str]]:
    """Columns whose names differ only in a number, as `rater 1` and `rater 2` do."""
    series = grouped((re.sub(r"\d+", "#", column_key(name)) for name in names), names)
    return [group for group in series.values() if len(group) > 1]


def crossed(names: list[str]) -> list[list[list[str]]]:
    """Where names combine two things, as `Ann clarity` does, the groups that share each of the two."""
    parts = {name: pieces(name) for name in names}
    for cut in (1, -1, 2, -2):
        fronts, backs = defaultdict(list), defaultdict(list)
        for name, words in parts.items():
            if words[:cut] and words[cut:]:
                fronts[tuple(words[:cut])].append(name)
                backs[tuple(words[cut:])].append(name)
        sides = [[group for group in side.values() if len(group) > 1] for side in (fronts, backs)]
        if all(len(side) > 1 and 2 * sum(map(len, side)) > len(names) for side in sides):
            return sides
    return []
