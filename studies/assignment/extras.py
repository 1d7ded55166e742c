"""Hidden checks and repeats: when each falls due among a person's ordinary units, and which unit it is."""

from math import ceil, inf
from random import Random

from studies.assignment.seats import Seat
from studies.db.cursor import Cursor
from studies.schema.arrangement import Checks

REPEAT_WINDOW = 50
MET_BY_ALL = 2
"""Attention checks that everybody who works meets, however few units they get."""


def checks_among(checks: Checks | None, units: int) -> tuple[int, int]:
    """How many attention checks, and how many others, go with so many units. Neither crowds out the other."""
    if checks is None or not units:
        return 0, 0
    attention, share = sum(check.attention for check in checks.units), ceil(units * checks.share)
    return min(attention, max(MET_BY_ALL, share)), min(len(checks.units) - attention, share)


def planned_checks(seat: Seat) -> int:
    return sum(checks_among(seat.spec.checks, seat.expected))


def owes_attention_check(seat: Seat) -> bool:
    """Whether one that everybody meets is still to come. They are the first of a person's checks."""
    return seat.checks < min(MET_BY_ALL, checks_among(seat.spec.checks, seat.expected)[0])


def planned_repeats(seat: Seat) -> int:
    return round(seat.expected * seat.spec.repeats)


def next_check(seat: Seat) -> float:
    """After how many ordinary units the next check is due."""
    checks = seat.spec.checks
    return _due(seat, "check", seat.checks, planned_checks(seat), checks.share) if checks else inf


def next_repeat(seat: Seat) -> float:
    return _due(seat, "repeat", seat.repeats, planned_repeats(seat), seat.spec.repeats)


def lease_check(cursor: Cursor, seat: Seat) -> None:
    # The plan moves when the round takes in items or its limit per person is edited.
    unmet = cursor.rows(
        """SELECT -u.position, u.id FROM studies_unit u WHERE u.round_id = %s AND u.position < 0
           AND (SELECT 1 FROM studies_assignment a WHERE a.enrolment_id = %s AND a.unit_id = u.id
                AND a.purpose = 'check') IS NULL""",
        seat.round_id,
        seat.id,
    )
    units = {row[0]: row[1] for row in unmet}
    unit = next(units[number] for number in _check_order(seat) if number in units)
    _lease(cursor, seat, unit, "check")
    seat.checks += 1


def lease_repeat(cursor: Cursor, seat: Seat) -> bool:
    """Repeat one of the older among their recent answers. False if they have none to repeat yet."""
    recent = cursor.rows(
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
        _lease(cursor, seat, unit, "repeat")
        seat.repeats += 1
    return bool(recent)


def _check_order(seat: Seat) -> list[int]:
    """The numbers of the checks that are planned for this person, in the order in which they meet them."""
    checks = seat.spec.checks.units if seat.spec.checks else []
    rng = Random(f"{seat.seed}|{seat.id}|checks")
    shuffled = rng.sample(range(1, len(checks) + 1), len(checks))
    most_attention, most_others = checks_among(seat.spec.checks, seat.expected)
    attention = [number for number in shuffled if checks[number - 1].attention][:most_attention]
    others = [number for number in shuffled if not checks[number - 1].attention][:most_others]
    later = attention[MET_BY_ALL:] + others
    return attention[:MET_BY_ALL] + rng.sample(later, len(later))


def _due(seat: Seat, purpose: str, given: int, planned: int, share: float) -> float:
    """One falls at a random point of each stretch, so that people cannot count towards it."""
    if given >= planned:
        return inf
    stretch = min(1 / share, seat.expected / planned)
    return 1 + int((given + Random(f"{seat.seed}|{seat.id}|{purpose}|{given}").random()) * stretch)


def _lease(cursor: Cursor, seat: Seat, unit: int, purpose: str) -> None:
    cursor.run(
        """INSERT INTO studies_assignment (enrolment_id, unit_id, purpose, state, surplus)
           VALUES (%s, %s, %s, 'leased', false)""",
        seat.id,
        unit,
        purpose,
    )
