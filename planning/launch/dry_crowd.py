"""The people of a dry run. Each follows the first round's link, and goes wherever a real person would be led."""

import re
from collections import Counter
from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from itertools import count
from urllib.parse import parse_qsl, urlsplit

from django.db.models import F, Min, Sum

from crowd.prolific.terms import ENTRY
from crowd.recruitment.actions import invite_annotators, personal_link
from studies.answering.admission import admission
from studies.answering.exchange import next_work
from studies.assignment.pools import Pool
from studies.errors import Refusal
from studies.kinds.respondents import Respondent
from studies.models import Round
from studies.simulation.actions import crowd_member, give_answers, leave

UNITS_AT_A_TIME = 20
MOST_IN_VAIN = 5
"""After so many people in a row who filled no place for their group, it is given up."""


def fill_rounds(rounds: Sequence[Round], seed: int, answered: Callable[[int], None]) -> list[str]:
    """Send people of the groups that are wanted until no place is left that they can fill.

    `answered` is told of every few screens, while no transaction is open. Returns what each person was told
    who was turned away.
    """
    numbers, refusals = count(), []
    for round in rounds:
        in_vain = Counter[str]()
        while wanted := [group for group in _groups_with_places(round) if in_vain[group] < MOST_IN_VAIN]:
            for group in wanted:
                number, before = next(numbers), _taken(round)
                person = replace(crowd_member(number, seed), attributes=_groups(rounds, round, group))
                try:
                    _take_part(rounds, number, person, answered)
                except Refusal as refusal:
                    refusals.append(str(refusal))
                in_vain[group] = 0 if _taken(round) > before else in_vain[group] + 1
    return refusals


def _groups_with_places(round: Round) -> list[str]:
    free = round.quotas.filter(taken__lt=F("places")).values_list("pool").annotate(Min("position"))
    return sorted({Pool.parse(pool).stratum for pool, _ in free})


def _taken(round: Round) -> int:
    return round.quotas.aggregate(taken=Sum("taken", default=0))["taken"]


def _groups(rounds: Sequence[Round], short: Round, group: str) -> Mapping[str, str]:
    """By attribute: the group of which one round is short, and one that each other round has places for."""
    groups = {
        round.spec.quota.attribute: next(iter(_groups_with_places(round) or round.spec.quota.counts))
        for round in reversed(rounds)
        if round.spec.quota
    }
    return groups | ({short.spec.quota.attribute: group} if short.spec.quota else {})


def _take_part(
    rounds: Sequence[Round], number: int, person: Respondent, answered: Callable[[int], None]
) -> None:
    by_slug = {round.slug: round for round in rounds}
    joined = admission().admit(rounds[0], link_parameters(rounds[0], number, person.attributes), "")
    try:
        work = next_work(joined.token)
        while work["state"] in ("step", "working"):
            work, given = give_answers(by_slug[work["round"]["slug"]], joined, person, work, UNITS_AT_A_TIME)
            answered(given)
    finally:
        leave(joined)


def link_parameters(round: Round, number: int, groups: Mapping[str, str]) -> dict[str, str]:
    """What the link of a simulated person carries, who is in these groups and passes the screening.

    By invitation, this invites them, so it is for a dry run's copy of the study.
    """
    plan, person = round.study.spec, f"simulated{number}"
    recruitment = plan.recruitment
    passing = {
        rule.attribute: rule.allow[0] if rule.allow else f"{rule.max if rule.min is None else rule.min:.15g}"
        for rule in plan.screening
    }
    known = {**passing, **groups}
    parameters = {name: known[name] for name in recruitment.link_attributes if name in known}
    link = ""
    if recruitment.source == "invitation":
        [recruit] = invite_annotators(round.study, [person])
        link = personal_link(recruit, round.join_code) or ""
    elif recruitment.source == "prolific":
        link = re.sub(r"\{\{%\w+%\}\}", person, ENTRY)
    elif recruitment.source == "platform":
        names = filter(None, (recruitment.id_parameter, recruitment.session_parameter))
        parameters |= dict.fromkeys(names, person)
    return parameters | dict(parse_qsl(urlsplit(link).query))
