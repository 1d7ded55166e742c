"""Label Studio's JSON export, and its flat ones: CSV, TSV and JSON-MIN."""

import json
from collections.abc import Callable, Iterator
from functools import partial
from typing import Any

from studies.judgments.cells.reshaping import as_cell, expecting
from studies.judgments.cells.sets import as_answer
from studies.judgments.cells.spans import code_points, collapsed, in_browser, locate, tagged, utf16_units
from studies.judgments.columns import ITEM_ROLES, SYNONYMS, usual_name
from studies.judgments.exports.entries import Entry, from_each, longest, read_entries, with_text
from studies.judgments.guesses.profiles import ColumnProfile
from studies.judgments.layout import Layout
from studies.judgments.parts import stack
from studies.judgments.questions import Unclear, reading
from studies.judgments.readers.long import by_key
from studies.judgments.result import Judgments, Span
from studies.tables import Table, column_key, listing, tally

# Code points today, UTF-16 in 2021. The quote decides.
UNITS = (code_points, utf16_units, in_browser(code_points), in_browser(utf16_units), collapsed(code_points))
ANSWER_TYPES = ("choices", "rating", "number", "taxonomy")
Entries = Callable[[Table, list[str], set[str]], Iterator[Entry]]
"""It notes the places of what was skipped, and the types of results that it cannot read."""
MARKS = {"id", "annotator", "annotation_id"}
ITS_OWN = MARKS | {"created_at", "updated_at", "lead_time", "agreement", "ground_truth", "reviews", "state"}
TYPES = ("labels", "choices", "rating", "number", "taxonomy")


def is_export(table: Table) -> bool:
    return bool(table.find("data") and table.find("annotations", "completions"))


def read_label_studio(name: str, tables: list[Table], layout: Layout) -> Judgments:
    return read_results(name, "Label Studio", tables, _entries, layout)


def read_results(name: str, format: str, tables: list[Table], entries: Entries, layout: Layout) -> Judgments:
    skipped: list[str] = []
    unread: set[str] = set()
    result = read_entries(name, format, from_each(tables, lambda one: entries(one, skipped, unread)), layout)
    result.warnings += tally("Skipped annotations and tasks without any were left out", skipped)
    if unread:
        result.warnings.append(f"Results of these types were left out: {listing(sorted(unread))}.")
    return result


def _entries(table: Table, skipped: list[str], unread: set[str]) -> Iterator[Entry]:
    ids = table.column("id") if table.find("id") else [str(row + 1) for row in range(len(table))]
    tasks = zip(
        ids, table.column("data"), table.column(table.require("annotations", "completions")), strict=True
    )
    for index, (task, data, annotations) in enumerate(tasks):
        where = table.where(index)
        with expecting("a Label Studio task", where):
            about = {key: as_cell(value) for key, value in json.loads(data).items()}
            # The researcher's own id is the one that their other files use.
            item = about.pop("item", "") or about.pop("id", "") or task
            if about and "text" not in about:
                key = next((key for key in SYNONYMS["text"].split() if key in about), next(iter(about)))
                about["text"] = about.pop(key)
            for annotation in json.loads(annotations or "[]") or [None]:
                if annotation is None or annotation.get("was_cancelled"):
                    skipped.append(where)
                    continue
                person = annotation.get("completed_by", "annotator")
                if isinstance(person, dict):
                    person = person.get("email") or person["id"]
                time = as_cell(annotation.get("updated_at") or annotation.get("created_at"))
                entry = Entry(where, item, as_cell(person), about, time=time)
                add_results(entry, annotation["result"], unread)
                yield entry


def add_results(entry: Entry, results: list[dict[str, Any]], unread: set[str]) -> None:
    # A region's tags, and any choices made for it, are separate results with the same id.
    regions: dict[Any, list[Span]] = {}
    for number, result in enumerate(sorted(results, key=lambda result: result["type"] != "labels")):
        form, value = result["type"], result.get("value", {})
        if form in ("labels", "choices") and "start" in value:
            text = entry.about.get(result.get("to_name", ""), entry.about.get("text", ""))
            span = locate(entry.where, text, value["start"], value["end"], value.get("text"), *UNITS)
            if text != entry.about["text"]:
                entry.about = entry.about | {"text": text}
            region = regions.setdefault((result.get("id", number), span), [])
            _add_tags(region, span, list(map(as_cell, value[form])))
        elif form in ANSWER_TYPES and "start" not in value:
            entry.answers[as_cell(result["from_name"])] = as_answer(_chosen(value[form]))
        else:
            unread.add(as_cell(form))
    entry.spans = sorted(span for region in regions.values() for span in region)


def _chosen(value: Any) -> Any:
    """A taxonomy's choice is its path."""
    if isinstance(value, list):
        return [" > ".join(part) if isinstance(part, list) else part for part in value]
    return value


def _add_tags(region: list[Span], bare: Span, tags: list[str]) -> None:
    """A stance and a target on one region make one span. Two targets, or two stances, make two."""
    for tag in tags or [""]:
        new = tagged(bare, tag)
        fitting = [
            place
            for place, span in enumerate(region)
            if not (span.target and new.target) and not (span.stance and new.stance)
        ]
        for place in fitting:
            region[place] = tagged(region[place], tag) if tag else region[place]
        if not fitting:
            region.append(new)


