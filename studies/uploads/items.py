"""An upload of texts to be judged."""

from collections.abc import Iterator
from itertools import count
from typing import Any

from studies.importing import batches, known_texts, require_attempt, reveal_items, write_items
from studies.item_files import ItemFile, read_item_table
from studies.jobs import Progress
from studies.models import Job, Study, Upload
from studies.preparation.steps import Effect, prepare_items
from studies.uploads.choices import Choices
from studies.uploads.columns import guessed_file
from studies.uploads.storage import remove_files
from studies.work.ledger import open_ledger


def free_numbers(study: Study) -> Iterator[int]:
    """For rows without ids: those that no item has. Rows that a preparation dropped have used theirs up."""
    results = study.uploads.filter(result__isnull=False).values_list("result", flat=True)
    last = max([study.item_count, *(result.get("last_number", 0) for result in results if result)])
    for numbers in batches(count(last + 1), 500):
        taken = known_texts(study, list(map(str, numbers)))
        yield from (number for number in numbers if str(number) not in taken)


def ready_items(study: Study, file: ItemFile, choices: Choices) -> list[Effect]:
    """Prepare the file's items, and refuse those that the study cannot take."""
    effects = prepare_items(file, choices.prepare)
    file.check_against(known_texts(study, file.ids), known_texts(study, file.outside_parents()))
    return effects


def import_items(job: Job, progress: Progress) -> dict[str, Any]:
    upload, study = Upload.objects.get(pk=job.arguments["upload"]), job.study
    choices = Choices.model_validate(upload.choices)
    if upload.result is None:
        table = read_item_table(*upload.file(), choices.columns)
        file = (guessed_file if upload.preview else ItemFile)(table, free_numbers(study), choices.columns)
        numbering = {} if "id" in file.mapping else {"last_number": int(file.ids[-1])}
        effects = ready_items(study, file, choices)
        write_items(job, file.fields, file.further, progress)
        with open_ledger():
            require_attempt(job)
            reveal_items(study, file.fields, file.further)
            upload.result = {
                "imported": len(file.ids),
                "total": study.item_count,
                "warnings": file.warnings,
                **({"steps": [effect.model_dump() for effect in effects], **numbering} if effects else {}),
            }
            upload.save(update_fields=["result", "changed"])
    # Unprepared, the items are all that the file held.
    if not choices.prepare:
        remove_files(upload)
    return upload.result
