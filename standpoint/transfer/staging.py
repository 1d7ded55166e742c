"""The hidden study that an import fills, and its end if the import has none."""

from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from django.conf import settings

from studies.codes import new_code
from studies.db.locks import file_lock
from studies.jobs.staging import discard_staging
from studies.models import Study


def folder(name: str) -> Path:
    """Backups leave these out."""
    path = settings.DATA_DIR / "transfers" / name
    path.mkdir(mode=0o700, parents=True, exist_ok=True)
    return path


@contextmanager
def arriving_study() -> Iterator[Study]:
    """It is discarded unless the block makes it live. A lock shows that its job or command is alive."""
    slug = new_code()
    with _held(slug):
        study = Study.objects.create(slug=slug, state=Study.State.ARRIVING, document={})
        try:
            yield study
        finally:
            discard_staging(study)


def clear_arriving_studies() -> None:
    """Those whose process was killed."""
    for study in Study.objects.filter(state=Study.State.ARRIVING):
        with suppress(BlockingIOError), _held(study.slug):
            discard_staging(study)


@contextmanager
def _held(slug: str) -> Iterator[None]:
    path = folder("locks") / slug
    with file_lock(path, wait=False):
        try:
            yield
        finally:
            path.unlink(missing_ok=True)
