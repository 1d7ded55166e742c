"""The chores that every worker does every few seconds, outside any job. Each finds out for itself what is due."""

from agreement.labellers.uploading import clear_prediction_files
from agreement.reports.tasks import refresh_reports
from classifiers.active.actions import retrain_due_rounds
from crowd.prolific.tasks import follow_running_studies
from crowd.quality.tasks import judge_drop_outs, keep_flags_current
from crowd.teams.tasks import keep_rounds_shared
from planning.adaptive.tasks import start_due_waves
from planning.closing import close_due_rounds
from standpoint.transfer.exporting.actions import clear_exports
from standpoint.transfer.importing.actions import clear_imports
from standpoint.transfer.staging import clear_arriving_studies
from studies.actions import retry_erasures
from studies.assignment.leases import expire_leases
from studies.jobs import logging_failures
from studies.jobs.staging import clear_staging
from studies.uploads.storage import forget_uploads

CHORES = (
    expire_leases,
    judge_drop_outs,
    keep_flags_current,
    keep_rounds_shared,
    follow_running_studies,
    start_due_waves,
    refresh_reports,
    close_due_rounds,
    retrain_due_rounds,
    retry_erasures,
    forget_uploads,
    clear_prediction_files,
    clear_staging,
    clear_arriving_studies,
    clear_imports,
    clear_exports,
)


def do_chores() -> None:
    """One that fails must not keep the others, such as a closing rule, from their turn."""
    for chore in CHORES:
        with logging_failures(chore.__name__):
            chore()
