"""Stored reports name participants and hold figures on each, so a withdrawal replaces them."""

from typing import Any

from django.db.models import Q

from agreement.models import Report
from agreement.reports import TASK
from studies.jobs import start_job
from studies.models import Job, Participant, Round


def erase_reports(participant: Participant, **details: Any) -> None:
    """Delete the reports of their rounds, and have them computed anew with the researcher's options."""
    theirs = Round.objects.filter(enrolments__participant=participant, enrolments__done__gt=0)
    # A report that is being computed has read their answers too. The new one runs after it, and replaces it.
    under_way = Job.objects.filter(task=TASK, state=Job.State.RUNNING).values("round")
    for round in theirs.filter(Q(report__isnull=False) | Q(pk__in=under_way)).select_related("study"):
        reports = Report.objects.filter(round=round)
        options = reports.values_list("options", flat=True).first()
        reports.delete()
        start_job(TASK, round.study, round, options=options or {})
