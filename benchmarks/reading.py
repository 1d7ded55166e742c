"""Reading a million simulated judgments, against one pass of csv.DictReader: python -m benchmarks.reading"""

import csv
import gc
import random
import tempfile
import time
import timeit
from collections import deque
from functools import partial
from pathlib import Path

from studies.judgments import read_judgments
from studies.tables import read_table
from studies.tables.writing import csv_lines


def dict_reader(path: Path) -> None:
    with path.open(encoding="utf-8", newline="") as file:
        deque(csv.DictReader(file), maxlen=0)


def main() -> None:
    chance = random.Random(0)
    rows = (
        (f"i{item}", f"w{annotator}", chance.choice(["favor", "against", "none"]))
        for item in range(200_000)
        for annotator in chance.sample(range(500), 5)
    )
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder) / "judgments.csv"
        with path.open("w", encoding="utf-8", newline="") as file:
            file.writelines(csv_lines(["item", "annotator", "label"], rows))
        baseline = None
        for read in (dict_reader, read_table, read_judgments):
            runs = timeit.repeat(partial(read, path), "gc.enable()", time.process_time, 3, 1, {"gc": gc})
            baseline = baseline or min(runs)
            print(
                f"{read.__name__:15} {min(runs):5.2f} s of CPU time, {min(runs) / baseline:.2f}× the baseline"
            )


if __name__ == "__main__":
    main()
