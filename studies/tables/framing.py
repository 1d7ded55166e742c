"""Where in a file its table stands."""

from dataclasses import dataclass

from studies.errors import Refusal


@dataclass(frozen=True)
class Framing:
    """What is None is found from the file. Rows are numbered as a spreadsheet numbers them."""

    encoding: str | None = None
    separator: str | None = None
    sheet: str | None = None
    header: int | None = None
    """The row that names the columns, or 0 if none does."""
    header_rows: int = 1
    skip_rows: tuple[int, ...] = ()


FOUND = Framing()


class RowRefusal(Refusal):
    def __init__(self, message: str, row: int) -> None:
        super().__init__(message)
        self.row = row


class NamedTwice(RowRefusal):
    """The row that was taken for the header may be none, or only a part of it."""


class ShortRow(RowRefusal):
    """The row may be a remark under the table."""
