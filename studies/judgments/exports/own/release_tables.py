"""The tables of Standpoint's own releases: judgments, gold, distributions and the matrix of votes."""

import json
from collections.abc import Iterator, Mapping

from studies.errors import Refusal
from studies.judgments.cells.reshaping import as_cell, expecting
from studies.judgments.cells.sets import listed_in
from studies.judgments.columns import (
    CHANGE,
    INSTRUCTIONS_VERSION,
    LATER,
    NOT_OFFERED,
    REPLACED_UNDER,
    assign_roles,
)
from studies.judgments.exports.entries import Entry, read_entries
from studies.judgments.layout import Layout
from studies.judgments.parts import stack
from studies.judgments.readers.best_worst import find_tuple_columns, read_best_worst
from studies.judgments.readers.long import SOLE_ANNOTATOR
from studies.judgments.readers.wide import NUMBERED_PERSON, read_matrix
from studies.judgments.result import AnySpan, Judgments, Span
from studies.tables import Table, limits

FORMAT = "Standpoint judgments"
FLAGS = "flags"
SET = "labels"
ITEM_COLUMNS = ("text", "text2", "target", "topic", "parent", "split")
FURTHER = "item:"
DISTRIBUTION = ["item", "question", "label", "votes", "share"]
SCORES = ("agreement_score", "counting_score", "model_score")
WITHOUT_JUDGMENTS = {
    "the items that have no gold": {"item", "reason", "detail", "curator"},
    "the participants": {"annotator", "judgments", "simulated", "excluded"},
    "the answers given after a discussion": {"item", "annotator", INSTRUCTIONS_VERSION, CHANGE},
    "the answers that recoding replaced": {"item", "annotator", INSTRUCTIONS_VERSION, REPLACED_UNDER},
    "the changes to a codebook": {"version", "change", "question", "labels", "into"},
    "the statements that people wrote": {"item", "annotator", "review", "became"},
}


def is_judgments(table: Table) -> bool:
    columns = set(table.columns)
    is_marked = INSTRUCTIONS_VERSION in columns or "spans" in columns
    return is_marked and {"annotator", "simulated"} <= columns and bool({"item", "best"} & columns)


def is_gold(table: Table) -> bool:
    columns = set(table.columns)
    return {"item", "judgments", "tied", "decided_by"} <= columns and bool({"label", SET} & columns)


def is_scores(table: Table) -> bool:
    return {"item", "judgments"} <= set(table.columns) and any(name in table.columns for name in SCORES)


def is_matrix(table: Table) -> bool:
    return (
        table.name.lower().endswith(".matrix.csv")
        and table.columns[0] == "annotator"
        and all(set(table.column(name)) <= {"1", "-1", "0", ""} for name in table.columns[1:])
    )


def is_distribution(table: Table) -> bool:
    return table.columns in (DISTRIBUTION, [*DISTRIBUTION, NOT_OFFERED])


def is_export(table: Table) -> bool:
    is_other = any(marks <= set(table.columns) for marks in WITHOUT_JUDGMENTS.values())
    known = (is_judgments, is_gold, is_scores, is_matrix, is_distribution)
    return is_other or any(test(table) for test in known)


def read_released(name: str, tables: list[Table], layout: Layout) -> Judgments | None:
    """Several tables continue each other if they have the same columns, as the splits of one do."""
    if any(table.columns != tables[0].columns for table in tables):
        return None
    table = stack(name, tables) if len(tables) > 1 else tables[0]
    for what, marks in WITHOUT_JUDGMENTS.items():
        if marks <= set(table.columns):
            raise Refusal(f"{name} lists {what}, and holds no judgments to compare.")
    if is_scores(table):
        raise Refusal(
            f"{name} holds the items' scores. The judgments are in the round's table ROUND.judgments."
        )
    if is_matrix(tables[0]):
        exact = layout.with_roles({"annotator": ["annotator"], "items": table.columns[1:]})
        result = read_matrix(_in_words(table), exact.otherwise(shape="agreement"), "Standpoint matrix")
        result.layout = layout
        return result
    if is_distribution(table):
        said = set(zip(table.column("question"), table.column("label"), strict=True))
        sets = set(table.column("question")) - {key for key, label in said if listed_in(label) is None}
        result = read_entries(name, "Standpoint distributions", _votes(table), layout, sets=sets)
        result.anonymous = True
        return result
    if is_gold(table):
        format = "Standpoint gold" if "spans" in table.columns else "one label per item"
        return read_answers(table, layout, format)
    result = read_answers(table, layout, FORMAT)
    if LATER in table.columns:
        result.warnings.append(
            "These are the blind answers. Those given after a discussion are not among them."
        )
    return result


