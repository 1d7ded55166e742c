"""The archives in which `restore --replace` keeps what was there. Erasures reach into them too."""

import os
import shutil
import subprocess
import sys
from pathlib import Path
from typing import Any

from django.conf import settings
from django.utils import timezone

from studies.erasure import journal
from studies.erasure.actions import one_erasure_at_a_time
from studies.errors import Refusal

PREFIX = "before-restore-"


def new_archive_path() -> Path:
    return settings.DATA_DIR / f"{PREFIX}{timezone.now():%Y%m%d-%H%M%S-%f}.zip"


def erase_in_archives(**signal: Any) -> None:
    """An archive may be the only copy of others' answers, so it is written anew and not deleted."""
    known, scratch = settings.DATA_DIR / journal.NAME, settings.DATA_DIR / "rewriting"
    shutil.rmtree(scratch, ignore_errors=True)
    for archive in sorted(settings.DATA_DIR.glob(f"{PREFIX}*.zip")):
        if known.exists() and archive.stat().st_mtime_ns < known.stat().st_mtime_ns:
            try:
                _rewrite(archive, scratch)
            finally:
                shutil.rmtree(scratch, ignore_errors=True)


def _rewrite(archive: Path, scratch: Path) -> None:
    """Restoring it in an installation of its own, which has this one's journal, erases all that must go."""
    scratch.mkdir(mode=0o700)
    as_of = Path(settings.DATA_DIR, journal.NAME).stat().st_mtime_ns
    shutil.copy(settings.DATA_DIR / journal.NAME, scratch)
    (scratch / "secret-key").write_text(str(settings.SECRET_KEY))
    own = {"STANDPOINT_DATA": str(scratch), "STANDPOINT_CACHE": str(scratch), "DATABASE_URL": ""}
    cleaned = scratch / "cleaned.zip"
    for command in (["restore", str(archive)], ["backup", str(cleaned)]):
        done = subprocess.run(
            [sys.executable, "-m", "standpoint", *command],
            env=os.environ | own,
            capture_output=True,
            text=True,
        )
        if done.returncode:
            cause = done.stderr.strip().rpartition("\n")[2]
            raise Refusal(f"{archive.name} in the data folder could not be cleaned, so delete it. {cause}")
    # Its time says how much of the journal it has seen.
    os.utime(cleaned, ns=(as_of, as_of))
    if archive.exists():
        cleaned.replace(archive)


def finish_erasing(asked: bool, **signal: Any) -> None:
    """Deleting a study cancels its jobs, an erasure that was waiting among them."""
    if asked:
        with one_erasure_at_a_time():
            erase_in_archives()
