"""The recruitment table: the one place that links a pseudonym to a person. Only owners read it.

Curators see the names of invited people too, through `crowd.teams.names`.
"""

from django.db import models

from studies.codes import new_code
from studies.models import Participant, Study


class Recruit(models.Model):
    """A withdrawal erases it with its participant, unless a platform pays them: see `keep_payee`."""

    study = models.ForeignKey(Study, models.CASCADE, related_name="recruits", db_index=False)
    participant = models.OneToOneField(
        Participant,
        models.CASCADE,
        related_name="recruit",
        null=True,
        help_text="Null until an invitee comes, and after a withdrawal.",
    )
    source = models.CharField(max_length=20, help_text="invitation, prolific or platform.")
    identifier = models.CharField(max_length=200, help_text="The platform's id, or the invitee's name.")
    session = models.CharField(max_length=200, blank=True, help_text="What a link must carry to resume.")
    secret = models.CharField(
        max_length=32,
        unique=True,
        default=new_code,
        help_text="The seed of their token, and an invitee's code.",
    )
    revoked = models.BooleanField(default=False)
    withdrawn = models.BooleanField(default=False)
    may_return = models.BooleanField(default=False, help_text="They withdrew before their visit had ended.")
    earned = models.BooleanField(
        default=False, help_text="They had completed, unexcluded, when they withdrew."
    )
    submission = models.CharField(max_length=200, blank=True, help_text="Prolific's id of their submission.")
    status = models.CharField(max_length=50, blank=True, help_text="The submission's, as last fetched.")
    created = models.DateTimeField(auto_now_add=True)

    class Meta:
        ordering = ["id"]
        constraints = [
            models.UniqueConstraint(fields=["study", "source", "identifier"], name="one_recruit_per_person")
        ]

    def __str__(self) -> str:
        return f"Recruit {self.pk}"

    @property
    def payee(self) -> str:
        return payee_name(self.pk, self.withdrawn, self.participant.pseudonym if self.participant else None)


def payee_name(recruit: int, withdrawn: bool, pseudonym: str | None) -> str:
    """What orders call them. Their pseudonym would lead to releases, so a withdrawal replaces it."""
    return f"withdrawn-{recruit}" if withdrawn else pseudonym or ""
