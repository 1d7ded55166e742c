"""Two steps of `benchmarks.growth`: exporting its study, and importing that as a copy."""

from typing import Any

from django.conf import settings

from standpoint.transfer.commands import export_to, import_from
from studies.models import Job


def export_study(trial: Any) -> None:
    export_to(settings.DATA_DIR / "study.zip", "growth", recruitment=False)


def import_study(trial: Any) -> None:
    """Without computing its report anew, which is a step of its own."""
    copy = import_from(settings.DATA_DIR / "study.zip", "benchmark", "").study
    Job.objects.filter(study__slug=copy).delete()
