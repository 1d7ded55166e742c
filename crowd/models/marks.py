from django.db import models

from studies.models import Assignment


class Mark(models.Model):
    """An invited coder's wish to discuss one of their units."""

    assignment = models.OneToOneField(Assignment, models.CASCADE, related_name="mark")
    note = models.TextField(blank=True, help_text="The team reads it once the unit is opened for discussion.")
    created = models.DateTimeField(auto_now_add=True)

    class Meta:
        ordering = ["id"]

    def __str__(self) -> str:
        return f"Mark on assignment {self.assignment_id}"
