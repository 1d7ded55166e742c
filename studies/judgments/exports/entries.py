"""What annotation tools export has one form: who judged which item, their answers, and their spans."""

import ast
import json
import re
from collections import Counter, defaultdict
from collections.abc import Callable, Collection, Iterable, Iterator
from dataclasses import dataclass, field
from pathlib import PurePosixPath
from typing import Any

from studies.errors import Refusal
from studies.judgments.cells.reshaping import SET_MARK, from_records
from studies.judgments.cells.sets import listed_in
from studies.judgments.cells.spans import Unit, code_points, locate, tagged
from studies.judgments.columns import ITEM_ROLES, assign_roles, usual_name
from studies.judgments.layout import Layout, Roles
from studies.judgments.questions import Unclear, reading
from studies.judgments.readers.long import read_long
from studies.judgments.result import MAIN, AnySpan, Judgments
from studies.tables import Table, listing

LONGEST_LITERAL = 100_000
OURS = ("item", "annotator", "time")


@dataclass(slots=True)
class Entry:
    """One person's judgment of one item."""

    where: str
    item: str
    annotator: str
    # What the file says about the item, such as its `text`.
    about: dict[str, str] = field(default_factory=dict)
    answers: dict[str, str] = field(default_factory=dict)
    spans: list[AnySpan] = field(default_factory=list)
    time: str = ""
    # What it says about the annotator.
    person: dict[str, str] = field(default_factory=dict)
    # Its file, among several.
    source: str = ""
    # By question, the options that the annotator could not tick.
    not_offered: dict[str, tuple[str, ...]] = field(default_factory=dict)

    def mark(self, start: int, end: int, tag: str, unit: Unit = code_points) -> None:
        """Add a span that comes without its quote."""
        self.spans.append(tagged(locate(self.where, self.about.get("text", ""), start, end, None, unit), tag))


def from_each(tables: list[Table], read: Callable[[Table], Iterable[Entry]]) -> Iterator[Entry]:
    for table in tables:
        source = table.framing.sheet or str(PurePosixPath(table.name).with_suffix(""))
        for entry in read(table):
            entry.source = source
            yield entry


def unpacked(cell: str) -> Any:
    """A list or an object in a cell, as JSON or as a data frame has written it into a CSV file."""
    try:
        return json.loads(cell or "null")
    except ValueError:
        if len(cell) > LONGEST_LITERAL:
            raise
    try:
        # NumPy writes no commas, and Python would join the strings.
        return ast.literal_eval(re.sub(r"""(?<=[^,:\[{\s]['"])\s+(?=['"])""", ", ", cell))
    except (SyntaxError, MemoryError):
        raise ValueError(cell) from None


def with_text(about: dict[str, str], fallback: str = "") -> dict[str, str]:
    """The field with a usual name for it, or else `fallback`, goes by the name `text`."""
    found = usual_name(about, "text") or fallback
    return {"text" if key == found else key: value for key, value in about.items()}


def longest(table: Table, columns: Iterable[str]) -> str:
    """The column with the most words, which a tool's user may have called anything."""
    words = {
        name: sum(cell.count(" ") for cell in table.column(name) if cell[:1] not in "[{") for name in columns
    }
    return max(filter(words.get, words), key=words.__getitem__, default="")


def read_entries(
    name: str,
    format: str,
    entries: Iterable[Entry],
    layout: Layout,
    *,
    free_text: bool = False,
    by_hand: bool = False,
    sets: Collection[str] = (),
) -> Judgments:
    """The label is the answer that the user names, or one with a usual name, or the first.

    Answers in prose are further questions only with `free_text`, or if the user names them. Values that were
    entered `by_hand` are examined as those of a plain table are. The questions in `sets` take several labels.
    """
    entries = list(entries)
    notes = _join_files(name, entries, layout)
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
    result = read_long(
        table, exact, format, spans if has_spans else (), [asked[one] for one in sets if one in asked]
    )
    _add_details(result, table, entries, [column for column in rest if column in described])
    _add_not_offered(result, entries, asked, roles["label"])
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
    if any(len(listed_in(cell) or ()) > 1 for cell in different):
        return False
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


def _add_not_offered(
    result: Judgments, entries: list[Entry], columns: dict[str, str], label: list[str]
) -> None:
    for question in dict.fromkeys(key for entry in entries for key in entry.not_offered):
        name = MAIN if [columns.get(question)] == label else columns.get(question)
        if name is not None and name in result.sets:
            lacking = {
                (one.item.strip(), one.annotator.strip()): one.not_offered.get(question, ())
                for one in entries
            }
            judged = zip(result.items, result.annotators, strict=True)
            result.not_offered[name] = [lacking.get(key, ()) for key in judged]


def _join_files(name: str, entries: list[Entry], layout: Layout) -> list[str]:
    """Gives the entries ids and annotators that hold for all files, and returns warnings.

    Two projects number their items, and perhaps their people, each in their own way.
    """
    if layout.people == "files":
        for entry in entries:
            entry.annotator = entry.source or entry.annotator
    if len({entry.source for entry in entries}) < 2:
        return []
    notes = _join_items(entries)
    sources = defaultdict(set)
    for entry in entries:
        sources[entry.item, entry.annotator].add(entry.source)
    again = [key for key, found in sources.items() if len(found) > 1]
    if again and layout.repeats is None and layout.people is None:
        raise Unclear(
            f"{name}: {listing(sorted(sources[again[0]]))} have judgments of the same items by the annotator "
            f"'{again[0][1]}'.",
            [
                reading("Each file is one annotator's", people="files"),
                reading("It is the same person, whose last judgment stands", repeats="last"),
            ],
        )
    return notes


def _join_items(entries: list[Entry]) -> list[str]:
    texts: dict[str, set[str]] = defaultdict(set)
    ids: dict[tuple[str, str | None], dict[str, set[str]]] = defaultdict(lambda: defaultdict(set))
    sizes = Counter(source for source, _ in {(entry.source, entry.item) for entry in entries})
    for entry in entries:
        if text := " ".join(entry.about.get("text", "").split()):
            texts[entry.item].add(text)
            ids[text, entry.about.get("target")][entry.source].add(entry.item)
    renumbered = sum(len(own) > 1 and not set.intersection(*own.values()) for own in ids.values())
    by_text = renumbered >= 0.5 * min(sizes.values())
    clash = any(len(found) > 1 for found in texts.values())
    first: dict[tuple[str, str | None], str] = {}
    for entry in entries:
        entry.item = f"{entry.source} / {entry.item}" if clash else entry.item
        if by_text and (text := " ".join(entry.about.get("text", "").split())):
            entry.item = first.setdefault((text, entry.about.get("target")), entry.item)
    return [
        *["The files give the same texts different ids, so items were matched by their texts."] * by_text,
        *["The files use the same ids for different texts, so each id begins with its file's name."] * clash,
    ]
