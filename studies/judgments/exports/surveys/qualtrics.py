"""Qualtrics responses. Under the columns' names stand the questions' wording and, in newer files, their ids."""

import re
from collections import defaultdict
from itertools import takewhile

from studies.judgments.cells.reshaping import Reshaped
from studies.judgments.exports.surveys.blocks import SurveyQuestion
from studies.judgments.exports.surveys.maxdiff import PIPED
from studies.judgments.exports.surveys.responses import Survey, is_read_otherwise, read_survey
from studies.judgments.layout import Layout
from studies.judgments.parts import stack
from studies.judgments.result import Judgments
from studies.tables import Table, column_key, tally

HEADINGS = ["StartDate", "EndDate", "ResponseId", "RecordedDate", "Finished", "Progress", "V1", "V2"]
ITS_OWN = re.compile(
    r"startdate|enddate|status|ipaddress|progress|duration\(inseconds\)|finished|recordeddate|responseid|"
    r"responseset|name|emailaddress|recipient\w+|external(data)?reference|location\w+|distributionchannel|"
    r"userlanguage|q(recaptchascore|relevantid\w+|ballotboxstuffing|datapolicyviolations|totalduration|url)|"
    r"(vers|revision)maxdiff|\d+\.\d+maxdiff|randomid"
)
MEASURED = re.compile(
    r"(^DO-|_DO(_.*)?$)|_(First Click|Last Click|Page Submit|Click Count|Browser|Version|Operating System|Resolution)$"
)
TIMING = re.compile(r"Timing ?-|Browser Meta Info ?-|Display Order")
NO_RESPONSE = re.compile(r"1|2|8|9|12|17|.*(preview|test|spam|vorschau).*", re.IGNORECASE)
FINISHED = {"1", "true", "wahr", "vrai", "verdadero", "vero", "waar", "verdadeiro"}
LOOPED = re.compile(r"(\d+)_(.+)")
IN_A_GRID = re.compile(r"(.+)_\d+")
SEEN = "-99"


def is_export(table: Table) -> bool:
    if any('"ImportId"' in cell or "'ImportId'" in cell for cell in table.column(table.columns[0])[:2]):
        return True
    if table.columns[0] == "V1" and table.column("V1")[0] == "ResponseID":
        return True
    if not table.find("ResponseId") or sum(bool(table.find(name)) for name in HEADINGS[:6]) < 3:
        return False
    # Made long in R or pandas, it has a row for each answer.
    ids = table.column("ResponseId")
    return len(set(ids)) > 0.9 * len(ids)


def read_qualtrics(name: str, tables: list[Table], layout: Layout) -> Judgments | None:
    if is_read_otherwise(layout):
        return None
    wording: dict[str, str] = {}
    parts = [_responses(table, wording) for table in tables]
    table, warnings = _counted(stack(name, parts) if len(parts) > 1 else parts[0], layout)
    asked, details = list[str](), list[str]()
    for column in table.columns:
        text = wording.get(column, "")
        if ITS_OWN.fullmatch(column_key(column)) or MEASURED.search(column) or TIMING.match(text):
            continue
        # Embedded data and scores have no wording but their names.
        is_detail = text == column or column.endswith("_TEXT") or re.fullmatch(r"SC\d+(_\d+)?", column)
        (details if is_detail else asked).append(column)
    tagged = [column for column in asked if re.match(r"(\d+_)?Q\d", column)]
    if not wording and 2 * len(tagged) > len(asked):
        asked, details = tagged, details + [column for column in asked if column not in tagged]
    if not asked:
        asked, details = details, []
    named_by = [column for column in [table.find("ResponseId")] if column and all(table.column(column))]
    people = table.column(named_by[0]) if named_by else [f"row {number}" for number in table.numbers]
    is_slider = any(
        re.fullmatch(r"-(100|[5-8]\d)", cell)
        for name in asked
        for cell in set(table.column(name)) - {"-77", "-88"}
    )
    questions = _questions(table, asked, wording)
    survey = Survey(
        "Qualtrics", table, people, named_by, questions, details, "" if is_slider else SEEN, warnings
    )
    return read_survey(survey, layout)


