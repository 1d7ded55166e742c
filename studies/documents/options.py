"""Labels, targets and other things to choose from."""

from collections.abc import Iterable, Sequence
from operator import not_
from string import ascii_lowercase
from typing import Annotated, Any, TypeVar

from pydantic import AfterValidator, Field, ModelWrapValidatorHandler, model_validator

from studies.documents.section import Key, Line, Section, editable, require_distinct, suggestion
from studies.errors import Refusal
from studies.languages.phrases import Phrase


class Option(Section):
    """One thing to choose. A bare word stands for an option with that key."""

    key: Key = Field(description="What answers store. It is fixed once answers may depend on it.")
    name: Line = editable("", "What participants read. By default, the key.")
    description: Line = editable("", "A line of explanation under the name.")
    shortcut: str = editable("", "A letter or digit. By default, a free one.", pattern=r"^[a-z0-9]?$")
    retired: bool = Field(
        False,
        exclude_if=not_,
        description="It is no longer offered, and earlier answers keep it. The round's Codebook page sets this.",
    )

    @model_validator(mode="wrap")
    @classmethod
    def accept_bare_key(cls, data: Any, handler: ModelWrapValidatorHandler["Option"]) -> "Option":
        return handler(data if isinstance(data, dict | Option) else {"key": data})

    @property
    def shown_name(self) -> str:
        return self.name or self.key[0].upper() + self.key[1:].replace("_", " ")


AnyOption = TypeVar("AnyOption", bound=Option)


def distinct_options(options: list[AnyOption]) -> list[AnyOption]:
    require_distinct([option.key for option in options], "key")
    require_distinct([option.shortcut for option in options if option.shortcut], "shortcut")
    return options


def _leaves_a_choice(options: list[Option]) -> list[Option]:
    if sum(not option.retired for option in options) < 2:
        raise ValueError("At least two options must not be retired.")
    return distinct_options(options)


Options = Annotated[list[Option], Field(min_length=2, max_length=100), AfterValidator(_leaves_a_choice)]


def present_options(
    options: Sequence[Option], *, by_initial: bool = True, reserved: Iterable[str] = ()
) -> list[dict[str, Any]]:
    """Options as the browser shows them, each with a name and, while they last, a key of its own."""
    used = {*reserved, *(option.shortcut for option in options)}
    shown = []
    for option in options:
        name = option.shown_name
        initial = name[0].lower() if by_initial and name[0].isascii() and name[0].isalnum() else ""
        free = (key for key in f"{initial}123456789{ascii_lowercase}" if key not in used)
        shortcut = option.shortcut or next(free, "")
        used.add(shortcut)
        # A retired one still takes its key, so that the others keep theirs.
        if not option.retired:
            shown.append({**option.model_dump(), "name": name, "shortcut": shortcut})
    return shown


def options_schema(options: Sequence[Option]) -> dict[str, Any]:
    """One of the keys, each with what participants read for it, as a JSON schema."""
    described = [
        {"const": one.key, "title": one.shown_name}
        | ({"description": one.description} if one.description else {})
        for one in options
        if not one.retired
    ]
    return {"type": "string", "oneOf": described}


def require_option(value: Any, options: Sequence[Option], what: str) -> str:
    keys = [option.key for option in options]
    if value is None:
        raise Refusal(
            Phrase.of(f"The {what} is missing. Expected one of: {', '.join(keys)}.", "choiceMissing")
        )
    if value not in keys:
        given = str(value)[:200]
        raise Refusal(
            Phrase.of(f"Unknown {what} “{given}”. {suggestion(given, keys)}", "notOffered", answer=given)
        )
    return value
