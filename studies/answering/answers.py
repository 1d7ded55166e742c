"""Storing an answer."""

import json
from typing import Annotated, Any, Self

from pydantic import Field, StringConstraints, model_validator

from studies.assignment.places import give_back_place, lock_quota, take_place
from studies.assignment.removal import discard_judgment
from studies.assignment.seats import Seat
from studies.checks.expected import meets
from studies.codebook.carrying import read_given
from studies.db.cursor import Cursor
from studies.documents.section import Section
from studies.errors import Conflict, Missing
from studies.kinds import ShownItem, Value, kinds
from studies.languages.phrases import Phrase, phrase
from studies.models import Assignment
from studies.screens.presenting import load_items

MAX_MILLISECONDS = 2**31 - 1
MOST_REVISIONS = 1000


class Submission(Section):
    """An answer, or a skip with its reason."""

    value: dict[str, Any] | None = None
    skip: Annotated[str, StringConstraints(strip_whitespace=True, max_length=500)] = ""
    revision: int | None = Field(None, ge=0, lt=2**53, description="Of several, the highest stands.")
    milliseconds: float | None = Field(None, ge=0, description="How long the unit was on screen.")
    codebook_version: int | None = Field(
        None, ge=1, description="The round's, when the unit came on screen. By default, the latest that fits."
    )

    @model_validator(mode="after")
    def answers_or_skips(self) -> Self:
        if (self.value is None) == (not self.skip):
            raise ValueError("Send either a “value”, or “skip” with a reason.")
        return self


def record_answer(cursor: Cursor, seats: list[Seat], assignment: int, submission: Submission) -> Seat:
    """Keep the submission, and let it stand unless a higher revision does. A repeated one changes nothing.

    Returns the assignment's seat, which the caller saves.
    """
    found = cursor.rows(
        """SELECT a.enrolment_id, a.unit_id, a.state, a.surplus, a.revision, a.purpose, u.items, u.own_items,
                  u.dropped, a.recode, r.version
           FROM studies_assignment a JOIN studies_unit u ON u.id = a.unit_id
           JOIN studies_round r ON r.id = u.round_id WHERE a.id = %s""",
        assignment,
    )
    seat = next((seat for seat in seats if found and seat.id == found[0][0]), None)
    if seat is None:
        raise Missing(Phrase.of(f"Assignment {assignment} is not one of yours.", "notYours"))
    # Labels may have been merged while the seat waited for its lock, which its own query cannot have seen.
    _, unit, state, surplus, standing, purpose, keys, own_items, dropped, recode, seat.version = found[0]
    if state == "removed":
        # It was on its way when its item was removed. A refusal would hold up the person's outbox.
        return seat
    value = submission.value
    if value is not None and dropped:
        value = kinds()[seat.spec.kind].without(seat.spec.settings, value, json.loads(dropped))
        if value is None:
            return _discard(seat, assignment, standing)
    items = (
        [] if value is None else json.loads(own_items) if own_items else _study_items(seat, json.loads(keys))
    )
    value, original, codebook = read_given(seat.round, items, value, submission.codebook_version)
    # An answer from before the request, which was still in an outbox, is not the one that was asked for.
    recodes = recode is not None and codebook >= recode

    revision = submission.revision
    if standing is not None:
        earlier = _stored(cursor, assignment, standing if revision is None else revision)
        if earlier == (original, submission.skip) and not (recodes and revision is None):
            return seat
        if earlier and revision is not None:
            raise Conflict(
                Phrase.of(
                    f"Revision {revision} holds another answer already. Send a higher one to correct it.",
                    "answeredMeanwhile",
                )
            )
        [(kept,)] = cursor.rows("SELECT COUNT(*) FROM studies_answer WHERE assignment_id = %s", assignment)
        if kept >= MOST_REVISIONS:
            raise Conflict(
                Phrase.of(
                    f"This answer has {MOST_REVISIONS:,} versions, and can no longer be changed.",
                    "changedTooOften",
                )
            )
    if revision is None:
        revision = 0 if standing is None else standing + 1
    stands = standing is None or revision > standing
    if stands and state == "answered" and seat.state == "closed":
        raise Conflict(phrase("roundClosed"))

    cursor.run(
        """INSERT INTO studies_answer
           (assignment_id, revision, value, skip, milliseconds, instructions_version, codebook_version, original,
            recoded, created)
           VALUES (%s, %s, %s, %s, %s, %s, %s, %s, %s, %s)""",
        assignment,
        revision,
        None if value is None else json.dumps(value),
        submission.skip,
        None if submission.milliseconds is None else min(round(submission.milliseconds), MAX_MILLISECONDS),
        seat.instructions_version,
        codebook,
        None if original == value else json.dumps(original),
        recodes and stands,
        cursor.now(),
    )
    # Even one that does not stand adds to the time that the unit took.
    seat.changes += 1
    if not stands:
        return seat
    if surplus and lock_quota(cursor, seat, unit):
        # It may have been given a place since it was read.
        [(surplus,)] = cursor.rows("SELECT surplus FROM studies_assignment WHERE id = %s", assignment)
    cursor.run(
        "UPDATE studies_assignment SET state = %s, surplus = %s, revision = %s, recode = %s WHERE id = %s",
        "skipped" if value is None else "answered",
        purpose == "work" and _settle_place(cursor, seat, unit, state, bool(surplus), skipping=value is None),
        revision,
        None if recodes or value is None else recode,
        assignment,
    )
    seat.done += standing is None
    seat.slipped = bool(seat.exclusion) or (
        purpose != "work" and value is not None and _slipped(cursor, seat, unit, purpose, value)
    )
    return seat


