"""What a view tells the audit log (`accounts.audit`) about its request."""

from dataclasses import dataclass, field
from typing import Any

from django.http import HttpRequest

STATED = "standpoint.audit"
"""Where the statement is kept in `request.META`, which the API's request shares with Django's."""


@dataclass
class Statement:
    verb: str = ""
    summary: str | None = ""
    details: dict[str, Any] = field(default_factory=dict)


def statement_of(request: HttpRequest) -> Statement:
    return request.META.setdefault(STATED, Statement())


def record_as(request: HttpRequest, verb: str, summary: str | None) -> None:
    """Say what this request does, and have it recorded even if it only reads. Without a summary it is not."""
    statement = statement_of(request)
    statement.verb, statement.summary = verb, summary


def note(request: HttpRequest, **details: Any) -> None:
    """Add to this request's entry. `study` files it under a study that the path does not name."""
    statement_of(request).details.update(details)
