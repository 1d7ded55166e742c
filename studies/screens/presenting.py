"""What a participant is shown of units and rounds."""

import json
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
from studies.screens.context import context_lines, has_context
from studies.screens.instructions import render_instructions


class Lease(NamedTuple):
    assignment: int
    items: list[str]
    thread: list[str]
    own_items: list[ShownItem] | None = None
    suggestion: str | None = None
    recode: dict[str, Any] | None = None


def load_items(study_id: int, keys: Iterable[str], show: Sequence[str] = ()) -> dict[str, ShownItem]:
    """As people see them, with the columns in `show`. One that has neither a text nor an image shows its id."""
    wanted = set(keys)
    if not wanted:
        return {}
    rows = read(
        f"""SELECT key, text, text2, target, topic, image_file, {'"columns"' if show else "NULL"}
            FROM studies_item WHERE study_id = %s AND key IN ({marks(wanted)}) AND removed IS NULL""",
        [study_id, *wanted],
    )
    # An item may be removed between the reading of its unit and this.
    items = {key: ShownItem(id=key, text="") for key in wanted}
    for key, text, text2, target, topic, image, columns in rows:
        item = items[key] = shown_item(key, text if text or image else key, text2, target, topic)
        if image:
            item["image"] = json.loads(image)
        if show and (lines := context_lines(show, item, json.loads(columns))):
            item["context"] = lines
    return items


def present_leases(
    study_id: int, spec: RoundDocument, seed: int, leases: Sequence[Lease]
) -> list[dict[str, Any]]:
    items = load_items(study_id, (key for lease in leases for key in _stored_keys(lease)), spec.show)
    shown = []
    for lease in leases:
        own = lease.own_items and {item["id"]: _disguised(item, items) for item in lease.own_items}
        screen = {
            "id": lease.assignment,
            "round": spec.slug,
            "kind": spec.kind,
            "items": [(own or items)[key] for key in shown_order(lease.items, seed, lease.assignment)],
        }
        if lease.thread:
            screen["thread"] = [_post((own or items)[key]) for key in lease.thread]
        if lease.suggestion:
            question = kinds()[spec.kind].variables(spec.settings)[0]
            # A classifier may have chosen it just before it was merged into another.
            if name := question.names_by_value.get(lease.suggestion):
                screen["suggestion"] = {"label": lease.suggestion, "name": name}
        if lease.recode:
            screen["recode"] = lease.recode
        shown.append(screen)
    return shown


def _stored_keys(lease: Lease) -> Iterable[str]:
    if lease.own_items:
        return (item["like"] for item in lease.own_items if "like" in item)
    return (*lease.items, *lease.thread)


def _disguised(item: ShownItem, stored: dict[str, ShownItem]) -> ShownItem:
    """A check that was written in the document would stand out without a context and an image."""
    if "like" not in item:
        return item
    shown = item.copy()
    model = stored[shown.pop("like")]
    if "image" in model:
        shown["image"] = model["image"]
    if "context" in model:
        shown["context"] = model["context"]
    return shown


def _post(item: ShownItem) -> ShownItem:
    post = ShownItem(id=item["id"], text=item["text"])
    if "image" in item:
        post["image"] = item["image"]
    return post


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
        "context_module": static("standpoint/work/context.js") if has_context(round) else None,
        "instructions_html": render_instructions(round.study, instructions),
        "care": round.spec.care.model_dump(),
        "lease_seconds": round.spec.lease_seconds,
        "by_platform": Recruitment.model_validate(round.study.document.get("recruitment", {})).by_platform,
        "settings": round.kind.present(round.spec.settings),
        "codebook_version": round.codebook_version,
        **({"codebook_changes": _codebook_changes(round)} if round.codebook_version > 1 else {}),
    }


def _codebook_changes(round: Round) -> list[dict[str, Any]]:
    versions = round.codebooks.filter(version__lte=round.codebook_version).values_list("version", "changes")
    return [{"version": version, **change} for version, changes in versions for change in changes]
