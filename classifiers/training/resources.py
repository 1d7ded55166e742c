"""A study's lexicons and reference corpora."""

from pathlib import PurePath
from typing import IO, Any

from classifiers.files.examples import LEXICON_COLUMNS, lexicons_in
from classifiers.models import Resource
from studies.documents.section import suggestion
from studies.errors import Missing, Refusal, TooLarge
from studies.models import Study
from studies.tables import parse_table

MOST_BYTES = 20_000_000
MOST_CATEGORIES = 500


def add_resource(study: Study, use: str, file_name: str, file: IO[bytes]) -> Resource:
    """Store the file's content under its name without the extension, replacing one of that name."""
    if use not in Resource.Use.values:
        raise Refusal(f"Say what the file is. {suggestion(use, Resource.Use.values)}")
    data, name = file.read(MOST_BYTES + 1), PurePath(file_name).stem.strip()[:200].strip() or use
    if len(data) > MOST_BYTES:
        raise TooLarge(f"{file_name} is larger than {MOST_BYTES // 10**6} MB.")
    content: Any
    if use == Resource.Use.LEXICON:
        table = parse_table(data, file_name, expect=LEXICON_COLUMNS)
        content = lexicons_in(table, name)
        size = sum(map(len, content.values()))
        if len(content) > MOST_CATEGORIES:
            raise TooLarge(f"{file_name} has {len(content):,} categories, and at most {MOST_CATEGORIES} fit.")
    else:
        table = parse_table(data, file_name, expect=["text", "tweet"])
        content = [text for text in table.column(table.require("text", "tweet")) if text.strip()]
        if not (size := len(content)):
            raise Refusal(f"{file_name} has no texts.")
    values = {"content": content, "size": size, "warnings": table.warnings}
    return study.resources.update_or_create(use=use, name=name, defaults=values)[0]


def remove_resource(study: Study, use: str, resource_id: int) -> None:
    if not study.resources.filter(use=use, pk=resource_id).only("pk").delete()[0]:
        raise Missing(f"The study has no lexicon or reference corpus {resource_id}.")


def content_of(study: Study, use: Resource.Use, name: str) -> Any:
    resources = study.resources.filter(use=use)
    if resource := resources.filter(name=name).first():
        return resource.content
    known = list(resources.values_list("name", flat=True))
    advice = suggestion(name, known) if known else "Upload it first."
    raise Refusal(f"The study has no {use.label.lower()} “{name}”. {advice}")
