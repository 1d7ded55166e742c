"""The columns that a round shows beside its items' texts."""

import re
from collections.abc import Mapping, Sequence

from studies.documents.section import suggestion
from studies.errors import Refusal
from studies.kinds import ContextLine, ShownItem
from studies.models import Round
from studies.tables import column_key

OWN_COLUMNS = ("id", "topic", "target")
ALWAYS_SHOWN = ("text", "text2", "image")
LINK = re.compile(r"https?://[^\s/?#\\@]+(?:[/?#]\S*)?", re.IGNORECASE)
"""Without a user's name, by which an address could pass for another host's."""


def context_lines(show: Sequence[str], item: ShownItem, columns: Mapping[str, str]) -> list[ContextLine]:
    """The item's filled cells in the chosen columns."""
    cells = {name: str(item.get(name, "")) for name in OWN_COLUMNS} | dict(columns)
    lines = []
    for name in show:
        alike = (cell for column, cell in cells.items() if column_key(column) == column_key(name))
        if value := (cells[name] if name in cells else next(alike, "")).strip():
            lines.append(
                ContextLine(name=name.replace("_", " "), value=value, link=bool(LINK.fullmatch(value)))
            )
    return lines


def require_shown_columns(round: Round) -> None:
    known = [*round.study.item_columns, *OWN_COLUMNS]
    keys = set(map(column_key, (*known, *ALWAYS_SHOWN)))
    for name in round.spec.show:
        if column_key(name) not in keys:
            raise Refusal.at(
                "show", f"It is to show the column “{name}”, which no item has. {suggestion(name, known)}"
            )


def has_context(round: Round) -> bool:
    """Whether its screens may hold more than texts."""
    return bool(round.spec.show) or round.study.item_images.exists()
