"""The situations that are measured. Each starts a fresh `standpoint serve` with its defaults."""

import os
import time
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import psutil

from benchmarks.answering.load import Run, StandpointAnnotator, drive, made_items
from tests.support.clients import OpenRound, as_csv, ok
from tests.support.server import Server

ANNOTATORS = 20
HOUR = 3600
QUOTAS_AND_CHECKS = {
    "quota": {"attribute": "gender", "counts": {"female": 2, "male": 2}},
    "quality": {"max_checks_wrong": 0.5},
    "checks": {
        "share": 0.1,
        "units": [{"texts": f"Check {number}", "expected": {"stance": "favor"}} for number in range(50)],
    },
}


class Standpoint:
    def __init__(self, server: Server) -> None:
        self.server, self.pids = server, [server.start().pid]
        self.api = server.researcher()
        self.api.timeout = HOUR

    def open(self, items: int, **keys: Any) -> OpenRound:
        study = self.api.create({"slug": "main", "kind": "stance", "lease_seconds": HOUR, **keys})
        self.api.result(self.api.upload(study, made_items(items)), HOUR)
        round = self.api.open(study, "main")
        while any(job["state"] in ("queued", "running") for job in self._jobs(study)):
            time.sleep(0.5)
        return round

    def crowd(self, round: OpenRound, size: int = ANNOTATORS) -> list[StandpointAnnotator]:
        def join(number: int) -> StandpointAnnotator:
            return StandpointAnnotator(self.server.port, round.code, gender=("female", "male")[number % 2])

        with ThreadPoolExecutor(ANNOTATORS) as pool:
            return list(pool.map(join, range(size)))

    def report(self, round: OpenRound) -> None:
        self.api.result(round.act("report"), HOUR)

    def measure(self, round: OpenRound, crowd: list[StandpointAnnotator], answers_each: int) -> Run:
        """The reports that refresh meanwhile are counted, and so is a last one over all the answers."""
        return drive(crowd, self.pids, answers_each, afterwards=lambda: self.report(round))

    def _jobs(self, study: str) -> list[dict[str, Any]]:
        return ok(self.api.get(f"studies/{study}/jobs/"))["results"]


@contextmanager
def standpoint() -> Iterator[Standpoint]:
    with TemporaryDirectory() as folder, Server(Path(folder)) as server:
        yield Standpoint(server)


def at_scale(most_items: int) -> None:
    """The web process alone is counted, since a report's cost goes with the answers and not with the claiming."""
    with standpoint() as ours:
        web = [child.pid for child in psutil.Process(ours.pids[0]).children() if "web" in child.cmdline()]
        base = 0.0

        def show(name: str, crowd: list[StandpointAnnotator], answers_each: int) -> None:
            nonlocal base
            run = drive(crowd, web, answers_each, afterwards=lambda: None)
            base = base or run.cpu_ms
            print(f"{name:46}{run.cpu_ms / base:5.2f}× {run}")

        drive(ours.crowd(ours.open(2000)), web, 20)
        crowd = ours.crowd(ours.open(2000))
        show("2,000 units", crowd, 250)
        show("2,000 units, the last sixth of the round", crowd, 250)
        show("2,000 units, quotas and checks", ours.crowd(ours.open(2000, **QUOTAS_AND_CHECKS)), 250)
        round = ours.open(most_items, **QUOTAS_AND_CHECKS)
        show(f"{most_items:,} units, quotas and checks", ours.crowd(round), 250)
        base, alone = 0.0, ours.crowd(round, 1)
        show("one person alone, their first 1,000 answers", alone, 1000)
        drive(alone, web, 4000)
        show("the same person after 5,000", alone, 1000)


def under_a_crowd(size: int) -> None:
    if not os.environ.get("DATABASE_URL"):
        print("DATABASE_URL is unset, so this runs on SQLite with one web process.")
    with standpoint() as ours:
        round = ours.open(20_000)
        start = time.perf_counter()
        crowd = ours.crowd(round, size)
        print(f"{size:,} annotators joined in {time.perf_counter() - start:.1f} s")
        run = drive(crowd, ours.pids, 12, think_seconds=5)
        print(
            f"Thinking for 5 s: {run}; no error, {sum(one.reconnections for one in crowd)} connections reopened"
        )
        assert len(round.answers()) == len(run.latencies)


def beside_jobs() -> None:
    with standpoint() as ours, ThreadPoolExecutor(1) as researcher:
        round = ours.open(50_000)
        crowd, big = ours.crowd(round), as_csv(made_items(200_000))
        drive(crowd, ours.pids, 1000)
        other = ours.api.create({"slug": "main", "kind": "stance"})
        jobs = {
            "nothing else": lambda: time.sleep(5),
            "a report": lambda: ours.report(round),
            "an import of 200,000 items": lambda: ours.api.result(ours.api.upload(other, big), HOUR),
            "opening a round of them": lambda: ours.api.open(other, "main") and time.sleep(15),
            "a release": lambda: ours.api.result(ours.api.post(f"studies/{round.study}/releases/"), HOUR),
        }
        for name, job in jobs.items():
            running = researcher.submit(job)
            run = drive(crowd, ours.pids, 10**6, 0.2, until=running.done, afterwards=running.result)
            print(
                f"Beside {name:28} p50 {run.percentile(50):4.0f} ms, p99 {run.percentile(99):4.0f} ms, ",
                end="",
            )
            print(f"worst {1000 * max(run.latencies):4.0f} ms")