def _discard(seat: Seat, assignment: int, standing: int | None) -> Seat:
    """For a value that rests on an item which the unit has lost. It counts as done, but replaces no other answer."""
    if standing is None:
        discard_judgment(Assignment.objects.select_related("enrolment__participant").get(pk=assignment))
        seat.done += 1
        seat.changes += 1
    return seat


def _slipped(cursor: Cursor, seat: Seat, unit: int, purpose: str, value: Value) -> bool:
    """Whether a check was missed, or a repeat answered differently. Nothing else can count against someone."""
    if purpose == "check":
        [(expected,)] = cursor.rows("SELECT expected FROM studies_unit WHERE id = %s", unit)
        return not meets(json.loads(expected), value)
    found = cursor.rows(
        """SELECT said.value FROM studies_assignment a
           JOIN studies_answer said ON said.assignment_id = a.id AND said.revision = a.revision
           WHERE a.enrolment_id = %s AND a.unit_id = %s AND a.purpose = 'work'""",
        seat.id,
        unit,
    )
    # The first answer is gone if it picked an item that has been removed.
    first = found[0][0] if found else None
    gist, settings = kinds()[seat.spec.kind].gist, seat.spec.settings
    return first is not None and gist(settings, json.loads(first)) != gist(settings, value)


def _study_items(seat: Seat, keys: list[str]) -> list[ShownItem]:
    items = load_items(seat.study_id, keys)
    return [items[key] for key in keys]


def _stored(cursor: Cursor, assignment: int, revision: int) -> tuple[Value | None, str] | None:
    """As it was given."""
    sql = "SELECT COALESCE(original, value), skip FROM studies_answer WHERE assignment_id = %s AND revision = %s"
    for value, skip in cursor.rows(sql, assignment, revision):
        return value and json.loads(value), skip
    return None


def _settle_place(
    cursor: Cursor, seat: Seat, unit: int, state: str, surplus: bool, *, skipping: bool
) -> bool:
    """Keep, free or take the assignment's place. Returns whether the answer is surplus."""
    has_place = state in ("leased", "answered") and not surplus and not seat.exclusion
    if skipping:
        if has_place:
            give_back_place(cursor, seat, unit)
        return False
    if state == "answered":
        return surplus
    if seat.state == "closed":
        # The figures of a closed round stay as they were.
        if has_place:
            give_back_place(cursor, seat, unit)
        return True
    # The excluded hold no places. Reinstating them settles which of their answers still find one.
    return not (has_place or seat.exclusion or take_place(cursor, seat, unit))
