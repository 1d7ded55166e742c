"""The `standpoint` command with two faults, which every job's process takes over when it loads this file.

A training computes until the file `go` is in the data folder, and only then trains. The report of a round
called `doomed` ends with SIGKILL, as when the kernel finds no memory.
"""

import os
import signal
import sys

from django.conf import settings

from standpoint.cli import main


def add_faults():
    from standpoint.jobs import WORK

    train_model, write_report = WORK["train_model"], WORK["write_report"]

    def train_for_long(job, progress):
        while not (settings.DATA_DIR / "go").exists():
            sum(range(100_000))
        return train_model(job, progress)

    def report_or_die(job, progress):
        if job.round.slug == "doomed":
            os.kill(os.getpid(), signal.SIGKILL)
        return write_report(job, progress)

    WORK.update(train_model=train_for_long, write_report=report_or_die)


if __name__ == "__main__":
    main()
elif "worker" in sys.argv:
    import standpoint.worker.job_process  # noqa: F401

    add_faults()
