"""Simulated annotators over HTTP, and the CPU time that a server spends on them."""

import http.client
import json
import statistics
import time
from collections.abc import Callable, Iterable, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from dataclasses import dataclass
from random import Random
from typing import Any, Protocol

import psutil

SETTLE_SECONDS = 3


class Annotator(Protocol):
    def answer(self) -> bool:
        """Store one answer and get the next item. False if there was nothing to answer."""


class Connection:
    """Kept open as a browser keeps it, unless the header `Connection` says `close`. Anything but success raises."""

    def __init__(self, port: int) -> None:
        self.http = http.client.HTTPConnection("127.0.0.1", port, timeout=120)
        self.headers: dict[str, str] = {}
        self.reconnections = 0

    def send(self, method: str, path: str, body: Any = None, **headers: str) -> bytes:
        data = body if body is None or isinstance(body, bytes) else json.dumps(body).encode()
        headers = self.headers | ({"Content-Type": "application/json"} if data else {}) | headers
        try:
            self.http.request(method, path, data, headers)
            response = self.http.getresponse()
        except ConnectionError:
            # A server may close an idle connection, and browsers then open another.
            self.reconnections += 1
            self.http.close()
            self.http.request(method, path, data, headers)
            response = self.http.getresponse()
        content = response.read()
        if response.status >= 400:
            raise RuntimeError(f"{method} {path}: {response.status} {content[:300]!r}")
        if cookie := response.getheader("Set-Cookie"):
            self.headers["Cookie"] = cookie.partition(";")[0]
        return content


class StandpointAnnotator(Connection):
    def __init__(self, port: int, code: str, **attributes: str) -> None:
        super().__init__(port)
        token = json.loads(self.send("POST", f"/api/v1/join/{code}/", {"attributes": attributes}))["token"]
        self.headers["Authorization"] = f"Bearer {token}"
        self.held = json.loads(self.send("POST", "/api/v1/work/next/"))["assignments"]

    def answer(self) -> bool:
        if not self.held:
            return False
        first, text = self.held[0]["id"], self.held[0]["items"][0]["text"]
        # One check in twenty is missed.
        label = "favor" if text.startswith("Check") and first % 20 else ("against", "none")[first % 2]
        body = {
            "value": {"stance": label},
            "revision": 1,
            "milliseconds": 4000,
        }
        self.held = json.loads(self.send("PUT", f"/api/v1/work/assignments/{first}/", body))["assignments"]
        return True


@dataclass
class Run:
    latencies: list[float]
    seconds: float
    cpu_seconds: float

    @property
    def cpu_ms(self) -> float:
        return 1000 * self.cpu_seconds / len(self.latencies)

    def percentile(self, percent: int) -> float:
        return 1000 * statistics.quantiles(self.latencies, n=100, method="inclusive")[percent - 1]

    def __str__(self) -> str:
        return (
            f"{self.cpu_ms:7.2f} ms CPU per answer, {len(self.latencies):,} answers at "
            f"{len(self.latencies) / self.seconds:.0f}/s, p50 {self.percentile(50):.0f} ms, "
            f"p95 {self.percentile(95):.0f} ms, p99 {self.percentile(99):.0f} ms, "
            f"worst {1000 * max(self.latencies):.0f} ms"
        )


def with_range(values: Sequence[float], form: str) -> str:
    """The median, and the least and the most in brackets."""
    return f"{statistics.median(values):{form}} ({min(values):{form}} to {max(values):{form}})"


def cpu_seconds(roots: Iterable[int]) -> float:
    """Of these processes and all that they started."""
    total = 0.0
    for root in map(psutil.Process, roots):
        for process in (root, *root.children(recursive=True)):
            with suppress(psutil.NoSuchProcess):
                total += sum(process.cpu_times()[:4])
    return total


def drive(
    annotators: Sequence[Annotator],
    pids: Sequence[int],
    answers_each: int,
    think_seconds: float = 0,
    until: Callable[[], bool] = lambda: False,
    afterwards: Callable[[], object] = lambda: time.sleep(SETTLE_SECONDS),
) -> Run:
    """Let all work at once. The CPU time includes `afterwards`, where the jobs that they caused can end."""

    def work(number: int) -> list[float]:
        rng, latencies = Random(number), list[float]()
        while len(latencies) < answers_each and not until():
            if think_seconds:
                time.sleep(think_seconds * rng.uniform(0.5, 1.5))
            start = time.perf_counter()
            if not annotators[number].answer():
                break
            latencies.append(time.perf_counter() - start)
        return latencies

    cpu, start = cpu_seconds(pids), time.perf_counter()
    with ThreadPoolExecutor(len(annotators)) as pool:
        latencies = [latency for some in pool.map(work, range(len(annotators))) for latency in some]
    seconds = time.perf_counter() - start
    afterwards()
    return Run(latencies, seconds, cpu_seconds(pids) - cpu)


def made_items(count: int) -> list[dict[str, str]]:
    """Texts about as long as tweets."""
    rng = Random(0)
    words = ["bike", "lane", "car", "street", "shop", "safe", "park", "city", "tax", "school", "road", "cost"]
    return [{"id": f"i{number}", "text": " ".join(rng.choices(words, k=22))} for number in range(count)]
