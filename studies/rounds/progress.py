"""How far rounds have come."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any

from django.core.cache import cache
from django.db.models import Count

from studies.assignment.recoding import awaiting_recoding
from studies.assignment.totals import total_people, total_places
from studies.models import Round
from studies.observations import standing_skips

MANY_REASONS = 500


@dataclass
class RoundProgress:
    units: int = 0
    needed: int = 0
    """Judgments that fill every place. In an adaptive round, the most that it may still come to."""
    waived: int = 0
    """Judgments of the design that a researcher has chosen to do without. They are not among the needed."""
    answered: int = 0
    """Judgments that count."""
    skipped: int = 0
    surplus: int = 0
    excluded: int = 0
    participants: int = 0
    """Everybody who entered, whether or not they answered."""
    contributors: int = 0
    """Those of them whose judgments count."""
    simulated_contributors: int = 0
    simulated: int = 0
    working: int = 0
    """Participants who hold a live lease."""
    ran_out: int = 0
    """Participants for whom no work was left."""
    recoding: int = 0
    """Answers that were sent back, and wait to be recoded."""

    @property
    def percent(self) -> int:
        return 100 * self.answered // self.needed if self.needed else 0

    @property
    def many_skips(self) -> bool:
        """Too many to count their reasons at every look."""
        return self.skipped > MANY_REASONS


def measure_progress(rounds: Iterable[Round]) -> dict[int, RoundProgress]:
    """Progress by round id, in two queries that read a row for each person and none for their answers."""
    progress = {
        round.pk: RoundProgress(
            units=round.unit_count - round.units_removed,
            recoding=awaiting_recoding(round).count() if round.recoding else 0,
        )
        for round in rounds
    }
    for pk, places in total_places(progress).items():
        progress[pk].needed, progress[pk].waived = places.open + places.reserve, places.waived
    for people in total_people(progress):
        figures = progress[people.round]
        figures.participants += people.entered
        figures.simulated += people.entered * people.simulated
        figures.ran_out += people.ran_out
        figures.working += people.working
        figures.skipped += people.skipped
        if people.excluded:
            figures.excluded += people.placed + people.surplus
        else:
            figures.answered += people.placed
            figures.surplus += people.surplus
            figures.contributors += people.placing
            figures.simulated_contributors += people.placing * people.simulated
    return progress


def commonest_reasons(round: Round, progress: RoundProgress) -> list[dict[str, Any]]:
    """Why people skipped. With `many_skips`, the count may be a minute old."""

    def count() -> list[dict[str, Any]]:
        reasons = standing_skips(round).values("skip").annotate(count=Count("id"))
        return [dict(reason) for reason in reasons.order_by("-count", "skip")[:5]]

    if not progress.many_skips:
        return count() if progress.skipped else []
    # An erasure moves the version, so no erased reason is shown.
    return cache.get_or_set(f"reasons/{round.join_code}/{round.version}", count, 60) or []