def is_flat_export(table: Table) -> bool:
    """It has a row for each annotation, with the task's data beside the answers."""
    ids = table.column("annotation_id") if set(table.columns) >= MARKS else None
    if ids is None or not all(map(str.isdigit, filter(None, ids))):
        return False
    # Somebody's own table may number its rows in a column `id`.
    repeats = len(set(table.column("id"))) < len(table)
    return repeats or "lead_time" in table.columns or any(_is_result(table, name) for name in table.columns)


def read_label_studio_flat(name: str, tables: list[Table], layout: Layout) -> Judgments:
    entries = partial(_flat_entries, _answer_columns(name, tables, layout))
    return read_results(name, "Label Studio table", tables, entries, layout)


def _is_result(table: Table, name: str) -> bool:
    marked = (cell for cell in table.column(name) if cell.startswith(('{"', '[{"')))
    return any(f'"{key}"' in cell for cell in marked for key in (*TYPES, "start"))


def _answer_columns(name: str, tables: list[Table], layout: Layout) -> list[str]:
    """The task's data are the same for all of its annotators. So are answers on which they always agree."""
    table = stack(name, tables) if len(tables) > 1 else tables[0]
    tasks = [f"{number} {task}" for number, one in enumerate(tables) for task in one.column("id")]
    columns = [column for column in table.columns if column not in ITS_OWN]
    named = [table.find(one) for role in ("label", "questions") for one in layout.columns.get(role, [])]
    results = [column for column in columns if _is_result(table, column)]
    sure = [
        column
        for column in columns
        if column in (*results, *named)
        or by_key(tasks, [cell or " " for cell in table.column(column)]) is None
    ]
    if after := _between_marks(table):
        return [column for column in columns if column in sure or column in after]
    closed = [column for column in sure if not ColumnProfile(column, table.column(column)).is_prose]
    given = {table.find(one) for names in layout.columns.values() for one in names}
    if layout.columns.get("label") or any(
        '"start"' not in "".join(table.column(one)) for one in closed if one not in results
    ):
        return sure
    unsure = [
        column
        for column in columns
        if column not in (*sure, *given, longest(table, columns))
        and column_key(column) not in (*ITEM_ROLES, "split", "item")
        and len(set(table.column(column))) <= max(2, 0.7 * len(set(tasks)), 3 * (len(set(tasks)) < 10))
    ]
    usual = [column for column in unsure if usual_name([column], "label")]
    alone = len(set(tasks)) == len(tasks)
    if sure and not usual:
        return sure
    if (not sure or alone) and len(likeliest := (usual if alone else []) or unsure) == 1:
        return sure + likeliest
    answers = [
        reading(f"'{column}' holds the annotators' labels", columns={"label": [column]}) for column in unsure
    ]
    answers += [reading(f"{listing(usual)} came with the tasks", columns={"details": usual})] * bool(sure)
    raise Unclear(
        f"{name} does not say which of {listing(unsure or columns)} came with the tasks and which were answered, "
        "and no two annotators differ in them. Label Studio's JSON export does.",
        answers,
    )


def _between_marks(table: Table) -> list[str]:
    """JSON-MIN has the answers between the task's id and the annotator, unless the data has an id of its own."""
    order = table.columns
    start, end = order.index("id"), order.index("annotator")
    is_json = not (table.framing.separator or table.framing.sheet)
    if not is_json or not start or order[end + 1 :][:1] != ["annotation_id"]:
        return []
    after = order[start + 1 : end]
    return [] if longest(table, order) in after else after


def _flat_entries(answers: list[str], table: Table, skipped: list[str], unread: set[str]) -> Iterator[Entry]:
    data = [name for name in table.columns if name not in ITS_OWN and name not in answers]
    likeliest = longest(table, data)
    for index, row in enumerate(table.rows()):
        where = table.where(index)
        if not row["annotation_id"]:
            skipped.append(where)
            continue
        about = with_text({name: row[name] for name in data}, likeliest)
        time = row.get("updated_at") or row.get("created_at", "")
        with expecting("a Label Studio annotation", where):
            person = json.loads(row["annotator"]) if row["annotator"].startswith("{") else row["annotator"]
            person = str(person.get("email") or person["id"]) if isinstance(person, dict) else person
            entry = Entry(where, about.pop("item", "") or row["id"], person, about, time=time)
            add_results(entry, [one for name in answers for one in _results(name, row.get(name, ""))], unread)
        yield entry


def _results(name: str, cell: str) -> Iterator[dict[str, Any]]:
    """A cell as the results that the full export has. One choice, or one text, stands bare."""
    if not cell.startswith(('{"', '[{"', '["')):
        yield from [{"from_name": name, "type": "choices", "value": {"choices": [cell]}}] * bool(cell)
        return
    parts = json.loads(cell)
    for part in parts if isinstance(parts, list) else [parts]:
        value = part if isinstance(part, dict) else {"text": part}
        form = next((key for key in TYPES if key in value), "labels" if "start" in value else "textarea")
        yield {"id": "", "from_name": name, "type": form, "value": {"labels": []} | value}
