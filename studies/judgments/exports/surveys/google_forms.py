"""Responses to a Google Form, as the form downloads them or as its sheet keeps them."""

import re
import zlib
from collections import Counter

from studies.judgments.columns import assign_roles
from studies.judgments.exports.surveys.blocks import SurveyQuestion
from studies.judgments.exports.surveys.responses import Survey, is_read_otherwise, read_survey
from studies.judgments.guesses.coders import A_PERSON
from studies.judgments.layout import Layout
from studies.judgments.parts import stack
from studies.judgments.questions import Unclear, reading
from studies.judgments.result import Judgments
from studies.tables import Table, column_key, listing, shorten

TIMESTAMP = (
    "Timestamp|Zeitstempel|Horodateur|Marca temporal|Marca de tiempo|Carimbo de data/hora|Tijdstempel|"
    "Informazioni cronologiche|Sygnatura czasowa|Časová značka|Tidsstämpel|Tidsstempel|Tidsmerke|Aikaleima|"
    "Zaman damgası|Időbélyeg|Отметка времени|Позначка часу|タイムスタンプ|타임스탬프|时间戳记|時間戳記"
)
HEADINGS = TIMESTAMP.split("|")
DATE = r"\d{1,4}\D{1,2}\d{1,2}\D{1,2}\d{1,4}"
MOMENT = re.compile(rf"{DATE}\D{{1,8}}\d{{1,2}}[:.]\d\d\b.{{0,25}}")
DOWNLOADED = re.compile(r"\d{4}/\d\d/\d\d \D{0,5}\d{1,2}:\d\d:\d\d\D{0,8} (GMT\S*|[A-Z]{3,5})")
ADDRESS = re.compile(r"[^@\s]+@[^@\s]+\.\w+")
NAME = re.compile(
    r"((what is|what's|please enter|enter) )?((your|ihr|dein|votre) )?(full |user ?|nutzer)?(name|nom|nombre)\W*|"
    r"((what is|please enter|enter) )?(your )?(annotator|coder|rater|participant|prolific|worker)[ _]?(p?id|name)?\W*",
    re.IGNORECASE,
)
QUIZ = re.compile(
    r"(.*\[)?((total )?score|feedback|(gesamt)?punktzahl|puntuación( total)?|pontuação)\]?", re.IGNORECASE
)
POINTS = re.compile(r"([\d.,]+|--) / \d+")
GRID = re.compile(r"(.*?)\s*\[(.+)\](?: \(\d+\))?", re.DOTALL)
AGAIN = re.compile(r"(.+) \((\d+)\)", re.DOTALL)
LONGEST_ID = 200


def is_export(table: Table) -> bool:
    """A first column of moments. Under another name than Google's, the other headings must read as questions."""
    first, *others = table.columns
    moments = [cell.strip() for cell in table.column(first)[:200]]
    if len(others) < 2 or sum(bool(MOMENT.fullmatch(cell)) for cell in moments) < 0.8 * len(moments):
        return False
    roles = assign_roles(table, {})
    # A form that is sent once for each judgment makes a long table.
    if any(map(roles.get, ("item", "text", "best"))) and (roles.get("label") or not _are_questions(others)):
        return False
    if 2 * sum(bool(A_PERSON.search(name.casefold())) and len(name) < 20 for name in others) > len(others):
        return False
    return first in HEADINGS or bool(DOWNLOADED.fullmatch(moments[0])) or _are_questions(others)


def _are_questions(headings: list[str]) -> bool:
    worded = [name for name in headings if name.count(" ") > 1 or name.endswith(("?", "]", "？", "。"))]
    return len(worded) > 1 and 2 * len(worded) >= len(headings)


def read_google_forms(name: str, tables: list[Table], layout: Layout) -> Judgments | None:
    if is_read_otherwise(layout):
        return None
    table = stack(name, tables) if len(tables) > 1 else tables[0]
    times = {one.columns[0] for one in tables}
    headings = [column for column in table.columns if column not in times]
    if layout.people is None and not layout.columns.get("items"):
        _require_questions(tables[0], headings)
    quiz = [column for column in headings if _is_score(table, column)]
    addresses = [column for column in headings if _are_addresses(table.column(column))]
    names = [column for column in headings if NAME.fullmatch(column)]
    asked = [column for column in headings if column not in {*quiz, *addresses, *names}]
    complete = [column for column in addresses if all(map(str.strip, table.column(column)))]
    # Two people can have one name, so names tell respondents apart only if none comes twice.
    complete += [
        column for column in names if len({*map(str.strip, table.column(column))} - {""}) == len(table)
    ]
    people = [cell.strip() for cell in table.column(complete[0])] if complete else _numbered(tables)
    return read_survey(Survey("Google Forms", table, people, complete[:1], _questions(asked)), layout)


def _require_questions(table: Table, headings: list[str]) -> None:
    downloaded = DOWNLOADED.fullmatch(table.column(table.columns[0])[0].strip())
    if not downloaded and all(name.isalpha() and name.isascii() for name in headings):
        raise Unclear(
            f"{table.name} begins like the responses to a Google Form, but {listing(headings, 5)} may be annotators.",
            [
                reading("Each row is a respondent, and the columns are the items", people="rows"),
                reading("Each row is an item, and the columns are the annotators", people="columns"),
            ],
        )


def _is_score(table: Table, column: str) -> bool:
    cells = list(filter(None, table.column(column)[:50]))
    of_a_question = column.endswith("]") and column.rpartition(" [")[0] in table.columns
    is_named = bool(QUIZ.fullmatch(column)) and (of_a_question or not column.endswith("]"))
    return is_named or (bool(cells) and all(map(POINTS.fullmatch, cells)))


def _are_addresses(cells: list[str]) -> bool:
    given = [cell.strip() for cell in cells[:50] if cell.strip()]
    return bool(given) and all(map(ADDRESS.fullmatch, given))


def _numbered(tables: list[Table]) -> list[str]:
    """By their rows, after a mark of the form, so that two forms in one study do not share their respondents."""
    people = []
    for table in tables:
        wording = "".join([*map(column_key, table.columns[1:]), table.name * (len(tables) > 1)])
        mark = zlib.crc32((table.column(table.columns[0])[0] + wording).encode()) % 16**4
        people += [f"form{mark:04x}-{number}" for number in table.numbers]
    return people


def _questions(headings: list[str]) -> list[SurveyQuestion]:
    """A question that is asked again in each section is about that section's item, which the file lacks."""
    repeats = Counter(
        match[1] for name in headings if (match := AGAIN.fullmatch(name)) and match[1] in headings
    )
    questions = []
    for number, name in enumerate(headings, 1):
        again = AGAIN.fullmatch(name)
        if grid := GRID.fullmatch(name):
            text = grid[2].strip()
            questions.append(SurveyQuestion(name, _id(text, number), text, grid[1] or "grid", text))
        elif name in repeats or (again and again[1] in repeats):
            wording, section = (name, "1") if name in repeats or not again else again.groups()
            questions.append(SurveyQuestion(name, section, "", wording, section))
        else:
            questions.append(SurveyQuestion(name, _id(name, number), name))
    return questions


def _id(text: str, number: int) -> str:
    return text if len(text) <= LONGEST_ID else f"{number}. {shorten(text, 60)}"
