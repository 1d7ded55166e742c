"""Making an installation what a backup holds."""

import shutil
from pathlib import Path
from tempfile import TemporaryDirectory

from django.conf import settings
from django.contrib.sessions.models import Session
from django.core.management.color import no_style
from django.db import DatabaseError, connections, transaction
from django.utils import timezone

from standpoint.backups.archive import DATABASE, FOLDERS, unpack_backup, write_backup
from standpoint.backups.copying import STAGE, advance_ids, copy_rows, kept_models, staged
from standpoint.backups.irreversible import Irreversible, stop_spending
from studies.errors import Conflict, Refusal
from studies.models import Assignment, Round, Study

ASSIGNMENT_GAP = 10**9
"""Browsers may still hold answers to assignments made after the backup, whose ids must not be given out again."""


def restore_backup(path: Path, *, replace: bool = False) -> list[str]:
    """Returns what the operator should know."""
    in_use = Study.objects.exists()
    if in_use and not replace:
        raise Conflict("This installation holds studies. Add --replace to put the backup in their place.")
    notes = []
    with TemporaryDirectory(dir=settings.DATA_DIR) as scratch:
        unpack_backup(path, Path(scratch))
        if in_use:
            kept = settings.DATA_DIR / f"before-restore-{timezone.now():%Y%m%d-%H%M%S-%f}.zip"
            write_backup(kept)
            notes.append(f"What was here is kept in {kept}. Delete that when you no longer need it.")
        try:
            with staged(Path(scratch, DATABASE)), transaction.atomic():
                since = _replace_rows()
                erased, disconnected = since.withdraw_again(), stop_spending()
                # Last before the commit, since nothing that can still fail is left.
                _replace_files(Path(scratch))
        except DatabaseError as error:
            raise Refusal(f"The backup could not be restored, and nothing was changed: {error}") from None
    since.retract_again()
    if erased:
        notes.append(f"People who have withdrawn since the backup were erased again: {erased}.")
    if disconnected:
        notes.append(
            "Enter each study's Prolific token again, after checking there what has been paid since."
        )
    return [f"Studies restored: {Study.objects.count()}.", *notes]


def _replace_rows() -> Irreversible:
    connection = connections["default"]
    tables = [Session._meta.db_table, *(model._meta.db_table for model in kept_models())]
    with connection.cursor() as cursor:
        if connection.vendor == "postgresql":
            # Nobody may withdraw between the look and the erasure.
            cursor.execute(f"LOCK TABLE {', '.join(tables)}")
        since, versions = Irreversible.gather(), dict(Round.objects.values_list("join_code", "version"))
        for statement in connection.ops.sql_flush(no_style(), tables, allow_cascade=True):
            cursor.execute(statement)
    copy_rows(STAGE, "default")
    connection.check_constraints()
    for model in kept_models():
        advance_ids(connection, model, ASSIGNMENT_GAP if model is Assignment else 0)
    # Running processes and browsers remember a round by its version, so no number may come to mean something else.
    for code, version in versions.items():
        Round.objects.filter(join_code=code, version__lt=version).update(version=version + 1)
    return since


def _replace_files(unpacked: Path) -> None:
    for name in FOLDERS:
        if (present := settings.DATA_DIR / name).exists():
            shutil.move(present, unpacked / f"replaced-{name}")
        if (unpacked / name).exists():
            shutil.move(unpacked / name, present)
