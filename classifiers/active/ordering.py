"""Changing the order in which a round's units are handed out, while people work.

Claiming goes by the quotas' positions, so units that nobody has touched trade theirs. Units keep their own.
"""

from collections.abc import Mapping
from itertools import islice
from random import Random

from studies.assignment.replanning import lock_quotas
from studies.db.cursor import Cursor, marks, write_cursor
from studies.models import Round


def is_held_out(round: Round, position: int) -> bool:
    """The round's units were shuffled, so those at these positions are a random sample in random order.

    They never move. No rhythm marks them, against which a hidden check could stand out.
    """
    learning = round.spec.active_learning
    return learning is not None and Random(f"{round.seed}|{position}|held out").random() < learning.hold_out


def bring_forward(round: Round, predicted: Mapping[int, str]) -> int:
    """Let these units, with the labels expected of them, be handed out next and in this order.

    Returns how many were placed. A unit or a position that someone holds or is just claiming is passed over.
    """
    with write_cursor() as cursor:
        # People search on from their cursors, so everyone is still to reach what lies beyond the furthest.
        [(start,)] = cursor.rows(
            "SELECT COALESCE(MAX(cursor), 0) FROM studies_enrolment WHERE round_id = %s", round.pk
        )
        ahead = (position for position in range(start, round.unit_count) if not is_held_out(round, position))
        slots = set(islice(ahead, len(predicted)))
        if not slots:
            return 0
        occupants = cursor.rows(
            f"""SELECT unit_id FROM studies_quota
                WHERE round_id = %s AND pool = %s AND taken < places AND position IN ({marks(slots)})""",
            round.pk,
            next(iter(round.pools)),
            *slots,
        )
        free_at = _untouched(cursor, round, [*predicted, *(unit for (unit,) in occupants)])
        there = {unit: position for unit, position in free_at.items() if position in slots}
        placed = dict(
            zip((unit for unit in predicted if unit in free_at), sorted(there.values()), strict=False)
        )
        filled = set(placed.values())
        displaced = [unit for unit, position in there.items() if position in filled and unit not in placed]
        vacated = [free_at[unit] for unit in placed if free_at[unit] not in filled]
        for unit, position in [*placed.items(), *zip(displaced, vacated, strict=True)]:
            cursor.run("UPDATE studies_quota SET position = %s WHERE unit_id = %s", position, unit)
            label = predicted[unit] if unit in placed else None
            cursor.run("UPDATE studies_unit SET predicted = %s WHERE id = %s", label, unit)
    return len(placed)


def _untouched(cursor: Cursor, round: Round, units: list[int]) -> dict[int, int]:
    """The positions of those that nobody has in any pool, and that nobody can claim until the commit."""
    locked = lock_quotas(cursor, units, len(round.pools))
    free = [unit for unit, quotas in locked.items() if not any(taken for _, taken, _ in quotas)]
    sql = f"SELECT unit_id, position FROM studies_quota WHERE unit_id IN ({marks(free)}) ORDER BY position"
    return dict(cursor.rows(sql, *free)) if free else {}
