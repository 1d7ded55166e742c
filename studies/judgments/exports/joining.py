"""Several files of one export. Two projects number their items, and perhaps their people, each in their own way."""

from collections import Counter, defaultdict

from studies.judgments.exports.entry import Entry
from studies.judgments.layout import Layout
from studies.judgments.questions import Unclear, reading
from studies.tables.table import listing


def join_files(name: str, entries: list[Entry], layout: Layout) -> list[str]:
    """Gives the entries ids and annotators that hold for all files, and returns warnings."""
    if layout.people == "files":
        for entry in entries:
            entry.annotator = entry.source or entry.annotator
    if len({entry.source for entry in entries}) < 2:
        return []
    notes = _join_items(entries)
    sources = defaultdict(set)
    for entry in entries:
        sources[entry.item, entry.annotator].add(entry.source)
    again = [key for key, found in sources.items() if len(found) > 1]
    if again and layout.repeats is None and layout.people is None:
        raise Unclear(
            f"{name}: {listing(sorted(sources[again[0]]))} have judgments of the same items by the annotator "
            f"'{again[0][1]}'.",
            [
                reading("Each file is one annotator's", people="files"),
                reading("It is the same person, whose last judgment stands", repeats="last"),
            ],
        )
    return notes


def _join_items(entries: list[Entry]) -> list[str]:
    texts: dict[str, set[str]] = defaultdict(set)
    ids: dict[tuple[str, str | None], dict[str, set[str]]] = defaultdict(lambda: defaultdict(set))
    sizes = Counter(source for source, _ in {(entry.source, entry.item) for entry in entries})
    for entry in entries:
        if text := " ".join(entry.about.get("text", "").split()):
            texts[entry.item].add(text)
            ids[text, entry.about.get("target")][entry.source].add(entry.item)
    renumbered = sum(len(own) > 1 and not set.intersection(*own.values()) for own in ids.values())
    by_text = renumbered >= 0.5 * min(sizes.values())
    clash = any(len(found) > 1 for found in texts.values())
    first: dict[tuple[str, str | None], str] = {}
    for entry in entries:
        entry.item = f"{entry.source} / {entry.item}" if clash else entry.item
        if by_text and (text := " ".join(entry.about.get("text", "").split())):
            entry.item = first.setdefault((text, entry.about.get("target")), entry.item)
    return [
        *["The files give the same texts different ids, so items were matched by their texts."] * by_text,
        *["The files use the same ids for different texts, so each id begins with its file's name."] * clash,
    ]
