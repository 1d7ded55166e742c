import logging
from argparse import ArgumentParser
from importlib import import_module
from typing import Any

from django.core.management import BaseCommand

from standpoint.database import prepare_database
from standpoint.supervisor import follow_supervisor

# These import each other in circles. Two jobs that enter the circle at once, each in its thread, both fail.
SHARED_BY_JOBS = (
    "scipy.cluster.hierarchy",
    "scipy.stats",
    "sklearn.cluster",
    "sklearn.feature_extraction",
    "sklearn.linear_model",
    "sklearn.multiclass",
    "sklearn.svm",
    "statsmodels.stats.inter_rater",
    "statsmodels.stats.multitest",
    "statsmodels.stats.proportion",
)


class Command(BaseCommand):
    help = "Run a Celery worker for imports, reports, releases and training."
    requires_system_checks = []

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("--jobs", type=int, default=4, help="How many jobs run at once.")

    def handle(self, *args: str, jobs: int, **options: Any) -> None:
        from standpoint.celery import app

        logging.captureWarnings(True)
        follow_supervisor()
        for module in SHARED_BY_JOBS:
            import_module(module)
        prepare_database()
        # Threads, because a forked child must not inherit the dispatcher's SQLite connections.
        pool = ["--pool=threads", f"--concurrency={max(jobs, 1)}"]
        app.worker_main(
            ["--quiet", "worker", *pool, "--without-gossip", "--without-mingle", "--without-heartbeat"]
        )
