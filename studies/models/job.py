from django.db import models

from studies.models.round import Round
from studies.models.study import Study


class Job(models.Model):
    """Long work. This row is the truth about it; a broker message is only a nudge."""

    class State(models.TextChoices):
        QUEUED = "queued"
        RUNNING = "running"
        DONE = "done"
        FAILED = "failed"

    class Queue(models.TextChoices):
        SHORT = "short"
        LONG = "long"

    PENDING = (State.QUEUED, State.RUNNING)

    study = models.ForeignKey(Study, models.CASCADE, related_name="jobs")
    round = models.ForeignKey(Round, models.CASCADE, related_name="jobs", null=True)
    task = models.CharField(max_length=50, help_text="The name of the work that it does.")
    arguments = models.JSONField(default=dict)
    lane = models.CharField(max_length=100, help_text="Jobs in one lane run one after another.")
    queue = models.CharField(max_length=10, choices=Queue, default=Queue.SHORT)
    state = models.CharField(max_length=10, choices=State, default=State.QUEUED)
    progress = models.FloatField(default=0)
    result = models.JSONField(null=True)
    error = models.TextField(blank=True)
    cancelled = models.BooleanField(
        default=False, help_text="Someone asked it to stop. It fails when it has."
    )
    crashed = models.BooleanField(
        default=False,
        help_text="It ran out of memory or ended its process, and would most likely do so again.",
    )
    attempts = models.PositiveIntegerField(default=0)
    created = models.DateTimeField(auto_now_add=True)
    sent = models.DateTimeField(null=True, help_text="When a message last went to the broker.")
    started = models.DateTimeField(null=True)
    heartbeat = models.DateTimeField(
        null=True, help_text="When a worker last ran it, or found that it must wait."
    )
    finished = models.DateTimeField(null=True)

    class Meta:
        ordering = ["-id"]
        constraints = [
            models.UniqueConstraint(
                fields=["lane"], condition=models.Q(state="running"), name="one_job_per_lane"
            )
        ]
        indexes = [models.Index(fields=["state"], name="jobs_by_state")]

    def __str__(self) -> str:
        return f"{self.task} {self.pk}"

    @property
    def pending(self) -> bool:
        return self.state in Job.PENDING
