"""Changing the order in which a round's units are handed out, while people work.

Claiming goes by the quotas' positions, so units that nobody has touched trade theirs. Units keep their own.
"""

from collections import Counter
from collections.abc import Mapping
from itertools import islice
from random import Random

from studies.models import Round
from studies.work.ledger import Ledger, marks, open_ledger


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
    with open_ledger() as ledger:
        # People search on from their cursors, so everyone is still to reach what lies beyond the furthest.
        [(start,)] = ledger.rows(
            "SELECT COALESCE(MAX(cursor), 0) FROM studies_enrolment WHERE round_id = %s", round.pk
        )
        ahead = (position for position in range(start, round.unit_count) if not is_held_out(round, position))
        slots = list(islice(ahead, len(predicted)))
        if not slots:
            return 0
        pools, free = list(round.pools), "q.taken < q.places AND q.taken = 0"
        there = _untouched(
            ledger,
            round,
            f"q.round_id = %s AND q.pool IN ({marks(pools)}) AND q.position IN ({marks(slots)}) AND {free}",
            [round.pk, *pools, *slots],
        )
        wanted = _untouched(ledger, round, f"q.unit_id IN ({marks(predicted)}) AND {free}", list(predicted))
        placed = dict(
            zip((unit for unit in predicted if unit in wanted), sorted(there.values()), strict=False)
        )
        filled = set(placed.values())
        displaced = [unit for unit, position in there.items() if position in filled and unit not in placed]
        vacated = [wanted[unit] for unit in placed if wanted[unit] not in filled]
        for unit, position in [*placed.items(), *zip(displaced, vacated, strict=True)]:
            ledger.run("UPDATE studies_quota SET position = %s WHERE unit_id = %s", position, unit)
            label = predicted[unit] if unit in placed else None
            ledger.run("UPDATE studies_unit SET predicted = %s WHERE id = %s", label, unit)
    return len(placed)


def _untouched(ledger: Ledger, round: Round, where: str, parameters: list[object]) -> dict[int, int]:
    """The positions of the units whose quotas, in every pool, meet the condition and could be locked at once."""
    rows = ledger.rows(
        f"""SELECT q.unit_id, q.position FROM studies_quota q WHERE {where}
            ORDER BY q.position {ledger.lock("q", wait=False)}""",
        *parameters,
    )
    return {unit: position for (unit, position), pools in Counter(rows).items() if pools == len(round.pools)}
