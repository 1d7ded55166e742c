"""A report as JSON text, a piece at a time. The whole text and its copies would need as much memory as the report."""

import json
from collections.abc import Iterator
from typing import Any

ROWS_AT_ONCE = 2000

_encode = json.JSONEncoder(allow_nan=False, check_circular=False).encode


def json_pieces(value: Any) -> Iterator[str]:
    if value and isinstance(value, dict):
        for place, (key, part) in enumerate(value.items()):
            yield f"{', ' if place else '{'}{_encode(key)}: "
            yield from json_pieces(part)
        yield "}"
    elif value and isinstance(value, list):
        for start in range(0, len(value), ROWS_AT_ONCE):
            yield (", " if start else "[") + _encode(value[start : start + ROWS_AT_ONCE])[1:-1]
        yield "]"
    else:
        yield _encode(value)
