"""Exporting simulated data: python -m benchmarks.exporting [ANSWERS]

Speed is CPU time against plain csv writing of the same rows, in the same run. Memory is the growth of a forked
process's peak resident size while it exports, and needs Linux. DATABASE_URL is ignored: the data is made in SQLite.
"""

import csv
import io
import multiprocessing
import os
import random
import resource
import sys
import tempfile
import time
import timeit
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any

from benchmarks.scratch_database import set_up_django

ITEMS = 20_000
WORDS = "bike lanes parking safety the city should never build more for our streets 🙂 #traffic".split()  # noqa: SIM905


def simulated_round(api: Any, items: int, people: int) -> Any:
    """Everybody answers every item. The rows are written by SQL, since the way in is not what is measured."""
    from django.db import connection

    from studies.models import Enrolment, Participant
    from tests.support.in_process import round_of

    chance = random.Random(0)
    rows = [{"id": 10**18 + n, "text": " ".join(chance.choices(WORDS, k=24))} for n in range(items)]
    opened = api.launch(items=rows, judgments_per_unit=people, settings={"target": "Bike lanes"})
    api.idle()
    round = round_of(opened)
    for number in range(people):
        person = Participant.objects.create(study=round.study, digest=f"{round.pk}/{number}", simulated=True)
        seat = Enrolment.objects.create(participant=person, round=round, entered=round.opened)
        with connection.cursor() as cursor:
            cursor.execute(
                """INSERT INTO studies_assignment (enrolment_id, unit_id, state, purpose, surplus, revision)
                   SELECT %s, id, 'answered', 'work', 0, 0 FROM studies_unit WHERE round_id = %s""",
                [seat.pk, round.pk],
            )
            cursor.execute(
                """INSERT INTO studies_answer (assignment_id, revision, value, skip, instructions_version, created)
                   SELECT id, 0, json_object('stance', iif((unit_id + (id %% 7 = 0)) %% 2, 'favor', 'against')),
                          '', 1, datetime() FROM studies_assignment WHERE enrolment_id = %s""",
                [seat.pk],
            )
    return round


def fetch(api: Any, path: str) -> None:
    with api.stream("GET", path) as response:
        assert response.status_code == 200
        for _ in response.iter_raw():
            pass


def cpu_seconds(work: Callable[[], object], runs: int = 3) -> float:
    return min(timeit.repeat(work, "import gc; gc.enable()", time.process_time, runs, 1))


def measure_speed(api: Any, folder: Path) -> None:
    study = f"studies/{simulated_round(api, ITEMS, 3).study.slug}/"
    # Two runs, because the first also loads the statistics.
    building = cpu_seconds(lambda: api.result(api.post(study + "releases/")), 2)
    rows = list(csv.reader(io.StringIO(api.get(study + "releases/1/main.csv").text)))

    def plain() -> None:
        with (folder / "plain.csv").open("w", encoding="utf-8", newline="") as file:
            csv.writer(file).writerows(rows)

    baseline = cpu_seconds(plain)
    print(f"{len(rows) - 1:,} items with 3 answers each; plain csv writing takes {baseline:.3f} s")
    times = {"building the release": building}
    for name in ("main.csv", "main.jsonl", "main.parquet", "release.zip"):
        times[name] = cpu_seconds(partial(fetch, api, f"{study}releases/1/{name}"), 2)
    times["answers.jsonl"] = cpu_seconds(partial(fetch, api, study + "rounds/main/answers.jsonl"), 1)
    for name, seconds in times.items():
        print(f"  {name:22} {seconds:6.3f} s  {seconds / baseline:5.1f}×", flush=True)


def in_child(title: str, work: Callable[[], object]) -> None:
    from django.db import connections

    def run() -> None:
        before = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss
        seconds = cpu_seconds(work, 1)
        grown = (resource.getrusage(resource.RUSAGE_SELF).ru_maxrss - before) / 1024
        print(f"  {title:34} {seconds:5.1f} s  +{grown:.0f} MB", flush=True)

    connections.close_all()
    child = multiprocessing.get_context("fork").Process(target=run)
    child.start()
    child.join()


def measure_memory(api: Any, folder: Path, answers: int) -> None:
    from agreement.analysis.left_out import LeftOut
    from gold.formats.streams import file_chunks
    from gold.options import ReleaseOptions
    from gold.releases.building.judgments import write_judgments
    from gold.releases.disclosure import Names

    round = simulated_round(api, answers // 200, 200)

    def judgments() -> None:
        options = ReleaseOptions()
        table, _ = write_judgments(folder, round, options, Names(round.study, options), LeftOut())
        sum(map(len, file_chunks(table.path)))

    print(f"{answers:,} answers", flush=True)
    in_child("answers.jsonl", partial(fetch, api, f"studies/{round.study.slug}/rounds/main/answers.jsonl"))
    in_child("a release's judgments, to and fro", judgments)


def main() -> None:
    set_up_django()

    from tests.support.in_process import researcher

    api, answers = researcher("benchmark"), int(sys.argv[1]) if sys.argv[1:] else 1_000_000
    print(f"CPU time; load {os.getloadavg()[0]:.1f} on {os.cpu_count()} cores")
    with tempfile.TemporaryDirectory() as folder:
        # Memory first: what other work has freed would be used again, and hide the growth.
        for count in (answers // 10, answers):
            measure_memory(api, Path(folder), count)
        measure_speed(api, Path(folder))


if __name__ == "__main__":
    main()
