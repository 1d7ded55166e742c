import json
from typing import Any

from django.db import models

from studies.models import Round


class Report(models.Model):
    """A round's latest report. Earlier ones are not kept, except in releases."""

    round = models.OneToOneField(Round, models.CASCADE, related_name="report")
    content = models.TextField(
        help_text="The result as JSON text, which keeps its order and is sent as it is."
    )
    summary = models.JSONField(help_text="The verdict, its figure and the counts.")
    outline = models.JSONField(
        help_text="What the page shows: the first rows of each table, and the charts' data."
    )
    options = models.JSONField(help_text="The researcher's choices, the seed among them.")
    exclusions = models.JSONField(help_text="The participants left out, with the reasons.")
    answers_stamp = models.TextField(help_text="Taken before the answers were read.")
    seconds = models.FloatField(help_text="How long it took to compute.")
    created = models.DateTimeField(auto_now_add=True)

    def __str__(self) -> str:
        return f"Report on {self.round}"

    @property
    def seed(self) -> int:
        return self.options["seed"]

    @property
    def result(self) -> dict[str, Any]:
        """Parsed anew each time, since it can be large."""
        return json.loads(self.content)


class Waves(models.Model):
    """How far the planning of an adaptive round has come."""

    round = models.OneToOneField(Round, models.CASCADE, related_name="waves")
    count = models.PositiveIntegerField(default=0, help_text="Plans that changed the unclaimed work.")
    changes = models.PositiveBigIntegerField(
        null=True,
        help_text="The sum of the enrolments' changes before the last plan, if that was carried out.",
    )
    version = models.PositiveIntegerField(default=0, help_text="The round's version at the last plan.")
    settled = models.PositiveIntegerField(null=True, help_text="Items that needed no more judgments then.")
    seconds = models.FloatField(default=0, help_text="The processor time that the last plan took.")
    planned = models.DateTimeField(null=True)

    def __str__(self) -> str:
        return f"Waves of {self.round}"
