"""Whether waves keep up with a scripted crowd that answers a real server as fast as it can.

    python -m benchmarks.adaptive.live [--pause SECONDS]

Each round is run twice: on `serve`, and on a web server whose worker has been stopped.
"""

import argparse
import sys
import tempfile
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from pathlib import Path
from threading import Lock

from benchmarks.adaptive.crowds import PEOPLE, Crowd, Judgment, Labellers, Rankers, numbers
from benchmarks.adaptive.scoring import score_labels, score_rankings
from benchmarks.planning import CORPORA
from tests.support.clients import OpenRound, ok
from tests.support.server import Server

ROUNDS = (
    ("bws", 1600, {"settings": {"design": "adaptive", "budget": 1600}}),
    ("stance", 1300, {"judgments_per_unit": 7, "adaptive": {"budget": 1300}}),
)


def rush(opened: OpenRound, crowd: Crowd, pause: float) -> tuple[list[Judgment], int]:
    """The judgments, and how many were in when somebody was first left without work."""
    judgments, idle, turn = list[Judgment](), list[int](), Lock()

    def take_part(person: int) -> None:
        with closing(people[person]) as client:
            work = client.next()
            while work["assignments"]:
                time.sleep(pause)
                shown = numbers(first := work["assignments"][0])
                with turn:
                    judgments.append(Judgment(person, shown, value := crowd.answer(person, shown)))
                work = ok(client.answer(first, value))
            idle.append(len(judgments))

    people = [opened.join() for _ in range(PEOPLE)]
    with ThreadPoolExecutor(PEOPLE) as pool:
        list(pool.map(take_part, range(PEOPLE)))
    return judgments, min(idle)


def measure(folder: Path, corpora: Path, pause: float, *, planning: bool) -> bool:
    with Server(folder) as server:
        server.start("serve" if planning else "web")
        worker, api, met = None if planning else server.spawn("worker"), server.researcher(), True
        opened = [api.launch(kind, 400, **document) for kind, _, document in ROUNDS]
        while not all(one.progress()["needed"] for one in opened):
            api.idle()
        if worker:
            worker.terminate()
            worker.wait()
        crowds = [
            (Rankers(0, corpora, 1), score_rankings, "r"),
            (Labellers(0, 400), score_labels, "accuracy"),
        ]
        for one, (kind, budget, _), (crowd, score, quality) in zip(opened, ROUNDS, crowds, strict=True):
            start = time.monotonic()
            judgments, idle = rush(one, crowd, pause)
            seconds, state = time.monotonic() - start, ok(api.get(one.path + "waves/"))
            # Once the last places are leased, there is rightly nothing left to hand out.
            met &= state["spent"] == budget and budget - idle <= 5 * PEOPLE
            print(
                f"{kind}, {'with' if planning else 'without'} a worker: {state['spent']} of {budget} judgments at "
                f"{len(judgments) / seconds:.0f} a second in {state['waves']} waves; nobody idle before {idle}; "
                f"{quality} {score(crowd, judgments)[quality]:.3f}",
                flush=True,
            )
    return met


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("--pause", type=float, default=0, help="before each answer")
    parser.add_argument("--corpora", type=Path, default=CORPORA)
    options, met = parser.parse_args(), True
    for planning in (True, False):
        with tempfile.TemporaryDirectory() as folder:
            met &= measure(Path(folder), options.corpora, options.pause, planning=planning)
    sys.exit(not met)


if __name__ == "__main__":
    main()
