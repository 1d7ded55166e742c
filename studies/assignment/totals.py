"""Sums over a round that read a row for each person, and none for an assignment or a quota.

The triggers of the migration `totals` keep the sums over those, in the transaction of every write.
"""

import time
from collections.abc import Collection
from typing import NamedTuple

from studies.db.cursor import marks, read
from studies.models import Participant


class PlaceTotals(NamedTuple):
    """Summed over a round's quotas."""

    open: int = 0
    reserve: int = 0
    waived: int = 0


class PeopleTotals(NamedTuple):
    """Those in a round who are alike in the first three fields, and what they have given."""

    round: int
    simulated: bool
    excluded: bool
    entered: int
    ran_out: int
    working: int
    placing: int
    """How many of them gave one of the `placed`."""
    placed: int
    """Judgments that are not surplus."""
    surplus: int
    skipped: int


class PoolTotals(NamedTuple):
    """The people of one pool. Whatever they do to its places changes one of these figures."""

    entered: int
    ran_out: int
    working: int
    holding: int
    """Those with leases, overdue ones included."""
    done: int
    changes: int


def total_places(rounds: Collection[int]) -> dict[int, PlaceTotals]:
    sql = f"""SELECT round_id, SUM(places), SUM(reserve), SUM(waived) FROM studies_round_totals
              WHERE round_id IN ({marks(rounds)}) GROUP BY round_id"""
    found = {pk: PlaceTotals(*map(int, sums)) for pk, *sums in (read(sql, list(rounds)) if rounds else ())}
    return dict.fromkeys(rounds, PlaceTotals()) | found


def total_people(rounds: Collection[int]) -> list[PeopleTotals]:
    sql = f"""
        SELECT round_id, simulated, excluded, COUNT(*), COUNT(finished), COUNT(*) FILTER (WHERE leased_until > %s),
               COUNT(*) FILTER (WHERE placed > 0), SUM(placed), SUM(surplus), SUM(skipped)
        FROM (SELECT e.round_id, e.participant_id, e.finished, e.leased_until,
                     SUM(t.placed) AS placed, SUM(t.surplus) AS surplus, SUM(t.skipped) AS skipped
              FROM studies_enrolment e LEFT JOIN studies_enrolment_totals t ON t.enrolment_id = e.id
              WHERE e.round_id IN ({marks(rounds)}) GROUP BY e.id) theirs
        JOIN (SELECT id, simulated, exclusion <> '' AS excluded FROM studies_participant WHERE exclusion <> %s) p
          ON p.id = participant_id
        GROUP BY round_id, simulated, excluded"""
    values = [time.time(), *rounds, Participant.A_MODEL]
    return [
        PeopleTotals(round, bool(simulated), bool(excluded), *(int(count or 0) for count in counts))
        for round, simulated, excluded, *counts in (read(sql, values) if rounds else ())
    ]


def total_by_enrolment(enrolments: Collection[int]) -> dict[int, tuple[int, int]]:
    """Each one's judgments and skips. Those with neither are left out."""
    sql = f"""SELECT enrolment_id, SUM(placed + surplus), SUM(skipped) FROM studies_enrolment_totals
              WHERE enrolment_id IN ({marks(enrolments)}) GROUP BY enrolment_id"""
    rows = read(sql, list(enrolments)) if enrolments else ()
    return {pk: (int(judgments), int(skips)) for pk, judgments, skips in rows}


def total_staff(round: int) -> dict[str | None, PoolTotals]:
    sql = """SELECT pool, COUNT(*), COUNT(finished), COUNT(*) FILTER (WHERE leased_until > %s), COUNT(leased_until),
                    SUM(done), SUM(changes)
             FROM studies_enrolment WHERE round_id = %s GROUP BY pool"""
    return {pool: PoolTotals(*counts) for pool, *counts in read(sql, [time.time(), round])}
