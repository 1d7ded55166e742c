"""Amounts of money, and the pay per hour that the median time implies."""

import time
from statistics import median

from django.db.models import Q, QuerySet
from typing_extensions import TypedDict

from crowd.models import Outcome, Visit
from studies.models import Enrolment, Round, Study
from studies.schema.recruitment import Pay

SIGNS = {"GBP": "£", "USD": "$", "EUR": "€"}
MIN_HOURLY_CENTS = {"GBP": 600, "USD": 800, "EUR": 700}


def decimal(cents: int) -> str:
    return f"{cents // 100}.{cents % 100:02}"


def money(cents: int, currency: str) -> str:
    return f"{SIGNS[currency]}{cents // 100:,}.{cents % 100:02}"


def owed_rewards(round: Round) -> QuerySet[Enrolment]:
    """Those who have answered in this round, or are about to."""
    return round.enrolments.filter(Q(done__gt=0) | Q(leased_until__gt=time.time()))


def budget_is_promised(enrolment: Enrolment, pay: Pay | None) -> bool:
    """Whether the round's budget of money has no reward left for this newcomer."""
    closing = enrolment.round.spec.closing
    if not (pay and closing and closing.cents) or enrolment.done or enrolment.cleared:
        return False
    return owed_rewards(enrolment.round).exclude(pk=enrolment.pk).count() >= closing.cents // pay.reward_cents


class Estimate(TypedDict):
    value: float | None
    low: float | None
    high: float | None
    n: int
    undefined: str | None


class HourlyPay(TypedDict):
    median_seconds: Estimate
    hourly_cents: Estimate
    min_hourly_cents: int | None
    underpaid: bool
    currency: str | None


def measure_pay(study: Study, pay: Pay | None) -> HourlyPay:
    """From joining to the end, for the real people who completed. Breaks and pauses count, as on Prolific."""
    visits = Visit.objects.filter(
        participant__study=study,
        participant__simulated=False,
        participant__exclusion="",
        outcome=Outcome.COMPLETED,
    )
    spans = visits.values_list("participant__created", "ended")
    seconds = _median(sorted(max(1.0, (end - start).total_seconds()) for start, end in spans if end))
    hourly: Estimate = {**seconds, "value": None, "low": None, "high": None}
    least = None
    if pay is None:
        hourly["undefined"] = "The document sets no reward."
    else:
        least = MIN_HOURLY_CENTS[pay.currency] if pay.min_hourly_cents is None else pay.min_hourly_cents
        hourly["value"], hourly["low"], hourly["high"] = (
            taken and int(pay.reward_cents * 3600 / taken)
            for taken in (seconds["value"], seconds["high"], seconds["low"])
        )
    return {
        "median_seconds": seconds,
        "hourly_cents": hourly,
        "min_hourly_cents": least,
        "underpaid": least is not None and hourly["value"] is not None and hourly["value"] < least,
        "currency": pay.currency if pay else None,
    }


def _median(ordered: list[float]) -> Estimate:
    """With the sign test's 95% interval, between two order statistics. Fewer than six values have none."""
    n = len(ordered)
    if not n:
        return {"value": None, "low": None, "high": None, "n": 0, "undefined": "Nobody has completed yet."}
    rank, ways, tail, limit = 0, 1, 1, 2**n
    while 40 * tail <= limit:
        ways, rank = ways * (n - rank) // (rank + 1), rank + 1
        tail += ways
    low, high = (ordered[rank - 1], ordered[-rank]) if rank else (None, None)
    return {"value": median(ordered), "low": low, "high": high, "n": n, "undefined": None}
