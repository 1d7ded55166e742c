"""Finding a release and reading its tables. This is what other apps use.

    part = released_round(find_release(study, 3), "label")
    part.gold.path               # the CSV file that `standpoint train` reads
    part.gold.rows()             # dicts with types; an empty cell is None
    part.judgments.rows()        # item, annotator, label, ...; or annotator, item1…itemN, best, worst

`release.rounds` lists what a release holds: each round's `slug`, `title`, `shape`, `score` and `counts`.
"""

from collections import defaultdict
from dataclasses import dataclass
from typing import Any

from django.db.models import QuerySet

from gold.models import Contributor, Departure, Release
from gold.releases.amending.release import amend_release
from gold.releases.disclosure import ATTRIBUTE
from gold.releases.tables import StoredTable, described_table
from studies.documents.section import suggestion
from studies.errors import Conflict, Missing, Refusal, or_missing
from studies.kinds import Shape
from studies.models import Round, Study


class Retracted(Refusal):
    status = 410
    code = "retracted"


@dataclass(frozen=True)
class ReleasedRound:
    slug: str
    shape: Shape
    score: str | None
    """The column of `gold` that holds each item's score. None where the gold is `label`."""
    texts: bool
    """False in a release of ids only."""
    gold: StoredTable
    judgments: StoredTable
    exclusions: StoredTable
    """The items without gold, each with its `reason`."""
    description: dict[str, Any]
    """The round's entry in the manifest."""


def find_release(study: Study, number: int) -> Release:
    """It is amended first, if an erasure has not reached it yet."""
    release = or_missing(study.releases.filter(number=number).first(), f"The study has no release {number}.")
    amend_release(release)
    return release


def require_files(release: Release) -> None:
    if release.retracted:
        raise Retracted(
            f"Release {release.number} was retracted, and its files are gone: {release.retraction}"
        )
    if not release.folder.is_dir():
        raise Missing(
            f"The files of release {release.number} are not in the data folder. All web and worker processes "
            "must share that folder, and a backup must include it."
        )
    if not amend_release(release):
        raise Conflict(
            f"The files of release {release.number} cannot be checked for withdrawn people and removed items, so "
            "they are held back. One may be damaged, or the disk full. The server's log has the details."
        )


def released_round(release: Release, slug: str) -> ReleasedRound:
    """A round's gold and raw judgments. Refuses if the release is retracted or does not hold the round."""
    require_files(release)
    rounds = {round["slug"]: round for round in release.rounds}
    if slug not in rounds:
        raise Missing(f"Release {release.number} holds no round “{slug}”. {suggestion(slug, rounds)}")
    round = rounds[slug]
    gold, judgments, *_, exclusions = (described_table(release.folder, table) for table in round["tables"])
    texts = release.manifest["options"]["texts"]
    return ReleasedRound(
        slug, Shape(round["shape"]), round["score"], texts, gold, judgments, exclusions, round
    )


def released_tables(release: Release) -> list[StoredTable]:
    tables = [
        *(table for round in release.rounds for table in round["tables"]),
        release.manifest["participants"],
    ]
    return [described_table(release.folder, table) for table in tables]


def released_attributes(release: Release) -> dict[str, dict[str, str]]:
    """By annotator, their attributes as far as the release shows them."""
    return {
        row["annotator"]: {
            name.removeprefix(ATTRIBUTE): row[name] for name in row if name.startswith(ATTRIBUTE)
        }
        for row in described_table(release.folder, release.manifest["participants"]).cells()
    }


def require_unreleased(round: Round, **signal: Any) -> None:
    """Its annotators must be able to withdraw from the release for as long as that is served."""
    for release in round.study.releases.filter(retracted=None):
        if any(one["slug"] == round.slug for one in release.rounds):
            raise Conflict(f"{release} holds the judgments of “{round.slug}”. Retract it first.")


def withdrawn_by_release(study: Study, **signal: Any) -> dict[int, list[str]]:
    """By release number, the pseudonyms of people who were in it and have withdrawn."""
    taken_out = Departure.objects.filter(release__study=study).values_list(
        "release__number", "withdrawal__pseudonym"
    )
    found = defaultdict(list)
    for number, pseudonym in sorted(
        {*awaiting_amendment(study).values_list("release__number", "pseudonym"), *taken_out}
    ):
        found[number].append(pseudonym)
    return dict(found)


def awaiting_amendment(study: Study) -> QuerySet[Contributor]:
    """Those who have withdrawn, and are still to be taken out of a release."""
    return Contributor.objects.filter(
        release__study=study, pseudonym__in=study.withdrawals.values("pseudonym")
    )


def known_attributes(study: Study) -> list[str]:
    return sorted(
        {name for known in study.participants.values_list("attributes", flat=True) for name in known}
    )
