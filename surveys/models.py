"""What researchers have made of the assertions that participants wrote."""

from django.db import models

from studies.models import Assignment


class Standing(models.TextChoices):
    WAITING = "waiting"
    ACCEPTED = "accepted"
    MERGED = "merged"
    REJECTED = "rejected"


class Decision(models.Model):
    """The review of one assertion. It hangs on its author's assignment, so their withdrawal erases it."""

    assignment = models.ForeignKey(Assignment, models.CASCADE, related_name="+")
    key = models.CharField(max_length=40, unique=True, help_text="The assertion's id.")
    topic = models.TextField(blank=True)
    original = models.TextField(help_text="As the participant wrote it.")
    text = models.TextField(help_text="As it was edited.")
    state = models.CharField(max_length=10, choices=Standing, default=Standing.WAITING)
    into = models.ForeignKey("self", models.SET_NULL, null=True, related_name="+")
    item = models.TextField(blank=True, help_text="The key of the item that it became, or was merged into.")

    def __str__(self) -> str:
        return self.text

    @property
    def frozen(self) -> bool:
        return self.state == Standing.ACCEPTED and bool(self.item)
