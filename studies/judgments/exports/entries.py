"""What annotation tools export has one form: who judged which item, their answers, and their spans."""

from collections.abc import Collection, Iterable

from studies.errors import Refusal
from studies.judgments.cells.reshaping import SET_MARK, from_records
from studies.judgments.columns import ITEM_ROLES, assign_roles
from studies.judgments.exports.entry import Entry
from studies.judgments.exports.joining import join_files
from studies.judgments.layout import Layout, Roles
from studies.judgments.readers.long import read_long
from studies.judgments.result import Judgments
from studies.tables import Table

OURS = ("item", "annotator", "time")


def read_entries(
    name: str,
    format: str,
    entries: Iterable[Entry],
    layout: Layout,
    *,
    free_text: bool = False,
    by_hand: bool = False,
) -> Judgments:
    """The label is the answer that the user names, or one with a usual name, or the first.

    Answers in prose are further questions only with `free_text`, or if the user names them. Values that were
    entered `by_hand` are examined as those of a plain table are.
    """
    entries = list(entries)
    notes = join_files(name, entries, layout)
    described = dict.fromkeys(key for entry in entries for key in entry.about if key not in OURS)
    records, asked = [], dict[str, str]()
    for entry in entries:
        record = {"item": entry.item, "annotator": entry.annotator}
        record |= {"time": entry.time} if entry.time else {}
        for question, answer in entry.answers.items():
            clashes = question in OURS or question in described
            record[asked.setdefault(question, f"{question} (answer)" if clashes else question)] = answer
        records.append(record | {key: value for key, value in entry.about.items() if key not in OURS})
    table = from_records(name, records, [entry.where for entry in entries])
    spans = [entry.spans for entry in entries]
    if not any(spans) and not asked:
        raise Refusal(f"{name} holds no judgments: nobody has given an answer or marked a span.")
    has_spans = any(spans) or layout.shape == "spans"
    roles = _roles(table, list(asked.values()), layout.columns, has_spans=has_spans, free_text=free_text)
    # A tool stores the options that it offered, and a later judgment is a correction.
    exact = layout.otherwise(repeats="last")
    exact = exact if by_hand else exact.otherwise(missing=[], label_separator="", decimal=".")
    used = {column for columns in roles.values() for column in columns}
    rest = [column for column in table.columns if column not in used]
    exact = exact.with_roles(roles | {"details": [], "ignored": roles["ignored"] + rest})
    result = read_long(table, exact, format, spans if has_spans else ())
    _add_details(result, table, entries, [column for column in rest if column in described])
    result.mapping = roles | {"details": [column for column in rest if column in result.item_columns]}
    settled = ("labels", "missing", "decimal", "label_separator") if by_hand else ("labels",)
    result.layout = layout.but(**{key: getattr(result.layout, key) for key in settled})
    result.warnings[:0] = notes
    return result


def _roles(table: Table, asked: list[str], named: Roles, *, has_spans: bool, free_text: bool) -> Roles:
    named = {role: names for role, names in named.items() if role != "details"}
    label = [table.require(name) for name in named.pop("label", [])]
    taken = {*label, *(table.find(name) for role in named if role != "questions" for name in named[role])}
    free = [question for question in asked if question not in taken]
    closed = [question for question in free if not is_free_text(table.column(question))]
    if not label:
        beside_spans = [question for question in closed if question != "flags"]
        answers = Table(table.name, {question: [] for question in closed}, [])
        label = assign_roles(answers, {}).get("label") or (beside_spans if has_spans else closed or free)[:1]
    # A column that has become the label leaves the role that it had.
    named = {role: [name for name in names if [table.find(name)] != label] for role, names in named.items()}
    others = [question for question in (free if free_text else closed) if [question] != label]
    ours: Roles = {role: [role] for role in OURS if role in table.columns and role not in taken}
    roles = {"time": [], "questions": others} | ours | named | {"label": label}
    used = {table.find(name) for names in roles.values() for name in names}
    roles["ignored"] = roles.get("ignored", []) + [question for question in asked if question not in used]
    return assign_roles(table, {"question": [], "best": [], "worst": []} | roles)


def is_free_text(cells: list[str]) -> bool:
    given = list(filter(None, cells))
    different = set(given)
    words = sum(cell.split(SET_MARK)[0].count(" ") + 1 for cell in different)
    few_answer = len(given) < 0.5 * len(cells) or len(given) > 20
    return few_answer and len(different) >= 0.5 * len(given) and words > 2 * len(different)


def _add_details(result: Judgments, table: Table, entries: list[Entry], columns: Collection[str]) -> None:
    """The tool says what describes an item and what a person, so nothing is guessed."""
    ids = [entry.item.strip() for entry in entries]
    if ids and not set(ids).issuperset(result.item_ids):
        targets = table.column("target") if table.find("target") else [""] * len(ids)
        ids = [f"{item} / {target.strip()}" for item, target in zip(ids, targets, strict=True)]
    known = set(result.item_ids)
    for column in columns:
        cells = {item: cell for item, cell in zip(ids, table.column(column), strict=True) if cell}
        if column not in ITEM_ROLES and (cells := {item: cells[item] for item in cells if item in known}):
            result.item_columns[column] = cells
    for entry in entries:
        for key, value in entry.person.items():
            result.attributes.setdefault(key, {})[entry.annotator.strip()] = value
