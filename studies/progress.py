"""How far rounds have come."""

import time
from collections.abc import Iterable
from dataclasses import dataclass

from django.db.models import Count, F, Q, Sum

from studies.models import Assignment, Enrolment, Quota, Round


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

    @property
    def percent(self) -> int:
        return 100 * self.answered // self.needed if self.needed else 0


def measure_progress(rounds: Iterable[Round]) -> dict[int, RoundProgress]:
    """Progress by round id, in three queries however many rounds there are."""
    progress = {round.pk: RoundProgress(units=round.unit_count - round.units_removed) for round in rounds}
    answered = Q(state=Assignment.State.ANSWERED, purpose=Assignment.Purpose.WORK)
    included = Q(enrolment__participant__exclusion="")
    counts = answered & included & Q(surplus=False)
    places = (
        Quota.objects.filter(round__in=progress)
        .values("round")
        .annotate(needed=Sum(F("places") + F("reserve")), waived=Sum("waived"))
    )
    people = (
        Enrolment.objects.filter(round__in=progress)
        .values("round")
        .annotate(
            participants=Count("id"),
            simulated=Count("id", filter=Q(participant__simulated=True)),
            ran_out=Count("finished"),
            working=Count("id", filter=Q(leased_until__gt=time.time())),
        )
    )
    answers = (
        Assignment.objects.filter(enrolment__round__in=progress)
        .values(round=F("enrolment__round"))
        .annotate(
            answered=Count("id", filter=counts),
            contributors=Count("enrolment", distinct=True, filter=counts),
            simulated_contributors=Count(
                "enrolment", distinct=True, filter=counts & Q(enrolment__participant__simulated=True)
            ),
            skipped=Count("id", filter=Q(state=Assignment.State.SKIPPED)),
            late=Count("id", filter=answered & included & Q(surplus=True)),
            excluded=Count("id", filter=answered & ~included),
        )
    )
    for row in (*places, *people, *answers):
        figures = progress[row["round"]]
        for name, count in row.items():
            if name != "round":
                setattr(figures, "surplus" if name == "late" else name, count)
    return progress
