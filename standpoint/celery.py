"""The Celery application, and the dispatcher that feeds it from the table of jobs."""

import logging
import os
import threading
import time
from collections.abc import Callable
from typing import Any

from celery import Celery, signals
from django.conf import settings
from django.db import close_old_connections

os.environ.setdefault("DJANGO_SETTINGS_MODULE", "standpoint.settings")

DISPATCH_SECONDS = 0.25
TICK_SECONDS = 2

logger = logging.getLogger(__name__)

app = Celery("standpoint")
app.conf.update(
    # Only workers publish, so a lone worker can keep the broker in its own memory.
    broker_url=settings.REDIS_URL or "memory://localhost/",
    broker_transport_options={"polling_interval": 0.1},
    broker_connection_max_retries=None,
    task_ignore_result=True,
    task_publish_retry=False,
    worker_enable_remote_control=False,
    worker_hijack_root_logger=False,
    worker_prefetch_multiplier=1,
    worker_redirect_stdouts=False,
)
app.autodiscover_tasks()


@signals.worker_ready.connect
def start_dispatcher(**details: Any) -> None:
    from studies import jobs
    from studies.work.leases import expire_leases

    def send(task: str, job_id: int) -> None:
        app.send_task(task, [job_id], retry=False)

    def tick() -> None:
        expire_leases()
        # One chore that fails must not keep the others, such as a closing rule, from their turn.
        for _, outcome in jobs.tick.send_robust(None):
            if isinstance(outcome, Exception):
                close_old_connections()

    _repeat(DISPATCH_SECONDS, lambda: jobs.dispatch_jobs(send))
    _repeat(TICK_SECONDS, jobs.keep_jobs_alive)
    _repeat(TICK_SECONDS, tick)


@signals.worker_shutting_down.connect
def stop_at_once(**details: Any) -> None:
    """Jobs resume wherever they run next, so there is no need to wait for them."""
    from studies.jobs import hand_back_jobs

    def leave() -> None:
        try:
            hand_back_jobs()
        finally:
            os._exit(0)

    # This runs in a signal handler, which must not wait for the database.
    threading.Thread(target=leave).start()


def _repeat(seconds: float, duty: Callable[[], None]) -> None:
    def loop() -> None:
        while True:
            try:
                duty()
            except Exception:
                # The database or the broker may be away for a while, and the duty must outlast that.
                logger.exception("A periodic duty failed and will be tried again.")
                time.sleep(TICK_SECONDS)
                close_old_connections()
            time.sleep(seconds)

    threading.Thread(target=loop, daemon=True).start()
