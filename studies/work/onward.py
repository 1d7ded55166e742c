"""What comes next for someone who holds no unit: a step, a break, a wait, another round, or the end."""

import time
from math import ceil

from django.templatetags.static import static

from studies.models import Round
from studies.work.dealing import deal
from studies.work.doors import PASSED_OVER, Halt, doors
from studies.work.joining import enrol
from studies.work.leases import block_end, end_leases, others_hold_places, screens_in_all, top_up
from studies.work.ledger import Ledger, open_ledger
from studies.work.screens import Lease
from studies.work.seats import Seat, lock_seats, save_seat

WAITING = Halt("waiting")


class Moved(Exception):
    """The participant's rows were changed behind their seats, which must be read again."""


def may_work(seat: Seat) -> bool:
    return (
        seat.state == "open"
        and not seat.exclusion
        and seat.cleared == seat.version
        and seat.resting_until <= time.time()
    )


def find_next(digest: str, judging: int | None = None) -> tuple[Seat, list[Lease], Halt | None]:
    """Go through the person's rounds, the last entered first. `judging` is an enrolment that has just slipped.

    This takes transactions of its own, because waiting for a place is safe only while no other is locked.
    """
    if judging:
        with open_ledger() as ledger:
            for seat in lock_seats(ledger, digest):
                if seat.id == judging:
                    doors().judge(seat.enrolment())
    while True:
        with open_ledger() as ledger:
            seats = lock_seats(ledger, digest)
            try:
                return _among(ledger, seats)
            except Moved:
                continue


def _among(ledger: Ledger, seats: list[Seat]) -> tuple[Seat, list[Lease], Halt | None]:
    waiting = None
    for seat in seats:
        leases, halt = ([], None) if seat.exclusion else _in_round(ledger, seat)
        if leases or (halt and halt != WAITING):
            return seat, leases, halt
        if halt:
            waiting = waiting or seat
        elif not seat.exclusion:
            _finish(ledger, seat, entered={other.spec.slug for other in seats})
    if waiting:
        return waiting, [], WAITING
    return seats[0], [], doors().way_out(seats[0].enrolment())


def _in_round(ledger: Ledger, seat: Seat) -> tuple[list[Lease], Halt | None]:
    """Neither leases nor a halt: the person is through with this round."""
    if seat.state != "open":
        return [], WAITING if seat.state == "paused" and seat.finished is None else None
    if seat.cleared != seat.version:
        enrolment = seat.enrolment()
        halt = doors().way_in(enrolment) or (None if deal(enrolment) else WAITING)
        if halt:
            seat.pool = enrolment.pool
            return [], None if halt == PASSED_OVER else halt
        enrolment.cleared = seat.version
        enrolment.save(update_fields=["cleared"])
        raise Moved
    if halt := _rest(ledger, seat):
        return [], halt
    # Asked before the claim, which then finds any place that was given back in between.
    hope = seat.building or others_hold_places(ledger, seat)
    leases = top_up(ledger, seat) or top_up(ledger, seat, wait=True)
    save_seat(ledger, seat)
    return leases, WAITING if hope and not leases else None


def _rest(ledger: Ledger, seat: Seat) -> Halt | None:
    blocks, now = seat.spec.blocks, time.time()
    if blocks and block_end(seat) <= seat.done < screens_in_all(seat):
        seat.breaks = seat.done // blocks.size
        seat.resting_until = now + blocks.break_seconds
        seat.leased_until = seat.resting_until + seat.spec.lease_seconds
        save_seat(ledger, seat)
    if not blocks or seat.resting_until <= now:
        return None
    step = {
        "type": "break",
        "module": static("standpoint/steps/break.js"),
        "seconds": ceil(seat.resting_until - now),
        "block": seat.breaks,
        "blocks": ceil(screens_in_all(seat) / blocks.size),
    }
    return Halt("step", {"step": step})


def _finish(ledger: Ledger, seat: Seat, entered: set[str]) -> None:
    if seat.finished is None:
        seat.finished = time.time()
        end_leases(ledger, seat)
        doors().judge(seat.enrolment())
        raise Moved
    slug = seat.spec.then
    if slug and slug not in entered:
        enrol(seat.enrolment().participant, Round.objects.get(study=seat.study_id, slug=slug))
        raise Moved
