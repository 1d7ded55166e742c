"""Files of existing judgments, recognised by their columns. `docs/formats.md` describes each format."""

from studies.judgments.columns import ROLES, Columns, UnknownColumns
from studies.judgments.reading import read_judgments
from studies.judgments.result import SHAPES, Judgments, Span

__all__ = ["ROLES", "SHAPES", "Columns", "Judgments", "Span", "UnknownColumns", "read_judgments"]
