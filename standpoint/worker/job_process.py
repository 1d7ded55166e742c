"""The inside of a job's process. Importing this module sets Django up and loads what jobs need.

On Linux that happens once, and every such process is forked from the result.
"""

import logging
import os
import signal
import threading
from contextlib import suppress
from importlib import import_module
from multiprocessing import parent_process
from multiprocessing.connection import Connection
from pathlib import Path

import django
from django.db import connections

SLOW_TO_LOAD = (
    "pandas",
    "scipy.stats",
    "sklearn.linear_model",
    "sklearn.svm",
    "statsmodels.stats.proportion",
)

logger = logging.getLogger(__name__)

django.setup()
for module in ("standpoint.jobs", *SLOW_TO_LOAD):
    import_module(module)


def do_jobs(pipe: Connection, niceness: int) -> None:
    """Make each attempt that comes down the pipe, and reply when it has ended."""
    from standpoint.jobs import do_work
    from studies.jobs.running import make_attempt

    logging.captureWarnings(True)
    # Ctrl-C reaches the whole group, and the worker hands its jobs back.
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    threading.Thread(target=_end_with_worker, daemon=True).start()
    os.nice(niceness)
    with suppress(OSError):
        # When memory runs out, Linux then ends the largest job, and not the web server or the database.
        Path("/proc/self/oom_score_adj").write_text("1000")
    with suppress(EOFError, ConnectionError):
        while attempt := pipe.recv():
            try:
                make_attempt(attempt, do_work)
            except Exception:
                logger.exception("A job failed.", extra={"facts": {"job": attempt.job}})
            connections.close_all()
            pipe.send(None)


def _end_with_worker() -> None:
    if worker := parent_process():
        worker.join()
        os._exit(1)
