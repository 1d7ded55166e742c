"""A text can be partly told from its vector, so each study's are cached apart, and erased with its texts."""

import shutil
from collections.abc import Mapping
from functools import wraps
from pathlib import Path
from typing import Any

from django.conf import settings

from classifiers.errors import refusing
from classifiers.estimators.neural import cache
from studies.jobs import JobFunction, Progress
from studies.models import Job, Study


def with_own_cache(work: JobFunction) -> JobFunction:
    @wraps(work)
    def cached_apart(job: Job, progress: Progress) -> Mapping[str, Any]:
        token = cache.own_folder.set(_folder(job.study_id))
        try:
            return work(job, progress)
        finally:
            cache.own_folder.reset(token)

    return cached_apart


def erase_vectors(study: Study, **signal: Any) -> None:
    """A vector lies under its text's hash, and the text is gone, so all must go.

    That includes the commands' cache, which `standpoint train` may have filled from a release.
    """
    with refusing():
        cache.empty(_folder(study.pk))
        cache.empty(cache.folder())


def remove_vectors(study: Study, asked: bool, **signal: Any) -> None:
    shutil.rmtree(_folder(study.pk), ignore_errors=True)
    if asked:
        erase_vectors(study)


def _folder(study_id: int) -> Path:
    """In the data folder, which all workers share."""
    return cache.folder(default=settings.DATA_DIR / "cache") / f"study-{study_id}"
