"""What an upload would add to its study."""

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from contextlib import suppress
from typing import Any

from pydantic import BaseModel, Field

from studies.db.garbage import collector_paused
from studies.errors import Refusal, TooLarge
from studies.items.files import USUAL_COLUMNS, EmptyText, item_mapping
from studies.items.importing import known_texts
from studies.jobs import Progress
from studies.judgments import MAIN, ROLES, FileSample, Judgments, Layout, Unclear, read_sample
from studies.judgments.sources import sample_of
from studies.models import Job, Study, Upload
from studies.preparation.steps import Effect
from studies.tables import Table, shorten
from studies.uploads.choices import Choices, Content
from studies.uploads.content import could_be_a_corpus, evident_content, holds_items, top_of_large
from studies.uploads.items.columns import guessed_columns, guessed_file, names_texts
from studies.uploads.items.images import images_with_table, require_image_column, with_usual_images
from studies.uploads.items.importing import free_numbers, item_table, reading_of_items, ready_items
from studies.uploads.judgments.contributions import open_to_files
from studies.uploads.judgments.fitting import sole_annotator
from studies.uploads.judgments.planning import ImportedRound, fitting_kind, plan_round, read_upload
from studies.uploads.judgments.records import reading_for

SHOWN_ROWS = 5
SHOWN_COLUMNS = 8
SHOWN_LENGTH = 280


class OfferedReading(BaseModel):
    words: str
    counts: dict[str, int] = Field(description="Empty if the file is too large to try each reading.")
    layout: dict[str, Any] = Field(description="Sent as the choice `layout`, it answers the question.")


class Preview(BaseModel):
    version: int = 1
    reading: list[str] = Field([], description="How the file was read, in sentences.")
    content: Content
    format: str = ""
    problem: str = Field("", description="Why the file cannot be imported with these choices.")
    readings: list[OfferedReading] = Field(
        [], description="If the problem is a question: its answers, the likeliest first."
    )
    layout: dict[str, Any] | None = Field(None, description="The whole layout that was applied.")
    sample: FileSample | None = Field(None, description="The top of the file as it stands there.")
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
    annotator: str = Field("", description="Whose judgments they are, if the file names nobody.")
    labels: dict[str, int] = Field({}, description="How often the most frequent labels occur.")
    pseudonyms: bool = Field(False, description="Whether the annotators' ids are replaced.")


def preview_upload(job: Job, progress: Progress) -> dict[str, Any]:
    """Store the preview, unless the choices have changed again or the upload is gone."""
    latest = Upload.objects.filter(pk=job.arguments["upload"], job=job)
    if upload := latest.select_related("study").first():
        preview = make_preview(upload, Choices.model_validate(upload.choices))
        latest.update(preview=preview.model_dump(mode="json"))
    return {"upload": job.arguments["upload"]}


@collector_paused()
def make_preview(upload: Upload, choices: Choices) -> Preview:
    """Refuses a file that no choices could make readable. Any other trouble is the preview's `problem`."""
    content = evident_content(upload, choices)
    corpus = _of_large_corpus(upload, choices) if content is None else None
    return corpus or _of_content(upload, choices, content)


def _of_large_corpus(upload: Upload, choices: Choices) -> Preview | None:
    """Trying a file as judgments holds all of it. Where no id repeats, its top tells what it holds."""
    with suppress(Refusal), top_of_large(upload) as top:
        if top and (first := _of_content(top, choices, None)).content == "items" and "id" in first.mapping:
            preview = _of_items(upload, choices, item_table(upload, choices))
            return preview if "id" in preview.mapping and not preview.problem else None
    return None


def _of_content(upload: Upload, choices: Choices, content: Content | None) -> Preview:
    try:
        if content == "items":
            return _of_items(upload, choices, item_table(upload, choices))
        judgments = read_upload(upload, choices)
    except TooLarge:
        raise
    except Refusal as refusal:
        return _without_judgments(upload, choices, content, refusal)
    if content is None and could_be_a_corpus(judgments):
        with suppress(Refusal):
            table = item_table(upload, choices)
            preview = _of_items(upload, choices, table)
            # Texts that the study has already, with labels, are a further coder's.
            further = preview.problem and open_to_files(upload.study)
            has_texts = judgments.mapping.get("text") or names_texts(table, choices.columns)
            if has_texts and not (further or _repeats(judgments, preview)):
                return preview
    return _of_judgments(upload, choices, judgments)


def _repeats(judgments: Judgments, preview: Preview) -> bool:
    rows = preview.counts.get("rows", 0) - preview.counts.get("empty", 0)
    return rows > len(judgments.item_ids) and not judgments.mapping.get("annotators")


def _of_judgments(upload: Upload, choices: Choices, judgments: Judgments) -> Preview:
    preview = Preview(
        content="judgments", format=judgments.format, roles=list(ROLES), columns=judgments.columns
    )
    preview.mapping, preview.sample = judgments.mapping, judgments.sample
    preview.kind = fitting_kind(upload.study, judgments, choices).name
    preview.annotator = sole_annotator(judgments)
    preview.labels = dict(Counter(_single_labels(judgments)).most_common(12))
    try:
        _describe_round(preview, upload.study, judgments, plan_round(upload, judgments, choices))
    except Refusal as refusal:
        preview.problem, preview.counts = str(refusal), judgments.counts()
    preview.reading = reading_for(judgments, names=True)
    # A saved layout that named the coder would give the next coder's file to the same person.
    preview.layout = judgments.layout.but(annotator=None).decided()
    return preview


