"""Files of existing judgments. A `Layout` says how one is read, and `docs/reference/files-in.md` has the formats."""

from studies.judgments.columns import ROLES, Columns
from studies.judgments.describing import describe
from studies.judgments.layout import Layout
from studies.judgments.questions import Reading, Unclear, UnknownColumns
from studies.judgments.reading import read_judgments, read_sample
from studies.judgments.result import MAIN, SHAPES, FileSample, Judgments, Span

__all__ = [
    "MAIN",
    "ROLES",
    "SHAPES",
    "Columns",
    "FileSample",
    "Judgments",
    "Layout",
    "Reading",
    "Span",
    "Unclear",
    "UnknownColumns",
    "describe",
    "read_judgments",
    "read_sample",
]