def read_answers(table: Table, layout: Layout, format: str) -> Judgments:
    """A table with a row for each answer."""
    if "best" in table.columns and layout.shape != "agreement":
        timed = {"time": ["answered"]} if "answered" in table.columns else {}
        roles = assign_roles(table, timed | layout.columns)
        result = read_best_worst(table, layout.with_roles(roles).otherwise(missing=[]), format)
        result.layout = layout
        if "vote1" in table.columns:
            result.warnings.append("People also agreed or disagreed with each item. Read that as agreement.")
    else:
        entries = _votes_in_tuples(table) if "best" in table.columns else _entries(table)
        shaped = layout.otherwise(shape="spans") if "spans" in table.columns else layout
        sets = {column: name for column, name in _questions(table).items() if column.endswith(SET)}
        result = read_entries(table.name, format, entries, shaped, free_text=True, sets=sets.values())
    if "annotator" in table.columns and "simulated" in table.columns:
        simulated = dict(
            zip(table.column("annotator"), map(str.casefold, table.column("simulated")), strict=True)
        )
        if "true" in simulated.values():
            result.attributes["simulated"] = simulated
            result.warnings.append("Some or all of these annotators are simulated.")
    return result


def about_item(row: Mapping[str, str]) -> dict[str, str]:
    further = {name.removeprefix(FURTHER): cell for name, cell in row.items() if name.startswith(FURTHER)}
    return further | {name: row[name] for name in ITEM_COLUMNS if name in row}


def _questions(table: Table) -> dict[str, str]:
    """By the column of its answers, each question's name."""
    return {
        name: name.rpartition(".")[0] or name
        for name in table.columns
        if ":" not in name and (name in ("label", SET) or name.endswith((".label", f".{SET}", ".text")))
    }


def _options_in(cell: str) -> tuple[str, ...]:
    return tuple(map(as_cell, json.loads(cell or "[]")))


def _entries(table: Table) -> Iterator[Entry]:
    asked = _questions(table)
    # In the gold, the options that were not offered are among those that are undecided.
    gaps = {
        name: table.find(*(column.removesuffix(SET) + ending for ending in (NOT_OFFERED, "undecided")))
        for column, name in asked.items()
        if column.endswith(SET)
    }
    described = about_item({name: name for name in table.columns})
    for index, row in enumerate(table.rows()):
        about = {key: row[name] for key, name in described.items()}
        entry = Entry(table.where(index), row["item"], row.get("annotator", SOLE_ANNOTATOR), about)
        entry.answers, entry.time = {key: row[name] for name, key in asked.items()}, row.get("answered", "")
        with expecting("an answer of Standpoint's", entry.where):
            entry.spans = list(map(as_span, json.loads(row.get("spans") or "[]")))
            if row.get(FLAGS) and (flags := as_cell(json.loads(row[FLAGS]))):
                entry.answers[FLAGS] = flags
            for name, column in gaps.items():
                if column and (options := _options_in(row[column])):
                    entry.not_offered[name] = options
        yield entry


def as_span(span: Mapping[str, str]) -> AnySpan:
    quote, target, stance = (as_cell(span.get(key)) for key in ("quote", "target", "stance"))
    return Span(int(span["start"]), int(span["end"]), quote, target, stance).answering(
        as_cell(span.get("answer"))
    )


def _votes_in_tuples(table: Table) -> Iterator[Entry]:
    columns = find_tuple_columns(table)
    for index, row in enumerate(table.rows()):
        for name in columns:
            if vote := row.get(name.replace("item", "vote")):
                yield Entry(table.where(index), row[name], row["annotator"], answers={"label": vote})


def _votes(table: Table) -> Iterator[Entry]:
    """Each question is counted by itself, so it does not matter whose answers are put together."""
    said: dict[tuple[str, str], list[tuple[str, tuple[str, ...]]]] = {}
    total = 0
    for index, row in enumerate(table.rows()):
        with expecting("a distribution of labels", table.where(index)):
            votes = max(int(row["votes"]), 0)
            answer = row["label"], _options_in(row.get(NOT_OFFERED, ""))
        limits.check_shape(table.name, total := total + votes, 1)
        said.setdefault((row["item"], row["question"]), []).extend([answer] * votes)
    entries: dict[tuple[str, int], Entry] = {}
    for (item, question), labels in said.items():
        for number, (label, lacking) in enumerate(labels, 1):
            entry = Entry(f"{table.name}, item '{item}'", item, NUMBERED_PERSON.format(number))
            entry = entries.setdefault((item, number), entry)
            entry.answers[question] = label
            if lacking:
                entry.not_offered[question] = lacking
    yield from entries.values()


def _in_words(table: Table) -> Table:
    words = {"1": "agree", "-1": "disagree", "0": "pass", "": ""}
    return table.replacing({name: [words[cell] for cell in table.column(name)] for name in table.columns[1:]})
