from django.conf import settings
from django.db import models

from studies.models import Enrolment, Participant


class Ruling(models.Model):
    """One exclusion or reinstatement. The participant's row holds only what stands now."""

    participant = models.ForeignKey(Participant, models.CASCADE, related_name="rulings")
    reason = models.TextField(blank=True, help_text="Why they were excluded. Empty for a reinstatement.")
    automatic = models.BooleanField(default=False, help_text="A limit of the study document made it.")
    by = models.ForeignKey(settings.AUTH_USER_MODEL, models.SET_NULL, null=True, related_name="+")
    created = models.DateTimeField(auto_now_add=True)

    class Meta:
        ordering = ["id"]

    def __str__(self) -> str:
        return self.reason or "Reinstated"


class Verdict(models.Model):
    """The worker has looked at someone who stopped working, and need not look again until this changes."""

    enrolment = models.OneToOneField(Enrolment, models.CASCADE, related_name="verdict")
    done = models.PositiveIntegerField(help_text="How many screens they had answered.")
    closed = models.BooleanField(help_text="The round had closed.")

    def __str__(self) -> str:
        return f"After {self.done} screens"


class Weighing(models.Model):
    """The evidence on an enrolment, as a job last worked it out. It holds while its `MARKS` are the present ones.

    A change to how evidence or flags are worked out needs a migration that deletes these rows.
    """

    MARKS = ("version", "changes", "done")

    enrolment = models.OneToOneField(Enrolment, models.CASCADE, related_name="weighing")
    version = models.PositiveIntegerField(help_text="The round's.")
    changes = models.PositiveIntegerField(help_text="The enrolment's.")
    done = models.PositiveIntegerField(help_text="The enrolment's.")
    evidence = models.JSONField()
    flagged = models.BooleanField()

    def __str__(self) -> str:
        return f"After {self.done} screens"
