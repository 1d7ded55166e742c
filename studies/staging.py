"""A study with no members, which nobody can see: for an imported round until it is whole, and for dry runs."""

from typing import Any

from django.db import transaction
from django.dispatch import receiver

from studies.jobs import start_job, tick
from studies.models import Job, Study

# No document can ask for a slug with a space.
PREFIX = "import "


def staging_study(job: Job) -> Study:
    return Study.objects.create(slug=f"{PREFIX}{job.pk} {job.attempts}", document={})


def discard_staging(study: Study) -> None:
    with transaction.atomic():
        if Study.objects.filter(pk=study.pk, slug=study.slug).update(slug=f"deleted {study.pk}"):
            start_job("erase_study", study)


@receiver(tick)
def clear_staging(**signal: Any) -> None:
    """Erase what attempts left behind that failed, crashed or were cancelled."""
    for study in Study.objects.filter(slug__startswith=PREFIX):
        job, attempt = map(int, study.slug.split()[1:])
        if not Job.objects.filter(pk=job, attempts=attempt, state=Job.State.RUNNING).exists():
            discard_staging(study)
