from typing import Any


def note(request: Any, **details: Any) -> None:
    """Add to this request's entry, and have it recorded even if it only reads.

    `study` files it under a study that the path does not name.
    """
    request.META.setdefault("standpoint.audit", {}).update(details)
