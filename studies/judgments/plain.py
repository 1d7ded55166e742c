"""A table that is no tool's export: its layout is proposed, held against the data, and applied."""

from studies.errors import Refusal
from studies.judgments.columns import cells_of, without_role
from studies.judgments.doubts import long as long_doubts
from studies.judgments.doubts import wide as wide_doubts
from studies.judgments.doubts.header import check_header
from studies.judgments.doubts.models import set_models_apart
from studies.judgments.doubts.rows import check_rows, repeated_headers, settle_blanks
from studies.judgments.guesses.profiles import Profiles
from studies.judgments.layout import Layout
from studies.judgments.proposing import propose
from studies.judgments.readers.best_worst import read_best_worst, read_shown_items
from studies.judgments.readers.long import read_long
from studies.judgments.readers.wide import read_counts, read_matrix, read_wide
from studies.judgments.result import Judgments
from studies.tables import Table

SEMEVAL_COLUMNS = ("ID", "Target", "Tweet", "Stance")
SEMEVAL_LABELS = {"FAVOR": "favor", "AGAINST": "against", "NONE": "none", "UNKNOWN": ""}


def read_plain(table: Table, chosen: Layout) -> Judgments:
    table, layout, notes = settle_layout(table, chosen)
    result = apply_layout(table, layout)
    set_models_apart(result, chosen)
    if layout.people == "rows" and chosen.skip_annotators is None and not layout.columns.get("items"):
        long_doubts.check_people(result)
    if layout.people == "rows" and layout.columns.get("label") and not chosen.columns.get("label"):
        long_doubts.check_questions(result)
    result.warnings[:0] = notes
    result.layout = with_every_column(table, result, layout)
    return result


def settle_layout(table: Table, chosen: Layout) -> tuple[Table, Layout, list[str]]:
    """The rows that hold judgments, their layout, and warnings."""
    if not len(table):
        raise Refusal(f"{table.name} has a header but no rows.")
    profiles = Profiles(table, chosen)
    check_header(profiles, chosen)
    layout = propose(profiles, chosen)
    notes, headers = [], repeated_headers(table, layout)
    check_rows(table, layout, headers)
    if again := headers[0]:
        notes.append(f"Rows that repeat the header were left out: {len(again):,} ({table.where(again[0])}).")
        table = table.without([table.numbers[row] for row in again])
    table, more = settle_blanks(table, layout)
    if not len(table):
        raise Refusal(f"{table.name} holds no judgments.")
    if layout.shape != "bws":
        _check_columns(table, layout, chosen)
    return table, layout, notes + more


def apply_layout(table: Table, layout: Layout) -> Judgments:
    """The one reader. It decides nothing but what is open about the labels' values."""
    roles = layout.columns
    if roles.get("tuple"):
        return read_shown_items(table, layout)
    if layout.shape == "bws":
        is_nrc = table.find("BestItem") and table.find("WorstItem")
        return read_best_worst(table, layout, "NRC annotations" if is_nrc else "best–worst table")
    if roles.get("counts"):
        return read_counts(table, layout)
    if roles.get("annotators"):
        return read_wide(table, layout)
    if roles.get("items"):
        return read_matrix(table, layout)
    if roles.get("annotator"):
        return read_long(table, layout, "long table")
    if all(map(table.find, SEMEVAL_COLUMNS)):
        stance = table.require("Stance")
        ours = [SEMEVAL_LABELS.get(cell.strip().upper(), cell) for cell in table.column(stance)]
        return read_long(table.replacing({stance: ours}), layout, "SemEval")
    return read_long(table, layout, "one label per item")


def with_every_column(table: Table, result: Judgments, layout: Layout) -> Layout:
    """The layout that was applied, in which no column lacks a role."""
    roles = {role: names for role, names in (layout.columns | result.mapping).items() if names}
    rest = without_role(table, roles)
    described = [name for name in rest if name in result.item_columns or name in result.attributes]
    ignored = [name for name in rest if name not in described]
    for role, names in (("details", described), ("ignored", ignored)):
        if names:
            roles[role] = roles.get(role, []) + names
    if not roles.get("item") and layout.people == "columns":
        roles["item"] = []
    return result.layout.with_roles(roles).but(people=layout.people)


def _check_columns(table: Table, layout: Layout, chosen: Layout) -> None:
    roles, named = layout.columns, chosen.columns
    if roles.get("annotators") or roles.get("counts"):
        if not named.get("annotators") and not named.get("counts"):
            wide_doubts.check_annotator_columns(Profiles(table, chosen), layout, chosen)
        if "item" not in named:
            wide_doubts.check_row_ids(table, layout)
    elif roles.get("items"):
        if not named.get("items"):
            wide_doubts.check_item_columns(Profiles(table, chosen), layout, chosen)
    elif not roles.get("annotator"):
        if not named.get("label") and chosen.people is None:
            wide_doubts.check_lone_label(Profiles(table, chosen), layout)
    elif without_role(table, roles) or (roles.get("text") and roles.get("item")):
        profiles = Profiles(table, chosen, cells_of(table, roles, "item") or cells_of(table, roles, "text"))
        if roles.get("item") and "item" not in named:
            long_doubts.check_item(profiles, layout)
        if not named.get("label"):
            long_doubts.check_label(profiles, layout)
