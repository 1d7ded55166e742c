"""What one judgment takes, in time and in money."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

from django.db.models import Avg, Count, Value
from django.db.models.functions import Least

from crowd.recruitment.pay import MIN_HOURLY_CENTS
from planning.options import SHORTEST_SECONDS, Rates
from studies.kinds import ShownItem
from studies.models import Round
from studies.observations import counted_answers

CHARACTERS_PER_SECOND = 20
"""About 200 words a minute."""
DENSE = re.compile("[\u3040-\u30ff\u3400-\u9fff\uac00-\ud7a3]")
DENSE_WEIGHT = 3
"""A character of Chinese, Japanese or Korean is taken to say as much as this many letters."""
FEWEST_TIMED = 20
LONGEST_MILLISECONDS = 300_000
"""Beyond this, somebody was away."""
MOST_PILOTS = 3


@dataclass(frozen=True)
class Pace:
    seconds: float
    """Per unit."""
    origin: str
    """`given`, `pilot` or `rule_of_thumb`."""
    basis: str


@dataclass(frozen=True)
class Wage:
    hourly_cents: int
    currency: str
    min_hourly_cents: int
    basis: str
    reward_cents: int | None = None
    """The study's reward for one person."""

    def cents(self, seconds: float) -> int:
        return round(self.hourly_cents * seconds / 3600)

    def cost(self, seconds: float, people: int) -> int:
        """What to budget. Each person gets their whole reward, however quick the work is."""
        return max(self.cents(seconds), people * (self.reward_cents or 0))


def reading_seconds(*texts: str) -> float:
    dense = sum(len(DENSE.findall(text)) for text in texts if not text.isascii())
    return (sum(map(len, texts)) + dense * (DENSE_WEIGHT - 1)) / CHARACTERS_PER_SECOND


def unit_reading_seconds(items: Sequence[ShownItem], per_unit: float) -> float:
    total = sum(reading_seconds(item["text"], item.get("text2", "")) for item in items)
    return total / max(len(items), 1) * per_unit


def find_pace(round: Round, reading: float, rates: Rates) -> Pace:
    """Seconds per unit. `reading` is how long a unit's texts take to read."""
    if rates.seconds:
        return Pace(rates.seconds, "given", "as you entered it")
    for pilot in _pilots(round):
        timed = counted_answers(pilot).filter(assignment__enrolment__participant__simulated=False)
        found = timed.exclude(milliseconds=None).aggregate(
            count=Count("id"), mean=Avg(Least("milliseconds", Value(LONGEST_MILLISECONDS)))
        )
        if found["count"] >= FEWEST_TIMED:
            basis = f"the mean of {found['count']:,} timed answers in “{pilot.title}”"
            return Pace(max(found["mean"] / 1000, SHORTEST_SECONDS), "pilot", basis)
    once = sum(one.shape.traits.seconds for one in round.variables)
    deciding = once * round.kind.answers_per_unit(round.spec.settings)
    basis = f"a rule of thumb: reading 200 words a minute, and {deciding} s to answer"
    return Pace(reading + deciding, "rule_of_thumb", basis)


def find_wage(round: Round, rates: Rates) -> Wage:
    pay = round.study.spec.recruitment.pay
    currency = pay.currency if pay else "GBP"
    least = MIN_HOURLY_CENTS[currency] if not pay or pay.min_hourly_cents is None else pay.min_hourly_cents
    if rates.hourly_cents:
        hourly, basis = rates.hourly_cents, "as you entered it"
    elif pay and pay.minutes:
        hourly, basis = pay.reward_cents * 60 // pay.minutes, "from the study’s reward and minutes"
    else:
        hourly, basis = least or MIN_HOURLY_CENTS[currency], "the least that should be paid"
    return Wage(hourly, currency, least, basis, pay.reward_cents if pay else None)


def _pilots(round: Round) -> list[Round]:
    """Opened rounds of this kind: itself, then its original and copies, then the latest."""
    origin = round.spec.copy_of.round if round.spec.copy_of else None

    def nearness(other: Round) -> tuple[bool, bool]:
        copied = (other.document.get("copy_of") or {}).get("round")
        return other.pk != round.pk, other.slug != origin and copied != round.slug

    opened = round.study.rounds.exclude(opened=None).filter(imported=False).order_by("-opened")
    return sorted((other for other in opened if other.kind is round.kind), key=nearness)[:MOST_PILOTS]
