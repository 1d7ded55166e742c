"""The processes in which a worker's jobs run."""

import multiprocessing
import os
import sys
import time
from multiprocessing.connection import Connection

from standpoint.worker.supervisor import python_path
from studies.jobs.running import Attempt

INSIDE = "standpoint.worker.job_process"

# The worker itself has threads and open connections, which a child must not inherit. On macOS no fork is safe.
_context = (
    multiprocessing.get_context("forkserver")
    if sys.platform == "linux"
    else multiprocessing.get_context("spawn")
)


class JobProcess:
    """Does one job at a time. It is kept for the next, which then finds PyTorch or a model already loaded."""

    def __init__(self, niceness: int) -> None:
        self.pipe, theirs = _context.Pipe()
        self.process = _context.Process(target=_enter, args=(theirs, niceness))
        self.process.start()
        theirs.close()
        self.last_used = time.monotonic()

    def run(self, attempt: Attempt) -> int | None:
        """Returns once the attempt has ended, with the process's exit code if that ended too."""
        try:
            self.pipe.send(attempt)
            self.pipe.recv()
        except (EOFError, ConnectionError):
            self.process.join()
            return self.process.exitcode
        self.last_used = time.monotonic()
        return None

    def is_alive(self) -> bool:
        return self.process.is_alive()

    def kill(self) -> None:
        self.process.kill()


def prepare_processes() -> None:
    """Begin to load what jobs need, while the worker starts."""
    # They must import this copy of the code, whatever lies in the working directory.
    os.environ |= {"PYTHONSAFEPATH": "1", "PYTHONPATH": python_path()}
    # Idle threads of numeric libraries would otherwise spin on the cores that other jobs need.
    os.environ.setdefault("OMP_WAIT_POLICY", "PASSIVE")
    if sys.platform == "linux":
        from multiprocessing import forkserver

        forkserver.set_forkserver_preload([INSIDE])
        forkserver.ensure_running()


def _enter(pipe: Connection, niceness: int) -> None:
    from standpoint.worker.job_process import do_jobs

    do_jobs(pipe, niceness)
