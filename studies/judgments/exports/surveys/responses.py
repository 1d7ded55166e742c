"""What survey tools export has one form: a row for each respondent, and a column for each question."""

from collections import defaultdict
from dataclasses import dataclass, field

from studies.errors import Refusal
from studies.judgments.cells.reshaping import Reshaped, pick
from studies.judgments.exports.surveys import blocks
from studies.judgments.exports.surveys.blocks import Block, Further, SurveyQuestion
from studies.judgments.exports.surveys.maxdiff import maxdiff_screens, read_maxdiff
from studies.judgments.layout import Layout, Roles
from studies.judgments.readers.long import read_long
from studies.judgments.result import Judgments
from studies.tables import Table

LABEL = "(label)"
OTHER_ROLES = ("item", "label", "annotators", "counts", "tuple", "best", "worst", "question")


@dataclass
class Survey:
    format: str
    table: Table
    """The responses that count."""
    people: list[str]
    named_by: list[str]
    """The column that `people` come from, if there is one."""
    questions: list[SurveyQuestion]
    details: list[str] = field(default_factory=list)
    """Columns that describe respondents, whatever they hold."""
    seen: str = ""
    """What stands for a question that was seen and not answered."""
    warnings: list[str] = field(default_factory=list)


def is_read_otherwise(layout: Layout) -> bool:
    """Whether the user says that the rows are something else than respondents."""
    return layout.people not in (None, "rows") or any(map(layout.columns.get, OTHER_ROLES))


def read_survey(survey: Survey, layout: Layout) -> Judgments:
    table, named = survey.table, layout.columns
    if not len(table):
        raise Refusal(" ".join([f"{table.name} holds no responses that count.", *survey.warnings]))
    if column := next(map(table.require, named.get("annotator", [])), None):
        survey.people, survey.named_by = [cell.strip() for cell in table.column(column)], [column]
    ignored = list(filter(None, map(table.find, named.get("ignored", []))))
    details = list(filter(None, map(table.find, named.get("details", []))))
    taken = {*ignored, *details, *survey.named_by}
    free = [question for question in survey.questions if question.column not in taken]
    chosen = _named(survey, named, "items")
    screens = maxdiff_screens(table, chosen or free, survey.seen) if layout.shape in (None, "bws") else []
    if screens:
        result = read_maxdiff(table, survey.people, screens, survey.seen, layout, survey.format)
        roles: Roles = {"items": [question.column for screen in screens for question in screen]}
    else:
        items = chosen or blocks.choose_items(table, free, survey.seen)
        others = _named(survey, named, "questions") if "questions" in named else free
        further = blocks.further_questions(items, others)
        result = _read_items(survey, items, further, layout)
        roles = {"items": [question.column for question in items]}
        roles["questions"] = [question.column for grid in further.values() for question in grid if question]
    used = {*roles["items"], *roles.get("questions", []), *ignored, *survey.named_by}
    described = {*details, *survey.details, *(question.column for question in free)} - used
    roles |= {"annotator": survey.named_by, "details": [name for name in table.columns if name in described]}
    roles["ignored"] = [name for name in table.columns if name in ignored or name not in used | described]
    for name in roles["details"]:
        cells = zip(survey.people, map(str.strip, table.column(name)), strict=True)
        if given := {person: cell for person, cell in cells if cell and cell != survey.seen}:
            result.attributes[name] = given
    result.mapping, result.columns = roles, table.columns
    kept = {role: names for role, names in roles.items() if names or role == "questions"}
    result.layout = result.layout.with_roles(kept).but(people="rows", repeats=layout.repeats)
    result.warnings[:0] = survey.warnings
    return result


def _named(survey: Survey, named: Roles, role: str) -> list[SurveyQuestion]:
    names = named.get(role, [])
    if len(names) == 1 and not survey.table.find(names[0]):
        names = names[0].split(",")
    known = {question.column: question for question in survey.questions}
    return [known.get(name) or SurveyQuestion(name, name, name) for name in map(survey.table.require, names)]


def _read_items(survey: Survey, items: Block, further: Further, layout: Layout) -> Judgments:
    table, ids = survey.table, _ids(items)
    if marks_seen := layout.missing is None and survey.seen:
        table = table.replacing({name: _without(table.column(name), survey.seen) for name in table.columns})
    rows: list[int] = []
    columns: list[str] = []
    cells = defaultdict[str, list[str]](list)
    for place, (question, item) in enumerate(zip(items, ids, strict=True)):
        filled = [row for row, cell in enumerate(table.column(question.column)) if cell.strip()]
        rows += filled
        columns += [question.column] * len(filled)
        cells["item"] += [item] * len(filled)
        for name, one in ({LABEL: question} | {name: grid[place] for name, grid in further.items()}).items():
            key = name if name == LABEL else f"({name})"
            cells[key] += pick(table.column(one.column), filled) if one else [""] * len(filled)
    cells["annotator"] = pick(survey.people, rows)
    melted = Reshaped(
        table.name,
        cells,
        lambda index: f"{table.where(rows[index])}, column '{columns[index]}'",
        table.framing,
    )
    roles = {"item": ["item"], "annotator": ["annotator"], "label": [LABEL]}
    roles["questions"] = [f"({name})" for name in further]
    # Someone who sends the form again corrects their answers.
    result = read_long(melted, layout.with_roles(roles).otherwise(repeats="last"), survey.format)
    names = dict(zip(result.questions, further, strict=True))
    result.sets = {names.get(name, name): members for name, members in result.sets.items()}
    result.questions = dict(zip(further, result.questions.values(), strict=True))
    if marks_seen and any(survey.seen in survey.table.column(one.column) for one in items):
        result.layout = result.layout.but(missing=[*(result.layout.missing or ()), survey.seen])
    result.item_ids = ids
    if texts := {item: question.text for item, question in zip(ids, items, strict=True) if question.text}:
        result.item_columns["text"] = texts
    return result


def _ids(items: Block) -> list[str]:
    """Rows of two grids can read the same, and then go by their columns."""
    ids = [question.item for question in items]
    return ids if len(set(ids)) == len(ids) else [question.column for question in items]


def _without(cells: list[str], value: str) -> list[str]:
    return ["" if cell == value else cell for cell in cells]
