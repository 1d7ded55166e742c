"""A participant's state in a round, as one request reads and writes it."""

from dataclasses import dataclass
from functools import lru_cache

from studies.documents.schema import RoundDocument
from studies.errors import Unauthenticated
from studies.models import Round
from studies.work.ledger import Ledger


@dataclass(slots=True)
class Seat:
    """An enrolment with what the work needs of its participant and round."""

    id: int
    pool: str
    cursor: int
    done: int
    changes: int
    leased_until: float | None
    participant_id: int
    study_id: int
    exclusion: str
    round_id: int
    join_code: str
    version: int
    instructions_version: int
    state: str
    building: bool
    unit_count: int
    seed: int

    @property
    def spec(self) -> RoundDocument:
        return _spec(self.join_code, self.version)


def lock_seats(ledger: Ledger, digest: str, *, or_none: bool = False) -> list[Seat]:
    """The seats of the participant with this token digest, the one entered last in front."""
    rows = ledger.rows(
        f"""SELECT e.id, e.pool, e.cursor, e.done, e.changes, e.leased_until, p.id, p.study_id, p.exclusion,
                   r.id, r.join_code, r.version, r.instructions_version, r.state, r.building, r.unit_count, r.seed
            FROM studies_participant p
            JOIN studies_enrolment e ON e.participant_id = p.id
            JOIN studies_round r ON r.id = e.round_id
            WHERE p.digest = %s ORDER BY e.entered DESC {ledger.lock("p, e")}""",
        digest,
    )
    if not rows and not or_none:
        raise unknown_token()
    return [Seat(*row) for row in rows]


def save_seat(ledger: Ledger, seat: Seat) -> None:
    ledger.run(
        "UPDATE studies_enrolment SET cursor = %s, done = %s, changes = %s, leased_until = %s WHERE id = %s",
        seat.cursor,
        seat.done,
        seat.changes,
        seat.leased_until,
        seat.id,
    )


def unknown_token() -> Unauthenticated:
    return Unauthenticated("This is no participant's token. Follow the round's link to get one.")


@lru_cache(maxsize=256)
def _spec(join_code: str, version: int) -> RoundDocument:
    return Round.objects.get(join_code=join_code).spec
