"""The hidden study that an import fills, and its end if the import has none."""

import fcntl
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any

from django.conf import settings

from studies.codes import new_code
from studies.models import Study
from studies.staging import discard_staging

# No document can ask for a slug with a space.
PREFIX = "arriving "


def folder(name: str) -> Path:
    """Backups leave these out."""
    path = settings.DATA_DIR / "transfers" / name
    path.mkdir(mode=0o700, parents=True, exist_ok=True)
    return path


@contextmanager
def hidden_study() -> Iterator[Study]:
    """It is discarded unless the block gives it another slug. A lock shows that its job or command is alive."""
    slug = PREFIX + new_code()
    with _held(slug):
        study = Study.objects.create(slug=slug, document={})
        try:
            yield study
        finally:
            discard_staging(Study(pk=study.pk, slug=slug))


def clear_hidden_studies(**signal: Any) -> None:
    """Those whose process was killed."""
    for study in Study.objects.filter(slug__startswith=PREFIX):
        with suppress(BlockingIOError), _held(study.slug):
            discard_staging(study)


@contextmanager
def _held(slug: str) -> Iterator[None]:
    path = folder("locks") / slug.removeprefix(PREFIX)
    with path.open("w") as lock:
        fcntl.flock(lock, fcntl.LOCK_EX | fcntl.LOCK_NB)
        try:
            yield
        finally:
            path.unlink(missing_ok=True)
