"""Which of a survey's questions are the items, and which only describe the respondent."""

import re
from collections import defaultdict
from dataclasses import dataclass

from studies.judgments.cells import values
from studies.judgments.cells.scales import scale_order
from studies.judgments.guesses.profiles import MOST_ROWS, ColumnProfile
from studies.judgments.questions import Reading, Unclear, UnknownColumns, reading
from studies.tables import Table, listing, shorten

TRAITS = (
    r"age|gender|sex|name|e-?mail|education|degree|income|country|nationality|ethnicity|race|occupation|"
    r"employment|religion|language|affiliation|orientation|year of birth|birth year|zip code|postcode|"
    r"alter|geschlecht|\w*abschluss|einkommen|beruf|muttersprache|âge|sexe|genre|edad|sexo|género|età|leeftijd"
)
QUALIFIERS = r"current|highest|total|annual|yearly|household|political|native|first|full|level|of|biological"
ABOUT_THE_PERSON = re.compile(
    rf"^\W*(\d+\W+)?(age|gender|sex|alter|geschlecht|âge|sexe|edad|sexo)( group| \(.*\))?\W*$|"
    rf"\b(your|ihre?|deine?|votre|su|tu) (({QUALIFIERS}|höchster) )*({TRAITS})\b[^.]{{0,30}}$|"
    r"\b(how old|wie alt|(which|what) gender|(which|what) year were you|level of education (that )?you|"
    r"welche[sm] geschlecht|prolific.?p?id|worker.?id|attention check|"
    r"(please|bitte) (select|choose|wählen)\b.*\b(attention|reading|aufmerksam\w*)|paying attention|"
    r"(i|you) (consent|agree) to (take part|participate)|do you consent)\b",
    re.IGNORECASE,
)
LONGEST_SCALE = 11
SET_MARKS = re.compile(r"[;,]")


@dataclass(frozen=True)
class SurveyQuestion:
    column: str
    item: str
    """Its id, if it is an item."""
    text: str
    grid: str = ""
    """What is asked about every row of its grid."""
    row: str = ""
    """The same in two grids that ask about the same item."""


Block = list[SurveyQuestion]
Further = dict[str, list[SurveyQuestion | None]]


def choose_items(table: Table, questions: list[SurveyQuestion], seen: str) -> Block:
    """The block of questions that are answered alike. It asks if there are several."""
    profiles = {one: _profile(table, one.column, seen) for one in questions}
    closed = [one for one in questions if profiles[one].size and not _is_free_text(profiles[one])]
    grids, single = defaultdict[str, Block](list), []
    for one in closed:
        if one.grid:
            grids[one.grid].append(one)
        elif not ABOUT_THE_PERSON.search(" ".join(one.text.split()) or one.column):
            single.append(one)
    blocks = [grid for grid in grids.values() if len(grid) > 1]
    blocks += _answered_alike([*single, *(grid[0] for grid in grids.values() if len(grid) == 1)], profiles)
    # Ticked boxes and consent have one answer throughout.
    varied = [block for block in blocks if any(len(profiles[one].counts) > 1 for one in block)]
    blocks = _without_second_questions(varied or blocks)
    most = max(map(len, blocks), default=0)
    rivals = [block for block in blocks if len(block) > 2 or 2 * len(block) >= most]
    rivals = [block for block in rivals if len(block) > 1]
    if len(rivals) == 1:
        return rivals[0]
    if not rivals:
        readings = [_as_reading(block) for block in [closed, *blocks] if block]
        raise UnknownColumns(table, "no questions are answered on the same scale", readings)
    rivals.sort(key=len, reverse=True)
    readings = list(map(_as_reading, rivals))
    together = [one for one in questions if any(one in block for block in rivals)]
    if len(_answered_alike(together, profiles)) == 1:
        readings.append(
            reading("All of them are the items", columns={"items": [one.column for one in together]})
        )
    raise Unclear(
        f"{table.name} has several blocks of questions that could be the items, which begin with "
        f"{listing([block[0].grid or block[0].text or block[0].column for block in rivals])}.",
        readings,
    )


