"""Participants, what they were asked and what they said. `studies.assignment` has the rules for locking these rows."""

from django.db import models

from studies.codes import new_pseudonym
from studies.models.round import Round, Unit
from studies.models.study import Study


class Participant(models.Model):
    A_MODEL = "A model, and no person. Its labels are kept as model-labelled."
    """The `exclusion` of an annotator who was declared a model. No figure counts it, not even as excluded."""

    study = models.ForeignKey(Study, models.CASCADE, related_name="participants")
    pseudonym = models.CharField(max_length=200, default=new_pseudonym)
    digest = models.CharField(max_length=64, unique=True)
    attributes = models.JSONField(default=dict)
    simulated = models.BooleanField(default=False)
    exclusion = models.TextField(blank=True, help_text="Why their work does not count. Empty while it does.")
    created = models.DateTimeField(auto_now_add=True)

    class Meta:
        ordering = ["id"]
        constraints = [models.UniqueConstraint(fields=["study", "pseudonym"], name="pseudonyms_are_unique")]

    def __str__(self) -> str:
        return self.pseudonym

    @property
    def is_model(self) -> bool:
        return self.exclusion == self.A_MODEL


class Enrolment(models.Model):
    """A participant in one round. Whoever changes their assignments holds this row's lock."""

    participant = models.ForeignKey(Participant, models.CASCADE, related_name="enrolments", db_index=False)
    round = models.ForeignKey(Round, models.CASCADE, related_name="enrolments")
    pool = models.TextField(null=True, help_text="Whose places they fill; see Quota. Null until dealt.")  # noqa: DJ001
    cleared = models.PositiveIntegerField(
        default=0, help_text="The round's version when they passed the way in."
    )
    finished = models.FloatField(null=True, help_text="Unix time since which there is no work left for them.")
    entered = models.DateTimeField(help_text="When they last followed this round's link.")
    cursor = models.PositiveIntegerField(default=0, help_text="The position where the next search starts.")
    done = models.PositiveIntegerField(default=0, help_text="Assignments answered or skipped.")
    done_in_vain = models.PositiveIntegerField(
        default=0, db_default=0, help_text="Of those, the ordinary units that have gone with their items."
    )
    checks = models.PositiveIntegerField(default=0, help_text="Checks handed out.")
    repeats = models.PositiveIntegerField(default=0, help_text="Repeats handed out.")
    breaks = models.PositiveIntegerField(default=0, help_text="Breaks begun.")
    resting_until = models.FloatField(default=0, help_text="Unix time at which the last break ends.")
    changes = models.PositiveIntegerField(default=0, help_text="Grows with all that could change a report.")
    leased_until = models.FloatField(null=True, help_text="Unix time at which all their leases run out.")
    waiting_since = models.FloatField(null=True, help_text="Unix time since which they have waited for work.")

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["participant", "round"], name="one_enrolment_per_round")
        ]
        indexes = [
            models.Index(
                fields=["leased_until"], condition=models.Q(leased_until__isnull=False), name="leases"
            )
        ]

    def __str__(self) -> str:
        return f"{self.participant} in {self.round}"


class Assignment(models.Model):
    class State(models.TextChoices):
        LEASED = "leased"
        EXPIRED = "expired"
        ANSWERED = "answered"
        SKIPPED = "skipped"
        REMOVED = "removed"  # With its item. It keeps a revision if it had been answered, and no answers.

    class Purpose(models.TextChoices):
        """Only work takes a place, and only work enters reports and gold."""

        WORK = "work"
        CHECK = "check"
        REPEAT = "repeat"

    enrolment = models.ForeignKey(Enrolment, models.CASCADE, related_name="assignments", db_index=False)
    unit = models.ForeignKey(Unit, models.CASCADE, related_name="assignments")
    state = models.CharField(max_length=10, choices=State)
    purpose = models.CharField(max_length=10, choices=Purpose, default=Purpose.WORK)
    surplus = models.BooleanField(default=False, help_text="It holds no place, because none was free.")
    imported = models.BooleanField(
        default=False,
        db_default=False,
        help_text="Answered elsewhere, with the items in the unit's own order.",
    )
    shown = models.JSONField(null=True, help_text="The order on screen, if the unit has lost an item since.")
    revision = models.BigIntegerField(null=True, help_text="That of the answer which stands.")
    blind_revision = models.BigIntegerField(
        null=True, help_text="That of the answer which stood when its unit was opened for discussion."
    )
    suggestion = models.TextField(  # noqa: DJ001
        null=True,
        help_text="The label that a model suggested on its screen. Empty once it is settled that none does.",
    )
    recode = models.PositiveIntegerField(
        null=True, help_text="While it waits to be recoded: the earliest codebook version that will do."
    )

    class Meta:
        constraints = [models.UniqueConstraint(fields=["enrolment", "unit", "purpose"], name="no_unit_twice")]
        indexes = [
            models.Index(fields=["enrolment", "state", "id"], name="assignments_by_state"),
            models.Index(fields=["unit"], condition=models.Q(surplus=True), name="surplus"),
            models.Index(
                fields=["enrolment", "id"], condition=models.Q(recode__isnull=False), name="sent_back"
            ),
        ]

    def __str__(self) -> str:
        return f"Assignment {self.pk}"


class Answer(models.Model):
    """A value or a skip. Rows are only ever added; the assignment says which revision stands.

    The value is in the labels of today's codebook, so merging labels rewrites it and keeps the `original`.
    """

    assignment = models.ForeignKey(Assignment, models.CASCADE, related_name="answers", db_index=False)
    revision = models.BigIntegerField()
    value = models.JSONField(null=True)
    skip = models.TextField(blank=True, help_text="Why the unit was skipped.")
    milliseconds = models.PositiveIntegerField(null=True, help_text="How long the unit was on screen.")
    instructions_version = models.PositiveIntegerField()
    codebook_version = models.PositiveIntegerField(
        default=1, db_default=1, help_text="The version that the person's screen had."
    )
    original = models.JSONField(null=True, help_text="The value as it was given, if a merge has changed it.")
    recoded = models.BooleanField(
        default=False, db_default=False, help_text="It replaced an answer that had been sent back."
    )
    created = models.DateTimeField()

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["assignment", "revision"], name="one_answer_per_revision")
        ]

    def __str__(self) -> str:
        return f"Revision {self.revision} of assignment {self.assignment_id}"


class Withdrawal(models.Model):
    """All that remains of someone who withdrew: enough to find them in what has left the study."""

    study = models.ForeignKey(Study, models.CASCADE, related_name="withdrawals")
    pseudonym = models.CharField(max_length=200)
    shared_with = models.CharField(
        max_length=200,
        blank=True,
        default="",
        db_default="",
        help_text="For one of several browsers: the pseudonym under which releases have its answers.",
    )
    created = models.DateTimeField(auto_now_add=True)

    class Meta:
        ordering = ["-id"]

    def __str__(self) -> str:
        return self.pseudonym
