import json
from functools import cached_property
from typing import Any

from django.db import models

from classifiers.active import models as active  # noqa: F401
from classifiers.annotating import models as annotating  # noqa: F401
from classifiers.options import TrainingOptions
from gold.models import Release
from studies.models import Job, Study


class Resource(models.Model):
    """An uploaded lexicon or reference corpus. A trained model keeps its own copy."""

    class Use(models.TextChoices):
        LEXICON = "lexicon"
        REFERENCE = "reference", "Reference corpus"

    study = models.ForeignKey(Study, models.CASCADE, related_name="resources")
    use = models.CharField(max_length=10, choices=Use)
    name = models.CharField(max_length=200)
    content = models.JSONField(help_text="By category, each entry's weight; or a list of texts.")
    size = models.PositiveIntegerField(help_text="How many entries or texts it has.")
    warnings = models.JSONField(default=list)
    created = models.DateTimeField(auto_now_add=True)

    class Meta:
        ordering = ["use", "name"]
        constraints = [
            models.UniqueConstraint(fields=["study", "use", "name"], name="resource_names_are_unique")
        ]

    def __str__(self) -> str:
        return self.name


class TrainedModel(models.Model):
    """A model trained on one round of a release. Its weights are in the data folder."""

    study = models.ForeignKey(Study, models.CASCADE, related_name="trained_models")
    release = models.ForeignKey(Release, models.CASCADE, related_name="trained_models")
    options = models.JSONField(help_text="What was asked for, with every default filled in.")
    items_seen = models.PositiveIntegerField(help_text="The study's item count then, for self-training.")
    job = models.ForeignKey(Job, models.SET_NULL, related_name="+", null=True, help_text="Its latest job.")
    folder = models.CharField(max_length=100, blank=True, help_text="Empty until it is trained.")
    about: "models.JSONField[Any, Any]" = models.JSONField(
        null=True, help_text="From model.json, without lexicons and reference texts."
    )
    evaluation = models.TextField(blank=True, help_text="JSON text, which keeps its order.")
    summary: "models.JSONField[Any, Any]" = models.JSONField(
        null=True, help_text="The evaluation's verdict and headline figures."
    )
    labelled = models.JSONField(null=True, help_text="Counts and warnings of its last labelling of items.")
    erased = models.DateTimeField(
        null=True,
        help_text="When it was last erased, for holding a withdrawn person's judgments or a removed text.",
    )
    created = models.DateTimeField(auto_now_add=True)

    class Meta:
        ordering = ["-id"]

    def __str__(self) -> str:
        return f"Model {self.pk}"

    @cached_property
    def spec(self) -> TrainingOptions:
        return TrainingOptions.model_validate(self.options)

    @cached_property
    def result(self) -> dict[str, Any]:
        return json.loads(self.evaluation)

    @property
    def busy(self) -> bool:
        return self.job is not None and self.job.pending

    @property
    def state(self) -> str:
        return "trained" if self.folder else "training" if self.busy else "failed"


class ModelLabel(models.Model):
    """What a model says of an item. It is no answer, and enters no report and no release."""

    model = models.ForeignKey(TrainedModel, models.CASCADE, related_name="labels", db_index=False)
    position = models.PositiveIntegerField(help_text="The item's.")
    item = models.TextField(help_text="The item's key.")
    label = models.TextField()
    confidence = models.FloatField()
    self_trained = models.BooleanField(default=False, help_text="The model learned from this label.")

    class Meta:
        ordering = ["position"]
        constraints = [models.UniqueConstraint(fields=["model", "position"], name="one_label_per_model")]

    def __str__(self) -> str:
        return f"{self.item}: {self.label}"
