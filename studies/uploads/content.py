"""Whether a file holds texts to be judged, or judgments."""

import re
from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from io import BytesIO

from studies.errors import Refusal
from studies.items.files import USUAL_COLUMNS, item_mapping, names_images
from studies.judgments import ROLES, Judgments, Unclear, UnknownColumns
from studies.judgments.columns import SYNONYMS
from studies.models import Upload
from studies.tables import Table, parse_table
from studies.tables.archives import is_archive
from studies.uploads.choices import FRAMING, Choices, Content
from studies.uploads.items.columns import guessed_columns, names_texts, text_pair
from studies.uploads.items.images import ARCHIVE
from studies.uploads.items.importing import item_table
from studies.uploads.judgments.planning import read_upload
from studies.uploads.storage import remove_files, store_file

ANNOTATOR_COLUMN = re.compile(r"annotator|coder|rater|expert|judge|worker|label|rating", re.IGNORECASE)
COUNT = re.compile(r"(?!10$)-?\d{2,}")
TOP_BYTES = 100_000
LARGE_BYTES, TOP_OF_LARGE_BYTES = 20_000_000, 1_000_000
READINGS_TRIED = 3
FEWEST_ITEMS = 3


def evident_content(upload: Upload, choices: Choices) -> Content | None:
    """What the choices imply, or what the top of the file leaves no doubt about."""
    if choices.content:
        return choices.content
    about_texts = choices.prepare or choices.repeated_texts or choices.empty_texts
    if about_texts or choices.columns.keys() - set(ROLES):
        return "items"
    companions = upload.files.keys() - {"file", ARCHIVE}
    about_a_round = choices.kind or choices.round or choices.add_to or companions
    about_labels = choices.layout.decided().keys() - set(FRAMING)
    if about_a_round or about_labels or choices.columns.keys() - USUAL_COLUMNS.keys():
        return "judgments"
    return "items" if _has_only_texts(upload, choices) or _comes_with_its_images(upload, choices) else None


@contextmanager
def top_of_large(upload: Upload) -> Iterator[Upload | None]:
    """If its file is large, an unsaved upload of the first rows."""
    path, name = upload.file()
    if path.stat().st_size <= LARGE_BYTES:
        yield None
        return
    with path.open("rb") as file:
        start = file.read(TOP_OF_LARGE_BYTES)
    lines = start.split(b"\n")[:-1]
    # A line that ends inside quotation marks is not the end of a row.
    marks = sum(line.count(b'"') for line in lines)
    while marks % 2:
        marks -= lines.pop().count(b'"')
    top = Upload(study=upload.study)
    try:
        store_file(top, "file", name, BytesIO(b"\n".join([*lines, b""])))
        yield None if is_archive(start) else top
    finally:
        remove_files(top)


def could_be_a_corpus(judgments: Judgments) -> bool:
    """Scraped texts come with an author, a category, or counts of likes and shares, none of which is a judgment."""
    if judgments.anonymous:
        totals = Counter(Counter(judgments.items).values())
        return 2 * max(totals.values()) < totals.total()
    if judgments.format == "one column per annotator":
        if text_pair(judgments.mapping["annotators"]):
            return True
        named = any(map(ANNOTATOR_COLUMN.search, judgments.mapping["annotators"]))
        return not named and any(map(COUNT.fullmatch, set(judgments.labels)))
    is_plain = judgments.format in ("long table", "one label per item")
    return is_plain and len(judgments) <= len(judgments.item_ids)


def holds_items(upload: Upload, choices: Choices, table: Table, refusal: Refusal, *, sound: bool) -> bool:
    """For a file whose judgments could not be read. `sound` says that it can be imported as items."""
    plainly = names_texts(table, choices.columns)
    if not isinstance(refusal, Unclear):
        return plainly and sound
    if table.find("annotator") and not (plainly and sound):
        return False
    if isinstance(refusal, UnknownColumns) and sound and (plainly or _has_prose(table, choices)):
        return True
    has_texts = plainly or _has_prose(table, choices)
    # Rows that each have a text of their own are no people.
    readings = (
        one for one in _read_as(upload, choices, refusal) if not (has_texts and _is_by_person(one, table))
    )
    likeliest = next(readings, None)
    return likeliest is None or could_be_a_corpus(likeliest)


def _read_as(upload: Upload, choices: Choices, unclear: Unclear) -> Iterator[Judgments]:
    for reading in unclear.readings[:READINGS_TRIED]:
        with suppress(Refusal):
            judgments = read_upload(upload, choices.model_copy(update={"layout": reading.layout}))
            # Any two rows can be read as judgments in some way.
            if len(judgments.item_ids) >= FEWEST_ITEMS:
                yield judgments


def _is_by_person(judgments: Judgments, table: Table) -> bool:
    return judgments.format == "one column per item" and not table.find(*SYNONYMS["annotator"].split())


def _has_prose(table: Table, choices: Choices) -> bool:
    column = item_mapping(table, guessed_columns(table, choices.columns)).get("text")
    cells = table.cells(column)[:100] if column else []
    return len(set(cells)) > 0.9 * len(cells) and sum(" " in cell for cell in cells) > len(cells) / 2


def _comes_with_its_images(upload: Upload, choices: Choices) -> bool:
    if ARCHIVE in upload.files:
        with suppress(Refusal):
            table = item_table(upload, choices)
            return any(names_images(table.cells(name)) for name in table.columns)
    return False


def _has_only_texts(upload: Upload, choices: Choices) -> bool:
    path, name = upload.file()
    with path.open("rb") as file:
        top = file.read(TOP_BYTES)
    if is_archive(top) or top.lstrip().startswith((b"{", b"[")):
        return False
    with suppress(Refusal):
        whole = top if len(top) < TOP_BYTES else top[: top.rfind(b"\n") + 1]
        table = parse_table(whole, name, expect=USUAL_COLUMNS["text"], framing=choices.framing())
        mapping = item_mapping(table, choices.columns)
        return bool({"text", "image"} & mapping.keys()) and len(mapping) == len(table.columns)
    return False
