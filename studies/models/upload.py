from pathlib import Path

from django.conf import settings
from django.db import models

from studies.codes import new_code
from studies.models.job import Job
from studies.models.study import Study


class Upload(models.Model):
    """A file on its way into a study, and afterwards the record of how it was read and prepared."""

    class State(models.TextChoices):
        READING = "reading"
        READY = "ready"
        REFUSED = "refused"
        IMPORTING = "importing"
        IMPORTED = "imported"
        UNDOING = "undoing"
        UNDONE = "undone"

    study = models.ForeignKey(Study, models.CASCADE, related_name="uploads")
    code = models.CharField(max_length=32, unique=True, default=new_code)
    files = models.JSONField(
        default=dict, help_text="By part (file, items, participants): name, size, sha256."
    )
    choices = models.JSONField(default=dict, help_text="See studies.uploads.choices.")
    preview = models.JSONField(null=True, help_text="See studies.uploads.previews.")
    result = models.JSONField(null=True, help_text="What the import added. Null until it is done.")
    first_item = models.PositiveIntegerField(null=True, help_text="The position where its items begin.")
    undone = models.DateTimeField(null=True, help_text="When all that it added had been taken back.")
    job = models.ForeignKey(Job, models.SET_NULL, related_name="+", null=True, help_text="The latest one.")
    changed = models.DateTimeField(auto_now=True)

    class Meta:
        ordering = ["-id"]

    def __str__(self) -> str:
        return self.name

    @property
    def name(self) -> str:
        return self.files["file"]["name"]

    @property
    def new_items(self) -> int:
        """How many it added, from `first_item` on."""
        result = self.result or {}
        return result.get("imported", result.get("new_items", 0))

    @property
    def folder(self) -> Path:
        return settings.DATA_DIR / "uploads" / self.code

    def file(self, part: str = "file") -> tuple[Path, str]:
        """Where a part lies, and its name as the researcher knows it."""
        return self.folder / part, self.files[part]["name"]

    @property
    def problem(self) -> str:
        """Why it cannot be imported as it is, or why its import failed."""
        if self.result is not None or (self.job and self.job.pending):
            return ""
        return (self.job and self.job.error) or (self.preview or {}).get("problem", "")

    @property
    def state(self) -> str:
        if self.undone:
            return Upload.State.UNDONE
        if self.result is not None:
            undoing = self.job and self.job.pending and self.job.task == "undo_upload"
            return Upload.State.UNDOING if undoing else Upload.State.IMPORTED
        if self.job and self.job.pending:
            return Upload.State.READING if self.job.task == "preview_upload" else Upload.State.IMPORTING
        return Upload.State.REFUSED if self.problem else Upload.State.READY
