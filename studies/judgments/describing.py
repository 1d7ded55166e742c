"""How a file was read, in sentences."""

from studies.judgments.result import MAIN, Judgments
from studies.tables import listing

SEPARATORS = {",": "commas", ";": "semicolons", "\t": "tabs", "|": "pipes", " ": "spaces"}
ROLES = {
    "item": "items",
    "text": "texts",
    "target": "targets",
    "topic": "topics",
    "annotator": "annotators",
    "annotators": "annotators",
    "items": "items",
    "tuple": "tuples",
    "label": "labels",
    "counts": "counts",
    "best": "best",
    "worst": "worst",
    "question": "questions",
    "questions": "further questions",
    "time": "times",
    "details": "details",
    "ignored": "not read",
}
REPEATS = {"last": "the last stands", "first": "the first stands", "combine": "all form one set"}
BLANKS = {"skip": "is skipped", "above": "takes the one above"}


def describe(judgments: Judgments, *, names: bool = True) -> list[str]:
    """Without `names`, nothing is quoted that could be an annotator's: such columns and sheets are counted."""
    layout, counts = judgments.layout, judgments.counts()
    people = f" by {counted(counts['annotators'], 'annotator')}" if counts["annotators"] > 1 else ""
    lines = [
        f"Read as {judgments.format}: {counted(counts['judgments'], 'judgment')} of "
        f"{counted(counts['items'], 'item')}{people}."
    ]
    roles = judgments.mapping | layout.columns

    def shown(role: str, found: list[str]) -> str:
        private = role in ("annotators", "details", "ignored") and not names
        return counted(len(found), "column") if private else listing(found, 6)

    if columns := [
        f"{words}: {shown(role, roles[role])}" for role, words in ROLES.items() if roles.get(role)
    ]:
        lines.append(f"Columns for {'; '.join(columns)}.")
    place = [layout.encoding] if layout.encoding else []
    if layout.separator:
        place.append(f"cells parted by {SEPARATORS.get(layout.separator, repr(layout.separator))}")
    if layout.sheets:
        place.append(
            f"from {listing(layout.sheets, 6)}" if names else f"{len(layout.sheets):,} sheets or files"
        )
    if layout.header is not None:
        rows = f"rows {layout.header} to {layout.header + layout.header_rows - 1}"
        header = f"header in {rows if layout.header_rows > 1 else f'row {layout.header}'}"
        place.append(header if layout.header else "no header")
    if layout.skip_rows:
        place.append(
            f"skipped rows: {', '.join(map(str, layout.skip_rows[:10]))}{'…' * (len(layout.skip_rows) > 10)}"
        )
    if place:
        sentence = ", ".join(place)
        lines.append(f"{sentence[0].upper()}{sentence[1:]}.")
    return lines + _about_values(judgments, names=names)


def _about_values(judgments: Judgments, *, names: bool) -> list[str]:
    layout, lines = judgments.layout, []
    if layout.skip_annotators:
        left_out = listing(layout.skip_annotators, 6) if names else f"{len(layout.skip_annotators):,}"
        lines.append(f"Not counted as annotators: {left_out}.")
    if judgments.models:
        lines.append(f"Models, whose labels count as nobody's: {listing(list(judgments.models), 6)}.")
    if layout.missing:
        lines.append(f"No answer: {listing(layout.missing)}.")
    if layout.rename:
        pairs = [f"{listing([own])} as {listing([label])}" for own, label in list(layout.rename.items())[:10]]
        lines.append(f"Read {', '.join(pairs)}.")
    if layout.decimal == ",":
        lines.append("The decimal mark is a comma.")
    if layout.label_separator:
        lines.append(f"Labels with {layout.label_separator!r} between them are a set, in any order.")
    if several := len(judgments.sets):
        lines.append(f"Each label of a set counts by itself, in {counted(several, 'question')}.")
    if layout.labels:
        lines.append(
            f"Labels{', from the lowest up' * (MAIN not in judgments.sets)}: {listing(layout.labels)}."
        )
    if layout.blanks:
        lines.append(f"A row without its item or annotator {BLANKS[layout.blanks]}.")
    if layout.repeats and layout.people:
        lines.append(f"Of one person's judgments of an item, {REPEATS[layout.repeats]}.")
    return lines


def counted(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'s' * (number != 1)}"
