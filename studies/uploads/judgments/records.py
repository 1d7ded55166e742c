"""What stays on record of a file of judgments once it is imported."""

import json
import re
from collections.abc import Collection
from pathlib import PurePath
from typing import Any

from studies.judgments import Judgments, describe
from studies.models import Job, Upload
from studies.uploads.erasing import SHORTEST_NAME
from studies.uploads.judgments.annotators import QUOTED

NAMING = ("sheets", "annotator", "skip_annotators")
"""The parts of a layout, besides its columns, that hold annotators' names."""


def reading_for(judgments: Judgments, *, names: bool) -> list[str]:
    """Without `names` it may be published. In a coder's own file, any column may bear their name."""
    lines = describe(judgments, names=names)
    if judgments.layout.level and judgments.shape == "labels":
        lines.append(f"The level of measurement is {judgments.layout.level}.")
    if names:
        return lines
    people = _telling(set(judgments.annotators))
    return [QUOTED.sub(lambda match: "'…'" if _names(match[1], people) else match[0], line) for line in lines]


def clear_record(upload: Upload, reading: list[str], hidden: Collection[str]) -> None:
    """Drop the file's rows, and whatever names the `hidden` annotators. The caller saves the upload."""
    preview: dict[str, Any] = (upload.preview or {}) | {"rows": [], "sample": None, "reading": reading}
    if hidden:
        people, layout = _telling(hidden), preview.get("layout") or {}
        by_place = layout.keys() & set(NAMING) or "annotators" in layout.get("columns", ())
        if by_place or _names(json.dumps(layout, ensure_ascii=False), people):
            preview["layout"] = None
        # In a table with a column for each annotator, the columns are named after them.
        preview |= {"columns": [], "mapping": {}, "header": [], "annotator": ""}
        upload.choices |= {"columns": {}, "layout": {}}
        if _names(upload.name, people):
            upload.files["file"]["name"] = f"judgments{PurePath(upload.name).suffix}"
            for job in Job.objects.filter(study=upload.study_id, arguments__upload=upload.pk):
                Job.objects.filter(pk=job.pk).update(arguments=job.arguments | {"name": upload.name})
    upload.preview = upload.preview and preview


def _telling(names: Collection[str]) -> list[str]:
    return [name.casefold() for name in names if len(name) >= SHORTEST_NAME and not name.isdecimal()]


def _names(text: str, people: list[str]) -> bool:
    text = text.casefold()
    return any(
        name in text and re.search(rf"(?<![^\W_]){re.escape(name)}(?![^\W\d_])", text) for name in people
    )
