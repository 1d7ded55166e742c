"""What every part of a study document is made of, and which changes to it stored answers allow."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from difflib import get_close_matches
from typing import Annotated, Any

from pydantic import BaseModel, ConfigDict, Field, StringConstraints, model_validator

Slug = Annotated[str, StringConstraints(pattern=r"^[a-z0-9][a-z0-9_-]*$", max_length=50)]
Word = Annotated[
    str, StringConstraints(pattern=r"^[a-z0-9\u00df-\ud7ff][a-z0-9_\u00df-\ud7ff-]*$", max_length=50)
]
"""A slug that is in no address, and so may be in any script."""
Key = Annotated[str, StringConstraints(strip_whitespace=True, min_length=1, max_length=200)]
Line = Annotated[str, StringConstraints(strip_whitespace=True, max_length=1000)]
Markdown = Annotated[str, StringConstraints(max_length=100_000)]

EDITABLE = "x-editable"
Path = tuple[str | int, ...]


class Misfit(ValueError):
    """From a validator of several keys. `steps` lead from its section to the one that should change."""

    def __init__(self, message: str, *steps: str | int) -> None:
        super().__init__(message)
        self.steps = steps


def as_list(value: Any) -> Any:
    """Lets a bare word stand for a list of one."""
    return value if isinstance(value, list) else [value]


def editable(default: Any, description: str, **limits: Any) -> Any:
    """A field that may change after its round has opened, because no stored answer depends on it."""
    return Field(default, description=description, json_schema_extra={EDITABLE: True}, **limits)


def suggestion(word: str, known: Iterable[str]) -> str:
    """The end of a message about an unknown word: the likely one, or else all of them."""
    choices = list(known)
    if close := get_close_matches(word.lower(), choices, n=1):
        return f"Did you mean “{close[0]}”?"
    return f"Expected one of: {', '.join(choices[:30])}." if choices else "None is expected here."


def require_distinct(keys: Sequence[str], what: str) -> None:
    for key, count in Counter(keys).items():
        if count > 1:
            raise ValueError(f"The {what} “{key}” is used twice.")


class Section(BaseModel):
    model_config = ConfigDict(extra="forbid", frozen=True, coerce_numbers_to_str=True, allow_inf_nan=False)

    @model_validator(mode="before")
    @classmethod
    def refuse_unknown_keys(cls, data: Any) -> Any:
        """Name the key that was probably meant. A key left empty takes its default."""
        if not isinstance(data, dict):
            return data
        for key in data:
            if key not in cls.model_fields:
                raise ValueError(f"Unknown key “{key}”. {suggestion(str(key), cls.model_fields)}")
        return {key: value for key, value in data.items() if value is not None}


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
