"""One request of a working participant: store what they said, and tell them what is next."""

from typing import Any

from studies.codes import digest_of
from studies.work.answers import Submission, record_answer
from studies.work.leases import Lease, allowance, expire_leases, others_hold_places, top_up
from studies.work.ledger import Ledger, open_ledger
from studies.work.screens import present_leases
from studies.work.seats import Seat, lock_seats, save_seat

Work = dict[str, Any]


def submit_answer(token: str, assignment: int, submission: Submission) -> Work:
    return _exchange(digest_of(token), (assignment, submission))


def next_work(token: str) -> Work:
    return _exchange(digest_of(token), None)


def _exchange(digest: str, answer: tuple[int, Submission] | None) -> Work:
    expire_leases(sparing=digest)
    with open_ledger() as ledger:
        seats = lock_seats(ledger, digest)
        if answer:
            record_answer(ledger, seats, *answer)
        seat, leases = seats[0], _offer(ledger, seats[0], wait=False)
    state = "working"
    if not leases:
        seat, leases, state = _look_everywhere(digest)
    return {
        "state": state,
        "assignments": present_leases(seat.study_id, seat.spec, seat.seed, leases),
        "round": {"slug": seat.spec.slug, "version": seat.version, "state": seat.state},
        "progress": {"done": seat.done, "total": seat.done if state == "finished" else allowance(seat)},
    }


def _look_everywhere(digest: str) -> tuple[Seat, list[Lease], str]:
    """Before sending someone away, wait for locked places too, and try their earlier rounds.

    This takes a transaction of its own, because waiting is safe only while no other place is locked.
    """
    with open_ledger() as ledger:
        seats = lock_seats(ledger, digest)
        waiting = None
        for seat in seats:
            # Asked first, because a place that is given back in between is then found by the claim.
            hope = _may_get_work(ledger, seat)
            if leases := _offer(ledger, seat, wait=True):
                return seat, leases, "working"
            waiting = waiting or (seat if hope else None)
    return waiting or seats[0], [], "waiting" if waiting else "finished"


def _offer(ledger: Ledger, seat: Seat, *, wait: bool) -> list[Lease]:
    if seat.state != "open" or seat.exclusion:
        return []
    leases = top_up(ledger, seat, wait=wait)
    save_seat(ledger, seat)
    return leases


def _may_get_work(ledger: Ledger, seat: Seat) -> bool:
    if seat.state == "closed" or seat.exclusion:
        return False
    return seat.state == "paused" or seat.building or others_hold_places(ledger, seat)
