"""Why jobs wait, for their researchers and for a monitor."""

from datetime import timedelta

from django.db.models import Q
from django.db.models.functions import Coalesce
from django.utils import timezone

from studies.jobs.running import DEAD_AFTER
from studies.jobs.scheduling import Backlog
from studies.models import Job

TOO_LONG = {Job.Queue.SHORT: timedelta(minutes=2), Job.Queue.LONG: timedelta(hours=1)}
"""How long a study may go without a turn before the server counts as too small."""


def waiting_for(job: Job, backlog: Backlog) -> str:
    """What a queued job waits for. Other studies are counted and never named."""
    if (job.heartbeat or job.created) < backlog.now - DEAD_AFTER:
        return "Waiting for a worker, but none is taking such jobs. Tell whoever runs this server."
    lane = backlog.lanes.get(job.lane, [])
    if ahead := [one for one in lane if one.id != job.pk and (one.id < job.pk or one.state != job.state)]:
        more = f" and {len(ahead) - 1:,} more" if len(ahead) > 1 else ""
        return f"Waiting for this study’s earlier job “{ahead[0].task.replace('_', ' ')}”{more}."
    held = backlog.under_way(job.queue)
    if job.heartbeat is None or job.sent or not held:
        return "Waiting for a worker."
    own = held.pop(job.study_id, 0)
    others = f"{held.total()} from {'another study' if len(held) == 1 else 'other studies'}"
    holders = [f"{own} from this study" if own else "", others if held else ""]
    kind = "long jobs, such as training" if job.queue == Job.Queue.LONG else "short jobs, such as reports"
    rivals = len({one.study_id for one in backlog.ready(job.queue)} - {job.study_id})
    turns = f" Studies take turns, and {rivals} more {'is' if rivals == 1 else 'are'} waiting."
    return (
        f"Waiting for a free place among the {kind}. Running now: {' and '.join(filter(None, holders))}."
        f"{turns if rivals else ''}"
    )


def health_of_jobs() -> str:
    """`stalled` if no worker attends to some job, `busy` if a study has long had no turn, and otherwise `ok`."""
    now = timezone.now()
    pending = Job.objects.filter(state__in=Job.PENDING)
    if pending.alias(seen=Coalesce("heartbeat", "created")).filter(seen__lt=now - DEAD_AFTER).exists():
        return "stalled"
    for queue, patience in TOO_LONG.items():
        waiting = pending.filter(queue=queue, state=Job.State.QUEUED, created__lt=now - patience)
        served = Job.objects.filter(
            Q(state=Job.State.RUNNING) | Q(finished__gte=now - patience), queue=queue, started__isnull=False
        )
        if waiting.exclude(study__in=served.values("study")).exists():
            return "busy"
    return "ok"
