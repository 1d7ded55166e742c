"""Which differences between two versions of a section would change the meaning of stored answers."""

from collections.abc import Iterator
from typing import Any

from studies.documents.section import EDITABLE, Section

Path = tuple[str | int, ...]


def unsafe_edits(old: Any, new: Any, path: Path = ()) -> Iterator[Path]:
    """The places where the two differ in anything but fields marked as editable."""
    if isinstance(old, Section) and type(old) is type(new):
        for name, field in type(old).model_fields.items():
            extra = field.json_schema_extra
            if not (isinstance(extra, dict) and extra.get(EDITABLE)):
                yield from unsafe_edits(getattr(old, name), getattr(new, name), (*path, name))
    elif isinstance(old, list) and isinstance(new, list) and len(old) == len(new):
        for index, (before, after) in enumerate(zip(old, new, strict=True)):
            yield from unsafe_edits(before, after, (*path, index))
    elif old != new:
        yield path
