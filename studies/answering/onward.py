"""What comes next for someone who holds no unit: a step, a break, a wait, another round, or the end."""

import time
from math import ceil

from django.templatetags.static import static

from studies.answering.admission import PASSED_OVER, Halt, admission
from studies.answering.joining import enrol
from studies.assignment.leases import block_end, end_leases, has_work_ahead, screens_in_all, top_up
from studies.assignment.pools import deal
from studies.assignment.seats import Seat, lock_seats, save_seat
from studies.assignment.sharing import Holder, others_hold_places, take_over, yielding_holder
from studies.db.cursor import Cursor, write_cursor
from studies.models import Enrolment, Round
from studies.screens.presenting import Lease

WAITING = Halt("waiting")
PATIENCE = 45
"""Seconds that someone waits for work. Longer than `sharing.SILENCE`, so that a leaver's units reach them."""
TAKE_OVERS = 3
"""Tries in one request, since others may claim what it has freed."""


class Moved(Exception):
    """The participant's rows were changed behind their seats, which must be read again."""


class Yielding(Exception):
    """Someone else can spare units for this seat, and must be locked in a transaction of their own."""

    def __init__(self, holder: Holder, seat: Seat) -> None:
        self.holder, self.seat = holder, seat


class Dealing(Exception):
    """Someone is through with their share, and the round may have more for them once it is dealt again."""

    def __init__(self, round_id: int) -> None:
        self.round_id = round_id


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
        with write_cursor() as cursor:
            for seat in lock_seats(cursor, digest):
                if seat.id == judging:
                    admission().judge(seat.enrolment())
    tries, dealing = 0, dict[int, bool]()
    while True:
        with write_cursor() as cursor:
            seats = lock_seats(cursor, digest)
            try:
                return _among(cursor, seats, tries < TAKE_OVERS, dealing)
            except Moved:
                continue
            except (Yielding, Dealing) as raised:
                need = raised
        if isinstance(need, Dealing):
            dealing[need.round_id] = admission().share_work(Round.objects.get(pk=need.round_id))
        else:
            take_over(need.holder, need.seat)
            tries += 1


def _among(
    cursor: Cursor, seats: list[Seat], asking: bool, dealing: dict[int, bool]
) -> tuple[Seat, list[Lease], Halt | None]:
    """`dealing` has the rounds whose shares this request has seen to, and says whether a job is still at it."""
    waiting, front = None, seats[0]
    for seat in seats:
        leases, halt = ([], None) if seat.exclusion else _in_round(cursor, seat, asking, dealing)
        if leases or (halt and halt != WAITING):
            _note_waiting(cursor, front, None)
            return seat, leases, halt
        if halt and _may_wait(seat, seats):
            waiting = waiting or seat
        elif not seat.exclusion:
            _finish(cursor, seat, seats)
    if waiting:
        _note_waiting(cursor, front, front.waiting_since or time.time())
        return waiting, [], Halt("waiting", {"brief": not _outlasts_patience(waiting, seats)})
    return front, [], admission().way_out(front.enrolment())


def _may_wait(seat: Seat, seats: list[Seat]) -> bool:
    """A person has one clock for all their rounds, kept in the front seat, and it runs until they get work."""
    since = seats[0].waiting_since
    if seat.finished is not None:
        return False
    return since is None or time.time() - since < PATIENCE or _outlasts_patience(seat, seats)


def _outlasts_patience(seat: Seat, seats: list[Seat]) -> bool:
    if seat.state == "paused":
        # With no code and no further round to come, the truth is that they can come back later.
        return not (seat.spec.then or seat.enrolment().round.study.spec.recruitment.pays)
    return bool(seat.bound) or (seat.building and not any(other.done for other in seats))


def _note_waiting(cursor: Cursor, front: Seat, since: float | None) -> None:
    """The seat is not saved whole, because the admission may have changed its row."""
    if front.waiting_since != since:
        cursor.run("UPDATE studies_enrolment SET waiting_since = %s WHERE id = %s", since, front.id)


def _in_round(
    cursor: Cursor, seat: Seat, asking: bool, dealing: dict[int, bool]
) -> tuple[list[Lease], Halt | None]:
    """Neither leases nor a halt: the person is through with this round."""
    if seat.state != "open":
        unfinished = seat.state == "paused" and (not seat.done or has_work_ahead(cursor, seat))
        return [], WAITING if unfinished else None
    if seat.cleared != seat.version:
        enrolment = seat.enrolment()
        halt = admission().way_in(enrolment) or (None if deal(enrolment) else WAITING)
        if halt:
            seat.pool = enrolment.pool
            return [], None if halt == PASSED_OVER else halt
        enrolment.cleared = seat.version
        enrolment.save(update_fields=["cleared"])
        raise Moved
    if halt := _rest(cursor, seat):
        return [], halt
    # Asked before the claim, which then finds any place that was given back in between.
    held = others_hold_places(cursor, seat)
    leases = top_up(cursor, seat) or top_up(cursor, seat, wait=True)
    save_seat(cursor, seat)
    if seat.bound and not leases and seat.round_id not in dealing:
        raise Dealing(seat.round_id)
    if leases or not (held or seat.building or dealing.get(seat.round_id)):
        return leases, None
    if asking and (holder := yielding_holder(cursor, seat)):
        raise Yielding(holder, seat)
    return [], WAITING


def _rest(cursor: Cursor, seat: Seat) -> Halt | None:
    blocks, now = seat.spec.blocks, time.time()
    due = block_end(seat) <= seat.done and (seat.bound or seat.done < screens_in_all(seat))
    if blocks and due and (has_work_ahead(cursor, seat) or others_hold_places(cursor, seat)):
        seat.breaks = seat.done // blocks.size
        seat.resting_until = now + blocks.break_seconds
        seat.leased_until = seat.resting_until + seat.spec.lease_seconds
        save_seat(cursor, seat)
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


def _finish(cursor: Cursor, seat: Seat, seats: list[Seat]) -> None:
    if seat.finished is None:
        seat.finished = time.time()
        end_leases(cursor, seat)
        admission().judge(seat.enrolment())
        raise Moved
    slug = seat.spec.then
    if slug and all(other.spec.slug != slug for other in seats):
        entered = enrol(seat.enrolment().participant, Round.objects.get(study=seat.study_id, slug=slug))
        Enrolment.objects.filter(pk=entered.pk).update(waiting_since=seats[0].waiting_since)
        raise Moved
