from django.conf import settings
from django.db import models

from studies.models.job import Job
from studies.models.study import Study


class LastRequest(models.Model):
    """A change that a researcher is making, or the last one made, by which a repeat of it is known."""

    user = models.ForeignKey(settings.AUTH_USER_MODEL, models.CASCADE, related_name="+")
    study = models.ForeignKey(Study, models.CASCADE, related_name="+", null=True)
    digest = models.CharField(max_length=64, unique=True, help_text="Keyed, of who sent what to where.")
    form = models.CharField(max_length=64, blank=True, help_text="A digest of the page that held the form.")
    started = models.DateTimeField()
    finished = models.DateTimeField(null=True)
    job = models.ForeignKey(
        Job, models.DO_NOTHING, null=True, related_name="+", db_constraint=False, db_index=False
    )
    location = models.TextField(blank=True, help_text="Where the reply pointed, if not to the same address.")
    reply = models.JSONField(null=True, help_text="The API's description of the job.")

    def __str__(self) -> str:
        return f"Request of {self.started}"
