"""Deciding on assertions, and making items of the accepted ones."""

from collections.abc import Iterator
from contextlib import contextmanager
from io import BytesIO
from itertools import count
from typing import Annotated, Literal, Self

from pydantic import Field, StringConstraints, model_validator

from studies.db.batches import batches
from studies.db.bulk import insert_rows
from studies.db.cursor import Cursor, write_cursor
from studies.db.garbage import collector_paused
from studies.documents.section import Key, Section
from studies.errors import Conflict, Refusal
from studies.items.importing import require_no_import
from studies.models import Job, Round
from studies.schema.arrangement import SOURCE_COLUMN
from studies.tables.writing import jsonl_lines
from studies.uploads.actions import upload_items
from surveys.models import Decision, Standing
from surveys.review.queries import Assertion, decisions_of, item_keys, with_decisions, written_assertions

OUTCOMES = {
    "accept": Standing.ACCEPTED,
    "reject": Standing.REJECTED,
    "merge": Standing.MERGED,
    "reset": Standing.WAITING,
}


class ReviewChoice(Section):
    """One decision about one or more assertions."""

    action: Literal["accept", "reject", "merge", "reset", "edit"]
    ids: list[Key] = Field(default_factory=list, max_length=50_000, description="The assertions meant.")
    all_waiting: bool = Field(False, description="Instead of `ids`: every assertion that is still waiting.")
    into: str = Field(
        "", description="For a merge, the assertion that is kept and accepted. By default, the first."
    )
    text: Annotated[str, StringConstraints(strip_whitespace=True, max_length=2000)] = Field(
        "", description="For an edit, the new wording."
    )

    @model_validator(mode="after")
    def is_complete(self) -> Self:
        if self.all_waiting and (self.ids or self.action not in ("accept", "reject")):
            raise ValueError("“all_waiting” goes with accept or reject, and without “ids”.")
        if not self.all_waiting and not self.ids:
            raise ValueError("Choose at least one assertion.")
        if (self.action == "edit") != bool(self.text) or (self.text and len(self.ids) != 1):
            raise ValueError("An edit, and nothing else, takes one assertion and its new “text”.")
        if self.action == "merge" and len({*self.ids, self.into or self.ids[0]}) < 2:
            raise ValueError("Choose at least two assertions to merge.")
        if self.into and self.action != "merge":
            raise ValueError("“into” belongs to a merge.")
        return self


def review_assertions(round: Round, ruling: ReviewChoice) -> int:
    """Apply the ruling to all its assertions, or to none. Returns how many it concerned."""
    with _reviewing(round) as (cursor, assertions):
        waiting = [key for key, one in assertions.items() if one.state == Standing.WAITING]
        ids = waiting if ruling.all_waiting else list(dict.fromkeys(filter(None, [ruling.into, *ruling.ids])))
        if unknown := [key for key in ids if key not in assertions]:
            raise Refusal(
                f"This round has no assertion “{unknown[0][:200]}”. "
                "Its author may have corrected it, withdrawn or been excluded."
            )
        chosen = _decisions(cursor, [assertions[key] for key in ids])
        if ruling.action == "merge":
            _merge(round, chosen[1:], into=chosen[0])
        elif ruling.action == "edit":
            _change(chosen, text=ruling.text)
        else:
            unsettled = [one for one in chosen if not (one.frozen and ruling.action == "accept")]
            _change(unsettled, state=OUTCOMES[ruling.action], into=None, item="")
    return len(ids)


def make_items(round: Round) -> Job:
    """Import the accepted assertions that are no items yet. From then on they cannot be changed."""
    with _reviewing(round) as (cursor, assertions):
        require_no_import(round.study)
        keys = item_keys(round)
        accepted = [one for one in assertions.values() if one.state == Standing.ACCEPTED]
        if all(one.item in keys for one in accepted):
            raise Conflict("No accepted assertion is left to add. Accept some first.")
        taken = keys | set(decisions_of(round).values_list("item", flat=True))
        free = (key for number in count(1) if (key := f"{round.slug}-{number}") not in taken)
        kept: dict[tuple[str, str], Decision] = {}
        # In the order of their wording, so that item ids do not tell which came from one person.
        for one in sorted(_decisions(cursor, accepted), key=lambda one: (not one.item, one.topic, one.text)):
            first = kept.setdefault((one.topic, one.text), one)
            if first is one:
                one.item = one.item or next(free)
            else:
                _merge(round, [one], into=first)
        # An item that was given a key but is missing belongs to an import that failed.
        new = [one for one in kept.values() if one.item not in keys]
        followers = list(decisions_of(round).filter(state=Standing.MERGED, item=""))
        item_of: dict[int | None, str] = {one.pk: one.item for one in new}
        for one in followers:
            one.item = item_of.get(one.into_id, "")
        _store_items(cursor, [*new, *followers])
        if new:
            rows = (
                {"id": one.item, "text": one.text, "topic": one.topic, SOURCE_COLUMN: round.slug}
                for one in new
            )
            return upload_items(
                round.study, f"{round.slug}.jsonl", BytesIO("".join(jsonl_lines(rows)).encode())
            )
    raise Conflict("Each accepted assertion repeats an item word for word, and has been merged into it.")


@contextmanager
def _reviewing(round: Round) -> Iterator[tuple[Cursor, dict[str, Assertion]]]:
    """One curator at a time. The answers are read before the lock is taken, so that annotators need not wait."""
    with collector_paused():
        written = written_assertions(round)
        with write_cursor() as cursor:
            Round.objects.select_for_update(no_key=True).values_list("pk").get(pk=round.pk)
            yield cursor, with_decisions(round, written)


def _decisions(cursor: Cursor, assertions: list[Assertion]) -> list[Decision]:
    """Those that are not there yet are made. The round's lock keeps anyone else from doing so."""
    stored = Decision.objects.in_bulk([one.id for one in assertions], field_name="key")
    rows = [
        (one.assignment, one.id, one.topic, one.original, one.text)
        for one in assertions
        if one.id not in stored
    ]
    ids = insert_rows(cursor, Decision, ["assignment", "key", "topic", "original", "text"], rows)
    for pk, (assignment, key, topic, original, text) in zip(ids, rows, strict=True):
        stored[key] = Decision(
            pk, assignment_id=assignment, key=key, topic=topic, original=original, text=text
        )
    return [stored[one.id] for one in assertions]


def _store_items(cursor: Cursor, decisions: list[Decision]) -> None:
    """`bulk_update` would keep every writer on SQLite waiting for seconds."""
    for batch in batches(decisions):
        cursor.run(
            f"""UPDATE surveys_decision SET item = given.column2
                FROM (VALUES {", ".join(["(%s, %s)"] * len(batch))}) AS given WHERE id = given.column1""",
            *(cell for one in batch for cell in (one.pk, one.item)),
        )


def _merge(round: Round, others: list[Decision], into: Decision) -> None:
    if not into.frozen:
        _change([into], state=Standing.ACCEPTED, into=None, item="")
    item = into.item if into.frozen else ""
    _change(others, state=Standing.MERGED, into=into, item=item)
    decisions_of(round).filter(into__in=others).update(into=into, item=item)


def _change(decisions: list[Decision], **fields: object) -> None:
    for one in decisions:
        if one.frozen:
            raise Conflict(f"“{one.text[:200]}” is the item {one.item} now, and items cannot be changed.")
    for batch in batches(decisions, 500):
        Decision.objects.filter(pk__in=[one.pk for one in batch]).update(**fields)
