"""Tables with one judgment in each row. Every other layout of labels and spans ends here too."""

import re
from collections.abc import Collection, Sequence
from itertools import compress

from studies.errors import Refusal
from studies.judgments.cells import values
from studies.judgments.cells.reshaping import Reshaped, pick
from studies.judgments.cells.sets import MOST_EXAMINED
from studies.judgments.cells.spellings import may_be_spelt_twice, usual_spellings
from studies.judgments.columns import ITEM_ROLES, cells_of, without_role
from studies.judgments.layout import Layout, Roles
from studies.judgments.questions import UnknownColumns
from studies.judgments.readers.labels import order_labels, read_labels
from studies.judgments.readers.notes import is_note, note_left_out
from studies.judgments.readers.repeats import settle_repeats
from studies.judgments.result import MAIN, AnySpan, Judgments
from studies.tables import Table, column_key, limits, listing, shorten, tally

SOLE_ANNOTATOR = "gold"
SPLIT = "split"
"""An official split belongs to the items, also in a file that has only one of them."""
MOST_ANSWERS_TO_A_QUESTION = 20
IN_A_SET = re.compile(r"""[;|,\[\]"']""")
NOT_QUESTIONS = {"id", "comment", "comments", "note", "notes", "seconds", "duration", "leadtime", "batch"}


def read_long(
    table: Table, layout: Layout, format: str, spans: Sequence[list[AnySpan]] = (), sets: Collection[str] = ()
) -> Judgments:
    """`spans`, where a format has them, holds those of each row. The columns in `sets` take several labels."""
    roles, shape = layout.columns, layout.shape
    result = Judgments(table.name, format, "labels", layout, mapping=dict(roles), columns=table.columns)
    if not roles.get("label") and not spans:
        raise UnknownColumns(table, "the column of labels was not recognised")
    if roles.get("question") and not spans:
        table, roles = _spread_questions(table, roles, result)
    annotators = _annotators(table, roles, result)
    items = _item_ids(table, roles, annotators, result)
    if spans and shape in (None, "spans"):
        result.shape = "spans"
    result.item_ids = list(dict.fromkeys(items))
    for role in ITEM_ROLES:
        describe_items(table, items, role, cells_of(table, roles, role), result)
    questions = list(dict.fromkeys(_sort_other_columns(table, roles, items, annotators, result)))

    kept: Sequence[int] = range(len(table))
    cells = [cells_of(table, roles, "label") or [""] * len(table), *map(table.column, questions)]
    if left_out := set(layout.skip_annotators or ()):
        kept = [row for row in kept if annotators[row] not in left_out]
        cells = [
            [cell * (who not in left_out) for cell, who in zip(one, annotators, strict=True)] for one in cells
        ]
    sets = [MAIN if [name] == roles.get("label") else name for name in sets]
    labels, *answers = read_labels(table, dict(zip([MAIN, *questions], cells, strict=True)), result, sets)
    may_be_votes = shape is None and MAIN not in result.sets
    if result.shape != "spans" and (shape == "agreement" or (may_be_votes and values.are_votes(labels))):
        result.shape, labels = "agreement", values.as_votes(table, labels, result)
    else:
        labels = order_labels(table, labels, result)
    if result.shape != "spans" and not all(labels):
        unlabelled = [row for row in kept if not labels[row]]
        result.warnings += tally("Rows without a label were left out", unlabelled, table.where)
        kept = list(compress(range(len(table)), labels))
    times = values.as_times(table, cells_of(table, roles, "time"), kept, result)
    result.items, result.annotators, result.labels, result.times = items, annotators, labels, times
    kept = settle_repeats(table, kept, result)
    result.items, result.annotators = pick(items, kept), pick(annotators, kept)
    result.labels, result.times = pick(result.labels, kept), pick(times, kept)
    result.spans = pick(spans, kept) if result.shape == "spans" else []
    result.questions = {name: pick(cells, kept) for name, cells in zip(questions, answers, strict=True)}
    return result


def _ids(table: Table, roles: Roles, role: str) -> list[str]:
    """Looking at each different id is quicker than trimming every cell."""
    cells, different = cells_of(table, roles, role), table.distinct(roles[role][0])
    return cells if all(map(str.__eq__, different, map(str.strip, different))) else values.trimmed(cells)


def _item_ids(table: Table, roles: Roles, annotators: list[str], result: Judgments) -> list[str]:
    if not roles.get("item") and not roles.get("text"):
        raise UnknownColumns(table, "the column of items was not recognised")
    items = _ids(table, roles, "item" if roles.get("item") else "text")
    values.require_filled(table, items, "item")
    # Only where people keep their own rows or files can each have a spelling of their own.
    own_rows = result.layout.people in ("rows", "sheets", "files") and bool(roles.get("annotator"))
    own_rows = own_rows and may_be_spelt_twice(
        table.distinct((roles.get("item") or roles["text"])[0]), len(table.distinct(roles["annotator"][0]))
    )
    if own_rows and (usual := usual_spellings(items, annotators, texts=not roles.get("item"))):
        example = listing(next(iter(usual.items())))
        result.warnings.append(
            f"Spellings of the same item were treated as one: {len(usual):,}, such as {example}."
        )
        items = [usual.get(item, item) for item in items]
    if not roles.get("item"):
        numbers = {text: str(number) for number, text in enumerate(dict.fromkeys(items), 1)}
        items = list(map(numbers.__getitem__, items))
    targets = values.trimmed(cells_of(table, roles, "target"))
    if targets and by_key(items, targets) is None:
        result.warnings.append("Some items have several targets, so each item and target counts as one item.")
        targets = values.unify_labels(targets, result)
        values.require_filled(table, targets, "target")
        return [f"{item} / {target}" for item, target in zip(items, targets, strict=True)]
    return items


