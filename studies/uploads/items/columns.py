"""Guesses at the columns of a table of items. They are made only where a preview shows them first."""

import re
from collections.abc import Iterable, Sequence
from itertools import permutations

from studies.items.files import USUAL_COLUMNS, ItemFile, Named, item_mapping, names_images
from studies.tables import Table, column_key, shorten
from studies.uploads.choices import Choices

TEXT = "text|sentence|word|phrase|term|post|tweet|status|comment|message|document|doc|statement|question"
PAIRED = re.compile(rf"({TEXT})([12ab])")
ID = re.compile(rf"({TEXT}|pair)id")
PARENT = re.compile(rf"(in)?repl(y|ies)to({TEXT})?(id)?|parent({TEXT})(id)?")
TEXT_NAME = re.compile(rf"(full|{TEXT})?({TEXT}|assertion|body|caption|content|review)s?[12ab]?")
ANY_NAME = re.compile(".*", re.DOTALL)
NO_PROSE = re.compile(r"https?://\S+|[\W\d]+")
SAMPLE = 1000


def guessed_columns(table: Table, named: Named) -> dict[str, list[str]]:
    """`named`, with a guess for each role that neither it nor a usual name settles."""
    mapping, guesses = item_mapping(table, named), {role: list(columns) for role, columns in named.items()}

    def guess(role: str, column: str | None) -> None:
        if column and role not in mapping and role not in named and column not in mapping.values():
            mapping[role], guesses[role] = column, [column]

    def free(name: re.Pattern[str]) -> list[str]:
        return [c for c in table.columns if c not in mapping.values() and name.fullmatch(column_key(c))]

    if pair := text_pair(table.columns):
        guess("text", pair[0])
        if mapping.get("text") == pair[0]:
            guess("text2", pair[1])
    guess("id", next((column for column in free(ID) if _identifies(table.cells(column))), None))
    if "id" in mapping:
        guess("parent", next(iter(free(PARENT)), None))
    if "text" not in mapping:
        # Beside images, only a column that is named like a text is taken for one.
        names = free(TEXT_NAME if "image" in mapping else ANY_NAME)
        prose = {name: _prose(table.cells(name)) for name in names}
        guess("text", max(filter(prose.get, prose), key=prose.__getitem__, default=None))
    return guesses


def guessed_file(table: Table, numbers: Iterable[int], choices: Choices) -> ItemFile:
    """A first text can be one word, so only a heading that is known to name texts passes without a warning."""
    named = guessed_columns(table, choices.columns)
    file = ItemFile(table, numbers, named, skip_empty=choices.empty_texts == "skip")
    heading = file.mapping.get("text")
    if heading and choices.layout.header is None and may_be_a_text(heading, table.framing.header):
        file.warnings.append(
            f"“{shorten(heading)}” was taken as the name of its column. "
            "If it is one of your texts, say that the file has no header."
        )
    if "image" not in file.mapping and "image" not in named:
        # Not guessed, since a round would then wait for images that a study of the texts does not have.
        free = (column for column in table.columns if column not in file.mapping.values())
        if pictured := next((column for column in free if names_images(table.column(column))), None):
            file.warnings.append(
                f"The column “{shorten(pictured)}” seems to name images. They are shown only if it is called "
                "image, or chosen as “Image file” under “Change the columns” before the import."
            )
    return file


def may_be_a_text(heading: str, header: int | None) -> bool:
    return bool(header) and not TEXT_NAME.fullmatch(column_key(heading))


def names_texts(table: Table, named: Named) -> bool:
    """Whether it takes no guess to see that the table has texts."""
    return bool(named.get("text") or table.find(*USUAL_COLUMNS["text"]) or text_pair(table.columns))


def text_pair(columns: list[str]) -> tuple[str, str] | None:
    """Two columns such as “Sentence 1” and “Sentence 2”, unless there are more of the sort."""
    paired = {match: name for name in columns if (match := PAIRED.fullmatch(column_key(name)))}
    for one, other in permutations(paired, 2):
        if one[1] == other[1] and one[2] + other[2] in ("12", "ab"):
            more = {f"{one[1]}3", f"{one[1]}c"}.intersection(map(column_key, columns))
            return None if more else (paired[one], paired[other])
    return None


def _identifies(cells: Sequence[str]) -> bool:
    keys = set(map(str.strip, cells))
    return len(keys) == len(cells) and "" not in keys


def _prose(cells: Sequence[str]) -> int:
    """The letters in the different cells, so that neither links nor a repeated title outweigh the texts."""
    return sum(len(NO_PROSE.sub("", cell)) for cell in set(cells[:SAMPLE]))
