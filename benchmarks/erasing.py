"""How long answers wait while SQLite's database is written anew: python -m benchmarks.erasing [ANSWERS]

The answers are simulated, and one person withdraws before each run. The database lies under TMPDIR, so point that at
the disk that you want to measure. DATABASE_URL is ignored.
"""

import os
import shutil
import sys
import time
from collections.abc import Callable
from pathlib import Path
from statistics import median

from benchmarks.exporting import simulated_round
from benchmarks.scratch_database import set_up_django

PEOPLE = 50
RUNS = 3


def seconds(work: Callable[[], object]) -> tuple[float, float]:
    """Of CPU, and on the clock."""
    cpu, clock = time.process_time(), time.perf_counter()
    work()
    return time.process_time() - cpu, time.perf_counter() - clock


def copy_to_disk(path: Path) -> None:
    with path.open("rb") as source, path.with_suffix(".copy").open("wb") as copy:
        shutil.copyfileobj(source, copy)
        copy.flush()
        os.fsync(copy.fileno())


def main() -> None:
    set_up_django()
    from django.conf import settings

    from crowd.withdrawals.actions import withdraw_participant
    from studies.db.compacting import compact_database
    from tests.support.in_process import researcher

    answers = int(sys.argv[1]) if sys.argv[1:] else 1_300_000
    study = simulated_round(researcher("benchmark"), answers // PEOPLE, PEOPLE).study
    path = Path(settings.DATABASES["default"]["NAME"])
    rewrites, copies = [], []
    for person in study.participants.all()[:RUNS]:
        withdraw_participant(person)
        rewrites.append(seconds(compact_database))
        copies.append(seconds(lambda: copy_to_disk(path)))
    print(f"{answers:,} answers, {path.stat().st_size / 1e6:.0f} MB; load {os.getloadavg()[0]:.1f}")
    for title, runs in (("writing it anew", rewrites), ("copying the file", copies)):
        cpu, clock = map(median, zip(*runs, strict=True))
        print(f"  {title:17} {cpu:5.2f} s of CPU  {clock:5.2f} s on the clock")


if __name__ == "__main__":
    main()
