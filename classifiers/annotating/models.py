from django.db import models

from studies.models import Job, Round, Unit


class ModelAnnotator(models.Model):
    """One model answering one round. Another prompt makes another annotator."""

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
