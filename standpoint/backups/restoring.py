"""Making an installation what a backup holds."""

import shutil
from pathlib import Path
from tempfile import TemporaryDirectory

from django.conf import settings
from django.contrib.sessions.models import Session
from django.core.management.color import no_style
from django.db import DatabaseError, connections, transaction
from django.db.models import Model

from standpoint.backups import irreversible
from standpoint.backups.archive import DATABASE, FOLDERS, finish_erasures, unpack_backup, write_backup
from standpoint.backups.copying import STAGE, advance_ids, copy_rows, kept_models, staged
from standpoint.backups.earlier_states import new_archive_path
from studies.erasure.actions import request_erasure
from studies.erasure.journal import Journal
from studies.errors import Conflict, Refusal
from studies.models import Assignment, Browser, Item, Round, Study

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
        carried = _carried_journal(path, Path(scratch))
        if in_use:
            write_backup(kept := new_archive_path())
            notes.append(f"What was here is kept in {kept}. Delete that when you no longer need it.")
        journal = irreversible.complete_journal(carried)
        try:
            with staged(Path(scratch, DATABASE)), transaction.atomic():
                _replace_rows(journal)
                journal, studies = irreversible.complete_journal(), list(Study.objects.all())
                erased = sum(irreversible.withdraw_since(journal, study) for study in studies)
                removed = sum(irreversible.remove_since(journal, study) for study in studies)
                for study in studies:
                    # The backup may have been made between an erasure and the job that follows it.
                    if study.removed_count or study.withdrawals.exists():
                        request_erasure(study)
                disconnected = irreversible.stop_spending()
                # Last before the commit, since nothing that can still fail is left.
                _replace_files(Path(scratch))
        except DatabaseError as error:
            raise Refusal(f"The backup could not be restored, and nothing was changed: {error}") from None
    irreversible.retract_since(journal)
    finish_erasures()
    if erased:
        notes.append(f"People who have withdrawn since the backup were erased again: {erased}.")
    if removed:
        notes.append(f"Items that have been removed since the backup were erased again: {removed:,}.")
    shared = Assignment.objects.filter(enrolment__participant__browsers__isnull=False).exclude(revision=None)
    if not Browser.assignments.through.objects.exists() and shared.exists():
        notes.append(
            "Some participants used several browsers, and this older backup does not say which gave which answer. "
            "If one of those browsers has withdrawn, or does, withdraw the whole participant."
        )
    if disconnected:
        notes.append(
            "Enter each study's Prolific token again, after checking there what has been paid since."
        )
    return [f"Studies restored: {Study.objects.count()}.", *notes]


def _carried_journal(path: Path, unpacked: Path) -> Journal:
    try:
        return Journal.read(unpacked)
    except (TypeError, ValueError):
        raise Refusal(f"{path} is damaged: its record of withdrawals cannot be read.") from None


def _replace_rows(journal: Journal) -> None:
    connection = connections["default"]
    tables = [Session._meta.db_table, *(model._meta.db_table for model in kept_models())]
    with connection.cursor() as cursor:
        if connection.vendor == "postgresql":
            # Nobody may withdraw between the reading of the journal and the commit.
            cursor.execute(f"LOCK TABLE {', '.join(tables)}")
        versions = dict(Round.objects.values_list("join_code", "version"))
        for statement in connection.ops.sql_flush(no_style(), tables, allow_cascade=True):
            cursor.execute(statement)
    copy_rows(STAGE, "default")
    connection.check_constraints()
    # The journal knows removed items by their rows, so a database that starts afresh must not use those again.
    last_removed = max((int(row) for rows in journal.removals.values() for row in rows), default=0)
    gaps: dict[type[Model], int] = {Assignment: ASSIGNMENT_GAP, Item: last_removed}
    for model in kept_models():
        advance_ids(connection, model, gaps.get(model, 0))
    # Running processes and browsers remember a round by its version, so no number may come to mean something else.
    for code, version in versions.items():
        Round.objects.filter(join_code=code, version__lt=version).update(version=version + 1)


def _replace_files(unpacked: Path) -> None:
    for name in FOLDERS:
        if (present := settings.DATA_DIR / name).exists():
            shutil.move(present, unpacked / f"replaced-{name}")
        if (unpacked / name).exists():
            shutil.move(unpacked / name, present)
