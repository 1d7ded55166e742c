"""What researchers sign in with, and the record of what they did."""

from django.conf import settings
from django.db import models

from studies.models.study import Study


class ApiToken(models.Model):
    user = models.ForeignKey(settings.AUTH_USER_MODEL, models.CASCADE, related_name="api_tokens")
    name = models.CharField(max_length=100)
    digest = models.CharField(max_length=64, unique=True)
    read_only = models.BooleanField(default=False)
    study = models.ForeignKey(
        Study, models.CASCADE, related_name="+", null=True, help_text="The only study that it opens."
    )
    created = models.DateTimeField(auto_now_add=True)
    last_used = models.DateTimeField(null=True, help_text="To the minute.")

    def __str__(self) -> str:
        return self.name


class Guess(models.Model):
    """A password that was wrong, or is being checked."""

    name = models.CharField(max_length=64, db_index=True, help_text="A keyed digest of the name tried.")
    address = models.CharField(max_length=64, db_index=True, help_text="A keyed digest of the address.")
    created = models.DateTimeField(auto_now_add=True, db_index=True)

    def __str__(self) -> str:
        return f"Guess {self.pk}"


class AuditEntry(models.Model):
    """A change or a download by a researcher. Rows are only ever added."""

    study = models.ForeignKey(Study, models.CASCADE, related_name="audit_entries", null=True)
    researcher = models.CharField(max_length=150, db_index=True)
    token = models.CharField(max_length=100, blank=True, help_text="Its name; empty for the browser.")
    action = models.TextField(help_text="The route's name and the form's action or the method.")
    summary = models.TextField()
    details = models.JSONField(default=dict, help_text="What it was done to, such as the round.")
    created = models.DateTimeField(auto_now_add=True)

    class Meta:
        ordering = ["-id"]

    def __str__(self) -> str:
        return f"{self.researcher}: {self.summary}"
