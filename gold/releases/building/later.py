"""The answers that came after their item was opened for discussion.

A round's judgments are the blind answers, so that any program which reads them gets the release's reliability.
These have a table of their own, and the gold is worked out from both.
"""

from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import groupby
from operator import attrgetter
from typing import Any

from gold.releases.tables import StoredTable
from studies.db.batches import batches
from studies.judgments.columns import CHANGE, LATER
from studies.models import Answer, Round
from studies.observations import Change, Observation, counted_later_answers, flattened


@dataclass
class LaterAnswers:
    changes: dict[int, str] = field(default_factory=dict)
    """By assignment."""
    rows: list[Observation] = field(default_factory=list)


def read_later(round: Round) -> LaterAnswers | None:
    """None if no item was discussed. A skip, or an answer that leaves every question empty, has a blank row."""
    if not round.discussed_units.exists():
        return None
    found, person = LaterAnswers(), "assignment__enrolment__participant__pseudonym"
    answers = counted_later_answers(round, confirmed=True).order_by("id")
    listed = answers.values_list(
        "id",
        "assignment",
        "change",
        "assignment__unit__items",
        person,
        "instructions_version",
        "codebook_version",
    )
    for some in batches(list(listed), 500):
        given = flattened(round, Answer.objects.filter(pk__in=[one[0] for one in some], skip=""))
        rows = {pk: list(own) for pk, own in groupby(given, attrgetter("assignment"))}
        for _, assignment, change, keys, annotator, *versions in some:
            found.changes[assignment] = change
            blank = Observation(keys[0], annotator, "", None, assignment, *versions)
            found.rows += rows.get(assignment, [blank])
    return found


def standing_rows(judgments: StoredTable, later: StoredTable) -> Iterator[dict[str, Any]]:
    yield from (row for row in judgments.rows() if not row[LATER])
    yield from (row for row in later.rows() if row[CHANGE] != Change.SKIPPED)
