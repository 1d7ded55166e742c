"""What a view tells the audit log (`accounts.audit`) about its request."""

from typing import Any


def note(request: Any, **details: Any) -> None:
    """Add to this request's entry, and have it recorded even if it only reads.

    `study` files it under a study that the path does not name.
    """
    request.META.setdefault("standpoint.audit", {}).update(details)


def record_as(request: Any, verb: str, summary: str | None) -> None:
    """Say what this request does. Without a summary it changes nothing, and is not recorded."""
    request.META["standpoint.audit.action"] = (verb, summary)
