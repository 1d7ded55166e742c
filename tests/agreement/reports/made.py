"""Reports to test, from files and from rounds of simulated participants."""

import io
import json
from random import Random

from django.core.management import call_command

from agreement.display.blocks import TableBlock
from agreement.display.outline import blocks
from studies.kinds.respondents import Respondent
from tests.agreement.stats.checks import check_report
from tests.support.clients import as_csv, ok


def analyze(*arguments):
    """What the command prints: its result and its progress."""
    out, err = io.StringIO(), io.StringIO()
    call_command("analyze", *map(str, arguments), stdout=out, stderr=err)
    return out.getvalue(), err.getvalue()


def analyzed(*arguments):
    return check_report(json.loads(analyze(*arguments, "--json")[0]))


def saved(path, rows):
    path.write_bytes(as_csv(rows))
    return path


def report_of(round, **options):
    """A report computed now, through the API."""
    round.researcher.result(round.act("report", **options))
    return ok(round.researcher.get(f"{round.path}report/"))


def answer(round, people, most=None, tokens=None):
    """Simulated people, each given as their attributes, answer an in-process round. Returns who joined."""
    from studies.simulation.actions import simulate_participant
    from tests.support.in_process import round_of

    model = round_of(round)
    return [
        simulate_participant(
            model,
            Respondent(Random(number), leaning=(-1) ** number * 0.8),
            most=most,
            attributes=attributes,
            token=tokens[number] if tokens else "",
        )
        for number, attributes in enumerate(people)
    ]


def find_table(report, wording, key):
    return {name: one for name, one in blocks(report, wording) if isinstance(one, TableBlock)}[key]


def page_path(round):
    return f"/{round.path}report/"
