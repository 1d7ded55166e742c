"""From JSON or YAML text to plain data, and from plain data to a validated section."""

import json
import math
from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import count
from typing import Any, TypeVar

import yaml
from pydantic import BaseModel, ValidationError
from pydantic_core import ErrorDetails

from studies.documents.section import Misfit
from studies.errors import Fault, Refusal, TooLarge

MAX_BYTES = 2_500_000
MAX_DEPTH = 20
MAX_VALUES = 200_000

Model = TypeVar("Model", bound=BaseModel)


class _Loader(yaml.SafeLoader):
    """Stops at the depth limit, since YAML gets slower with every level."""

    depth = 0

    def compose_node(self, parent: yaml.Node | None, index: Any) -> Any:
        if self.depth > MAX_DEPTH:
            raise _too_deep()
        self.depth += 1
        node = super().compose_node(parent, index)
        self.depth -= 1
        return node


def read_json(source: str | bytes) -> Any:
    _require_small(source)
    try:
        data = json.loads(source, object_pairs_hook=_distinct_keys)
    except RecursionError:
        raise _too_deep() from None
    except ValueError as error:
        raise Refusal(f"This is not valid JSON: {error}.") from None
    require_storable(data)
    return data


def read_yaml(source: str | bytes) -> Any:
    """Read YAML, or JSON, with every scalar left a string, so that `no` and `007` stay what was typed."""
    _require_small(source)
    try:
        root = yaml.compose(source, _Loader)
    except yaml.MarkedYAMLError as error:
        line = error.problem_mark.line + 1 if error.problem_mark else 1
        advice = " Between { } or [ ], put a text with a question mark in quotes." * (
            "got '?'" in str(error.problem)
        )
        raise Refusal(f"This is not valid YAML: line {line}: {error.problem}.{advice}") from None
    except yaml.YAMLError as error:
        raise Refusal(f"This is not YAML in UTF-8 or UTF-16: {str(error).splitlines()[0]}.") from None
    except (ValueError, OverflowError):
        raise Refusal("This is not valid YAML: a \\U escape or a version number is out of range.") from None
    if root is None:
        raise Refusal("The document is empty.")
    data = _plain(root, 0, count())
    require_storable(data)
    return data


def read_document(source: str | bytes) -> Any:
    """Text that may be either. YAML takes in JSON, except JSON that is indented with tabs."""
    try:
        return read_json(source)
    except Refusal:
        return read_yaml(source)


def validated(model: type[Model], data: Any) -> Model:
    """The data as that model, or a refusal that lists every fault with its place."""
    if not isinstance(data, dict):
        raise Refusal("Expected keys with values at the top level, not a list or a single value.")
    try:
        return model.model_validate(data)
    except ValidationError as error:
        raise refusal_of([_fault(entry) for entry in error.errors()[:20]]) from None


def refusal_of(faults: Sequence[Fault], kind: type[Refusal] = Refusal) -> Refusal:
    lines = [f"{fault.field}: {fault.message}" if fault.field else fault.message for fault in faults]
    return kind("\n".join(lines), faults)


def field_path(steps: Sequence[str | int]) -> str:
    return "".join(f"[{step}]" if isinstance(step, int) else f".{step}" for step in steps).lstrip(".")


def _fault(entry: ErrorDetails) -> Fault:
    cause = entry.get("ctx", {}).get("error")
    further = cause.steps if isinstance(cause, Misfit) else ()
    return Fault(field_path((*entry["loc"], *further)), entry["msg"].removeprefix("Value error, "))


def _distinct_keys(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    mapping = dict(pairs)
    if len(mapping) < len(pairs):
        [(key, _)] = Counter(key for key, _ in pairs).most_common(1)
        raise Refusal(f"The key {key!r} is given twice.")
    return mapping


def _plain(node: yaml.Node, depth: int, seen: Iterator[int]) -> Any:
    # Aliases are expanded here, so counting stops a small file that unfolds into a huge one.
    if next(seen) > MAX_VALUES:
        raise TooLarge(f"The document holds more than {MAX_VALUES:,} values.")
    if depth > MAX_DEPTH:
        raise _too_deep()
    if isinstance(node, yaml.ScalarNode):
        if node.tag.endswith(":null") and node.value in ("", "~", "null"):
            return None
        # JSON spells an emoji as two escapes, which YAML reads as two halves.
        return node.value.encode("utf-16", "surrogatepass").decode("utf-16", "surrogatepass")
    if isinstance(node, yaml.SequenceNode):
        return [_plain(child, depth + 1, seen) for child in node.value]
    mapping = {}
    for key, value in node.value:
        line = key.start_mark.line + 1
        if not isinstance(key, yaml.ScalarNode):
            raise Refusal(f"Line {line}: a key must be a word. Put text that starts with {{ or [ in quotes.")
        if key.value in mapping:
            raise Refusal(f"Line {line}: the key {key.value!r} is given twice.")
        mapping[key.value] = _plain(value, depth + 1, seen)
    return mapping


def require_storable(data: Any, depth: int = 0, key: str = "") -> None:
    """Refuse what PostgreSQL would fail on."""
    if depth > MAX_DEPTH:
        raise _too_deep()
    if isinstance(data, str):
        if "\0" in data or (not data.isascii() and data.encode(errors="ignore").decode() != data):
            raise Refusal("A text holds a NUL character or half of a surrogate pair.")
    elif isinstance(data, float) and not math.isfinite(data):
        raise refusal_of([Fault(key, "A number must be finite.")])
    elif isinstance(data, list):
        for child in data:
            require_storable(child, depth + 1, key)
    elif isinstance(data, dict):
        for name, child in data.items():
            require_storable(name)
            require_storable(child, depth + 1, name)


def _require_small(source: str | bytes) -> None:
    if len(source) > MAX_BYTES:
        raise TooLarge(f"A document may have {MAX_BYTES:,} bytes at most.")


def _too_deep() -> Refusal:
    return Refusal(f"The document is nested more than {MAX_DEPTH} levels deep.")
