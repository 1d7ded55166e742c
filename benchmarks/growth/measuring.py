"""Running a step in a forked process, so that its memory is its own and start-up hides no growth."""

import cProfile
import gc
import multiprocessing
import pkgutil
import pstats
import resource
import time
from collections.abc import Callable
from concurrent.futures import ProcessPoolExecutor
from contextlib import nullcontext
from importlib import import_module
from pathlib import Path
from typing import Any, NamedTuple

from django.conf import settings
from django.db import connection, connections
from django.template.loader import get_template
from django.urls import reverse

from benchmarks.growth.data import write_files
from benchmarks.growth.states import States
from benchmarks.growth.steps import STEPS, Trial
from standpoint.celery import app
from standpoint.management.database import prepare_database

PACKAGES = (
    "accounts",
    "agreement",
    "annotate",
    "classifiers",
    "crowd",
    "gold",
    "planning",
    "studies",
    "surveys",
)
LIBRARIES = "krippendorff pyarrow.parquet scipy.stats sklearn.cluster statsmodels.stats.api xlsxwriter"


class Cost(NamedTuple):
    seconds: float
    megabytes: float
    """By how much the peak of the resident size grew."""
    note: str


def load_everything() -> None:
    app.loader.import_default_modules()
    for package in PACKAGES:
        for module in pkgutil.walk_packages(import_module(package).__path__, f"{package}."):
            if ".neural.backend" not in module.name:
                import_module(module.name)
    for library in LIBRARIES.split():
        import_module(library)
    templates = Path(import_module("frontend").__path__[0], "templates")
    for path in templates.rglob("*.html"):
        get_template(str(path.relative_to(templates)))
    reverse("home"), reverse("api:root")
    # Otherwise each step's first collection would copy all that is loaded.
    gc.freeze()


def forked(work: Callable[..., Any], *arguments: Any) -> Any:
    connections.close_all()
    with ProcessPoolExecutor(1, multiprocessing.get_context("fork")) as pool:
        return pool.submit(work, *arguments).result()


class Bench:
    def __init__(self, folder: Path) -> None:
        self.folder, self.states = folder, States(folder)
        if "empty" not in self.states:
            forked(prepare_database)
            self.states.save("empty")

    def measure(self, kind: str, size: int, step: str, profile: bool = False) -> Cost:
        """Any earlier step whose state is not there yet is taken first."""
        files = self.folder / "files" / f"{kind}-{size}"
        if not files.exists():
            files.mkdir(parents=True)
            if kind != "elicit":
                forked(write_files, files, kind, size)
        before = STEPS[step].after
        while before and kind in STEPS[before].not_for:
            before = STEPS[before].after
        if before and f"{kind}-{size}-{before}" not in self.states:
            self.measure(kind, size, before)
        self.states.load(f"{kind}-{size}-{before}" if before else "empty")
        cost = forked(_take_step, kind, size, step, files, profile)
        if any(later.after == step for later in STEPS.values()):
            self.states.save(f"{kind}-{size}-{step}")
        return cost


def _take_step(kind: str, size: int, step: str, files: Path, profile: bool) -> Cost:
    # A state that was kept may come from an earlier version of the product.
    forked(prepare_database)
    settings.ALLOWED_HOSTS = ["testserver"]
    trial = Trial(kind, size, files, _clock())
    trial.page("account/")
    trial.api.get("studies/")
    memory, start = _peak_megabytes(), trial.clock()
    with cProfile.Profile() if profile else nullcontext() as profiler:
        timing = STEPS[step].work(trial)
        trial.finish_jobs()
    seconds, note = timing or (trial.clock() - start, "")
    cost = Cost(seconds, _peak_megabytes() - memory, note)
    if profiler:
        pstats.Stats(profiler).sort_stats("cumulative").print_stats(70).sort_stats("tottime").print_stats(20)
    connections.close_all()
    return cost


def _clock() -> Callable[[], float]:
    """CPU seconds, with those of PostgreSQL's process for this connection, which must be on this machine."""
    if connection.vendor == "sqlite":
        return time.process_time
    connection.ensure_connection()
    backend = Path(f"/proc/{connection.connection.get_backend_pid()}/schedstat")
    return lambda: time.process_time() + int(backend.read_text().split()[0]) / 1e9


def _peak_megabytes() -> float:
    return resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1024
