"""The link that a researcher will share: what it says about a person, and what the round needs it to say."""

import re
from collections.abc import Mapping
from urllib.parse import parse_qsl, urlsplit

from crowd.prolific.terms import ENTRY
from crowd.recruitment.actions import invite_annotators, personal_link
from crowd.recruitment.arrivals import unasked_attributes
from studies.models import Round


def missing_attributes(round: Round) -> list[str]:
    """Those of them that the links do not give either, so that everybody would be turned away."""
    carried = round.study.spec.recruitment.link_attributes
    return [name for name in unasked_attributes(round) if name not in carried]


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
