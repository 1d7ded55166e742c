"""Asking for a round's report, and replacing one that names a withdrawn participant or quotes a removed item."""

from typing import Any

from django.db.models import Exists, OuterRef, Q, QuerySet

from agreement.analysis.options import ReportOptions
from agreement.analysis.weighting import require_votes, require_weights
from agreement.models import Report
from agreement.reports.queries import TASK, last_job
from agreement.reports.rounds import attribute_values, attributes_of, comparable_rounds
from studies.codebook.versions import as_of_version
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
    if last and last.state == Job.State.QUEUED and last.arguments.get("options") == changes:
        return last
    return start_report(round, options=changes)


def start_report(round: Round, **arguments: Any) -> Job:
    if round.as_given:
        arguments["version"] = round.as_given
    return start_job(TASK, round.study, round, **arguments)


def erase_reports(participant: Participant, **details: Any) -> None:
    _replace_reports(Round.objects.filter(enrolments__participant=participant, enrolments__done__gt=0))


def erase_reports_on_items(removal: Removal, **details: Any) -> None:
    _replace_reports(Round.objects.filter(pk__in=[change.round.pk for change in removal.rounds]))


def replace_report(round: Round, **details: Any) -> None:
    _replace_reports(Round.objects.filter(pk=round.pk))


def _replace_reports(rounds: QuerySet[Round]) -> None:
    """Delete their reports, and have them computed anew with the researcher's options."""
    # A report that is being computed has read what is erased too. The new one runs after it, and replaces it.
    running = Job.objects.filter(task=TASK, state=Job.State.RUNNING)
    reported = Q(pk__in=Report.objects.values("round")) | Q(pk__in=running.values("round"))
    for round in rounds.filter(reported).select_related("study"):
        under_way = running.filter(round=round).values_list("arguments", flat=True)
        wanted: dict[int, Any] = {one.get("version", 0): {} for one in under_way} | dict(
            round.reports.values_list("codebook_version", "options")
        )
        round.reports.all().delete()
        # A job's result repeats the verdict, which may name an annotator.
        round.jobs.filter(task=TASK, state=Job.State.DONE).delete()
        for version, options in wanted.items():
            start_report(as_of_version(round, version) if version else round, options=options)
