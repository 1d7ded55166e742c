"""Letting surplus answers take the places that come free.

An answer's `surplus` is guarded by the lock on its quota, so the person who gave it need not be locked.
"""

from collections.abc import Sequence

from studies.db.cursor import Cursor, marks, write_cursor
from studies.models import Assignment, Round

AT_ONCE = 500
_OPENED = "CASE WHEN taken < places THEN 0 ELSE 1 END"
TAKE = f"""UPDATE studies_quota SET taken = taken + 1, places = places + {_OPENED}, reserve = reserve - {_OPENED}
           WHERE id = %s AND taken < places + reserve"""
"""Takes a free place of one quota, or else one of its reserve."""


def admit_surplus(cursor: Cursor, quotas: Sequence[int]) -> int:
    """Fill the free places of these locked quotas, oldest answer first. Returns how many answers now count.

    What arrived after its round had closed stays out until the round opens again.
    """
    admitted = 0
    for start in range(0, len(quotas), AT_ONCE):
        batch = quotas[start : start + AT_ONCE]
        for quota, assignment in cursor.rows(
            f"""SELECT q.id, a.id FROM studies_quota q
                JOIN studies_assignment a ON a.unit_id = q.unit_id AND a.surplus AND a.state = 'answered'
                JOIN studies_enrolment e ON e.id = a.enrolment_id AND e.pool = q.pool
                JOIN studies_participant p ON p.id = e.participant_id AND p.exclusion = ''
                JOIN studies_round r ON r.id = q.round_id
                JOIN studies_answer said ON said.assignment_id = a.id AND said.revision = a.revision
                WHERE q.id IN ({marks(batch)}) AND q.taken < q.places + q.reserve
                  AND (r.closed IS NULL OR said.created <= r.closed)
                ORDER BY said.id""",
            *batch,
        ):
            if cursor.run(TAKE, quota):
                admitted += cursor.run(
                    "UPDATE studies_assignment SET surplus = false WHERE id = %s", assignment
                )
    return admitted


def admit_surplus_on(cursor: Cursor, round: Round, units: Sequence[int]) -> None:
    """After a change of places that no participant made. It locks the quotas of these units."""
    if not units:
        return
    locked = cursor.rows(
        f"""SELECT q.id FROM studies_quota q WHERE q.unit_id IN ({marks(units)})
            ORDER BY q.position, q.id {cursor.lock("q")}""",
        *units,
    )
    if admit_surplus(cursor, [quota for (quota,) in locked]):
        # No enrolment is locked whose count of changes could grow, so the version makes reports stale.
        cursor.run("UPDATE studies_round SET version = version + 1 WHERE id = %s", round.pk)


def admit_all_surplus(round: Round) -> None:
    """Wherever the round has a free place, in short transactions."""
    surplus = Assignment.objects.filter(surplus=True, state=Assignment.State.ANSWERED, unit__round=round)
    units = sorted(set(surplus.values_list("unit", flat=True)))
    for start in range(0, len(units), AT_ONCE):
        with write_cursor() as cursor:
            admit_surplus_on(cursor, round, units[start : start + AT_ONCE])
