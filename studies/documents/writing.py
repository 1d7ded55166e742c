"""A study document as a person would write it."""

from typing import Any

import yaml

from studies.documents.options import Option
from studies.documents.section import Section

ALWAYS_WRITTEN = ("version", "type", "judgments_per_unit")
"""Keys that say how to read the others, or whose default depends on them."""


class _Dumper(yaml.SafeDumper):
    def increase_indent(self, flow: bool = False, indentless: bool = False) -> None:
        super().increase_indent(flow, False)


def _text(dumper: _Dumper, text: str) -> yaml.Node:
    # YAML takes these three for line ends, and keeps them only as escapes.
    escaped = any(end in text for end in "\x85\u2028\u2029")
    return dumper.represent_scalar("tag:yaml.org,2002:str", text, '"' if escaped else "|" * ("\n" in text))


def _list(dumper: _Dumper, values: list[Any]) -> yaml.Node:
    short = all(isinstance(value, str) for value in values) and len(str(values)) < 70
    return dumper.represent_sequence("tag:yaml.org,2002:seq", values, flow_style=short)


_Dumper.add_representer(str, _text)
_Dumper.add_representer(list, _list)


def write_yaml(document: Section) -> str:
    """YAML without the keys that have their defaults. Reading it gives the same document."""
    return yaml.dump(_brief(document), Dumper=_Dumper, sort_keys=False, allow_unicode=True, width=1000)


def _brief(value: Any) -> Any:
    if isinstance(value, list):
        return [_brief(element) for element in value]
    if isinstance(value, dict):
        return {key: _brief(element) for key, element in value.items()}
    if not isinstance(value, Section):
        return value
    keys = {}
    for name, field in type(value).model_fields.items():
        brief = _brief(getattr(value, name))
        if name in ALWAYS_WRITTEN or brief != _brief(field.get_default(call_default_factory=True)):
            keys[name] = brief
    return value.key if isinstance(value, Option) and list(keys) == ["key"] else keys
