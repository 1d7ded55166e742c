"""A study with no members, which nobody can see: for an imported round until it is whole, and for dry runs."""

from django.db import transaction

from studies.codes import new_code
from studies.jobs import start_job
from studies.models import Job, Study


def staging_study(job: Job) -> Study:
    return Study.objects.create(
        slug=new_code(), state=Study.State.STAGING, staged_by=[job.pk, job.attempts], document={}
    )


def discard_staging(study: Study) -> None:
    with transaction.atomic():
        unfinished = Study.objects.filter(pk=study.pk, state__in=[Study.State.STAGING, Study.State.ARRIVING])
        if unfinished.update(state=Study.State.DELETED):
            start_job("erase_study", study)


def clear_staging() -> None:
    """Erase what attempts left behind that failed, crashed or were cancelled."""
    for study in Study.objects.filter(state=Study.State.STAGING):
        job, attempt = study.staged_by or (0, 0)
        if not Job.objects.filter(pk=job, attempts=attempt, state=Job.State.RUNNING).exists():
            discard_staging(study)
