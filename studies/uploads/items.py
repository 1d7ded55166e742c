"""An upload of texts to be judged."""

from typing import Any

from studies.importing import known_texts, require_attempt, reveal_items, write_items
from studies.item_files import ItemFile, read_item_table
from studies.jobs import Progress
from studies.models import Job, Study, Upload
from studies.preparation.steps import Effect, prepare_items
from studies.uploads.choices import Choices
from studies.uploads.columns import guessed_file
from studies.uploads.storage import remove_files
from studies.work.ledger import open_ledger


def first_free_number(study: Study) -> int:
    """Where the numbering of rows without ids starts. Rows that a preparation dropped have used theirs up."""
    results = study.uploads.filter(result__isnull=False).values_list("result", flat=True)
    return max([study.item_count, *(result.get("last_number", 0) for result in results if result)]) + 1


def ready_items(study: Study, file: ItemFile, choices: Choices) -> list[Effect]:
    """Prepare the file's items, and refuse those that the study cannot take."""
    effects = prepare_items(file, choices.prepare)
    file.check_against(known_texts(study, file.ids), known_texts(study, file.outside_parents()))
    return effects


def import_items(job: Job, progress: Progress) -> dict[str, Any]:
    upload, study = Upload.objects.get(pk=job.arguments["upload"]), job.study
    choices = Choices.model_validate(upload.choices)
    if upload.result is None:
        first = first_free_number(study)
        table = read_item_table(*upload.file(), choices.columns)
        file = (guessed_file if upload.preview else ItemFile)(table, first, choices.columns)
        effects = ready_items(study, file, choices)
        write_items(job, file.fields, file.further, progress)
        with open_ledger():
            require_attempt(job)
            reveal_items(study, file.fields, file.further)
            upload.result = {
                "imported": len(file.ids),
                "total": study.item_count,
                "warnings": file.warnings,
                **({"steps": [effect.model_dump() for effect in effects]} if effects else {}),
                **(
                    {"last_number": first + len(file.table) - 1}
                    if effects and "id" not in file.mapping
                    else {}
                ),
            }
            upload.save(update_fields=["result", "changed"])
    # Unprepared, the items are all that the file held.
    if not choices.prepare:
        remove_files(upload)
    return upload.result