def _responses(table: Table, wording: dict[str, str]) -> Table:
    """The table less its further header rows, whose wording is added to `wording`."""
    dated = table.find("StartDate", "EndDate", "RecordedDate", "ResponseId") or table.columns[0]
    headers, texts = [], dict[str, str]()
    for number, row in zip(table.numbers[:2], table.rows(), strict=False):
        if "ImportId" in row[table.columns[0]]:
            headers.append(number)
        elif number == table.numbers[0] and not re.search(r"\d|^R_", row[dated]):
            headers.append(number)
            texts = row
    responses = table.without(headers)
    if table.columns[0] == "V1":
        names = {
            texts[name] if re.fullmatch(r"V\d+", name) and texts else name: name for name in table.columns
        }
        cells = {new: responses.column(old) for new, old in names.items()}
        responses = Reshaped(table.name, cells, responses.where, table.framing)
    wording |= {column: " ".join(text.split()) for column, text in texts.items()}
    return responses


def _counted(table: Table, layout: Layout) -> tuple[Table, list[str]]:
    def cells(name: str) -> list[str]:
        found = table.column(name) if table.find(name) else [""] * len(table)
        return [cell.strip().casefold() for cell in found]

    previews, unfinished = [], []
    marks = zip(*map(cells, ("Status", "DistributionChannel", "Finished", "Progress")), strict=True)
    for row, (status, channel, finished, progress) in enumerate(marks):
        if NO_RESPONSE.fullmatch(status) or channel in ("preview", "test"):
            previews.append(row)
        elif finished and finished not in FINISHED and not layout.keep_all:
            unfinished += [row] if finished in ("0", "false") or progress != "100" else []
    warnings = tally("Previews, tests and spam were left out", previews, table.where)
    warnings += tally("Unfinished responses were left out", unfinished, table.where)
    return table.without([table.numbers[row] for row in previews + unfinished]), warnings


def _questions(table: Table, columns: list[str], wording: dict[str, str]) -> list[SurveyQuestion]:
    """`Q1_2` is the second row of a grid, and `2_Q1` a question in the second round of a loop."""
    groups = defaultdict(list)
    for column in columns:
        looped, row = LOOPED.fullmatch(column), IN_A_GRID.fullmatch(column)
        groups[looped[2] if looped else row[1] if row else column].append(column)
    questions = {}
    for tag, members in groups.items():
        texts = [wording.get(column, "") for column in members]
        asked, own = _common_and_own(texts) if len(members) > 1 else ("", texts)
        grid = asked or tag if len(members) > 1 else ""
        for column, text, whole in zip(members, own, texts, strict=True):
            looped, piped = LOOPED.fullmatch(column), PIPED.search(whole)
            slot = piped[0] if piped else re.sub(r"^C(\d+)_(\d+)$", r"\1.\2_MAXDIFF", column)
            name = slot if slot != column and table.find(slot) else looped[1] if looped else text
            questions[column] = SurveyQuestion(column, column, text, grid, name if grid else "")
    return [questions[column] for column in columns]


def _common_and_own(texts: list[str]) -> tuple[str, list[str]]:
    """A grid's wording is "Question - Row", without the spaces in older files, and a loop's "Item - Question"."""
    mark = " - " if all(" - " in text for text in texts) else "-"
    parts = [text.split(mark) for text in texts]
    if len(set(texts)) == 1:
        return texts[0], [""] * len(texts)
    front = _alike([one[:-1] for one in parts])
    back = _alike([one[:front:-1] for one in parts])
    common = mark.join(parts[0][:front] + parts[0][len(parts[0]) - back :])
    return common, [mark.join(one[front : len(one) - back]).strip() for one in parts]


def _alike(lists: list[list[str]]) -> int:
    """How many parts at their start they have in common."""
    return len(list(takewhile(lambda parts: len(set(parts)) == 1, zip(*lists, strict=False))))
