"""A made-up corpus from upload to estimate, through a real server: python -m benchmarks.million [--items N]

A simulated coder labels a random sample, and the bundled n-gram model learns from it and labels every item. Time and
memory are those of the server's processes, and need Linux. The baseline is one pass of csv.DictReader over the file.
"""

import argparse
import os
import random
import string
import tempfile
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from itertools import accumulate
from pathlib import Path

from benchmarks.importing import plain_reading
from standpoint.client import Client
from studies.tables.writing import csv_lines
from tests.support.clients import OpenRound, Researcher
from tests.support.server import Server

SAMPLE, FIRST_ID = 300, 10**18
LABELS = ("favor", "favor", "favor", "against", "against", "against", "against", "against", "none", "none")


def made_up(count: int) -> Iterator[tuple[str, str, str]]:
    """Texts of about 110 characters. Four in five have a word that gives their label away."""
    chance = random.Random(0)
    words = ["".join(chance.choices(string.ascii_lowercase, k=chance.randint(2, 8))) for _ in range(20_000)]
    weights = list(accumulate(1 / rank for rank in range(1, len(words) + 1)))
    for number in range(count):
        sign = LABELS[number % 10] if chance.random() < 0.8 else "🙂"
        text = " ".join([*chance.choices(words, cum_weights=weights, k=17), sign])
        yield str(FIRST_ID + number), text, f"2024-{1 + number * 12 // count:02}-{1 + number % 28:02}"


def family(process: int) -> list[int]:
    children: list[str] = []
    with suppress(OSError):
        for path in Path(f"/proc/{process}/task").glob("*/children"):
            children += path.read_text().split()
    return [process, *(one for child in children for one in family(int(child)))]


def megabytes(process: int, file: str, field: str) -> float:
    with suppress(OSError, IndexError):
        return int(Path(f"/proc/{process}/{file}").read_text().split(f"\n{field}:")[1].split()[0]) / 1024
    return 0


class Meter:
    def __init__(self, server: int) -> None:
        self.server, self.sums = server, [0.0, 0.0]
        self.largest = self.together = self.most = 0.0
        self.peaks: dict[int, float] = {}
        threading.Thread(target=self._watch, daemon=True).start()

    def cpu(self) -> float:
        """With that of the processes that have ended."""
        ticks = 0
        for process in family(self.server):
            with suppress(OSError):
                ticks += sum(
                    map(int, Path(f"/proc/{process}/stat").read_text().rpartition(")")[2].split()[11:15])
                )
        return ticks / os.sysconf("SC_CLK_TCK")

    def _watch(self) -> None:
        while True:
            processes = family(self.server)
            self.peaks |= {one: peak for one in processes if (peak := megabytes(one, "status", "VmHWM"))}
            self.largest = max(self.largest, *(megabytes(one, "status", "VmRSS") for one in processes))
            # Pages that processes share count once.
            self.together = max(
                self.together, sum(megabytes(one, "smaps_rollup", "Pss") for one in processes)
            )
            time.sleep(0.5)

    @contextmanager
    def step(self, name: str) -> Iterator[None]:
        self.largest = self.together = 0
        start, cpu = time.monotonic(), self.cpu()
        yield
        spent = self.cpu() - cpu, time.monotonic() - start
        self.sums = [sum(pair) for pair in zip(self.sums, spent, strict=True)]
        self.most = max(self.most, self.together)
        print(
            f"| {name} | {spent[0]:.0f} | {spent[1]:.0f} | {self.largest:.0f} | {self.together:.0f} |",
            flush=True,
        )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--items", type=int, default=1_000_000)
    count = parser.parse_args().items
    with tempfile.TemporaryDirectory() as folder, Server(Path(folder)) as server:
        items, predictions = Path(folder, "items.csv"), Path(folder, "predictions.csv")
        with items.open("w", encoding="utf-8", newline="") as file:
            file.writelines(csv_lines(["id", "text", "date"], made_up(count)))
        with predictions.open("w", newline="") as file:
            # In no order, as the replies of a batch come.
            said = ((FIRST_ID + (at := n * 7919 % count), LABELS[at % 10], 0.9) for n in range(count))
            file.writelines(csv_lines(["item", "label", "confidence"], said))
        meter, token = Meter(server.start().pid), server.run("token", "benchmark")
        client = Client(server.url, token, timeout=3600)
        round = {"slug": "main", "kind": "stance", "judgments_per_unit": 1, "sample": {"size": SAMPLE}}
        study = client.create_study({"slug": "corpus", "rounds": [round | {"settings": {"target": "Tolls"}}]})
        print(f"{count:,} items in {items.stat().st_size / 1e6:.0f} MB; load {os.getloadavg()[0]:.1f}\n")
        print("| Step | CPU, s | Wall, s | Largest process, MB | All processes, MB |\n|---|--:|--:|--:|--:|")
        with meter.step("The idle server"):
            time.sleep(2)
        with meter.step("Preview and import the items"):
            client.upload_items(study, items)
        with meter.step(f"Draw {SAMPLE}, and answer them"):
            opened = client.open_round(study, "main")
            link = (opened["join_code"], opened["join_url"])
            coder = OpenRound(Researcher(server.url, token), study, "main", *link).join()
            coder.work(lambda screen: {"stance": LABELS[int(screen["items"][0]["id"]) % 10]})
        with meter.step("Train, and label every item"):
            client.label_corpus(study, "main")
        with meter.step("Estimate, by month"):
            result = client.estimates(study, "main", by="date", period="month")
        (cpu, wall), most = meter.sums, meter.most
        with meter.step("Apart from that: upload predictions"):
            client.upload_predictions(study, "main", predictions)
        print(
            f"\nFrom upload to estimate: {cpu:.0f} s of CPU time, {wall:.0f} s of wall time, {most:.0f} MB."
        )
        print(f"That is {cpu / plain_reading(items):.0f}× the baseline. Load {os.getloadavg()[0]:.1f}.")
        print(f"Each process's peak, in MB: {', '.join(f'{peak:.0f}' for peak in meter.peaks.values())}")
        print(f"{result['headline']} The truth is 50% against, 30% favor and 20% none.")


if __name__ == "__main__":
    main()
