"""Telling ids from texts, where a file names its items in one column only."""

import re
from collections.abc import Collection

WORD = re.compile(r"[^\W\d_]{3,}|[^\W\d_a-zA-Z]")
"""Three letters, or one of a script in which that can be a word."""
MARK_OF_AN_ID = re.compile(r"[\d_/]")


def are_texts(names: Collection[str], *, terms: bool) -> bool:
    """Whether most of them are phrases, such as “not very good”. With `terms`, a single word will do."""

    def is_text(name: str) -> bool:
        # An item with several targets is named “ITEM / TARGET”.
        parts = name.partition(" / ")[0].split()
        words = [part for part in parts if not MARK_OF_AN_ID.search(part)]
        return any(map(WORD.search, words)) and len(words) >= (1 if terms and words == parts else 2)

    return 2 * sum(map(is_text, names)) > len(names)
