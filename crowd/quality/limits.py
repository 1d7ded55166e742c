"""Holding the evidence on a participant against the limits of the study document."""

import builtins
from collections.abc import Iterator
from math import ceil, exp, lgamma, log
from random import Random
from typing import NamedTuple

from crowd.quality.evidence import ErrorCount, Evidence
from studies.assignment.extras import checks_among
from studies.errors import Refusal
from studies.items.selection import select_items
from studies.models import Round

MIN_ANSWERS = 20
"""Speed and straight-lining say little over fewer answers."""
DOUBT = 0.001
"""While someone works, a share counts only if a person right at the limit would reach it this rarely."""
PLANNED_ITEMS = 1000


class Measure(NamedTuple):
    key: str
    """Names the tally in `Evidence` and, after `max_`, the limit in the document."""
    title: str
    flag: str
    words: str
    usual_limit: float
    """Beyond this a person is flagged, where the document sets no limit."""

    @property
    def counted(self) -> bool:
        """Whether its limit is a number of answers, and no share."""
        return self.key == "attention_failed"

    def shown(self, limit: float) -> str:
        return f"{limit:g}" if self.counted else f"{100 * limit:g}%"


MEASURES = (
    Measure("checks_wrong", "Checks wrong", "Checks wrong", "hidden checks wrong", 0.3),
    Measure("attention_failed", "Attention failed", "Inattentive", "attention checks failed", 1),
    Measure("inconsistent", "Repeats differ", "Inconsistent", "repeats answered differently", 0.4),
    Measure("too_fast", "Too fast", "Speeding", "answers too fast", 0.5),
    Measure("straight_lining", "Most alike", "Straight-lining", "picks in one screen position", 0.9),
)
SKIPPING = Measure("skipped", "Skipped", "Mostly skips", "screens skipped", 0.5)
"""It has no limit, because nobody has to read what upsets them."""


def limits_of(round: Round) -> dict[Measure, float]:
    """The limits that exclude. Giving one answer throughout can be an opinion, so that is never among them."""
    limits = {measure: getattr(round.spec.quality, f"max_{measure.key}") for measure in MEASURES}
    return {
        measure: limit
        for measure, limit in limits.items()
        if limit is not None and (measure.key != "straight_lining" or round.kind.shape.traits.compares_items)
    }


def flags_of(round: Round, evidence: Evidence) -> list[Measure]:
    """What a researcher should look at. A flag alone excludes nobody."""
    limits, flags = limits_of(round), []
    for measure in MEASURES:
        tally = getattr(evidence, measure.key)
        # Of a single attention check, one failure is all that there is to go by.
        usual = 0 if measure.counted and tally.of == 1 else measure.usual_limit
        excused = measure.key == "straight_lining" and evidence.broke_habit
        if not excused and _exceeds(round, measure, tally, limits.get(measure, usual)):
            flags.append(measure)
    # Skipping the little that one was given counts, and skipping two of three does not.
    if evidence.skipped > evidence.answered and (evidence.skipped > 2 or not evidence.answered):
        flags.append(SKIPPING)
    return flags


def check_limits(round: Round) -> None:
    """Refuse a limit that could never apply, so that nobody relies on it."""
    spec, quality = round.spec, round.spec.quality
    if quality.max_straight_lining is not None and not round.kind.shape.traits.compares_items:
        raise Refusal.at(
            "quality.max_straight_lining",
            "Only a best–worst round can limit the picks in one screen position. Elsewhere, giving the same "
            "answer throughout can be an opinion, and is no ground for exclusion. Remove that limit.",
        )
    if not (limits := limits_of(round)) or round.lacks_items:
        return
    units = _most_units(round)
    attention, others = checks_among(spec.checks, units)
    supply = {
        "checks_wrong": (others, "hidden check", "Add checks or show more of them"),
        "attention_failed": (attention, "attention check", "Add attention checks"),
        "inconsistent": (builtins.round(units * spec.repeats), "repeat", "Raise the share of repeats"),
        "too_fast": (units, "unit", "Give people more of them"),
        "straight_lining": (units, "unit", "Give people more of them"),
    }
    for measure, limit in limits.items():
        (most, what, remedy), needed = supply[measure.key], _needed(round, measure, limit)
        if most < needed:
            raise Refusal.at(
                f"quality.max_{measure.key}",
                f"Its limit on {measure.words} could never apply: it needs {needed} {what}{'s' * (needed > 1)} "
                f"per person, and nobody gets more than {most}. {remedy}, or remove the limit.",
            )


def exclusion_reason(round: Round, evidence: Evidence, final: bool) -> str:
    grounds = "; ".join(grounds_for_exclusion(round, evidence, final))
    return grounds and f"In “{round.title}”: {grounds}."


def grounds_for_exclusion(round: Round, evidence: Evidence, final: bool) -> Iterator[str]:
    for measure, limit in limits_of(round).items():
        tally = getattr(evidence, measure.key)
        if _exceeds(round, measure, tally, limit) and (
            final or measure.counted or _chance(tally, limit) < DOUBT
        ):
            yield f"{tally} {measure.words} (limit {measure.shown(limit)})"


def _exceeds(round: Round, measure: Measure, tally: ErrorCount, limit: float) -> bool:
    if tally.of < _needed(round, measure, limit):
        return False
    if measure.counted:
        return tally.count > limit
    # One slip of the finger is no pattern, however few the checks.
    return tally.count > 1 and tally.count / tally.of > limit


def _needed(round: Round, measure: Measure, limit: float) -> int:
    """How many answers a measure must rest on."""
    if measure.counted:
        return int(limit) + 1
    return round.spec.quality.min_evidence if measure.key in ("checks_wrong", "inconsistent") else MIN_ANSWERS


def _chance(tally: ErrorCount, rate: float) -> float:
    """The upper tail of the binomial distribution. SciPy stays out of the processes that serve annotators."""
    if rate == 0:
        return 0
    n = tally.of
    return sum(
        exp(lgamma(n + 1) - lgamma(k + 1) - lgamma(n - k + 1) + k * log(rate) + (n - k) * log(1 - rate))
        for k in range(tally.count, n + 1)
    )


def _most_units(round: Round) -> int:
    """The most ordinary units that one person can get, as far as a draft tells."""
    spec, items = round.spec, select_items(round)
    sample = items[:PLANNED_ITEMS]
    planned = len(round.kind.plan(spec.settings, sample, Random(0))) * len(items) // max(len(sample), 1)
    known = {check.items[0] for check in spec.checks.units if len(check.items) == 1} if spec.checks else ()
    units = ceil((planned - sum(item["id"] in known for item in items)) / spec.lists)
    return min(units, spec.max_per_participant or units)
