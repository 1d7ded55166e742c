"""A row for each item that lists its annotations, as the Le-Wi-Di shared tasks and many datasets have it."""

from collections.abc import Iterator
from typing import Any

from studies.errors import Refusal
from studies.judgments.cells.reshaping import as_cell, expecting
from studies.judgments.cells.sets import as_answer
from studies.judgments.columns import assign_roles, usual_name
from studies.judgments.exports.entries import Entry, from_each, read_entries, unpacked, with_text
from studies.judgments.layout import Layout
from studies.judgments.readers.wide import NUMBERED_PERSON
from studies.judgments.result import Judgments
from studies.tables import Table, column_key

ANSWERS = ("annotations", "labels", "judgments", "ratings", "votes", "answers")
PEOPLE = ("annotators", "annotator ids", "workers", "worker ids", "raters", "coders")
DERIVED = {"softlabel", "numberofannotations", "numberofannotators", "otherinfo"}
FURTHER, GROUPS = "other annotations", "annotators group"
NOBODY = NUMBERED_PERSON.format(1)


def is_export(table: Table) -> bool:
    if not (name := table.find(*ANSWERS)) or "annotator" in assign_roles(table, {}):
        return False
    cells = [cell for cell in table.column(name) if cell not in ("", "[]", "{}")]
    if people := table.find(*PEOPLE):
        pairs = list(zip(table.column(name), table.column(people), strict=True))
        alike = sum(one.count(",") == other.count(",") > 0 for one, other in pairs)
        if 2 * alike > sum("," in other for _, other in pairs):
            return True
    if not cells or not all(cell.startswith(("[", "{")) for cell in cells):
        return False
    try:
        first = unpacked(cells[0])
    except (ValueError, TypeError, RecursionError):
        return False
    if people or (isinstance(first, list) and first and isinstance(first[0], dict)):
        return bool(people or usual_name(first[0], "annotator"))
    # Under another name a list may be one person's set of labels, and an object their shares.
    scalars = isinstance(first, dict) or not any(isinstance(part, list) for part in first)
    return column_key(name) == "annotations" and scalars


def read_listed(name: str, tables: list[Table], layout: Layout) -> Judgments:
    known = tables[0].find("annotators") and tables[0].find("annotations")
    format = "Le-Wi-Di" if known else "annotations listed by item"
    result = read_entries(name, format, from_each(tables, _entries), layout, by_hand=True)
    result.anonymous = NOBODY in result.annotators
    return result


def _entries(table: Table) -> Iterator[Entry]:
    answers, people = table.require(*ANSWERS), table.find(*PEOPLE)
    ids = assign_roles(table, {}).get("item") or [name for name in table.columns[:1] if name == "index"]
    details = [name for name in table.columns if name not in (answers, people, *ids)]
    for index, row in enumerate(table.rows()):
        where, item = table.where(index), row[ids[0]] if ids else str(index + 1)
        with expecting("a list of annotations", where):
            more = unpacked(row.get("other_info", "")) or {}
            about = {name: row[name] for name in details if column_key(name) not in DERIVED}
            names = list(map(as_cell, _parts(row[people]))) if people else []
            given = _by_person(row[answers], names, where)
            further = {key: _by_person(cell, names, where) for key, cell in more.get(FURTHER, {}).items()}
            groups = _by_person(more[GROUPS], names, where) if GROUPS in more else {}
            for person, said in given.items():
                entry = Entry(where, item, person, with_text(about))
                said = said if isinstance(said, dict) else {"label": said}
                said |= {key: found.get(person) for key, found in further.items()}
                entry.answers = {key: as_answer(value) for key, value in said.items()}
                entry.person = {"group": as_cell(groups[person])} if person in groups else {}
                yield entry


def _parts(cell: Any) -> Any:
    if not isinstance(cell, str):
        return cell
    if cell.startswith(("[", "{")):
        return unpacked(cell)
    return [part.strip() for part in cell.split(",")] if cell.strip() else []


def _by_person(cell: Any, names: list[str], where: str) -> dict[str, Any]:
    parts = _parts(cell)
    if isinstance(parts, dict):
        return parts
    if parts and isinstance(parts[0], dict) and (key := usual_name(parts[0], "annotator")):
        return {
            as_cell(part[key]): {one: part[one] for one in part if one not in (key, "id")} for part in parts
        }
    if names and len(names) != len(parts):
        raise Refusal(f"{where} lists {len(names)} annotators, but {len(parts)} annotations.")
    return dict(zip(names or map(NUMBERED_PERSON.format, range(1, len(parts) + 1)), parts, strict=True))
