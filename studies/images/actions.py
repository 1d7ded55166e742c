"""Storing the images that items name, and erasing those that none shows."""

import json
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass, field
from zipfile import ZipInfo

from django.db.models import F

from studies.db.batches import batches
from studies.db.bulk import stream_rows
from studies.db.cursor import Cursor, write_cursor
from studies.images.archives import ImageArchive
from studies.images.encoding import BadImage, encode_image
from studies.items.importing import require_attempt
from studies.jobs import Progress
from studies.kinds import ImageFile
from studies.models import Job, Study
from studies.tables import shorten

MOST_NAMED = 10


@dataclass
class Matching:
    """What an archive has for some items, by their ids."""

    archive: ImageArchive
    names: Mapping[str, str]
    members: dict[str, ZipInfo] = field(default_factory=dict)
    missing: list[str] = field(default_factory=list)
    faults: dict[str, str] = field(default_factory=dict)
    files: dict[str, ImageFile] = field(default_factory=dict)
    animated: int = 0

    def __post_init__(self) -> None:
        for key, name in self.names.items():
            try:
                member = self.archive.find(name)
            except BadImage as fault:
                self.faults[key] = str(fault)
                continue
            if member:
                self.members[key] = member
            else:
                self.missing.append(key)

    @property
    def problem(self) -> str:
        causes = self.faults | dict.fromkeys(self.missing, f"is missing from {self.archive.name}")
        lines = [
            f"The image “{shorten(self.names[key])}” of the item “{shorten(key)}” {cause}."
            for key, cause in list(causes.items())[:MOST_NAMED]
        ]
        more = len(causes) - len(lines)
        return "\n".join(
            lines + [f"Further items whose image is missing or unusable: {more:,}."] * bool(more)
        )

    @property
    def warnings(self) -> list[str]:
        unused = len(set(self.archive.images).difference(self.members.values()))
        counts = {
            "Images that no item was waiting for were left out": unused,
            "Animations are shown as their first frame": self.animated,
        }
        return [f"{words}: {count:,}." for words, count in counts.items() if count]


@contextmanager
def storing_images(job: Job, matching: Matching, progress: Progress) -> Iterator[None]:
    """Encode and store the images that were found. Those that the block gives to no item are erased after it."""
    keys_of: dict[ZipInfo, list[str]] = {}
    for key, member in matching.members.items():
        keys_of.setdefault(member, []).append(key)
    try:
        for done, (member, keys) in enumerate(keys_of.items()):
            progress(done / len(keys_of))
            try:
                content, width, height, animated = encode_image(matching.archive.read(member))
            except BadImage as fault:
                matching.faults |= dict.fromkeys(keys, str(fault))
                continue
            with write_cursor():
                require_attempt(job)
                code = job.study.item_images.create(content=content).code
            matching.files |= dict.fromkeys(keys, ImageFile(code=code, width=width, height=height))
            matching.animated += animated
        yield
    except BaseException:
        # Another attempt may be storing its own by now.
        erase_unused_images(job.study, {file["code"] for file in matching.files.values()})
        raise
    erase_unused_images(job.study)


def give_images(cursor: Cursor, study: Study, matching: Matching) -> None:
    """With the study locked. An item that was removed meanwhile gets none."""
    for key, file in matching.files.items():
        cursor.run(
            """UPDATE studies_item SET image = %s, image_file = %s
               WHERE study_id = %s AND key = %s AND removed IS NULL""",
            *(matching.names[key], json.dumps(file), study.pk, key),
        )
    # Screens that are open learn by the version that they must be ready for images.
    study.rounds.update(version=F("version") + 1)


def erase_unused_images(study: Study, codes: Iterable[str] | None = None) -> None:
    """Of these images, or else of all, those that no item has."""
    unused = set(study.item_images.values_list("code", flat=True) if codes is None else codes)
    if unused:
        shown = stream_rows(study.items.filter(image_file__isnull=False), "image_file")
        unused.difference_update(file["code"] for (file,) in shown)
    for some in batches(unused, 100):
        with write_cursor():
            study.item_images.filter(code__in=some).delete()
