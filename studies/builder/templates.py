"""The templates: study documents to begin from, each with a few model-written sample items."""

import csv
from dataclasses import dataclass
from functools import cached_property
from importlib.resources import files
from io import BytesIO, StringIO
from itertools import chain, count
from typing import Any
from zipfile import ZipFile

from django.utils import timezone
from django.utils.formats import date_format
from django.utils.text import slugify

from studies.documents.reading import read_yaml, validated
from studies.documents.section import suggestion
from studies.errors import Missing
from studies.items.files import USUAL_COLUMNS
from studies.jobs import run_job
from studies.kinds import kinds
from studies.models import Study
from studies.schema.study import StudyDocument
from studies.uploads.actions import upload_items
from studies.uploads.items.importing import import_items

FOLDER = files("examples")
SAMPLES_NAME = "model-written-samples.csv"
ARCHIVE_NAME = "model-written-samples.zip"


@dataclass(frozen=True)
class Template:
    name: str

    @cached_property
    def document(self) -> StudyDocument:
        return validated(StudyDocument, read_yaml((FOLDER / self.name / "study.yaml").read_bytes()))

    @cached_property
    def samples_csv(self) -> str:
        return (FOLDER / self.name / "items.csv").read_text("utf-8")

    @property
    def samples(self) -> list[dict[str, str]]:
        return list(csv.DictReader(StringIO(self.samples_csv)))

    @property
    def has_images(self) -> bool:
        return "image" in self.samples[0]

    def samples_zip(self) -> BytesIO:
        """The sample items with their images, as a researcher would pack their own."""
        with ZipFile(file := BytesIO(), "w") as archive:
            archive.writestr(SAMPLES_NAME, self.samples_csv)
            for name in sorted({row["image"] for row in self.samples if row.get("image")}):
                archive.writestr(name, (FOLDER / self.name / "images" / name).read_bytes())
        file.seek(0)
        return file

    @property
    def shown_columns(self) -> list[str]:
        return list(dict.fromkeys(column for round in self.document.rounds for column in round.show))

    @property
    def columns(self) -> list[str]:
        """The columns that it makes use of in a researcher's own file."""
        return [column for column in self.samples[0] if column in (*USUAL_COLUMNS, *self.shown_columns)]

    @property
    def kind_titles(self) -> list[str]:
        return [kinds()[round.kind].title for round in self.document.rounds]

    def adapted(self, title: str) -> dict[str, Any]:
        """Its document under another title, with a free slug made of that."""
        title = title.strip() or self.document.title
        return {**self.document.model_dump(mode="json"), "title": title, "slug": free_slug(title)}


TEMPLATES = [
    Template("tweet-stance"),
    Template("corpus-estimate"),
    Template("coding-team"),
    Template("target-sentiment"),
    Template("threaded-debates"),
    Template("multi-target"),
    Template("issue-opinions"),
    Template("hate-speech"),
    Template("definition-experiment"),
    Template("relatedness"),
]


def template_named(name: str) -> Template:
    by_name = {template.name: template for template in TEMPLATES}
    if name not in by_name:
        raise Missing(f"There is no template “{name}”. {suggestion(name, by_name)}")
    return by_name[name]


def import_samples(study: Study, template: Template) -> None:
    """They are so few that nobody should wait for a worker."""
    if template.has_images:
        job = upload_items(study, ARCHIVE_NAME, template.samples_zip())
    else:
        job = upload_items(study, SAMPLES_NAME, BytesIO(template.samples_csv.encode()))
    run_job(job.pk, import_items)


def free_slug(title: str) -> str:
    stem = slugify(title.replace("–", "-"))[:40].strip("-_") or "study"
    taken = set(Study.objects.filter(slug__startswith=stem).values_list("slug", flat=True))
    slugs = chain([stem], (f"{stem}-{number}" for number in count(2)))
    return next(slug for slug in slugs if slug not in taken)


def document_for_judgments() -> dict[str, str]:
    """Its title has the date and not the file's name, since that may be a coder's, and a title is published."""
    title = "Imported judgments"
    return {"slug": free_slug(title), "title": f"{title}, {date_format(timezone.localtime(), 'j M Y, H:i')}"}
