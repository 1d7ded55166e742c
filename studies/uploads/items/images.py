"""An upload that is an archive of images, by itself or with the table that names them."""

from collections.abc import Iterator
from contextlib import contextmanager
from tempfile import TemporaryFile
from typing import Any

from studies.db.bulk import stream_rows
from studies.errors import Refusal
from studies.images.actions import Matching, give_images, storing_images
from studies.images.archives import ImageArchive, image_archive
from studies.images.queries import changeable_images, lacking_images, ordinary_image_column
from studies.items.files import ItemFile
from studies.items.importing import Columns, changing_items
from studies.jobs import Progress
from studies.models import Job, Study, Upload
from studies.tables.archives import is_archive
from studies.uploads.choices import Choices
from studies.uploads.storage import discard_uploads, store_file

ARCHIVE = "images"
"""The upload's part that holds the archive, once its table has been taken out as the `file`."""
TASK = "import_images"
PROBED = 200


def sort_archive(upload: Upload) -> bool:
    """Whether a new upload is images alone. From an archive that brings its items too, the table is taken out."""
    path, name = upload.file()
    with path.open("rb") as file:
        if not is_archive(file.read(4)):
            return False
    with image_archive(path, name) as archive, TemporaryFile() as table:
        if not archive.is_of_images:
            return False
        # Someone who has uploaded the table packs the whole folder.
        if not archive.tables or _is_awaited(upload.study, archive):
            return True
        table.writelines(archive.pieces(archive.tables[0]))
        table.seek(0)
        path.rename(upload.folder / ARCHIVE)
        upload.files[ARCHIVE] = upload.files["file"]
        store_file(upload, "file", archive.paths[archive.tables[0]].rpartition("/")[2], table)
    return False


def with_usual_images(upload: Upload, choices: Choices) -> Choices:
    """Where `image` has been an ordinary column, it stays one for further tables that bring no images."""
    if (
        ARCHIVE in upload.files
        or not ordinary_image_column(upload.study)
        or upload.study.item_images.exists()
    ):
        return choices
    return choices.model_copy(update={"columns": {"image": [], **choices.columns}})


@contextmanager
def images_with_table(upload: Upload, *fields: Columns) -> Iterator[Matching | None]:
    """What the upload's archive, if it has one, holds for these items. Refuses if it lacks something."""
    if ARCHIVE not in upload.files:
        yield None
        return
    names = {key: name for one in fields for key, name in zip(one["key"], one["image"], strict=True) if name}
    with image_archive(*upload.file(ARCHIVE)) as archive:
        require_sound(matching := Matching(archive, names))
        yield matching


def require_image_column(upload: Upload, file: ItemFile) -> None:
    if ARCHIVE in upload.files and "image" not in file.mapping:
        raise Refusal(
            f"No column of {upload.name} names the images in {upload.file(ARCHIVE)[1]}. "
            "Call that column image, or choose it under “Change the columns”."
        )


def require_sound(matching: Matching) -> None:
    if matching.problem:
        raise Refusal(f"{matching.problem}\nNothing was imported.")


def import_images(job: Job, progress: Progress) -> dict[str, Any]:
    """Good images are kept though others are refused, so a further archive need hold only the rest."""
    uploads = Upload.objects.filter(pk=job.arguments["upload"])
    if (upload := uploads.first()) is None:
        raise Refusal("The archive is no longer there. Upload it again if images are missing.")
    try:
        with image_archive(*upload.file()) as archive:
            result = _take_images(job, archive, progress)
    except Refusal:
        discard_uploads(uploads)
        raise
    discard_uploads(uploads)
    return result


def _take_images(job: Job, archive: ImageArchive, progress: Progress) -> dict[str, Any]:
    study = job.study
    lacking = dict(stream_rows(lacking_images(study), "key", "image"))
    matching = Matching(archive, lacking | changeable_images(study))
    matching.missing = [key for key in matching.missing if key in lacking]
    if not (matching.members or matching.problem):
        raise Refusal(
            f"No item is waiting for an image in {archive.name}. First upload a table whose column image has the "
            "files' names, or put that table into the archive. An image that a round has taken cannot be replaced."
        )
    with storing_images(job, matching, progress), changing_items(study, job) as cursor:
        # A round may have opened meanwhile.
        allowed = lacking.keys() | changeable_images(study).keys()
        matching.files = {key: file for key, file in matching.files.items() if key in allowed}
        give_images(cursor, study, matching)
    if matching.problem:
        kept = f"The images of other items were kept: {len(matching.files):,}. " * bool(matching.files)
        raise Refusal(f"{matching.problem}\n{kept}Upload an archive with the rest, or remove those items.")
    unread = [f"The table {archive.paths[one]} in the archive was not read." for one in archive.tables[:1]]
    return {"images": len(matching.files), "warnings": matching.warnings + unread}


def _is_awaited(study: Study, archive: ImageArchive) -> bool:
    return bool(Matching(archive, dict(lacking_images(study).values_list("key", "image")[:PROBED])).members)
