"""Work that is set aside for particular people. `crowd.teams` decides what, and `studies.assignment` hands it out."""

from django.db import models

from studies.models.round import Round, Unit
from studies.models.work import Enrolment


class Share(models.Model):
    """One person's part of a round. It may be there before they are."""

    round = models.ForeignKey(Round, models.CASCADE, related_name="shares")
    # Not a cascade, or a withdrawal could fail on a unit that is allotted in the same moment.
    enrolment = models.OneToOneField(Enrolment, models.SET_NULL, null=True, related_name="share")
    binding = models.BooleanField(default=False, help_text="They get nothing but what is allotted to them.")
    total = models.PositiveIntegerField(default=0, help_text="The units that they have done or are to do.")

    def __str__(self) -> str:
        return f"Share {self.pk}"


class Allotment(models.Model):
    """A unit that waits for one person. It holds no place until they claim it, and outlasts their lease."""

    class Origin(models.TextChoices):
        DEALT = "dealt"
        MOVED = "moved"  # By an owner, so dealing leaves it where it is.
        GIVEN = "given"  # Likewise, and it opens a further place if it finds none.

    share = models.ForeignKey(Share, models.CASCADE, related_name="allotments", db_index=False)
    unit = models.ForeignKey(Unit, models.CASCADE, related_name="allotments")
    position = models.IntegerField(help_text="Where it comes in the person's queue.")
    origin = models.CharField(max_length=10, choices=Origin, default=Origin.DEALT)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["share", "unit"], name="no_unit_allotted_twice")]
        indexes = [models.Index(fields=["share", "position", "id"], name="allotments_in_order")]

    def __str__(self) -> str:
        return f"Unit {self.unit_id} for share {self.share_id}"
