"""What people did on their way in, and how their visit ended."""

from django.db import models

from studies.models import Enrolment, Participant, Study


class Outcome(models.TextChoices):
    COMPLETED = "completed"
    NO_CONSENT = "no_consent", "No consent"
    SCREENED_OUT = "screened_out", "Screened out"
    FAILED_QUIZ = "failed_quiz", "Failed the quiz"
    FAILED_CHECKS = "failed_checks", "Failed checks"


class Visit(models.Model):
    """One participant's way through the study. A bare round writes none."""

    participant = models.OneToOneField(Participant, models.CASCADE, related_name="visit")
    warned = models.DateTimeField(null=True, help_text="When they went on after the content warning.")
    outcome = models.CharField(max_length=20, choices=Outcome, blank=True, help_text="Empty while under way.")
    reason = models.TextField(blank=True, help_text="Why it ended so, for the researcher.")
    final = models.BooleanField(default=False, help_text="They get no more work in the rounds they entered.")
    left = models.BooleanField(
        default=False,
        db_default=False,
        help_text="Their work earned its code, but they went no further: no round takes them again.",
    )
    ended = models.DateTimeField(null=True)

    def __str__(self) -> str:
        return self.outcome or "under way"


class ConsentForm(models.Model):
    """A wording of the consent that somebody was shown."""

    study = models.ForeignKey(Study, models.CASCADE, related_name="consent_forms")
    version = models.PositiveIntegerField()
    text = models.TextField()
    created = models.DateTimeField(auto_now_add=True)

    class Meta:
        ordering = ["version"]
        constraints = [
            models.UniqueConstraint(fields=["study", "version"], name="consent_forms_are_numbered")
        ]

    def __str__(self) -> str:
        return f"Version {self.version}"


class ConsentRecord(models.Model):
    participant = models.ForeignKey(Participant, models.CASCADE, related_name="consents", db_index=False)
    form = models.ForeignKey(ConsentForm, models.CASCADE, related_name="records")
    agreed = models.BooleanField()
    created = models.DateTimeField(auto_now_add=True)

    class Meta:
        ordering = ["id"]
        constraints = [models.UniqueConstraint(fields=["participant", "form"], name="one_decision_per_form")]

    def __str__(self) -> str:
        return "Agreed" if self.agreed else "Declined"


class Exercise(models.Model):
    """An answer in training or in a quiz. It takes no place, and enters no report."""

    enrolment = models.ForeignKey(Enrolment, models.CASCADE, related_name="exercises", db_index=False)
    attempt = models.PositiveSmallIntegerField(help_text="Which try at the quiz; 0 in training.")
    number = models.PositiveSmallIntegerField(help_text="The unit, from 1; 0 for beginning a try.")
    value = models.JSONField(null=True)
    correct = models.BooleanField(default=False)
    explained = models.BooleanField(default=False, help_text="They have read the explanation.")
    created = models.DateTimeField(auto_now_add=True)

    class Meta:
        ordering = ["id"]
        constraints = [
            models.UniqueConstraint(fields=["enrolment", "attempt", "number"], name="one_answer_per_exercise")
        ]

    def __str__(self) -> str:
        return f"Unit {self.number} of try {self.attempt}"
