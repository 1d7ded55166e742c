"""How often the templates exclude or flag simulated people: python -m benchmarks.exclusions [PEOPLE]

Everybody answers through the real path, on a database of its own. A careful person slips on 2% of the screens
and corrects none of them.
"""

import os
import sys
from random import Random
from typing import Any

import django

SLIPS = 0.02
ROUNDS = {"tweet-stance": "label", "issue-opinions": "vote", "relatedness": "rate", "hate-speech": "rank"}
ITEMS = 4


def measure(template: str, slug: str, careful: bool, people: int) -> tuple[float, float]:
    """The shares of people who are excluded, and who are flagged without that."""
    from crowd.participants.queries import all_profiles
    from studies.answering.answers import Submission
    from studies.answering.exchange import next_work, submit_answer
    from studies.answering.joining import join_round
    from studies.builder.templates import template_named
    from studies.checks.expected import meets
    from studies.checks.units import KnownUnit, right_answer
    from studies.kinds.respondents import Respondent
    from studies.models import Assignment, Round
    from tests.support.in_process import researcher

    spec = next(one for one in template_named(template).document.rounds if one.slug == slug)
    alone = {"then": None, "quota": None, "judgments_per_unit": people, "max_per_participant": ITEMS}
    api = researcher("ada")
    opened = api.open(api.create(spec.model_dump(mode="json") | alone | {"seed": 1}, items=ITEMS), slug)
    round, rng = Round.objects.get(join_code=opened.code), Random(0)

    def answer(screen: dict[str, Any]) -> dict[str, Any]:
        value = round.kind.simulate(spec.settings, screen["items"], Respondent(rng, care=0))
        expected = Assignment.objects.values_list("unit__expected", flat=True).get(pk=screen["id"])
        if not (careful and expected):
            return value
        if rng.random() >= SLIPS:
            return right_answer(round, KnownUnit(screen["items"], expected), value)
        while meets(expected, value):
            value = round.kind.simulate(spec.settings, screen["items"], Respondent(rng, care=0))
        return value

    for _ in range(people):
        token = join_round(round).token
        work = next_work(token)
        while screens := work["assignments"]:
            work = submit_answer(
                token, screens[0]["id"], Submission(value=answer(screens[0]), milliseconds=4000)
            )
    profiles = list(all_profiles(round.study, round.study.participants.all()))
    excluded = sum(bool(one.participant.exclusion) for one in profiles)
    flagged = sum(one.flagged and not one.participant.exclusion for one in profiles)
    return excluded / people, flagged / people


def main() -> None:
    people = int(sys.argv[1]) if sys.argv[1:] else 500
    os.environ["DJANGO_SETTINGS_MODULE"] = "tests.settings"
    os.environ.pop("DATABASE_URL", None)
    django.setup()
    from django.conf import settings
    from django.core.management import call_command

    settings.ALLOWED_HOSTS = ["testserver"]
    call_command("migrate", verbosity=0)
    print("| Template | Careful: excluded | Careful: flagged | Random: excluded | Random: flagged |")
    for template, slug in ROUNDS.items():
        shares = [share for careful in (True, False) for share in measure(template, slug, careful, people)]
        print(f"| `{template}` | {' | '.join(f'{share:.1%}' for share in shares)} |", flush=True)


if __name__ == "__main__":
    main()
