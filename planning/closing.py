"""Rounds that close by themselves, at a reliability or a budget."""

import time
from collections import Counter
from datetime import timedelta
from statistics import harmonic_mean
from typing import Any

from django.db import transaction

from agreement.display.words import counted
from agreement.models import Report
from agreement.reports.queries import find_report
from crowd.recruitment.pay import money, owed_rewards
from planning.words import PANEL_ALPHA, mid_sentence, reliability_name
from studies.assignment.recoding import awaiting_recoding
from studies.jobs import logging_failures
from studies.models import Participant, Round
from studies.observations import blind_answers
from studies.rounds.actions import close_round
from studies.rounds.progress import measure_progress
from studies.schema.closing import Closing

FEWEST_ITEMS = 10

_fell_short: dict[int, tuple[object, int]] = {}
"""By round, the last report and version that did not close it, which need not be read again."""


def close_due_rounds() -> None:
    for round in Round.objects.filter(state=Round.State.OPEN, document__closing__has_key="min_judgments"):
        with logging_failures("check the closing rule", round=round.pk):
            close_if_due(round)


def close_if_due(round: Round) -> bool:
    rule = round.spec.closing
    due = rule and (_by_judgments(round, rule) or _by_money(round, rule) or _by_reliability(round, rule))
    if not due:
        return False
    with transaction.atomic():
        # The researcher may have raised the limit, or paused the round, while it was being looked at.
        same = Round.objects.filter(pk=round.pk, state=Round.State.OPEN, version=round.version)
        if not same.select_for_update(no_key=True).values_list("pk").first():
            return False
        close_round(round, due)
    return True


def describe_rule(round: Round) -> str:
    """When the round will close by itself, or nothing if it will not."""
    rule, pay = round.spec.closing, round.study.spec.recruitment.pay
    limits = rule and [
        rule.reliability and f"a reliability of {rule.reliability:g} (the lower end of its interval)",
        rule.judgments and counted(rule.judgments, "judgment"),
        rule.cents and pay and f"{money(rule.cents, pay.currency)} in rewards",
    ]
    return " or ".join(limit for limit in limits or () if limit)


def _record(rule: str, limit: float, reached: Any, reason: str) -> dict[str, Any]:
    return {
        "rule": rule,
        "limit": limit,
        "reached": reached,
        "reason": f"The round closed by itself {reason}.",
    }


def _by_judgments(round: Round, rule: Closing) -> dict[str, Any] | None:
    if not rule.judgments or (given := measure_progress([round])[round.pk].answered) < rule.judgments:
        return None
    return _record(
        "judgments", rule.judgments, given, f"at its budget of {counted(rule.judgments, 'judgment')}"
    )


def _by_money(round: Round, rule: Closing) -> dict[str, Any] | None:
    """The way in admits no more people than the budget pays, and those are left to finish."""
    if not rule.cents or not (pay := round.study.spec.recruitment.pay):
        return None
    spent = owed_rewards(round).count() * pay.reward_cents
    at_work = round.enrolments.filter(leased_until__gt=time.time())
    if spent + pay.reward_cents <= rule.cents or at_work.exists():
        return None
    budget, rewards = (money(cents, pay.currency) for cents in (rule.cents, spent))
    return _record("cents", rule.cents, spent, f"at its budget of {budget}, with {rewards} owed in rewards")


def _by_reliability(round: Round, rule: Closing) -> dict[str, Any] | None:
    """Goes by the stored report, so that the figure which closes a round is one that its researcher can see."""
    report = find_report(round) if rule.reliability else None
    if not rule.reliability or report is None or _fell_short.get(round.pk) == (report.created, round.version):
        return None
    counts, figure = report.summary["counts"], report.summary["figure"]
    enough = (
        not round.building
        and figure
        and figure["low"] is not None
        and figure["n"] >= FEWEST_ITEMS
        and counts["judgments"] >= rule.min_judgments
        and (counts["annotators"] or 0) >= rule.min_participants
    )
    found = _reliability(report) if enough else None
    if not found or found["low"] < rule.reliability or found["coverage"] < rule.min_coverage:
        _fell_short[round.pk] = (report.created, round.version)
        return None
    if awaiting_recoding(round).exists():
        return None
    # Since the report, answers may have stopped counting.
    still = blind_answers(round, surplus=report.options["surplus"]).count()
    if still < counts["judgments"] or _excluded_since(report):
        return None
    reason = (
        f"at its target reliability of {rule.reliability:g}: after {counted(counts['judgments'], 'judgment')}, "
        f"{mid_sentence(reliability_name(found['measure']))} was {found['value']:.2f}, with a lower bound of "
        f"{found['low']:.2f}"
    )
    if found["measure"] == PANEL_ALPHA:
        reason += (
            f" (Krippendorff’s α stepped up by Spearman–Brown to {found['per_item']:.1f} judgments per item)"
        )
    return _record("reliability", rule.reliability, found | {"judgments": counts["judgments"]}, reason)


def _reliability(report: Report) -> dict[str, Any] | None:
    from agreement.stats.reliability.split_half import WELL_JUDGED, step_up
    from agreement.stats.verdict import measure_of_all_items, repeat_of

    figure, measure = report.summary["figure"], report.summary["verdict"]["measure"]
    result = report.result
    if measure == WELL_JUDGED:
        # The items that the verdict leaves out are the ones that need the round to stay open.
        measure = measure_of_all_items(result["measures"])
        figure = result["measures"][measure]
    given = Counter({row["item"]: row["judgments"] for row in result["items"]})
    units = report.round.units.filter(position__gte=0).values_list("items", flat=True)
    depths = [given[item] for item in {item for unit in units.iterator(5000) for item in unit}]
    if not any(depths):
        return None
    found = {"coverage": sum(depth > 1 for depth in depths) / len(depths)}
    if measure == "krippendorff_alpha":
        depth = harmonic_mean([depth for depth in depths if depth])
        ends = {end: float(step_up(figure[end], depth)) for end in ("value", "low")}
        return found | ends | {"measure": PANEL_ALPHA, "per_item": depth}
    low = figure["low"] if measure in ("model_reliability", "masi_alpha") else repeat_of(figure)["low"]
    return found | {"measure": measure, "value": figure["value"], "low": low}


def _excluded_since(report: Report) -> bool:
    people = blind_answers(report.round, excluded=True).exclude(
        assignment__enrolment__participant__exclusion=""
    )
    now = set(people.values_list("assignment__enrolment__participant__pseudonym", flat=True).distinct())
    # A report names no model, so one that was declared before it began is left out already.
    models = report.round.study.participants.filter(exclusion=Participant.A_MODEL).exclude(
        rulings__created__gte=report.created - timedelta(seconds=report.seconds)
    )
    return not now <= {
        *(one["annotator"] for one in report.exclusions),
        *models.values_list("pseudonym", flat=True),
    }
