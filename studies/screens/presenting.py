"""What a participant is shown of units and rounds."""

from collections.abc import Iterable, Sequence
from random import Random
from typing import Any, NamedTuple

from django.templatetags.static import static

from studies.db.cursor import marks, read
from studies.kinds import ShownItem, kinds
from studies.models import Round
from studies.models.study import shown_item
from studies.schema.recruitment import Recruitment
from studies.schema.study import RoundDocument
from studies.screens.instructions import render_instructions


class Lease(NamedTuple):
    assignment: int
    items: list[str]
    thread: list[str]
    own_items: list[ShownItem] | None = None
    suggestion: str | None = None


def load_items(study_id: int, keys: Iterable[str]) -> dict[str, ShownItem]:
    """As people see them. One that has no text yet shows its id."""
    wanted = set(keys)
    if not wanted:
        return {}
    rows = read(
        f"""SELECT key, COALESCE(NULLIF(text, ''), key), text2, target, topic FROM studies_item
            WHERE study_id = %s AND key IN ({marks(wanted)}) AND removed IS NULL""",
        [study_id, *wanted],
    )
    # An item may be removed between the reading of its unit and this.
    found = {row[0]: row for row in rows}
    return {key: shown_item(*found.get(key, (key, "", "", "", ""))) for key in wanted}


def present_leases(
    study_id: int, spec: RoundDocument, seed: int, leases: Sequence[Lease]
) -> list[dict[str, Any]]:
    items = load_items(
        study_id, (key for lease in leases if not lease.own_items for key in (*lease.items, *lease.thread))
    )
    shown = []
    for lease in leases:
        own = lease.own_items and {item["id"]: item for item in lease.own_items}
        screen = {
            "id": lease.assignment,
            "round": spec.slug,
            "kind": spec.kind,
            "items": [(own or items)[key] for key in shown_order(lease.items, seed, lease.assignment)],
        }
        if lease.thread:
            screen["thread"] = [{"id": key, "text": (own or items)[key]["text"]} for key in lease.thread]
        if lease.suggestion:
            question = kinds()[spec.kind].variables(spec.settings)[0]
            name = question.names[question.values.index(lease.suggestion)]
            screen["suggestion"] = {"label": lease.suggestion, "name": name}
        shown.append(screen)
    return shown


def shown_order(keys: list[str], seed: int, assignment: int) -> list[str]:
    """A tuple is shuffled for each showing, in a way that can be worked out again."""
    return keys if len(keys) == 1 else Random(seed << 64 | assignment).sample(keys, len(keys))


def present_round(round: Round, condition: str | None = "") -> dict[str, Any]:
    """With a condition of None the instructions are held back, under a version that no round has."""
    wordings = {arm.key: arm.instructions for arm in round.spec.conditions}
    instructions = "" if condition is None else wordings.get(condition) or round.spec.instructions
    return {
        "slug": round.slug,
        "title": round.title,
        "kind": round.kind.name,
        "version": 0 if condition is None else round.version,
        "state": round.state,
        "language": round.spec.language,
        "wording": round.spec.wording.for_browser(),
        "module": static(round.kind.module),
        "instructions_html": render_instructions(round.study, instructions),
        "care": round.spec.care.model_dump(),
        "lease_seconds": round.spec.lease_seconds,
        "by_platform": Recruitment.model_validate(round.study.document.get("recruitment", {})).by_platform,
        "settings": round.kind.present(round.spec.settings),
    }
