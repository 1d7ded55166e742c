"""Finding what one of a participant's several browsers has withdrawn, in a release that has them under one name."""

from dataclasses import dataclass

from django.db.models import Min

from gold.models import Release
from gold.releases.disclosure import ATTRIBUTE
from gold.releases.tables import Cells, described_table
from studies.models import Assignment, Withdrawal


@dataclass(frozen=True)
class Remainder:
    """What the participant's other browsers gave, and a release may keep."""

    withdrawal: int
    units: set[tuple[str, frozenset[str]]]
    """Each as its round's slug and its items."""
    attributes: set[str]

    def has(self, slug: str, judgment: Cells) -> bool:
        items = (cell for name, cell in judgment.items() if name.rstrip("0123456789") == "item" and cell)
        return (slug, frozenset(items)) in self.units

    def lost_attributes(self, person: Cells) -> list[str]:
        filled = (name for name, cell in person.items() if name.startswith(ATTRIBUTE) and cell)
        return [name for name in filled if name.removeprefix(ATTRIBUTE) not in self.attributes]


def partly_withdrawn(release: Release) -> dict[str, Remainder]:
    """By pseudonym, those of whom the release's files hold more than the study does."""
    shared = release.study.withdrawals.filter(shared_with__in=release.contributors.values("pseudonym"))
    remainders = {one.shared_with: _remainder(one, release) for one in shared.order_by("id")}
    if not remainders or release.retracted:
        return {}
    beyond = {
        row["annotator"]
        for round in release.rounds
        for row in described_table(release.folder, round["tables"][1]).cells()
        if (rest := remainders.get(row["annotator"])) and not rest.has(round["slug"], row)
    } | {
        row["annotator"]
        for row in described_table(release.folder, release.manifest["participants"]).cells()
        if (rest := remainders.get(row["annotator"])) and rest.lost_attributes(row)
    }
    return {name: remainders[name] for name in beyond}


def _remainder(withdrawal: Withdrawal, release: Release) -> Remainder:
    participant = release.study.participants.filter(pseudonym=withdrawal.shared_with).first()
    if participant is None:
        return Remainder(withdrawal.pk, set(), set())
    answered = Assignment.objects.filter(enrolment__participant=participant, purpose=Assignment.Purpose.WORK)
    rows = answered.exclude(revision=None).values_list("unit__round__slug", "unit__items", "unit__dropped")
    units = set()
    for slug, items, dropped, given in rows.annotate(given=Min("answers__created")):
        # Another browser may since have answered the very unit that was withdrawn.
        if not (given and release.created < withdrawal.created < given):
            units |= {(slug, frozenset(items)), (slug, frozenset([*items, *(dropped or ())]))}
    return Remainder(withdrawal.pk, units, set(participant.attributes))
