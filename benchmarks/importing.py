"""Importing simulated items and judgments through the API of a real server: python -m benchmarks.importing

The baseline is one pass of csv.DictReader over the same file, in the same run. CPU time is that of all the
server's processes, and needs Linux.
"""

import csv
import os
import random
import statistics
import tempfile
import time
from collections import deque
from collections.abc import Callable
from pathlib import Path

from standpoint.client import Client
from studies.tables.writing import csv_lines
from tests.support.server import Server

RUNS = 5
WORDS = "bike lanes parking safety the city should never build more for our streets 🙂 #traffic".split()  # noqa: SIM905


def cpu_seconds(process: int) -> float:
    """Of a process and its descendants."""
    fields = Path(f"/proc/{process}/stat").read_text().rpartition(")")[2].split()
    own = (int(fields[11]) + int(fields[12])) / os.sysconf("SC_CLK_TCK")
    lists = [path.read_text() for path in Path(f"/proc/{process}/task").glob("*/children")]
    return own + sum(cpu_seconds(int(child)) for children in lists for child in children.split())


def plain_reading(path: Path) -> float:
    start = time.process_time()
    with path.open(encoding="utf-8", newline="") as file:
        deque(csv.DictReader(file), maxlen=0)
    return time.process_time() - start


def measure(title: str, path: Path, client: Client, server: int, run: Callable[[str], object]) -> None:
    waits, costs = [], []
    for _ in range(RUNS):
        study = client.create_study({"slug": f"study-{time.time_ns()}"})
        start, cpu = time.monotonic(), cpu_seconds(server)
        run(study)
        waits.append(time.monotonic() - start)
        costs.append(cpu_seconds(server) - cpu)
    wait, cost = statistics.median(waits), statistics.median(costs)
    baseline = statistics.median(plain_reading(path) for _ in range(RUNS))
    print(
        f"{title}: {wait:.2f} s until the job is done ({min(waits):.2f} to {max(waits):.2f}), {cost:.2f} s of CPU "
        f"time; csv takes {baseline:.3f} s, so {wait / baseline:.0f}× and {cost / baseline:.0f}× that"
    )


def main() -> None:
    chance = random.Random(0)
    texts = ((f"{10**18 + n}", " ".join(chance.choices(WORDS, k=24)), "Bike lanes") for n in range(20_000))
    labels = (
        (f"i{item}", f"w{annotator}", chance.choice(["favor", "against", "none"]))
        for item in range(20_000)
        for annotator in chance.sample(range(500), 5)
    )
    with tempfile.TemporaryDirectory() as folder, Server(Path(folder)) as server:
        items, judgments = Path(folder) / "items.csv", Path(folder) / "judgments.csv"
        items.write_bytes("".join(csv_lines(["id", "text", "target"], texts)).encode())
        judgments.write_bytes("".join(csv_lines(["item", "annotator", "label"], labels)).encode())
        process, client = server.start().pid, Client(server.url, server.run("token", "benchmark"))

        def post_items(study: str) -> None:
            files = {"file": (items.name, items.read_bytes())}
            client.wait(client.request("POST", f"studies/{study}/items/", files=files).json())

        def post_judgments(study: str) -> None:
            client.upload_judgments(study, judgments)

        print(f"Medians of {RUNS} runs; load {os.getloadavg()[0]:.1f} on {os.cpu_count()} cores")
        measure("20,000 items", items, client, process, post_items)
        measure("100,000 judgments with their preview", judgments, client, process, post_judgments)


if __name__ == "__main__":
    main()
