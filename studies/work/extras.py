"""Hidden checks and repeats: when each falls due among a person's ordinary units, and which unit it is."""

from math import ceil, inf
from random import Random

from studies.work.ledger import Ledger
from studies.work.seats import Seat

REPEAT_WINDOW = 50


def planned_checks(seat: Seat) -> int:
    checks = seat.spec.checks
    return min(len(checks.units), ceil(seat.allowance * checks.share)) if checks else 0


def planned_repeats(seat: Seat) -> int:
    return round(seat.allowance * seat.spec.repeats)


def next_check(seat: Seat) -> float:
    """After how many ordinary units the next check is due."""
    checks = seat.spec.checks
    return _due(seat, "check", seat.checks, planned_checks(seat), checks.share) if checks else inf


def next_repeat(seat: Seat) -> float:
    return _due(seat, "repeat", seat.repeats, planned_repeats(seat), seat.spec.repeats)


def lease_check(ledger: Ledger, seat: Seat) -> None:
    count = len(seat.spec.checks.units) if seat.spec.checks else 0
    number = Random(f"{seat.seed}|{seat.id}|checks").sample(range(1, count + 1), count)[seat.checks]
    [(unit,)] = ledger.rows(
        "SELECT id FROM studies_unit WHERE round_id = %s AND position = %s", seat.round_id, -number
    )
    _lease(ledger, seat, unit, "check")
    seat.checks += 1


def lease_repeat(ledger: Ledger, seat: Seat) -> bool:
    """Repeat one of the older among their recent answers. False if they have none to repeat yet."""
    recent = ledger.rows(
        """SELECT a.unit_id FROM studies_assignment a
           WHERE a.enrolment_id = %s AND a.state = 'answered' AND a.purpose = 'work'
             AND (SELECT 1 FROM studies_assignment again WHERE again.enrolment_id = a.enrolment_id
                  AND again.unit_id = a.unit_id AND again.purpose = 'repeat') IS NULL
           ORDER BY a.id DESC LIMIT %s""",
        seat.id,
        REPEAT_WINDOW,
    )
    if recent:
        (unit,) = Random(f"{seat.seed}|{seat.id}|{seat.repeats}").choice(recent[len(recent) // 2 :])
        _lease(ledger, seat, unit, "repeat")
        seat.repeats += 1
    return bool(recent)


def _due(seat: Seat, purpose: str, given: int, planned: int, share: float) -> float:
    """One falls at a random point of each stretch, so that people cannot count towards it."""
    if given >= planned:
        return inf
    stretch = min(1 / share, seat.allowance / planned)
    return 1 + int((given + Random(f"{seat.seed}|{seat.id}|{purpose}|{given}").random()) * stretch)


def _lease(ledger: Ledger, seat: Seat, unit: int, purpose: str) -> None:
    ledger.run(
        """INSERT INTO studies_assignment (enrolment_id, unit_id, purpose, state, surplus)
           VALUES (%s, %s, %s, 'leased', false)""",
        seat.id,
        unit,
        purpose,
    )
