"""How a round's work is shared among the invited coders."""

from django.db import models

from crowd.models.recruits import Recruit
from studies.models import Round, Share


class Team(models.Model):
    """Whoever changes a round's shares holds this row's lock, and waits for no participant's while they do."""

    round = models.OneToOneField(Round, models.CASCADE, related_name="team")
    first_come = models.BooleanField(default=False, help_text="Sharing is switched off.")
    design = models.TextField(blank=True, help_text="A stamp of the people and places at the last deal.")
    activity = models.TextField(blank=True, help_text="A stamp of the answers and leases at the last deal.")
    dealt = models.DateTimeField(null=True)

    def __str__(self) -> str:
        return f"Team of {self.round}"


class Coder(models.Model):
    """An invited person in one round's team."""

    recruit = models.ForeignKey(Recruit, models.CASCADE, related_name="coders", db_index=False)
    round = models.ForeignKey(Round, models.CASCADE, related_name="coders")
    share = models.OneToOneField(Share, models.CASCADE, related_name="coder")
    off = models.BooleanField(default=False, help_text="An owner has taken them off the round.")
    taking = models.BooleanField(default=False, help_text="At the last deal they could be given work.")
    credit = models.IntegerField(
        default=0,
        help_text="Units that dealing counts as theirs: for coming late, or for work that was moved.",
    )

    class Meta:
        ordering = ["recruit_id"]
        constraints = [models.UniqueConstraint(fields=["recruit", "round"], name="one_share_per_round")]

    def __str__(self) -> str:
        return f"Coder {self.recruit_id} in round {self.round_id}"
