"""How long answers wait while labels are merged: python -m benchmarks.merging [ANSWERS]

The answers are simulated, and half of them have the merged label. The baseline is reading them once, as a report
does. The database is SQLite, and DATABASE_URL is ignored.
"""

import os
import sys

from benchmarks.erasing import PEOPLE, seconds
from benchmarks.exporting import simulated_round
from benchmarks.scratch_database import set_up_django


def main() -> None:
    set_up_django()

    from agreement.reports.rounds import read_answers
    from studies.codebook.actions import TASK, change_codebook
    from studies.jobs import start_job
    from tests.support.in_process import researcher

    answers = int(sys.argv[1]) if sys.argv[1:] else 200_000
    round = simulated_round(researcher("benchmark"), answers // PEOPLE, PEOPLE)
    job = start_job(
        TASK, round.study, round, change={"action": "merge", "labels": ["against"], "into": "none"}
    )
    reading, _ = seconds(lambda: read_answers(round))
    merging, _ = seconds(lambda: change_codebook(job, lambda done: None))
    job.refresh_from_db()
    print(
        f"{answers:,} answers, {(job.result or {})['answers']:,} of them merged; load {os.getloadavg()[0]:.1f}"
    )
    print(f"  reading {reading:.2f} s of CPU, merging {merging:.2f} s: {merging / reading:.1f} times as much")


if __name__ == "__main__":
    main()
