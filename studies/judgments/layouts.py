"""Which of the general layouts a table has: long, wide, a matrix, or best–worst."""

from studies.judgments.best_worst import find_tuple_columns, read_best_worst
from studies.judgments.columns import Roles, UnknownColumns, assign_roles, cells_of, without_role
from studies.judgments.long import read_long
from studies.judgments.reshaping import Reshaped
from studies.judgments.result import Judgments
from studies.judgments.wide import find_annotators, read_matrix, read_wide
from studies.tables import Table

SEMEVAL_COLUMNS = ("ID", "Target", "Tweet", "Stance")
SEMEVAL_LABELS = {"FAVOR": "favor", "AGAINST": "against", "NONE": "none", "UNKNOWN": ""}


def read_layout(table: Table, named: Roles, shape: str | None) -> Judgments:
    roles = assign_roles(table, named)
    has_choices = (roles.get("best") or roles.get("worst")) and (
        roles.get("items") or find_tuple_columns(table)
    )
    if shape == "bws" or (has_choices and not named.get("label") and not named.get("annotators")):
        is_nrc = table.find("BestItem") and table.find("WorstItem")
        return read_best_worst(table, roles, "NRC annotations" if is_nrc else "best–worst table")
    if roles.get("annotators"):
        return read_wide(table, roles, shape)
    if roles.get("annotator"):
        if not any(map(roles.get, ("label", "item", "text", "items"))):
            roles["items"] = find_annotators(table, roles)
        if roles.get("items"):
            return read_matrix(table, roles, shape)
        if not roles.get("label") and len(others := without_role(table, roles)) == 1:
            roles["label"] = others
        if "item" not in named and _ids_count_judgments(table, roles):
            roles["item"] = []
        return read_long(table, roles, shape, "long table")
    if not named.get("label") and (annotators := find_annotators(table, roles)):
        return read_wide(table, roles | {"annotators": annotators}, shape)
    if not roles.get("label"):
        raise UnknownColumns(table, "no judgments were recognised")
    if all(map(table.find, SEMEVAL_COLUMNS)):
        return read_long(_with_our_labels(table), roles, shape, "SemEval")
    return read_long(table, roles, shape, "one label per item")


def _ids_count_judgments(table: Table, roles: Roles) -> bool:
    """Whether a column `id` is new in every row while the texts come again and again."""
    if roles.get("item") != [table.find("id")]:
        return False
    ids, texts = cells_of(table, roles, "item"), cells_of(table, roles, "text")
    return bool(texts) and all(texts) and len(set(ids)) == len(ids) >= 1.5 * len(set(texts))


def _with_our_labels(table: Table) -> Table:
    cells = {name: table.column(name) for name in table.columns}
    stance = table.require("Stance")
    cells[stance] = [SEMEVAL_LABELS.get(cell.strip().upper(), cell) for cell in cells[stance]]
    return Reshaped(table.name, cells, table.where)
