"""The jobs that find a large round's disputes, and ask about its ties."""

from typing import Any

from gold.curation.queue import fresh_queue
from gold.shapes import TIE
from studies.assignment.places import add_places
from studies.jobs import Progress, round_of
from studies.models import Assignment, Job


def find_disputes(job: Job, progress: Progress) -> dict[str, Any]:
    round = round_of(job)
    round.jobs.filter(task=job.task, id__lt=job.pk).delete()
    return fresh_queue(round).counts


def ask_on_ties(job: Job, progress: Progress) -> dict[str, Any]:
    round = round_of(job)
    # Read first: someone who is working on an item may break its tie at any moment.
    leased = Assignment.objects.filter(enrolment__round=round, state=Assignment.State.LEASED)
    awaited = {key for keys in leased.values_list("unit__items", flat=True) for key in keys}
    ties = {item for item, reason in fresh_queue(round).unsettled.items() if reason == TIE}
    return {"ties": len(ties), "added": add_places(round, ties - awaited)}
