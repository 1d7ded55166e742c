"""What a researcher does with an upload."""

import json
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from io import BytesIO
from typing import IO

from django.db import transaction
from django.http import FileResponse

from studies.access import require_active
from studies.errors import Conflict, Missing, Refusal, or_missing
from studies.images.archives import image_archive
from studies.items.files import ItemFile
from studies.jobs import start_job
from studies.jobs.actions import IMPORT_LANE
from studies.models import Job, Study, Upload
from studies.uploads.choices import Choices
from studies.uploads.items import images
from studies.uploads.items.importing import check_items, free_numbers
from studies.uploads.previews import make_preview
from studies.uploads.storage import remove_files, store_file, total_size

CHECKED_AT_ONCE_BYTES = 25_000_000
"""Items up to this size are checked before their upload is answered. The job checks every file."""
PREVIEWED_AT_ONCE_BYTES = 5_000_000
GROUPED_AT_ONCE_BYTES = 500_000
"""Larger files are previewed by a job. Finding near-duplicates takes longest."""
COMPARED_AT_ONCE_ITEMS = 50_000
"""So is any file in a study with more items, since its texts are looked for among them."""
ENCODED_SOON_BYTES = 50_000_000
"""More images than these go to the queue of long jobs."""
COMPANIONS = ("items", "participants")

Files = Mapping[str, tuple[str, IO[bytes]]]
"""By part, a file's name and content."""


def upload_items(study: Study, name: str, file: IO[bytes]) -> Job:
    """Import a table of items, an archive of their images, or an archive of both, with no preview."""
    require_active(study)
    with _new_upload(study, {"file": (name, file)}) as upload:
        if images.sort_archive(upload):
            return _import_at_once(upload, images.TASK)
        if total_size(upload) <= CHECKED_AT_ONCE_BYTES:
            named = images.with_usual_images(upload, Choices()).columns
            check_items(study, ItemFile.read(*upload.file(), free_numbers(study), named))
        return _import_at_once(upload, "import_items")


def upload_images(study: Study, name: str, file: IO[bytes]) -> Job:
    """Give the items their images. If none is waiting for them, a table in the archive is imported too."""
    require_active(study)
    with _new_upload(study, {"file": (name, file)}) as upload:
        with image_archive(*upload.file()) as archive:
            if not archive.images:
                raise Refusal(f"{name} holds no images.")
        images.sort_archive(upload)
        return _import_at_once(upload, "import_items" if images.ARCHIVE in upload.files else images.TASK)


def receive_upload(study: Study, files: Files, choices: Choices, *, or_images: bool = False) -> Upload:
    """Keep the `file`, and any `items` and `participants` that go with it, and preview them. The study is unchanged.

    An archive of images alone has nothing to preview. With `or_images` its import begins.
    """
    with _new_upload(study, files) as upload:
        if choices.content == "judgments" or len(files) > 1 or not images.sort_archive(upload):
            _preview(upload, choices)
        elif or_images:
            require_active(study)
            _import_at_once(upload, images.TASK)
        else:
            raise Refusal(f"{upload.name} holds images, which have no preview. Send it to items/images/.")
    return upload


def find_upload(study: Study, number: int) -> Upload:
    upload = study.uploads.select_related("job").filter(pk=number).first()
    why = "One that is not imported is removed after two days."
    return or_missing(upload, f"The study has no upload {number}. {why}")


def revise_upload(upload: Upload, choices: Choices, files: Files | None = None) -> None:
    """Replace the choices, add or replace a file of `items` or of `participants`, and preview again."""
    _require_waiting(upload)
    for part in COMPANIONS:
        if files and part in files:
            store_file(upload, part, *files[part])
    _preview(upload, choices)


def remove_companion(upload: Upload, part: str) -> None:
    _require_waiting(upload)
    if part not in COMPANIONS or upload.files.pop(part, None) is None:
        raise Missing(f"The upload has no file of {part}.")
    _preview(upload, Choices.model_validate(upload.choices))
    (upload.folder / part).unlink()


def import_upload(upload: Upload) -> Job:
    """Import what the preview shows. Asking again gives the same job."""
    with transaction.atomic():
        upload.refresh_from_db(from_queryset=Upload.objects.select_for_update(no_key=True))
        if upload.job and upload.state in (Upload.State.IMPORTING, Upload.State.IMPORTED):
            return upload.job
        if upload.result is not None:
            raise Conflict("This upload was undone. Upload the file again.")
        require_active(upload.study)
        if upload.state == Upload.State.READING:
            raise Conflict("The file is still being read. Try again when its preview is there.")
        if upload.preview is None or upload.preview["problem"]:
            raise Refusal(upload.problem)
        return _start(upload, f"import_{upload.preview['content']}", IMPORT_LANE)


def discard_upload(upload: Upload) -> None:
    _require_waiting(upload)
    remove_files(upload)
    upload.delete()


def layout_download(upload: Upload) -> FileResponse:
    """As `standpoint analyze --layout` and further uploads take it."""
    why = "A layout is there once the file can be read. One that names hidden annotators is not kept."
    layout = or_missing((upload.preview or {}).get("layout"), why)
    content = BytesIO(f"{json.dumps(layout, indent=2, ensure_ascii=False)}\n".encode())
    return FileResponse(content, as_attachment=True, filename="layout.json")


def original_download(upload: Upload) -> FileResponse:
    path, name = upload.file()
    if not path.exists():
        raise Missing(
            "After an import, a file is kept only if its items were prepared, and until one is removed."
        )
    return FileResponse(
        path.open("rb"), as_attachment=True, filename=name, content_type="application/octet-stream"
    )


@contextmanager
def _new_upload(study: Study, files: Files) -> Iterator[Upload]:
    upload = Upload(study=study)
    try:
        for part, (name, file) in files.items():
            store_file(upload, part, name, file)
        yield upload
    finally:
        if upload.pk is None:
            remove_files(upload)


def _import_at_once(upload: Upload, task: str) -> Job:
    upload.choices = Choices(content="items").model_dump(mode="json")
    with transaction.atomic():
        upload.save()
        return _start(upload, task, IMPORT_LANE)


def _preview(upload: Upload, choices: Choices) -> None:
    limit = GROUPED_AT_ONCE_BYTES if choices.prepare.near_duplicates else PREVIEWED_AT_ONCE_BYTES
    at_once = total_size(upload) <= limit and upload.study.item_total <= COMPARED_AT_ONCE_ITEMS
    if at_once:
        upload.preview = make_preview(upload, choices).model_dump(mode="json")
    with transaction.atomic():
        if upload.pk:
            # An import may have started while the file was being read.
            _require_waiting(Upload.objects.select_for_update(no_key=True).filter(pk=upload.pk).first())
        upload.choices, upload.job = choices.model_dump(mode="json"), None
        upload.save()
        if not at_once:
            _start(upload, "preview_upload", "preview_upload")


def _start(upload: Upload, task: str, lane: str) -> Job:
    encodes = task == images.TASK or (task == "import_items" and images.ARCHIVE in upload.files)
    long = encodes and total_size(upload) > ENCODED_SOON_BYTES
    upload.job = job = start_job(task, upload.study, lane=lane, long=long, upload=upload.pk, name=upload.name)
    upload.save(update_fields=["job", "changed"])
    return job


def _require_waiting(upload: Upload | None) -> None:
    if upload is None:
        raise Missing("The upload has been discarded.")
    if upload.result is not None or upload.state == Upload.State.IMPORTING:
        raise Conflict(f"This upload is {upload.state} already, and cannot be changed.")
