"""What a worker's main process does: take messages, send them, vouch for its jobs, and do the chores."""

import logging
import os
import threading
import time
from collections.abc import Callable
from typing import Any

from django.db import close_old_connections

from standpoint.celery import app
from standpoint.schedule import do_chores
from standpoint.worker.places import places
from studies.jobs.running import keep_jobs_alive
from studies.jobs.scheduling import Pending, dispatch_jobs

DISPATCH_SECONDS = 0.25
TICK_SECONDS = 2

logger = logging.getLogger(__name__)


@app.task(name="run_job")
def run_job(job_id: int, queue: str) -> None:
    """The one Celery task. Its message carries only a job's id, and `standpoint.jobs` has the work."""
    places.run(job_id, queue)


def start_duties(**signal: Any) -> None:
    for duty in (_dispatch, _vouch, _do_chores):
        threading.Thread(target=_repeat, args=[duty], daemon=True).start()


def stop_at_once(**signal: Any) -> None:
    """Jobs resume wherever they run next, so there is no need to wait for them."""

    def leave() -> None:
        try:
            places.stop()
        finally:
            os._exit(0)

    # This runs in a signal handler, which must not wait for the database.
    threading.Thread(target=leave).start()


def _dispatch() -> None:
    def send(job: Pending) -> None:
        run_job.apply_async([job.id, job.queue], queue=job.queue)

    places.changed.clear()
    dispatch_jobs(send, places.free)
    places.changed.wait(DISPATCH_SECONDS)


def _vouch() -> None:
    keep_jobs_alive(places.attempts())
    places.end_idle_processes()
    time.sleep(TICK_SECONDS)


def _do_chores() -> None:
    do_chores()
    time.sleep(TICK_SECONDS)


def _repeat(duty: Callable[[], None]) -> None:
    while True:
        try:
            duty()
        except Exception:
            # The database or the broker may be away for a while, and the duty must outlast that.
            logger.exception("A periodic duty failed and will be tried again.")
            time.sleep(TICK_SECONDS)
            close_old_connections()
