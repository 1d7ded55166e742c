from django.db import models

from studies.models import Round


class Retraining(models.Model):
    """One training of a round's classifier. The classifier itself is not kept."""

    round = models.ForeignKey(Round, models.CASCADE, related_name="retrainings")
    examples = models.PositiveIntegerField(help_text="The labelled items that it learned from.")
    placed = models.PositiveIntegerField(help_text="The units that it brought forward.")
    similarity = models.CharField(max_length=20, help_text="`ngrams` or `embeddings`.")
    predictions = models.JSONField(
        null=True, help_text="Its labels for the hold-out, in order, while it is a point of the curve."
    )
    curve = models.JSONField(null=True, help_text="The learning curve, on the latest training only.")
    warnings = models.JSONField(default=list)
    created = models.DateTimeField(auto_now_add=True)

    class Meta:
        ordering = ["id"]

    def __str__(self) -> str:
        return f"Training on {self.examples} items"
