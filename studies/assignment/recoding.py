"""Answers that have been sent back to their authors. Only rounds that have sent some come here.

Such an assignment stays answered and keeps its place, so its answer counts until a new revision replaces it.
"""

from django.db.models import QuerySet
from pydantic_core import from_json

from studies.assignment.seats import Seat
from studies.db.cursor import Cursor
from studies.kinds.labels import without_retired
from studies.models import Assignment, Round
from studies.screens.presenting import Lease

# Where several browsers work as one person, none may see what another has answered.
_WAITING = """a.enrolment_id = %s AND a.recode IS NOT NULL AND a.state = 'answered' AND NOT EXISTS (
    SELECT 1 FROM studies_enrolment e JOIN studies_browser b ON b.participant_id = e.participant_id WHERE e.id = %s)"""


def recoding_leases(cursor: Cursor, seat: Seat, most: int) -> list[Lease]:
    """The first of this person's, each with the answer that it would replace."""
    if not seat.round.recoding:
        return []
    rows = cursor.rows(
        f"""SELECT a.id, u.items, u.thread, u.own_items, a.revision, said.value
            FROM studies_assignment a JOIN studies_unit u ON u.id = a.unit_id
            JOIN studies_answer said ON said.assignment_id = a.id AND said.revision = a.revision
            WHERE {_WAITING} ORDER BY a.id LIMIT %s""",
        seat.id,
        seat.id,
        most,
    )
    if (left := len(rows)) == most:
        [(left,)] = cursor.rows(
            f"SELECT COUNT(*) FROM studies_assignment a WHERE {_WAITING}", seat.id, seat.id
        )
    return [
        Lease(
            assignment,
            from_json(items),
            from_json(thread),
            own and from_json(own),
            recode={
                "revision": revision,
                "value": without_retired(seat.round.with_retired, from_json(value)),
                "left": left - place,
            },
        )
        for place, (assignment, items, thread, own, revision, value) in enumerate(rows)
    ]


def awaiting_recoding(round: Round) -> QuerySet[Assignment]:
    """Those of people whose work counts."""
    return Assignment.objects.filter(
        enrolment__in=round.enrolments.filter(participant__exclusion=""),
        recode__isnull=False,
        state=Assignment.State.ANSWERED,
    )
