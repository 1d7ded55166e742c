"""Asking for a round's report, and replacing one that names a withdrawn participant or quotes a removed item."""

from typing import Any

from django.db.models import Exists, OuterRef, Q, QuerySet

from agreement.analysis.options import ReportOptions
from agreement.analysis.weighting import require_votes, require_weights
from agreement.models import Report
from agreement.reports.queries import TASK, last_job
from agreement.reports.rounds import attribute_values, attributes_of, comparable_rounds
from studies.documents.section import suggestion
from studies.errors import Refusal
from studies.items.removed import Removal
from studies.jobs import start_job
from studies.models import Job, Participant, Round
from studies.observations import counted_answers


def request_report(round: Round, options: ReportOptions | None = None) -> Job:
    """Start a report. Options that are not set keep the values that the last report had."""
    changes = options.model_dump(exclude_unset=True) if options else {}
    for name in filter(None, [changes.get("group_by"), *changes.get("weights", ())]):
        if name not in (known := attributes_of(round)):
            raise Refusal(f"Nobody in this round has the attribute “{name}”. {suggestion(name, known)}")
    if shares := changes.get("weights"):
        require_votes(round.kind.shape)
        voted = counted_answers(round).filter(assignment__enrolment=OuterRef("pk"))
        voters = round.enrolments.filter(Exists(voted)).values_list("participant__pseudonym", flat=True)
        require_weights(list(voters), shares, attribute_values(round, shares))
    if slug := changes.get("compare_with"):
        slugs = [other.slug for other in comparable_rounds(round)]
        if slug not in slugs:
            raise Refusal(
                f"This round cannot be compared with “{slug}”: both must have opened, and give each item "
                f"a score. {suggestion(slug, slugs)}"
            )
    last = last_job(round)
    if last and last.state == Job.State.QUEUED and last.arguments == {"options": changes}:
        return last
    return start_job(TASK, round.study, round, options=changes)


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
