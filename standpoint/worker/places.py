"""A worker's places for short and for long jobs, and who is in them."""

import logging
import signal
import threading
import time

from django.db import connections

from standpoint.worker.processes import JobProcess
from studies.jobs.running import Attempt, claim_job, hand_back, record_crash
from studies.jobs.scheduling import send_again
from studies.models import Job

NICENESS: dict[str, int] = {Job.Queue.SHORT: 0, Job.Queue.LONG: 5}
"""Long jobs leave the cores to answers and reports when those need them."""
IDLE_SECONDS = 300
"""After this, a process with no job ends and gives its memory back."""
STOPPED = (-signal.SIGTERM, -signal.SIGHUP, 255)
"""Exit codes of a process that was told to stop. The last says that the process it was forked from has gone."""

logger = logging.getLogger(__name__)


class Places:
    def __init__(self) -> None:
        self.changed = threading.Event()
        """Set when a place has become free."""
        self._free: dict[str, int] = {}
        self._idle: dict[str, list[JobProcess]] = {queue: [] for queue in Job.Queue.values}
        self._running: dict[Attempt, JobProcess] = {}
        self._lock = threading.Lock()
        self._stopping = False

    def open(self, sizes: dict[str, int]) -> None:
        self._free = dict(sizes)

    def free(self) -> dict[str, int]:
        return dict(self._free)

    def attempts(self) -> list[Attempt]:
        return list(self._running)

    def run(self, job_id: int, queue: str) -> None:
        """Do the job in a process of its own, if a place is free and nobody else has claimed it."""
        with self._lock:
            if room := self._free[queue] > 0 and not self._stopping:
                self._free[queue] -= 1
        try:
            if room:
                self._run(job_id, queue)
            else:
                send_again(job_id)
        finally:
            connections.close_all()
            if room:
                with self._lock:
                    self._free[queue] += 1
                self.changed.set()

    def end_idle_processes(self) -> None:
        with self._lock:
            for idle in self._idle.values():
                while idle and idle[0].last_used < time.monotonic() - IDLE_SECONDS:
                    idle.pop(0).kill()

    def stop(self) -> None:
        """End the running jobs and queue them again."""
        self._stopping = True
        running = dict(self._running)
        # They go first, since one of them may hold SQLite's lock.
        for process in running.values():
            process.kill()
        for attempt in running:
            hand_back(attempt.row)

    def _run(self, job_id: int, queue: str) -> None:
        process = self._process_for(queue)
        try:
            if attempt := claim_job(job_id):
                self._watch(attempt, process)
        finally:
            with self._lock:
                self._idle[queue].append(process)

    def _process_for(self, queue: str) -> JobProcess:
        with self._lock:
            while self._idle[queue]:
                if (process := self._idle[queue].pop()).is_alive():
                    return process
        return JobProcess(NICENESS[queue])

    def _watch(self, attempt: Attempt, process: JobProcess) -> None:
        connections.close_all()
        self._running[attempt] = process
        try:
            code = process.run(attempt)
            if code is None:
                return
            if self._stopping or code in STOPPED:
                hand_back(attempt.row)
            else:
                logger.error("A job's process ended.", extra={"facts": {"job": attempt.job, "code": code}})
                record_crash(attempt.row, _cause(code))
        finally:
            del self._running[attempt]


def _cause(code: int) -> str:
    if -code == signal.SIGKILL:
        return "The system ended this job, most likely because it needed more memory than the server has."
    how = signal.strsignal(-code) if code < 0 else f"exit code {code}"
    return f"This job’s process crashed ({how}). The server's log may have the details."


places = Places()