def further_questions(items: Block, others: list[SurveyQuestion]) -> Further:
    """Each other grid that has the same rows, with its column for each item."""
    grids = defaultdict[str, dict[str, SurveyQuestion]](dict)
    for one in others:
        if one.row and one not in items:
            grids[one.grid][one.row] = one
    rows = {one.row for one in items}
    return {
        name: [grid.get(one.row) for one in items]
        for name, grid in grids.items()
        if grid.keys() <= rows and 2 * len(grid) > len(rows) and len(rows) == len(items)
    }


def _profile(table: Table, name: str, seen: str) -> ColumnProfile:
    cells = table.column(name)
    top = ColumnProfile(name, cells[:MOST_ROWS], [seen])
    return top if top.size else ColumnProfile(name, list(filter(None, cells))[:100], [seen])


def _as_reading(block: Block) -> Reading:
    first = shorten(block[0].grid or block[0].text or block[0].column, 60)
    columns = [one.column for one in block]
    return reading(f"The {len(block)} questions from '{first}' on are the items", columns={"items": columns})


def _is_free_text(profile: ColumnProfile) -> bool:
    """With few respondents, a scale's or a set's words hardly repeat either."""
    parts = {part.strip() for key in profile.counts for part in SET_MARKS.split(key)}
    return profile.is_prose and len(parts) >= len(profile.counts) > 7 and not scale_order(profile.counts)


def _without_second_questions(blocks: list[Block]) -> list[Block]:
    rows = [frozenset(one.row for one in block) for block in blocks]
    return [
        block
        for place, block in enumerate(blocks)
        if "" in rows[place] or not any(rows[place] <= earlier for earlier in rows[:place])
    ]


def _answered_alike(questions: Block, profiles: dict[SurveyQuestion, ColumnProfile]) -> list[Block]:
    numeric = [one for one in questions if profiles[one].is_numeric]
    groups: list[tuple[set[SurveyQuestion], set[str]]] = []
    for one in questions:
        if one not in numeric:
            words = {values.label_key(part) for key in profiles[one].counts for part in SET_MARKS.split(key)}
            joined = [group for group in groups if _share_words(words, group[1])]
            groups = [group for group in groups if not any(group is other for other in joined)]
            groups.append(
                ({one}.union(*(part for part, _ in joined)), words.union(*(used for _, used in joined)))
            )
    blocks = [[one for one in questions if one in members] for members, _ in groups]
    return blocks + _by_range(numeric, profiles)


def _share_words(one: set[str], other: set[str]) -> bool:
    both = (one & other) - {"other", "prefer not to say", "don't know"}
    return 2 * len(both) >= min(len(one), len(other)) or bool(scale_order(one | other))


def _by_range(questions: Block, profiles: dict[SurveyQuestion, ColumnProfile]) -> list[Block]:
    """A short scale, a slider, and years or ids. One question that goes far beyond the others stands alone."""
    tops = {one: max(profiles[one].amounts) for one in questions}
    sizes = defaultdict[int, Block](list)
    for one, top in tops.items():
        sizes[(top > LONGEST_SCALE) + (top > 1000)].append(one)
    if len(sizes[1]) > len(sizes[0]):
        # On a slider, an item that everybody rates low stays below the end of a short scale.
        low = [one for one in sizes[0] if min(profiles[one].amounts) <= 0 or tops[one] > 7]
        sizes[1] = [one for one in questions if one in sizes[1] or one in low]
        sizes[0] = [one for one in sizes[0] if one not in low]
    ranked = sorted(sizes[0], key=tops.__getitem__)
    if len(ranked) > 3 and tops[ranked[-2]] >= 5 and tops[ranked[-1]] >= tops[ranked[-2]] + 3:
        sizes[0].remove(ranked[-1])
        sizes[3] = ranked[-1:]
    return list(filter(None, sizes.values()))
