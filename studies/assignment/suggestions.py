"""A classifier's suggestions on annotators' screens. Only rounds that ask for them come here.

What an assignment shows is settled once, when it is leased, so the mark on its answer is what the person saw.
"""

from random import Random

from studies.assignment.seats import Seat
from studies.db.cursor import Cursor
from studies.models import Round

NEIGHBOURS = 5


def settle_suggestions(cursor: Cursor, seat: Seat) -> dict[int, str]:
    """By assignment that the person holds, the label that it suggests. Empty means none."""
    held = cursor.rows(
        """SELECT a.id, a.purpose, a.unit_id, a.suggestion, u.predicted
           FROM studies_assignment a JOIN studies_unit u ON u.id = a.unit_id
           WHERE a.enrolment_id = %s AND a.state = 'leased'""",
        seat.id,
    )
    shown, retired = {}, _retired(seat.round)
    for assignment, purpose, unit, label, predicted in sorted(held, key=lambda row: row[1] != "work"):
        if label is None:
            if purpose == "repeat":
                predicted = _first_showing(cursor, seat, unit)
            elif purpose == "check" and not _neighbour_has_one(cursor, seat, assignment):
                predicted = None
            label = "" if predicted in retired else predicted or ""
            cursor.run("UPDATE studies_assignment SET suggestion = %s WHERE id = %s", label, assignment)
        shown[assignment] = label
    return shown


def _retired(round: Round) -> set[str]:
    """The classifier goes on learning these from earlier answers, though nobody can choose them."""
    return next((one.retired for one in round.with_retired if one.key == round.variables[0].key), set())


def _first_showing(cursor: Cursor, seat: Seat, unit: int) -> str | None:
    sql = "SELECT suggestion FROM studies_assignment WHERE enrolment_id = %s AND unit_id = %s AND purpose = 'work'"
    return cursor.rows(sql, seat.id, unit)[0][0]


def _neighbour_has_one(cursor: Cursor, seat: Seat, assignment: int) -> bool:
    """A check has a suggestion as often as the units around it do, or having none would give it away."""
    for state in ("leased", "answered"):
        if recent := cursor.rows(
            """SELECT suggestion FROM studies_assignment
               WHERE enrolment_id = %s AND state = %s AND purpose = 'work' ORDER BY id DESC LIMIT %s""",
            seat.id,
            state,
            NEIGHBOURS,
        ):
            return bool(Random(f"{seat.seed}|{assignment}|suggestion").choice(recent)[0])
    return False
