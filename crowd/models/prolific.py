"""A study's counterpart on Prolific, and every order that spends money there."""

from django.db import models

from crowd.models.recruits import Recruit
from studies.models import Job, Study


class Listing(models.Model):
    class State(models.TextChoices):
        NONE = "none", "Not created"
        DRAFT = "draft"
        PUBLISHED = "published"
        PAUSED = "paused"
        STOPPED = "stopped"

    study = models.OneToOneField(Study, models.CASCADE, related_name="listing")
    sealed_token = models.TextField(blank=True, help_text="Encrypted with the installation's secret key.")
    remote_id = models.CharField(max_length=100, blank=True, help_text="Prolific's id of the study.")
    state = models.CharField(max_length=10, choices=State, default=State.NONE)
    status = models.CharField(max_length=50, blank=True, help_text="Prolific's own word, as last fetched.")
    checked = models.DateTimeField(null=True, help_text="When the status was last fetched.")
    round = models.CharField(max_length=50, blank=True, help_text="The slug of the round that it links to.")
    terms = models.JSONField(default=dict, help_text="What Prolific was sent when the draft was created.")
    strays = models.JSONField(default=dict, help_text="By status, the submissions of people unknown here.")
    followed = models.DateTimeField(null=True, help_text="When the submissions were last fetched.")
    follow_after = models.DateTimeField(null=True, help_text="When they may next be fetched unasked.")

    def __str__(self) -> str:
        return self.remote_id


class Order(models.Model):
    """Its state only moves by conditional updates, and `sent` is committed before the request leaves."""

    class Action(models.TextChoices):
        PUBLISH = "publish"
        APPROVE = "approve"
        BONUS = "bonus"

    class State(models.TextChoices):
        QUOTED = "quoted", "Not confirmed"
        CONFIRMED = "confirmed"
        SENT = "sent"
        DONE = "done"
        PARTIAL = "partial", "Partly done"
        FAILED = "failed", "Failed, nothing spent"
        UNKNOWN = "unknown", "Outcome unknown"

    study = models.ForeignKey(Study, models.CASCADE, related_name="orders")
    remote_id = models.CharField(max_length=100, help_text="The study on Prolific that it was quoted for.")
    action = models.CharField(max_length=10, choices=Action)
    reason = models.CharField(max_length=100, blank=True, help_text="What a bonus is for.")
    people = models.PositiveIntegerField()
    total_cents = models.PositiveBigIntegerField(help_text="Before Prolific's fees and tax.")
    currency = models.CharField(max_length=3)
    state = models.CharField(max_length=10, choices=State, default=State.QUOTED)
    message = models.TextField(blank=True)
    job = models.ForeignKey(Job, models.SET_NULL, related_name="+", null=True)
    confirmed_by = models.CharField(max_length=150, blank=True)
    created = models.DateTimeField(auto_now_add=True)
    sent = models.DateTimeField(null=True)

    class Meta:
        ordering = ["-id"]
        constraints = [
            models.UniqueConstraint(
                fields=["study"],
                condition=models.Q(action="publish") & ~models.Q(state__in=["quoted", "failed"]),
                name="published_once",
            )
        ]

    def __str__(self) -> str:
        return f"Order {self.pk}"


class Payment(models.Model):
    """One person's part of an order."""

    order = models.ForeignKey(Order, models.CASCADE, related_name="payments")
    recruit = models.ForeignKey(Recruit, models.CASCADE, related_name="payments")
    purpose = models.TextField(help_text="The reward, or a bonus with its reason.")
    cents = models.PositiveIntegerField()
    claimed = models.BooleanField(default=False, help_text="Confirmed, and not known to have failed.")
    unsent = models.BooleanField(
        default=False, help_text="Its order is being sent, and its batch is to come."
    )
    paid = models.BooleanField(default=False, help_text="Prolific has accepted its batch.")

    class Meta:
        ordering = ["id"]
        constraints = [
            models.UniqueConstraint(
                fields=["recruit", "purpose"], condition=models.Q(claimed=True), name="paid_once"
            )
        ]

    def __str__(self) -> str:
        return self.purpose
