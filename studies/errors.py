"""What an action raises when it will not do what was asked.

The message is written for the person who asked. Pages show it, commands print it, a job stores it as its
error, and the API sends it with the status and code given here.
"""

from collections.abc import Sequence
from typing import NamedTuple, Self, TypeVar

Row = TypeVar("Row")


class Fault(NamedTuple):
    """One thing wrong with a structured input, such as `rounds[0].kind` in a study document."""

    field: str
    message: str


class Refusal(Exception):
    """The input is wrong, and nothing was changed."""

    status = 400
    code = "invalid"

    def __init__(self, message: str, faults: Sequence[Fault] = ()) -> None:
        super().__init__(message)
        self.faults = list(faults)

    @classmethod
    def at(cls, field: str, message: str) -> Self:
        """A refusal with one fault, whose message reads well without the field's path."""
        return cls(message, [Fault(field, message)])


class Unauthenticated(Refusal):
    status = 401
    code = "not_authenticated"


class Forbidden(Refusal):
    status = 403
    code = "permission_denied"


class Missing(Refusal):
    status = 404
    code = "not_found"


class Conflict(Refusal):
    """The input would be fine, were the study in another state."""

    status = 409
    code = "conflict"


class TooMany(Refusal):
    status = 429
    code = "throttled"


class TooLarge(Refusal):
    status = 413
    code = "too_large"


class Unavailable(Refusal):
    """Nothing is wrong with the request, and it can be sent again as it is."""

    status = 503
    code = "unavailable"


def or_missing(row: Row | None, message: str) -> Row:
    """What a query found, or else a refusal with this message."""
    if row is None:
        raise Missing(message)
    return row
