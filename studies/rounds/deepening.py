"""Raising `judgments_per_unit` on a round that has opened, as when a third coder joins."""

from dataclasses import dataclass
from typing import Any

from django.db.models import Count, F, QuerySet, Sum
from django.template.defaultfilters import pluralize

from studies.assignment.budgets import is_adaptive
from studies.assignment.places import AT_ONCE, admit_all_surplus
from studies.db.batches import batches
from studies.db.cursor import write_cursor
from studies.errors import Conflict
from studies.jobs import Progress, round_of, run_job, start_job
from studies.models import Job, Quota, Round, Study
from studies.rounds.actions import BUILT_AT_ONCE
from studies.schema.study import StudyDocument
from studies.signals import places_added

TASK = "add_judgments"
PARTS = 1000


@dataclass
class AddedWork:
    judgments: int
    units: int
    text: str


def why_not_raised(round: Round, judgments: int) -> str:
    """Why the open round cannot take this number per unit. Empty if it can."""
    spec = round.spec
    reasons = [
        (judgments < spec.judgments_per_unit, "The round has opened, so this can be raised but not lowered."),
        (
            round.state == Round.State.DRAFT,
            "A draft has no work to add to. Its launch page says what it needs.",
        ),
        (round.imported, "This round’s answers came from a file."),
        (is_adaptive(spec), "An adaptive round has planned its budget with this number."),
        (spec.quota, "It is the sum of the quota’s groups, which are fixed once the round has opened."),
        (not round.under_way, "A closed round asks for no more judgments. Open it again first."),
        (round.building, "The round is still taking in items. Try again when that is done."),
    ]
    return next((reason for holds, reason in reasons if holds), "")


def added_work(round: Round, judgments: int) -> AddedWork:
    """What raising the number would add. Nothing is changed."""
    if reason := why_not_raised(round, judgments):
        raise Conflict(reason)
    growing = _growing(round, round.spec.judgments_per_unit, judgments, round.unit_count)
    found = growing.aggregate(
        judgments=Sum(judgments - F("places") - F("waived"), default=0), units=Count("unit", distinct=True)
    )
    added, units = found["judgments"], found["units"]
    text = f"This adds {added:,} judgment{pluralize(added)}, on {units:,} unit{pluralize(units)}."
    return AddedWork(added, units, f"{text} Each unit then takes {judgments:,} different people.")


def added_by_edit(study: Study, edited: StudyDocument) -> dict[str, str]:
    """By slug, for the rounds under way whose number this document raises: the added work in words."""
    wanted = {spec.slug: spec.judgments_per_unit for spec in edited.rounds}
    return {
        round.slug: added_work(round, wanted[round.slug]).text
        for round in study.rounds.filter(state__in=Round.UNDER_WAY)
        if wanted.get(round.slug, 0) > round.spec.judgments_per_unit
    }


def raise_places(round: Round, before: int) -> None:
    """After the round's document has been saved, if its number is now higher."""
    if (after := round.spec.judgments_per_unit) > before:
        start_job(TASK, round.study, round, before=before, after=after, stop=round.unit_count)


def hasten(study: Study) -> None:
    """Do a small round's at once, after the transaction that saved its document."""
    for job in study.jobs.filter(task=TASK, state=Job.State.QUEUED).order_by("pk"):
        if job.arguments["stop"] <= BUILT_AT_ONCE:
            run_job(job.pk, add_judgments)


def add_judgments(job: Job, progress: Progress) -> dict[str, Any]:
    round, after = round_of(job), job.arguments["after"]
    growing = _growing(round, **job.arguments).order_by("position", "pk")
    ids = list(growing.values_list("pk", flat=True))
    for number, some in enumerate(batches(ids, AT_ONCE)):
        with write_cursor():
            locked = (
                growing.filter(pk__in=some)
                .select_for_update(no_key=True, of=["self"])
                .values_list("pk", flat=True)
            )
            Quota.objects.filter(pk__in=list(locked)).update(places=after - F("waived"))
        progress(number * AT_ONCE / len(ids))
    admit_all_surplus(round)
    places_added.send(Round, round=round)
    return {}


def _growing(round: Round, before: int, after: int, stop: int) -> QuerySet[Quota]:
    """A judgment that was added to break a tie counts towards the new number, and waived ones stay waived."""
    quotas = round.quotas.alias(planned=F("places") + F("waived")).filter(
        planned__lt=after, position__lt=stop
    )
    if round.spec.overlap == 1:
        return quotas
    if before > 1:
        return quotas.filter(planned__gt=1)
    # With one judgment each, nothing told apart the units for several people. They are now spread evenly.
    share = int(round.spec.overlap * PARTS + 0.5)
    return quotas.alias(turn=F("unit__position") % PARTS * share % PARTS).filter(turn__lt=share)
