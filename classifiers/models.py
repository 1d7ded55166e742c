"""Trained models, the trainings of active learning, and models as annotators."""

import json
from functools import cached_property
from typing import Any

from django.db import models

from classifiers.estimators.results import Evaluation
from classifiers.options import TrainingOptions
from gold.models import Release
from studies.models import Job, Round, Study, Unit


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
    def result(self) -> Evaluation:
        return json.loads(self.evaluation)

    @property
    def busy(self) -> bool:
        return self.job is not None and self.job.pending

    @property
    def state(self) -> str:
        return "trained" if self.folder else "training" if self.busy else "failed"


class Retraining(models.Model):
    """One training of a round's classifier. The classifier itself is not kept."""

    round = models.ForeignKey(Round, models.CASCADE, related_name="retrainings")
    examples = models.PositiveIntegerField(help_text="The labelled items that it learned from.")
    placed = models.PositiveIntegerField(help_text="The units that it brought forward.")
    similarity = models.CharField(
        max_length=20,
        help_text="Empty if targets and labels took turns. Earlier versions chose by margin and diversity, in "
        "`ngrams`, `embeddings` or `none`.",
    )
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


class ModelAnnotator(models.Model):
    """One model answering one round. Another prompt or temperature makes another annotator."""

    round = models.ForeignKey(Round, models.CASCADE, related_name="model_annotators", db_index=False)
    model = models.TextField(help_text="Such as `trained:3`, `bundled:zero-shot` or `endpoint:NAME`.")
    title = models.TextField()
    prompt = models.TextField(blank=True, help_text="Empty for a model that reads no instructions.")
    digest = models.CharField(max_length=64, help_text="Of the model and the prompt.")
    instructions_version = models.PositiveIntegerField()
    runs = models.JSONField(default=list, help_text="When each began, with its options and its requests.")
    job = models.ForeignKey(Job, models.SET_NULL, related_name="+", null=True, help_text="Its latest job.")
    created = models.DateTimeField(auto_now_add=True)

    class Meta:
        ordering = ["-id"]
        constraints = [models.UniqueConstraint(fields=["round", "digest"], name="one_annotator_per_prompt")]

    def __str__(self) -> str:
        return self.title

    @property
    def temperature(self) -> float | None:
        return self.runs[-1].get("temperature") if self.runs and self.prompt else None


class Exchange(models.Model):
    """One request to the endpoint. The row is committed before it is sent, and outlives its annotator."""

    class State(models.TextChoices):
        UNSENT = "unsent", "Not sent, or turned down without being worked on"
        SENT = "sent", "Sent, and no reply is known"
        REPLIED = "replied"

    round = models.ForeignKey(Round, models.CASCADE, related_name="exchanges", db_index=False)
    digest = models.CharField(max_length=64, help_text="Of the request's body.")
    state = models.CharField(max_length=10, choices=State, default=State.UNSENT)
    reply = models.BinaryField(default=b"", help_text="The body as it came, whatever it holds.")
    trouble = models.TextField(blank=True, help_text="Why there is no reply.")
    sent = models.DateTimeField(null=True)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["round", "digest"], name="one_exchange_per_request")]

    def __str__(self) -> str:
        return f"Request {self.digest[:8]}"


class ModelAnswer(models.Model):
    """What a model said to a unit. It takes no place, and enters neither people's reliability nor gold."""

    class Outcome(models.TextChoices):
        ANSWERED = "answered"
        MALFORMED = "malformed"
        DECLINED = "declined"
        UNKNOWN = "unknown"

    annotator = models.ForeignKey(ModelAnnotator, models.CASCADE, related_name="answers", db_index=False)
    unit = models.ForeignKey(Unit, models.CASCADE, related_name="+")
    items = models.JSONField(help_text="Item keys, in the order shown.")
    outcome = models.CharField(max_length=10, choices=Outcome)
    value = models.JSONField(null=True, help_text="As the round's kind has validated it.")
    fault = models.TextField(blank=True, help_text="Why there is no value.")
    learned = models.BooleanField(default=False, help_text="The model was trained on a text of this unit.")
    answered_by = models.TextField(blank=True, help_text="The model's name as the endpoint gave it.")
    exchange = models.ForeignKey(Exchange, models.SET_NULL, related_name="+", null=True)
    created = models.DateTimeField()

    class Meta:
        ordering = ["unit_id"]
        constraints = [
            models.UniqueConstraint(fields=["annotator", "unit"], name="one_model_answer_per_unit")
        ]

    def __str__(self) -> str:
        return f"{self.annotator} on unit {self.unit_id}"
