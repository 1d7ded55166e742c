"""One request of a working participant: store what they said, and tell them what is next.

This is the common case, in one transaction. Whenever it ends without a unit to show, `onward` takes over.
"""

from typing import Any

from studies.answering.admission import admission
from studies.answering.answers import Submission, record_answer
from studies.answering.browsers import browser_with_token, claim_assignment, token_refusal
from studies.answering.history import entered_round
from studies.answering.onward import find_next, may_work
from studies.assignment.leases import expire_leases, screens_in_all, top_up
from studies.assignment.seats import lock_seats, save_seat
from studies.codes import digest_of
from studies.db.cursor import write_cursor
from studies.errors import Conflict, Unauthenticated
from studies.languages.phrases import Phrase
from studies.models import Browser
from studies.screens.presenting import present_leases

Reply = dict[str, Any]


def submit_answer(token: str, assignment: int, submission: Submission) -> Reply:
    return _exchange_as(token, (assignment, submission))


def next_work(token: str) -> Reply:
    return _exchange_as(token, None)


def _exchange_as(token: str, answer: tuple[int, Submission] | None) -> Reply:
    try:
        return _exchange(digest_of(token), answer)
    except Unauthenticated:
        browser = browser_with_token(token)
    if browser is None:
        raise token_refusal(token)
    halt = admission().greet(browser)
    if halt is None:
        return _exchange(browser.participant.digest, answer, browser)
    if answer:
        raise Conflict(Phrase.of("This browser has no work in hand. Ask for what comes next.", "outOfDate"))
    round = entered_round(browser.participant)
    return {
        "state": halt.state,
        "assignments": [],
        "round": {"slug": round.slug, "version": 0, "state": round.state},
        "progress": {"done": 0, "total": 0},
        **halt.details,
    }


def _exchange(digest: str, answer: tuple[int, Submission] | None, browser: Browser | None = None) -> Reply:
    expire_leases(sparing=digest)
    with write_cursor() as cursor:
        seats = lock_seats(cursor, digest)
        seat = seats[0]
        if browser and answer:
            claim_assignment(browser, answer[0])
        answered = record_answer(cursor, seats, *answer) if answer else seat
        leases = top_up(cursor, seat) if may_work(seat) and not answered.slipped else []
        save_seat(cursor, seat)
        if answered is not seat:
            save_seat(cursor, answered)
    state, details = "working", dict[str, Any]()
    if not leases:
        seat, leases, halt = find_next(digest, judging=answered.id if answered.slipped else None)
        if halt:
            state, details = halt.state, halt.details
    total = seat.done if state == "finished" else max(seat.done, screens_in_all(seat))
    return {
        "state": state,
        "assignments": present_leases(seat.study_id, seat.spec, seat.seed, leases),
        "round": {
            "slug": seat.spec.slug,
            "version": 0 if seat.pool is None else seat.version,
            "state": seat.state,
        },
        "progress": {"done": seat.done, "total": total},
        **details,
    }
