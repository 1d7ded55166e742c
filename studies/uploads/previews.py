"""What an upload would add to its study."""

import re
from collections import Counter
from contextlib import suppress
from typing import Any

from pydantic import BaseModel, Field

from studies.errors import Refusal, TooLarge
from studies.importing import known_texts
from studies.item_files import USUAL_COLUMNS, item_mapping, read_item_table
from studies.jobs import Progress
from studies.judgments import ROLES, Judgments, UnknownColumns
from studies.models import Job, Study, Upload
from studies.preparation.steps import Effect
from studies.tables import Table
from studies.tables.table import shorten
from studies.uploads.choices import Choices, Content
from studies.uploads.columns import guessed_columns, guessed_file, names_texts, text_pair
from studies.uploads.items import free_numbers, ready_items
from studies.uploads.judgments import ImportedRound, fitting_kind, plan_round, read_upload

SHOWN_ROWS = 5
SHOWN_COLUMNS = 8
SHOWN_LENGTH = 280
ANNOTATOR_COLUMN = re.compile(r"annotator|coder|rater|expert|judge|worker|label|rating", re.IGNORECASE)
COUNT = re.compile(r"(?!10$)-?\d{2,}")


class Preview(BaseModel):
    version: int = 1
    content: Content
    format: str = ""
    problem: str = Field("", description="Why the file cannot be imported with these choices.")
    columns: list[str] = Field([], description="The file's columns.")
    roles: list[str] = Field([], description="What a column can be named as.")
    mapping: dict[str, list[str]] = Field({}, description="The columns in use, by role.")
    counts: dict[str, int] = {}
    header: list[str] = []
    rows: list[list[str]] = Field([], description="The first rows as they would be stored, long cells cut.")
    warnings: list[str] = []
    steps: list[Effect] = Field([], description="For items: what each step of the preparation does.")
    kind: str | None = Field(None, description="For judgments: the kind of their round.")
    round: str | None = None
    labels: dict[str, int] = Field({}, description="How often the most frequent labels occur.")
    pseudonyms: bool = Field(False, description="Whether the annotators' ids are replaced.")


def preview_upload(job: Job, progress: Progress) -> dict[str, Any]:
    """Store the preview, unless the choices have changed again or the upload is gone."""
    latest = Upload.objects.filter(pk=job.arguments["upload"], job=job)
    if upload := latest.select_related("study").first():
        latest.update(preview=make_preview(upload, Choices.model_validate(upload.choices)).model_dump())
    return {"upload": job.arguments["upload"]}


def make_preview(upload: Upload, choices: Choices) -> Preview:
    """Refuses a file that no choices could make readable. Any other trouble is the preview's `problem`."""
    content = choices.content or _implied_content(upload, choices)
    if content == "items":
        return _of_items(upload, choices, read_item_table(*upload.file(), choices.columns))
    try:
        judgments = read_upload(upload, choices)
    except TooLarge:
        raise
    except Refusal as refusal:
        return _without_judgments(upload, choices, content, refusal)
    if content is None and _could_be_a_corpus(judgments):
        with suppress(Refusal):
            table = read_item_table(*upload.file(), choices.columns)
            preview = _of_items(upload, choices, table)
            if names_texts(table, choices.columns) and not _repeats(judgments, preview):
                return preview
    preview = Preview(
        content="judgments", format=judgments.format, roles=list(ROLES), columns=judgments.columns
    )
    preview.mapping, preview.kind = judgments.mapping, fitting_kind(judgments, choices).name
    try:
        _describe_round(preview, upload.study, judgments, plan_round(upload, judgments, choices))
    except Refusal as refusal:
        preview.problem = str(refusal)
    return preview


def _implied_content(upload: Upload, choices: Choices) -> Content | None:
    if choices.prepare or choices.repeated_texts or choices.columns.keys() - set(ROLES):
        return "items"
    about_a_round = choices.kind or choices.round or len(upload.files) > 1
    return "judgments" if about_a_round or choices.columns.keys() - USUAL_COLUMNS.keys() else None


def _could_be_a_corpus(judgments: Judgments) -> bool:
    """Scraped texts come with an author, a category, or counts of likes and shares, none of which is a judgment."""
    if judgments.format == "one column per annotator":
        if text_pair(judgments.mapping["annotators"]):
            return True
        named = any(map(ANNOTATOR_COLUMN.search, judgments.mapping["annotators"]))
        return not named and any(map(COUNT.fullmatch, set(judgments.labels)))
    return judgments.format in ("long table", "one label per item") and len(judgments) <= len(
        judgments.item_ids
    )


