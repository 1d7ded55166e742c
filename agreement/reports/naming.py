"""Invited coders' names in place of their pseudonyms, as a report is shown. What is stored or downloaded has none."""

from collections.abc import Mapping
from typing import Any

from studies.pseudonyms import PSEUDONYM


def named(shown: Any, names: Mapping[str, str]) -> Any:
    """A copy of an outline or of a part of one. Items and addresses stay as they are."""
    if not names:
        return shown
    if isinstance(shown, str):
        return PSEUDONYM.sub(lambda found: names.get(found[0], found[0]), shown)
    if isinstance(shown, list):
        return [named(part, names) for part in shown]
    if isinstance(shown, dict) and shown.get("style") != "item":
        # The paragraph on methods is there to be copied into a paper.
        return {
            key: part if key in ("urls", "methods") else named(part, names) for key, part in shown.items()
        }
    return shown
