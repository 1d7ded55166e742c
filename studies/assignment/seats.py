"""A participant's state in a round, as one request reads and writes it."""

from dataclasses import dataclass
from functools import lru_cache
from typing import NamedTuple

from studies.assignment.order import order_of
from studies.db.cursor import Cursor
from studies.errors import Unauthenticated
from studies.kinds import UnitOrder
from studies.languages.phrases import Phrase
from studies.models import Enrolment, Round
from studies.schema.study import RoundDocument

WRITTEN = (
    "cleared",
    "finished",
    "cursor",
    "done",
    "checks",
    "repeats",
    "breaks",
    "resting_until",
    "changes",
    "leased_until",
    "waiting_since",
)
_SELECT = f"""
    SELECT e.id, e.pool, {", ".join(f"e.{column}" for column in WRITTEN)}, e.done_in_vain, p.study_id, p.exclusion,
           r.id, r.join_code, r.version, r.instructions_version, r.state, r.building, r.unit_count, r.seed,
           s.id, s.binding, s.total
    FROM studies_participant p
    JOIN studies_enrolment e ON e.participant_id = p.id
    JOIN studies_round r ON r.id = e.round_id
    LEFT JOIN studies_share s ON s.enrolment_id = e.id
    WHERE p.digest = %s ORDER BY e.entered DESC"""
_UPDATE = f"UPDATE studies_enrolment SET {', '.join(f'{column} = %s' for column in WRITTEN)} WHERE id = %s"


class Stretch(NamedTuple):
    """Where a pool's units lie among the round's positions."""

    start: int = 0
    stop: int = 0
    units: int = 0


@dataclass(slots=True)
class Seat:
    """An enrolment with what the work needs of its participant and round, in the order of the query."""

    id: int
    pool: str | None
    cleared: int
    finished: float | None
    cursor: int
    done: int
    checks: int
    repeats: int
    breaks: int
    resting_until: float
    changes: int
    leased_until: float | None
    waiting_since: float | None
    done_in_vain: int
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
    share: int | None
    bound: bool | None
    """They get nothing but what is allotted to their share."""
    share_total: int | None
    slipped: bool = False
    """This request missed a check, answered a repeat differently, or changed the evidence for an exclusion."""

    @property
    def spec(self) -> RoundDocument:
        return _round(self.join_code, self.version, self.unit_count).spec

    @property
    def round(self) -> Round:
        """A copy that many requests share, and none may change."""
        return _round(self.join_code, self.version, self.unit_count)

    @property
    def stretch(self) -> Stretch:
        return Stretch(*_round(self.join_code, self.version, self.unit_count).pools.get(self.pool, ()))

    @property
    def allowance(self) -> int:
        """The most ordinary units that this person can be asked about."""
        units = self.stretch.units + self.done_in_vain
        return min(units, self.spec.max_per_participant or units)

    @property
    def expected(self) -> int:
        """How many ordinary units to plan with, for their progress bar and their checks."""
        return min(self.allowance, self.share_total or 0) if self.bound else self.allowance

    @property
    def room(self) -> int:
        """How many more ordinary units this person may get, once they hold nothing."""
        return self.allowance - (self.done - self.checks - self.repeats)

    @property
    def order(self) -> UnitOrder:
        return order_of(_round(self.join_code, self.version, self.unit_count))

    def enrolment(self) -> Enrolment:
        enrolment = Enrolment.objects.select_related("participant", "round__study").get(pk=self.id)
        if enrolment.round.version == self.version:
            # Validating the document again would cost more than the query.
            enrolment.round.spec = self.spec
        return enrolment


def lock_seats(cursor: Cursor, digest: str, *, or_none: bool = False) -> list[Seat]:
    """The seats of the participant with this token digest, the one entered last in front."""
    rows = cursor.rows(f"{_SELECT} {cursor.lock('p, e')}", digest)
    if not rows and not or_none:
        raise unknown_token()
    return [Seat(*row) for row in rows]


def by_round(seats: list[Seat]) -> list[Seat]:
    """The order in which to change the places of several rounds, so that two transactions cannot deadlock."""
    return sorted(seats, key=lambda seat: seat.round_id)


def save_seat(cursor: Cursor, seat: Seat) -> None:
    cursor.run(_UPDATE, *(getattr(seat, column) for column in WRITTEN), seat.id)


def unknown_token() -> Unauthenticated:
    return Unauthenticated(
        Phrase.of("This is no participant's token. Follow the round's link to get one.", "browserUnknown")
    )


@lru_cache(maxsize=256)
def _round(join_code: str, version: int, unit_count: int) -> Round:
    """The round as of that edit and that many units, or later."""
    return Round.objects.get(join_code=join_code)
