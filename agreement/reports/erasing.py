"""Stored reports name participants and quote items, so a withdrawal or a removal replaces them."""

from typing import Any

from django.db.models import Q, QuerySet

from agreement.models import Report
from agreement.reports.actions import TASK
from studies.items.removal import Removal
from studies.jobs import start_job
from studies.models import Job, Participant, Round


def erase_reports(participant: Participant, **details: Any) -> None:
    _replace_reports(Round.objects.filter(enrolments__participant=participant, enrolments__done__gt=0))


def erase_reports_on_items(removal: Removal, **details: Any) -> None:
    _replace_reports(Round.objects.filter(pk__in=[change.round.pk for change in removal.rounds]))


def replace_report(round: Round, **details: Any) -> None:
    _replace_reports(Round.objects.filter(pk=round.pk))


def _replace_reports(rounds: QuerySet[Round]) -> None:
    """Delete their reports, and have them computed anew with the researcher's options."""
    # A report that is being computed has read what is erased too. The new one runs after it, and replaces it.
    under_way = Job.objects.filter(task=TASK, state=Job.State.RUNNING).values("round")
    for round in rounds.filter(Q(report__isnull=False) | Q(pk__in=under_way)).select_related("study"):
        reports = Report.objects.filter(round=round)
        options = reports.values_list("options", flat=True).first()
        reports.delete()
        # A job's result repeats the verdict, which may name an annotator.
        round.jobs.filter(task=TASK, state=Job.State.DONE).delete()
        start_job(TASK, round.study, round, options=options or {})
