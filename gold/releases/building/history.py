"""What a release holds of a codebook that changed: its versions, and the answers that recoding replaced."""

from collections.abc import Iterator
from pathlib import Path
from typing import Any

from gold.releases.tables import StoredTable, write_table
from studies.assignment.recoding import awaiting_recoding
from studies.codebook.queries import versions_of
from studies.errors import Conflict
from studies.models import Answer, Round
from studies.observations import Observation, flattened, recoded_answers

CHANGES = {"version": "integer", "change": "text", "question": "text", "labels": "texts", "into": "text"}


def read_replaced(round: Round) -> tuple[Iterator[Observation], dict[int, int]] | None:
    """Their rows and, by answer, the codebook version of the one that took its place. None if there are none.

    An assignment can be recoded twice, so the rows have the answer's id where its id would be.
    """
    if not round.recoding or not (under := dict(recoded_answers(round).values_list("id", "replaced_under"))):
        return None
    answers = Answer.objects.filter(pk__in=recoded_answers(round).values("id"))
    return (row for row in flattened(round, answers, by="id") if row.assignment in under), under


def write_changes(folder: Path, round: Round) -> StoredTable | None:
    if round.codebook_version == 1:
        return None
    rows = ({"version": one["version"], **change} for one in versions_of(round) for change in one["changes"])
    return write_table(folder, f"{round.slug}.codebook", CHANGES, rows)


def describe_codebooks(round: Round) -> dict[str, Any]:
    """For the round's entry in the manifest, whose own `settings` are the latest version's."""
    waiting = awaiting_recoding(round).count() if round.recoding else 0
    earlier = round.codebooks.filter(version__lt=round.codebook_version).values("version", "settings")
    versions = {"codebook_version": round.codebook_version, "earlier_codebooks": list(earlier)}
    return (versions if round.codebook_version > 1 else {}) | (
        {"awaiting_recoding": waiting} if waiting else {}
    )


def require_same_codebooks(rounds: list[Round]) -> None:
    """Answers and decisions are read at different moments, and must be in the same labels."""
    for round in rounds:
        if not Round.objects.filter(pk=round.pk, codebook_version=round.codebook_version).exists():
            raise Conflict(
                f"The codebook of “{round.title}” changed while the release was built. Build it again."
            )
