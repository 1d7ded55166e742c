"""Instructions from a template that still explain the template's buttons, after those were renamed."""

import re
from collections.abc import Iterator
from typing import Any

from studies.builder.templates import TEMPLATES
from studies.kinds import kinds
from studies.schema.study import RoundDocument

BOLD = re.compile(r"\*\*(.+?)\*\*")


def stale_names(spec: RoundDocument) -> list[str]:
    """Bold words of the instructions that name a button in a template of this kind, and none in this round."""
    templates = [one for template in TEMPLATES for one in template.document.rounds if one.kind == spec.kind]
    # Only where a template itself sets a button's name in bold: elsewhere it is just a word.
    known = {name for one in templates for name in _bold(one) if name.casefold() in _buttons(one)}
    buttons, stale = _buttons(spec), dict[str, str]()
    for name in _bold(spec):
        if name in known and name.casefold() not in buttons:
            stale.setdefault(name.casefold(), name)
    return list(stale.values())


def _bold(spec: RoundDocument) -> list[str]:
    return BOLD.findall("\n".join([spec.instructions, *(arm.instructions for arm in spec.conditions)]))


def _buttons(spec: RoundDocument) -> set[str]:
    settings = kinds()[spec.kind].present(spec.settings)
    names = [*_option_names(settings), settings.get("best_label") or "", settings.get("worst_label") or ""]
    return {name.casefold() for name in names}


def _option_names(value: Any) -> Iterator[str]:
    if isinstance(value, dict):
        if "key" in value and "name" in value:
            yield value["name"]
        value = list(value.values())
    for inner in value if isinstance(value, list) else ():
        yield from _option_names(inner)