def _without_judgments(
    upload: Upload, choices: Choices, content: Content | None, refusal: Refusal
) -> Preview:
    if content is not None:
        return _unread(upload, choices, content, refusal)
    try:
        table = item_table(upload, choices)
    except Refusal as unreadable:
        # Both readers stumble over a broken table alike, and that says nothing of what it holds.
        silent = str(unreadable) == str(refusal) and not getattr(refusal, "readings", None)
        return _unread(upload, choices, "items" if silent else "judgments", refusal)
    preview = _of_items(upload, choices, table)
    if holds_items(upload, choices, table, refusal, sound=not preview.problem or "empty" in preview.counts):
        return preview
    return _unread(upload, choices, "judgments", refusal)


def _unread(upload: Upload, choices: Choices, content: Content, refusal: Refusal) -> Preview:
    """With as much of the file as can be shown, so that other choices can be made."""
    roles = list(ROLES if content == "judgments" else USUAL_COLUMNS)
    preview = Preview(content=content, problem=str(refusal), roles=roles)
    preview.sample = refusal.sample if isinstance(refusal, Unclear) and refusal.columns else None
    for layout in (choices.layout, Layout(), Layout(header=0), Layout(header=0, separator="\t")):
        with suppress(Refusal):
            preview.sample = preview.sample or read_sample(*upload.file(), layout)
    if upload.preview is None and preview.sample is None and not isinstance(refusal, Unclear):
        raise refusal
    if isinstance(refusal, Unclear):
        preview.readings = [
            OfferedReading(words=one.words, counts=one.counts, layout=_answer(choices, one.layout))
            for one in refusal.readings
        ]
    last = upload.preview if upload.preview and upload.preview["content"] == content else {}
    preview.columns = preview.sample.columns if preview.sample else []
    chosen = choices.layout.but(columns=choices.columns).columns
    likeliest = refusal.readings[0].roles if isinstance(refusal, Unclear) and refusal.readings else {}
    preview.mapping = Layout(columns=likeliest or last.get("mapping", {})).but(columns=chosen).columns
    if preview.sample:
        cells = zip(*preview.sample.rows.values(), strict=True)
        _show(preview, dict(zip(preview.sample.columns, map(list, cells), strict=False)))
    return preview


def _answer(choices: Choices, layout: Layout) -> dict[str, Any]:
    """Without what came from the choice of a kind or a round, which may yet be changed."""
    implied = ["shape"] * bool(choices.kind or choices.add_to)
    implied += ["annotator", "level", "labels"] * bool(choices.add_to)
    return layout.but(**{key: getattr(choices.layout, key) for key in implied}).decided()


def _of_items(upload: Upload, choices: Choices, table: Table) -> Preview:
    choices = with_usual_images(upload, choices)
    preview = Preview(
        content="items", format="table of items", columns=table.columns, roles=list(USUAL_COLUMNS)
    )
    preview.sample, found = sample_of(table, table.sheets), table.framing
    place = {"encoding": found.encoding, "separator": found.separator, "header": found.header}
    preview.layout = choices.layout.but(
        **place, sheets=[found.sheet] if preview.sample.sheets else None
    ).decided()
    try:
        mapping = item_mapping(table, guessed_columns(table, choices.columns))
        preview.mapping = {role: [column] for role, column in mapping.items()}
        file = guessed_file(table, free_numbers(upload.study), choices)
        require_image_column(upload, file)
        ready = ready_items(upload.study, file, choices)
        with images_with_table(upload, file.fields, ready.texts.fields) as images:
            if images:
                ready.counts["images"] = len(images.members)
                file.warnings += images.warnings
    except Refusal as refusal:
        preview.problem, preview.counts = str(refusal), {"rows": len(table)}
        if isinstance(refusal, EmptyText):
            preview.counts["empty"] = refusal.count
        _show(preview, {name: table.cells(name) for name in table.columns})
        return preview
    preview.counts = {"rows": len(table), "items": len(file.ids), **ready.counts}
    preview.reading, preview.steps, preview.warnings = reading_of_items(file), ready.effects, file.warnings
    shown = ready.texts or file
    own = {role: shown.fields[role] for role in USUAL_COLUMNS if role in shown.fields}
    further = {f"{name} ": cells for name, cells in shown.further.items()}
    _show(preview, {"id": shown.fields["key"], **own, **further})
    return preview


def _describe_round(preview: Preview, study: Study, judgments: Judgments, plan: ImportedRound) -> None:
    preview.round, preview.counts, preview.warnings = plan.spec.slug, plan.counts, plan.warnings
    preview.pseudonyms = plan.people.replaced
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
            "; ".join(f"“{span.quote}” {span.target} {span.stance} {span.answer}".strip() for span in spans)
            for spans in judgments.spans[first]
        ],
        "items": [", ".join(shown) for shown in (judgments.tuples or judgments.design)[first]],
        "best": judgments.best[first],
        "worst": judgments.worst[first],
        **{f"{name} ": cells[first] for name, cells in judgments.questions.items()},
    }
    _show(preview, {name: cells for name, cells in columns.items() if any(cells)})


def _show(preview: Preview, columns: Mapping[str, Sequence[str]]) -> None:
    """A final space keeps a further column apart from a role of the same name."""
    names = list(columns)[:SHOWN_COLUMNS]
    preview.header = [shorten(name.strip()) for name in names]
    rows = zip(*(columns[name][:SHOWN_ROWS] for name in names), strict=True)
    preview.rows = [[shorten(cell, SHOWN_LENGTH) for cell in row] for row in rows]


def _single_labels(judgments: Judgments) -> Iterable[str]:
    if MAIN not in judgments.sets:
        return filter(None, judgments.labels)
    return (label for labels in judgments.label_sets() for label in labels or ())
