"""Texts in an upload that the study has already."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from hashlib import blake2b

from studies.db.bulk import stream_rows
from studies.items.importing import Columns
from studies.models import Study
from studies.tables import shorten

CONTEXT = ("target", "topic", "parent", "image")
"""The same text with another of these is another thing to judge. The last also stands in for an empty text."""


@dataclass
class RepeatedTexts:
    """By a row of the upload, the id of an item of the study that has its text."""

    same: dict[int, str] = field(default_factory=dict)
    elsewhere: dict[int, str] = field(default_factory=dict)
    """With another target, topic, parent or image."""

    def warnings(self, *, left_out: bool) -> Iterator[str]:
        """They quote no text, since a warning outlives the removal of an item."""

        def example(rows: dict[int, str]) -> str:
            return f"{len(rows):,}, such as that of the item “{shorten(rows[min(rows)])}”"

        if self.same:
            what = "left out" if left_out else "imported again, as further items"
            yield f"Texts that the study has already are {what}: {example(self.same)}."
        if self.elsewhere:
            yield (
                "Texts that the study has already with another target, topic or parent are new items: "
                f"{example(self.elsewhere)}."
            )


def find_repeats(study: Study, fields: Columns) -> RepeatedTexts:
    """Spacing makes no difference, and neither does a preparation that changed only one of the two."""
    repeats, count = RepeatedTexts(), len(fields["key"])
    if not (count and study.item_total):
        return repeats
    names = ("text", "original", "text2", *CONTEXT)
    texts, originals, seconds, *context = (fields.get(name) or [""] * count for name in names)
    rows: dict[bytes, list[int]] = {}
    for row in range(count):
        for wording in _wordings(texts[row] or context[-1][row], originals[row], seconds[row]):
            rows.setdefault(wording, []).append(row)
    # By wording and then by context, the first item. A corpus may hold one text very many times.
    found: dict[bytes, dict[tuple[str, ...], str]] = {}
    for key, text, original, second, *around in stream_rows(study.items, "key", *names):
        for wording in _wordings(text or around[-1], original, second):
            if wording in rows:
                found.setdefault(wording, {}).setdefault(tuple(around), key)
    for wording, keys in found.items():
        for row in rows[wording]:
            if twin := keys.get(tuple(cells[row] for cells in context)):
                repeats.same[row] = twin
            else:
                repeats.elsewhere[row] = next(iter(keys.values()))
    repeats.elsewhere = {row: key for row, key in repeats.elsewhere.items() if row not in repeats.same}
    return repeats


def _wordings(text: str, original: str, second: str) -> set[bytes]:
    """Digests, so that the texts need not be held."""
    wordings = (
        "\n".join((" ".join(one.split()), " ".join(second.split()))) for one in (text, original) if one
    )
    return {blake2b(wording.encode(), digest_size=16).digest() for wording in wordings}
