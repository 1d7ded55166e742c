"""What the estimators raise, worded for the person who asked, and the phrases that their warnings share."""

from collections.abc import Iterable


class EstimatorError(ValueError):
    """`row` is the index of the row at fault, where there is one."""

    def __init__(self, message: str, row: int | None = None) -> None:
        super().__init__(message if row is None else f"Data row {row + 1}: {message}")
        self.cause = message
        self.row = row


class BadExamples(EstimatorError):
    """The rows cannot be learned from, or answered."""


class BadSetting(EstimatorError):
    """No such model or setting, or a value out of range."""


class BadModelFolder(EstimatorError):
    """A model cannot be saved to this folder, or loaded from it."""


def quoted(names: Iterable[str], most: int = 8) -> str:
    names = list(names)
    shown = ", ".join(f"'{name[:60]}'" for name in names[:most])
    return shown if len(names) <= most else f"{shown} and {len(names) - most:,} more"


def counted(number: int, noun: str) -> str:
    return f"{number:,} {noun}" + ("" if number == 1 else "s")


def rows_have(number: int) -> str:
    return counted(number, "row") + (" has" if number == 1 else " have")
