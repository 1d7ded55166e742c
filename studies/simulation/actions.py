"""Filling a round with simulated participants, through the same path as real ones."""

from collections.abc import Mapping
from random import Random
from typing import Any

from studies.answering.admission import Joined, admission
from studies.answering.answers import Submission
from studies.answering.exchange import Reply, next_work, submit_answer
from studies.answering.joining import join_round
from studies.assignment.leases import end_leases
from studies.assignment.seats import lock_seats
from studies.checks.expected import Expected
from studies.checks.units import KnownUnit, right_answer
from studies.db.cursor import write_cursor
from studies.kinds.labels import as_offered
from studies.kinds.respondents import Respondent
from studies.models import Assignment, Enrolment, Round

Truths = Mapping[str, Mapping[str, Any]]


def crowd_member(number: int, seed: int = 0, truths: Truths | None = None) -> Respondent:
    """Somebody careful but not flawless. Even and odd numbers stand on opposite sides of the debate."""
    rng = Random(number + (seed << 32))
    side = 0.6 if number % 2 == 0 else -0.6
    return Respondent(rng, rng.uniform(0.85, 0.98), rng.gauss(side, 0.25), truths or {})


def simulate_participant(
    round: Round,
    respondent: Respondent,
    *,
    most: int | None = None,
    attributes: Mapping[str, str] | None = None,
    token: str = "",
) -> Joined:
    """Let one person, marked as simulated, answer up to `most` units. A token brings back an earlier one."""
    joined = join_round(round, attributes, token, simulated=True)
    give_answers(round, joined, respondent, next_work(joined.token), most)
    leave(joined)
    return joined


def give_answers(
    round: Round, joined: Joined, respondent: Respondent, work: Reply, most: int | None
) -> tuple[Reply, int]:
    """Go on from this reply for up to `most` units of this round. Returns the last reply, and their number."""
    work, given = pass_steps(round, joined, work, respondent), 0
    settings = as_offered(round.spec.settings)
    while work["assignments"] and work["round"]["slug"] == round.slug and given != most:
        assignment = work["assignments"][0]
        value = round.kind.simulate(settings, assignment["items"], respondent)
        if (expected := _expected(round, assignment["id"])) and respondent.careful():
            value = right_answer(round, KnownUnit(assignment["items"], expected), value)
        submission = Submission(value=value, milliseconds=respondent.rng.lognormvariate(8.5, 0.4))
        work = submit_answer(joined.token, assignment["id"], submission)
        work, given = pass_steps(round, joined, work, respondent), given + 1
    return work, given


def leave(joined: Joined) -> None:
    with write_cursor() as cursor:
        for seat in lock_seats(cursor, joined.participant.digest):
            end_leases(cursor, seat)


def pass_steps(round: Round, joined: Joined, work: Reply, respondent: Respondent) -> Reply:
    """Go through whatever steps of this round come next. A simulated participant needs no break."""
    while work["state"] == "step" and work["round"]["slug"] == round.slug:
        if work["step"]["type"] == "break":
            Enrolment.objects.filter(participant=joined.participant, round=round).update(resting_until=0)
        else:
            admission().simulate_step(round, joined.token, work["step"], respondent)
        work = next_work(joined.token)
    return work


def _expected(round: Round, assignment: int) -> Expected | None:
    """What a hidden check asks for, which is as plain to a careful simulated person as to a real one."""
    if round.spec.checks is None:
        return None
    return Assignment.objects.values_list("unit__expected", flat=True).get(pk=assignment)
