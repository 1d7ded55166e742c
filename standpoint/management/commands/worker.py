import logging
from argparse import ArgumentParser
from typing import Any

from django.core.management import BaseCommand

from standpoint.management.database import prepare_database
from standpoint.worker.processes import prepare_processes
from standpoint.worker.supervisor import follow_supervisor
from studies.errors import Refusal
from studies.models import Job


class Command(BaseCommand):
    help = "Run a Celery worker for imports, reports, releases and training."
    requires_system_checks = []

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument(
            "--jobs", type=int, default=4, help="How many short jobs, such as reports, run at once (4)."
        )
        parser.add_argument(
            "--long-jobs", type=int, default=3, help="How many long jobs, such as training, run at once (3)."
        )

    def handle(self, *args: str, jobs: int, long_jobs: int, **options: Any) -> None:
        if min(jobs, long_jobs) < 0 or not (jobs or long_jobs):
            raise Refusal("--jobs and --long-jobs must be 0 or more, and one of them at least 1.")
        sizes = {Job.Queue.SHORT.value: jobs, Job.Queue.LONG.value: long_jobs}
        logging.captureWarnings(True)
        follow_supervisor()
        prepare_processes()
        prepare_database()
        _work({queue: size for queue, size in sizes.items() if size})


def _work(sizes: dict[str, int]) -> None:
    from celery import signals

    from standpoint.celery import app
    from standpoint.worker.duties import start_duties, stop_at_once
    from standpoint.worker.places import places

    places.open(sizes)
    signals.worker_ready.connect(start_duties)
    signals.worker_shutting_down.connect(stop_at_once)
    # A thread watches each job's process. The spare one passes on a message that finds no free place.
    pool = ["--pool=threads", f"--concurrency={sum(sizes.values()) + 1}", f"--queues={','.join(sizes)}"]
    app.worker_main(
        ["--quiet", "worker", *pool, "--without-gossip", "--without-mingle", "--without-heartbeat"]
    )