def _repeats(judgments: Judgments, preview: Preview) -> bool:
    return preview.counts.get("rows", 0) > len(judgments.item_ids) and not judgments.mapping.get("annotators")


def _without_judgments(
    upload: Upload, choices: Choices, content: Content | None, refusal: Refusal
) -> Preview:
    try:
        table = read_item_table(*upload.file(), choices.columns)
    except Refusal:
        if upload.preview is None and not isinstance(refusal, UnknownColumns):
            raise refusal from None
        table = None
    if table is not None and content is None:
        preview = _of_items(upload, choices, table)
        plainly_items = not preview.problem and names_texts(table, choices.columns)
        if plainly_items or (isinstance(refusal, UnknownColumns) and not table.find("annotator")):
            return preview
    last = upload.preview if upload.preview and upload.preview["content"] == "judgments" else {}
    preview = Preview(content="judgments", problem=str(refusal), roles=list(ROLES))
    preview.mapping = last.get("mapping", {}) | choices.columns
    preview.columns = (
        getattr(refusal, "columns", None) or last.get("columns") or (table.columns if table else [])
    )
    if table is not None:
        _show(preview, {name: table.column(name) for name in table.columns})
    return preview


def _of_items(upload: Upload, choices: Choices, table: Table) -> Preview:
    preview = Preview(
        content="items", format="table of items", columns=table.columns, roles=list(USUAL_COLUMNS)
    )
    try:
        mapping = item_mapping(table, guessed_columns(table, choices.columns))
        preview.mapping = {role: [column] for role, column in mapping.items()}
        file = guessed_file(table, free_numbers(upload.study), choices.columns)
        ready = ready_items(upload.study, file, choices)
    except Refusal as refusal:
        preview.problem, preview.counts = str(refusal), {"rows": len(table)}
        _show(preview, {name: table.column(name) for name in table.columns})
        return preview
    preview.counts = {"rows": len(table), "items": len(file.ids), **ready.counts()}
    preview.steps, preview.warnings = ready.effects, file.warnings
    shown = ready.texts or file
    own = {role: shown.fields[role] for role in USUAL_COLUMNS if role in shown.fields}
    further = {f"{name} ": cells for name, cells in shown.further.items()}
    _show(preview, {"id": shown.fields["key"], **own, **further})
    return preview


def _describe_round(preview: Preview, study: Study, judgments: Judgments, plan: ImportedRound) -> None:
    preview.round, preview.counts, preview.warnings = plan.spec.slug, plan.counts, plan.warnings
    preview.pseudonyms = plan.people.replaced
    preview.labels = dict(Counter(filter(None, judgments.labels)).most_common(12))
    first = slice(SHOWN_ROWS)
    items = judgments.items[first]
    texts = known_texts(study, items)
    for fields in (plan.items.fields, plan.items.texts.fields):
        texts |= zip(fields["key"], fields["text"], strict=True)
    columns = {
        "annotator": [plan.people.names[name] for name in judgments.annotators[first]],
        "item": items,
        "text": [text if (text := texts.get(item, "")) != item else "" for item in items],
        "label": judgments.labels[first],
        "spans": [
            "; ".join(f"“{span.quote}” {span.target} {span.stance}".strip() for span in spans)
            for spans in judgments.spans[first]
        ],
        "items": [", ".join(shown) for shown in (judgments.tuples or judgments.design)[first]],
        "best": judgments.best[first],
        "worst": judgments.worst[first],
        **{f"{name} ": cells[first] for name, cells in judgments.questions.items()},
    }
    _show(preview, {name: cells for name, cells in columns.items() if any(cells)})


def _show(preview: Preview, columns: dict[str, list[str]]) -> None:
    """A final space keeps a further column apart from a role of the same name."""
    names = list(columns)[:SHOWN_COLUMNS]
    preview.header = [shorten(name.strip()) for name in names]
    rows = zip(*(columns[name][:SHOWN_ROWS] for name in names), strict=True)
    preview.rows = [[shorten(cell, SHOWN_LENGTH) for cell in row] for row in rows]