def _annotators(table: Table, roles: Roles, result: Judgments) -> list[str]:
    if not roles.get("annotator"):
        return [result.layout.annotator or SOLE_ANNOTATOR] * len(table)
    annotators = _ids(table, roles, "annotator")
    values.require_filled(table, annotators, "annotator")
    values.note_similar_names(sorted(set(map(str.strip, table.distinct(roles["annotator"][0])))), result)
    return annotators


def by_key(keys: list[str], cells: list[str]) -> dict[str, str] | None:
    """Each key's value, or None if a key has two."""
    known: dict[str, str] = {}
    for key, cell in zip(keys, cells, strict=True):
        if cell and known.setdefault(key, cell) != cell:
            return None
    return known


def describe_items(table: Table, items: list[str], role: str, cells: list[str], result: Judgments) -> None:
    if not any(cells):
        return
    if role != "text":
        cells = values.unify_labels(cells, result)
    known = result.item_columns.setdefault(role, {})
    clashes = [
        index
        for index, (item, cell) in enumerate(zip(items, cells, strict=True))
        if item and cell and known.setdefault(item, cell) != cell
    ]
    if clashes and role == "text" and result.shape == "spans":
        raise Refusal(
            f"{table.where(clashes[0])}: item '{shorten(items[clashes[0]])}' has two different texts."
        )
    what = f"Rows that give an item another {role} than its first, which was kept"
    result.warnings += tally(what, clashes, table.where)


def _sort_other_columns(
    table: Table, roles: Roles, items: list[str], annotators: list[str], result: Judgments
) -> list[str]:
    """A further column describes the item or the annotator, or is one of the questions returned."""
    questions, unused, notes = list(roles.get("questions", [])), [], []
    details = roles.get("details", [])
    for name in without_role(table, roles) + details:
        cells = table.column(name)
        if not any(cells):
            continue
        of_item, of_annotator = by_key(items, cells), by_key(annotators, cells)
        if column_key(name) == SPLIT:
            result.item_columns |= {name: of_item} if of_item else {}
            unused += [] if of_item else [name]
        # Where both fit, the one with fewer keys is the one that the rows bear out.
        elif of_annotator and roles.get("annotator") and (not of_item or len(of_annotator) < len(of_item)):
            result.attributes[name] = of_annotator
        elif of_item and name not in ITEM_ROLES:
            # What two annotators' rows both say about an item is neither's remark.
            said_once = len(cells) - cells.count("") == len(of_item)
            if said_once and name not in details and is_note(name, annotators):
                notes.append(name)
            else:
                result.item_columns[name] = of_item
        elif "questions" not in roles and name not in details and could_be_question(name, cells):
            questions.append(name)
        else:
            unused.append(name)
    if questions and not roles.get("question"):
        result.mapping.setdefault("questions", questions)
    note_left_out(notes, result)
    if unused:
        result.warnings.append(f"Columns that were not used: {listing(unused)}.")
    return questions


def could_be_question(name: str, cells: list[str]) -> bool:
    different, most = set(cells) - {""}, min(MOST_ANSWERS_TO_A_QUESTION, len(cells) - 1)
    # A few options make many sets.
    few = len(different) <= most or (
        len(different) <= MOST_EXAMINED
        and len({part.strip() for cell in different for part in IN_A_SET.split(cell)} - {""}) <= most
        and not all(map(values.NUMBER.fullmatch, different))
    )
    return few and column_key(name) not in NOT_QUESTIONS


def _spread_questions(table: Table, roles: Roles, result: Judgments) -> tuple[Table, Roles]:
    """From a row for each question to a column for each. With no other items, questions are the items."""
    if not roles.get("item") and not roles.get("text"):
        result.mapping |= {"item": roles["question"], "question": []}
        return table, dict(result.mapping)
    asked = values.unify_labels(cells_of(table, roles, "question"), result)
    keys = [values.trimmed(cells_of(table, roles, role)) for role in ("item", "text", "target", "annotator")]
    if by_key(keys[0] or keys[1], asked) is not None:
        return table, roles | {"question": []}
    values.require_filled(table, asked, "question")
    names = list(dict.fromkeys(asked))
    limits.check_shape(table.name, len(table), len(names))
    answers: dict[tuple[str, ...], dict[str, int]] = {}
    for row, key in enumerate(zip(*filter(None, keys), strict=True)):
        if answers.setdefault(key, {}).setdefault(asked[row], row) != row:
            raise Refusal(f"{table.where(row)}: the annotator has answered '{shorten(asked[row])}' twice.")
    firsts = [min(rows.values()) for rows in answers.values()]
    labels = cells_of(table, roles, "label")
    shared = [name for name in table.columns if name not in roles["label"] + roles["question"] + names]
    cells = {name: pick(table.column(name), firsts) for name in shared}
    cells |= {
        name: [labels[rows[name]] if name in rows else "" for rows in answers.values()] for name in names
    }
    result.warnings.append(f"The labels are the answers to '{shorten(names[0])}', the file's first question.")
    spread = Reshaped(table.name, cells, lambda index: table.where(firsts[index]))
    return spread, roles | {"label": names[:1], "questions": names[1:]}
