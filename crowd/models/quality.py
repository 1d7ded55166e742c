from django.conf import settings
from django.db import models

from studies.models import Participant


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
