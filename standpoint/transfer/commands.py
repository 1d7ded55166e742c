"""Exporting and importing for an operator, who needs no worker."""

from pathlib import Path

from django.contrib.auth.models import User

from accounts.actions import checked_name, ensure_researcher, is_held_by_invitee
from standpoint.backups.archive import finish_erasures, new_file, require_new
from standpoint.transfer.exporting.writing import write_study
from standpoint.transfer.format.archive import reading
from standpoint.transfer.importing.actions import record_import
from standpoint.transfer.importing.study import Imported, import_file
from standpoint.transfer.staging import clear_arriving_studies
from studies.actions import erase_study
from studies.errors import Conflict, Missing
from studies.jobs import run_job
from studies.models import Job, Study

OPERATOR = "the operator"
"""In the audit log. No account's name has a space."""


def export_to(path: Path, slug: str, *, recruitment: bool) -> list[str]:
    """Returns what the operator should know."""
    study = Study.objects.filter(slug=slug, state=Study.State.LIVE).first()
    if study is None:
        raise Missing(f"There is no study “{slug}”. Give its slug, as in its address after /studies/.")
    with new_file(path) as draft, draft.open("wb") as file:
        written = write_study(study, file, _unwatched, recruitment=recruitment, by_operator=True)
        details = {"file": path.name[:200], "recruitment": str(recruitment)}
        require_new(path)
        study.audit_entries.create(
            researcher=OPERATOR, action="export-study", summary="Export the whole study", details=details
        )
    return written.notes


def import_from(path: Path, owner: str, slug: str) -> Imported:
    def hand_over(study: Study, imported: Imported) -> User:
        record_import(study, OPERATOR, path.name)
        if not User.objects.filter(username=checked_name(owner)).exists():
            imported.notes.append(f"“{owner}” is a new account. `standpoint signin {owner}` signs it in.")
        return ensure_researcher(owner)

    if is_held_by_invitee(owner):
        raise Conflict(
            f"Somebody took the name “{owner}” through an invitation, and may be anybody. "
            f"Run `standpoint signin {owner}` first, with --same-person if you know them."
        )
    try:
        with reading(path, str(path)) as reader:
            return import_file(reader, slug, _unwatched, hand_over)
    finally:
        clear_arriving_studies()
        for job in Job.objects.filter(task="erase_study", state=Job.State.QUEUED, arguments={}):
            run_job(job.pk, erase_study)
        finish_erasures()


def _unwatched(share: float) -> None:
    pass
