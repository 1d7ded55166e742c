"""What has happened since a backup and must not be undone by restoring it: withdrawals, retractions, payments."""

import json
from dataclasses import asdict, dataclass, field
from pathlib import Path
from typing import Self

from django.conf import settings

from crowd.models import Listing, Order
from gold.models import Release
from gold.releases.actions import retract_release
from studies.models import Participant, Study, Withdrawal
from studies.work.withdrawal import withdraw_participant


@dataclass
class Irreversible:
    """Kept in the data folder, because a restore may drop a study that a later one brings back."""

    format_version: int = 1
    withdrawals: dict[str, list[str]] = field(default_factory=dict)
    """By study, the pseudonyms."""
    retractions: dict[str, str] = field(default_factory=dict)
    """By a release's number and checksum, the reason."""

    @classmethod
    def gather(cls) -> Self:
        path = Path(settings.DATA_DIR, "irreversible.json")
        known = cls(**json.loads(path.read_text())) if path.exists() else cls()
        for study in Study.objects.all():
            pseudonyms = study.withdrawals.values_list("pseudonym", flat=True)
            known.withdrawals[_name(study)] = sorted({*known.withdrawals.get(_name(study), ()), *pseudonyms})
        for release in Release.objects.exclude(retracted=None):
            known.retractions[f"{release.number} {release.checksum}"] = release.retraction
        draft = path.with_suffix(".draft")
        draft.write_text(json.dumps(asdict(known)))
        draft.replace(path)
        return known

    def withdraw_again(self) -> int:
        """Returns how many people the backup still held."""
        erased = 0
        for study in Study.objects.all():
            recorded = set(study.withdrawals.values_list("pseudonym", flat=True))
            for pseudonym in sorted(set(self.withdrawals.get(_name(study), ())) - recorded):
                if participant := Participant.objects.filter(study=study, pseudonym=pseudonym).first():
                    withdraw_participant(participant)
                    erased += 1
                else:
                    Withdrawal.objects.create(study=study, pseudonym=pseudonym)
        return erased

    def retract_again(self) -> None:
        for release in Release.objects.all():
            if reason := self.retractions.get(f"{release.number} {release.checksum}"):
                retract_release(release, reason)


def stop_spending() -> int:
    """A backup cannot know what was paid after it. Returns how many studies must be connected to Prolific anew."""
    Order.objects.filter(state=Order.State.QUOTED).delete()
    Order.objects.filter(state__in=[Order.State.CONFIRMED, Order.State.SENT]).update(
        state=Order.State.UNKNOWN, message="Restored from a backup. Check on Prolific whether this was paid."
    )
    return Listing.objects.exclude(sealed_token="").update(sealed_token="")


def _name(study: Study) -> str:
    """A slug can be used again once its study is deleted."""
    return f"{study.slug} {study.created.isoformat()}"
