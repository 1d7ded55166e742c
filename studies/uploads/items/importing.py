"""An upload of texts to be judged."""

from collections.abc import Iterator
from contextlib import ExitStack
from dataclasses import dataclass, replace
from itertools import count
from typing import Any

from studies.db.batches import batches
from studies.images.actions import give_images, storing_images
from studies.items.files import ItemFile, read_item_table
from studies.items.importing import changing_items, item_rows, known_texts, reveal_items, write_items
from studies.items.texts import Texts, give_texts, split_texts
from studies.jobs import Progress
from studies.models import Job, Study, Upload
from studies.preparation.steps import GROUP_COLUMN, Effect, prepare_items
from studies.tables import Table
from studies.tables.grid import ShortRow
from studies.uploads.choices import Choices
from studies.uploads.items.columns import guessed_file
from studies.uploads.items.duplicates import find_repeats
from studies.uploads.items.images import (
    ARCHIVE,
    images_with_table,
    require_image_column,
    require_sound,
    with_usual_images,
)
from studies.uploads.storage import remove_files


@dataclass
class Readied:
    """What became of a file's rows, besides those that are left in it as new items."""

    effects: list[Effect]
    texts: Texts
    counts: dict[str, int]
    """Those that are not 0."""


def item_table(upload: Upload, choices: Choices) -> Table:
    framing = choices.framing()
    try:
        return read_item_table(*upload.file(), choices.columns, framing, spill=True)
    except ShortRow:
        if framing.header != 0 or framing.separator:
            raise
    # With no header to show that there is one column, the commas of the texts were taken for separators.
    table = read_item_table(*upload.file(), choices.columns, replace(framing, separator="\t"), spill=True)
    table.warnings.append("The lines have no columns in common, so each was read as one text.")
    return table


def reading_of_items(file: ItemFile) -> list[str]:
    """It quotes no column's name, which may be a text, since it outlives the removal of an item."""
    found = file.table.framing
    place = [found.encoding, f"sheet '{found.sheet}'" if file.table.sheets[1:] else None]
    if found.header is not None:
        place.append(f"header in row {found.header}" if found.header else "no header")
    return [", ".join(filter(None, ["Read as a table of items", *place])) + "."]


def free_numbers(study: Study) -> Iterator[int]:
    """For rows without ids: those that no item has. Rows that a preparation dropped have used theirs up.

    An upload that was undone has not, so that its corrected file gets the same numbers.
    """
    last, undone = 0, 0
    for upload in study.uploads.filter(result__isnull=False).only("study", "result", "undone"):
        if upload.undone:
            undone += upload.new_items
        else:
            last = max(last, (upload.result or {}).get("last_number", 0))
    for numbers in batches(count(max(last, study.item_count - undone) + 1), 500):
        taken = known_texts(study, list(map(str, numbers)))
        yield from (number for number in numbers if str(number) not in taken)


def check_items(study: Study, file: ItemFile) -> list[bool]:
    """Refuse items that the study cannot take. Returns for each whether it gives its text to an id alone."""
    rows = item_rows(study, file.ids if study.item_count else (), "key", "text", "image")
    known = {key: bool(text or image) for key, text, image in rows}
    parents = {key for (key,) in item_rows(study, file.outside_parents() if study.item_count else (), "key")}
    file.check_against({key for key, filled in known.items() if filled}, parents)
    return [key in known for key in file.ids]


def ready_items(study: Study, file: ItemFile, choices: Choices) -> Readied:
    """Prepare the file's items, and leave in it those that are new to the study."""
    effects = prepare_items(file, choices.prepare)
    bare = check_items(study, file)
    texts = split_texts(file.fields, file.further, bare)
    if texts:
        file.keep([not given for given in bare])
    repeats = find_repeats(study, file.fields)
    # By default, no id and no column is dropped: judgments, replies and filters may refer to them.
    brings_more = "id" in file.mapping or file.further.keys() - {*study.item_columns, GROUP_COLUMN}
    left_out = choices.repeated_texts == "skip" if choices.repeated_texts else not brings_more
    file.warnings += repeats.warnings(left_out=left_out)
    if left_out and repeats.same:
        file.keep([row not in repeats.same for row in range(len(file.ids))])
    counts = {
        "texts_given": len(texts),
        # Rows whose texts the study has already, whether they are left out or not.
        "repeated": len(repeats.same),
        "skipped": len(repeats.same) * left_out,
        "empty": file.empty,
    }
    return Readied(effects, texts, {name: number for name, number in counts.items() if number})


def import_items(job: Job, progress: Progress) -> dict[str, Any]:
    upload, study = Upload.objects.get(pk=job.arguments["upload"]), job.study
    choices = with_usual_images(upload, Choices.model_validate(upload.choices))
    if upload.result is None:
        table, numbers = item_table(upload, choices), free_numbers(study)
        file = (
            guessed_file(table, numbers, choices)
            if upload.preview
            else ItemFile(table, numbers, choices.columns)
        )
        require_image_column(upload, file)
        numbering = {} if "id" in file.mapping else {"last_number": int(file.ids[-1])}
        ready = ready_items(study, file, choices)
        steps = [effect.model_dump() for effect in ready.effects]
        with ExitStack() as stack:
            if images := stack.enter_context(images_with_table(upload, file.fields, ready.texts.fields)):
                stack.enter_context(storing_images(job, images, progress))
                require_sound(images)
                file.warnings += images.warnings
            write_items(job, file.fields, file.further, progress)
            cursor = stack.enter_context(changing_items(study, job))
            upload.first_item = study.item_count
            give_texts(cursor, study, upload, ready.texts)
            reveal_items(study, file.fields, file.further)
            if images:
                give_images(cursor, study, images)
            upload.result = {
                **({"images": len(images.files)} if images else {}),
                **({"reading": reading_of_items(file)} if upload.preview else {}),
                "imported": len(file.ids),
                "total": study.item_total,
                "warnings": file.warnings,
                **ready.counts,
                **({"steps": steps, **numbering} if steps else {}),
            }
            upload.save(update_fields=["result", "first_item", "changed"])
    # Unprepared, the items are all that the file held.
    if not choices.prepare:
        remove_files(upload)
    (upload.folder / ARCHIVE).unlink(missing_ok=True)
    return upload.result
