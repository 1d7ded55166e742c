"""Releases, and the rules and decisions from which their gold comes."""

from pathlib import Path
from typing import Any

from django.conf import settings
from django.db import models

from gold.options import SMALLEST_GROUP
from studies.models import Round, Study, Withdrawal


def releases_folder(study_id: int) -> Path:
    return settings.DATA_DIR / "releases" / str(study_id)


class WithoutPlacements(models.Manager["Release"]):
    def get_queryset(self) -> models.QuerySet["Release"]:
        return super().get_queryset().defer("placements")


class Release(models.Model):
    """The record of a folder of files. Only an amendment or a retraction changes it."""

    class Cause(models.TextChoices):
        WITHDRAWAL = "withdrawal"
        REMOVAL = "removal"
        MISMATCH = "mismatch"

    study = models.ForeignKey(Study, models.CASCADE, related_name="releases", db_index=False)
    number = models.PositiveIntegerField()
    job = models.BigIntegerField(unique=True, help_text="The job that built it, which may run twice.")
    replaces = models.PositiveIntegerField(null=True, help_text="The number of the release that it succeeds.")
    manifest = models.JSONField(help_text="As in manifest.json.")
    files = models.JSONField(help_text="The name, size and SHA-256 of each stored file.")
    checksum = models.CharField(max_length=64, help_text="The SHA-256 of SHA256SUMS.")
    first_checksum = models.CharField(max_length=64, default="", help_text="As it was before any amendment.")
    amended = models.DateTimeField(null=True)
    amended_for = models.JSONField(default=list, help_text="The causes of its amendments.")
    checked = models.CharField(
        max_length=50, default="", help_text="Marks the erasures that have reached it."
    )
    removals = models.CharField(
        max_length=64, default="", help_text="A digest of the removed items among them."
    )
    placements = models.JSONField(null=True, help_text="By split, every item placed now or earlier.")
    created = models.DateTimeField(help_text="When its build began.")
    retracted = models.DateTimeField(null=True)
    retraction = models.TextField(blank=True, help_text="Why it was retracted.")

    objects = WithoutPlacements()

    class Meta:
        ordering = ["-number"]
        constraints = [models.UniqueConstraint(fields=["study", "number"], name="releases_are_numbered")]

    def __str__(self) -> str:
        return f"Release {self.number}"

    @property
    def folder(self) -> Path:
        return releases_folder(self.study_id) / str(self.number)

    @property
    def journal_key(self) -> str:
        """Its name among the retractions. A copy has the original's checksum, and is retracted by itself."""
        key = f"{self.number} {self.first_checksum}"
        return f"{key} {self.study.created.isoformat()}" if self.study.ancestors else key

    @property
    def rounds(self) -> list[dict[str, Any]]:
        return self.manifest["rounds"]

    @property
    def disclosure(self) -> dict[str, Any]:
        """Its choices about people. A release that is older than these holds all names and free text."""
        options = {"names": True, "free_text": True, "min_group": SMALLEST_GROUP} | self.manifest["options"]
        return {key: options[key] for key in ("names", "free_text", "min_group")}

    @property
    def simulated(self) -> bool:
        return any(round["counts"]["simulated"] for round in self.rounds)


class Contributor(models.Model):
    """Someone who appears in a release, under their public name whatever its files call them."""

    release = models.ForeignKey(Release, models.CASCADE, related_name="contributors", db_index=False)
    pseudonym = models.CharField(max_length=200)

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["release", "pseudonym"], name="contributors_are_unique")
        ]

    def __str__(self) -> str:
        return self.pseudonym


class Departure(models.Model):
    """A release held someone until they withdrew. It tells researchers which published copies to replace."""

    release = models.ForeignKey(Release, models.CASCADE, related_name="+", db_index=False)
    withdrawal = models.ForeignKey(Withdrawal, models.CASCADE, related_name="+")

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["release", "withdrawal"], name="departures_are_unique")
        ]

    def __str__(self) -> str:
        return f"Withdrawal {self.withdrawal_id} from {self.release}"


class Curation(models.Model):
    """A round's rule for the items that no curator has decided, and its disputes as last worked out."""

    round = models.OneToOneField(Round, models.CASCADE, related_name="curation")
    rule = models.JSONField(default=dict)
    disputes = models.JSONField(null=True, help_text="As `gold.curation.disputes.Disputes`.")
    outdated = models.JSONField(
        default=list, help_text="The ids of the decisions whose answers have changed."
    )
    stamp = models.TextField(blank=True, help_text="Of the answers and the rule behind the disputes.")

    def __str__(self) -> str:
        return f"Curation of {self.round}"


NO_CURATOR = ""
"""The author of a row by which an upgrade, or a request for recoding, sends a decision back."""


class Decisions(models.Manager["Decision"]):
    def latest_of(self, round: Round) -> models.QuerySet["Decision"]:
        later = self.filter(
            round=round, item=models.OuterRef("item"), revision__gt=models.OuterRef("revision")
        )
        return self.filter(~models.Exists(later), round=round)

    def standing(self, round: Round) -> models.QuerySet["Decision"]:
        """Each item's last decision, unless that reopened it."""
        return self.latest_of(round).exclude(action=Decision.Action.REOPEN)


class Decision(models.Model):
    """What a curator made of an item, leaving nothing to the rule. Rows are only added; the highest revision stands."""

    class Action(models.TextChoices):
        ACCEPT = "accept"
        EDIT = "edit"
        EXCLUDE = "exclude"
        REOPEN = "reopen"

    round = models.ForeignKey(Round, models.CASCADE, related_name="decisions", db_index=False)
    item = models.TextField()
    revision = models.PositiveIntegerField()
    action = models.CharField(max_length=10, choices=Action)
    labels = models.JSONField(default=dict, help_text="By question. One that is missing was left empty.")
    spans = models.JSONField(null=True, help_text="In a round with spans.")
    targets = models.JSONField(
        null=True,
        help_text="In a round with spans: each `target` and its `stance`, which is null if unsettled.",
    )
    note = models.TextField(blank=True)
    shared = models.BooleanField(
        default=False, db_default=False, help_text="The curator wrote the note for the coders to read."
    )
    curator = models.CharField(max_length=150)
    basis = models.CharField(max_length=32, help_text="A digest of the answers that the curator saw.")
    created = models.DateTimeField(auto_now_add=True)

    objects = Decisions()

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["round", "item", "revision"], name="one_decision_per_revision")
        ]

    def __str__(self) -> str:
        return f"{self.action} {self.item}"

    @property
    def sends_back(self) -> bool:
        return self.curator == NO_CURATOR
