from django.db import models

from studies.models import Assignment, Enrolment


class Note(models.Model):
    """What a participant tells the researchers: a report on a unit or, with no assignment, a comment."""

    enrolment = models.ForeignKey(Enrolment, models.CASCADE, related_name="notes")
    assignment = models.ForeignKey(Assignment, models.CASCADE, null=True, related_name="notes")
    text = models.TextField()
    handled = models.BooleanField(default=False, help_text="A researcher has dealt with it.")
    created = models.DateTimeField(auto_now_add=True)

    class Meta:
        ordering = ["handled", "-id"]

    def __str__(self) -> str:
        return self.text
