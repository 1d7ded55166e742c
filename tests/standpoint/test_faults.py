"""Things break while a crowd works. What was acknowledged is compared with what is stored."""

import os
import threading
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, contextmanager, suppress
from random import Random

import httpx
import psutil
import pytest

from tests.support.clients import Annotator, ok, some_items
from tests.support.server import Server
from tests.support.services import Postgres, Redis, kill
from tests.support.waiting import until

PEOPLE = 6
QUOTA = 3
LABELS = ("favor", "against", "none")

pytestmark = pytest.mark.database


class Crowd:
    """Simulated people who, like the browser, send each answer until it is confirmed, and correct some."""

    def __init__(self, round, transport):
        self.people = [round.join() for _ in range(PEOPLE)]
        self.transport, self.url = transport, round.researcher.url
        self.acknowledged, self.failures = {}, 0
        self.stop = threading.Event()

    def work(self, number):
        rng, person = Random(number), Annotator(self.url, self.transport and self.transport(number))
        person.headers.update(self.people[number].headers)
        work = self.insist(lambda: person.post("work/next/"))
        while not self.stop.wait(0.05):
            assignment = work["assignments"][0]
            for revision in range(1, rng.choice((2, 2, 3))):
                value = {"stance": rng.choice(LABELS)}
                work = self.insist(person.answer, assignment, value, revision=revision)
                self.acknowledged[assignment["id"]] = (value, revision)

    def insist(self, request, *arguments, **fields):
        def attempt():
            with suppress(httpx.TransportError):
                if (response := request(*arguments, **fields)).status_code < 500:
                    return ok(response)
            self.failures += 1
            return None

        return until(attempt)

    def gets_on(self, answers=30):
        enough = len(self.acknowledged) + answers
        until(lambda: len(self.acknowledged) >= enough or self.stop.is_set())


@contextmanager
def crowd_at(server, transport=None):
    round = server.researcher().launch(items=5000, judgments_per_unit=QUOTA)
    until(lambda: round.progress()["units"] == 5000)
    crowd = Crowd(round, transport)
    with ThreadPoolExecutor(PEOPLE) as pool:
        running = pool.map(crowd.work, range(PEOPLE))
        try:
            crowd.gets_on()
            yield crowd, round
            crowd.gets_on()
        finally:
            crowd.stop.set()
            list(running)
    stored = round.answers()
    assert len(stored) == len(crowd.acknowledged)
    assert {row["assignment"]: (row["value"], row["revision"]) for row in stored} == crowd.acknowledged
    assert len({(row["annotator"], *row["items"]) for row in stored}) == len(stored)
    assert max(Counter(row["items"][0] for row in stored).values()) <= QUOTA
    assert not any(row["surplus"] for row in stored)
    round.researcher.result(round.act("report"))
    assert ok(round.researcher.get(f"{round.path}report/"))["counts"]["judgments"] == len(stored)


def child(serve, command):
    return until(
        lambda: [one.pid for one in psutil.Process(serve.pid).children() if command in one.cmdline()]
    )[0]


@pytest.fixture(scope="module")
def installation(tmp_path_factory):
    with Server(tmp_path_factory.mktemp("faults")) as server:
        yield server, server.start()


@pytest.fixture(scope="module")
def production(tmp_path_factory):
    """An installation with a PostgreSQL and a Redis that may be killed."""
    if not os.environ.get("DATABASE_URL"):
        pytest.skip("Runs with PostgreSQL and Redis: .ci/services scripts/test")
    with ExitStack() as stack:
        database, broker = stack.enter_context(Postgres()), stack.enter_context(Redis())
        folder = tmp_path_factory.mktemp("production")
        server = stack.enter_context(Server(folder, DATABASE_URL=database.url, REDIS_URL=broker.url))
        server.start()
        yield server, database, broker


def test_killing_the_web_process(installation):
    server, serve = installation
    with crowd_at(server) as (crowd, _):
        kill(child(serve, "web"))
        crowd.gets_on()
        assert crowd.failures


def test_killing_the_worker_in_mid_job(installation):
    server, serve = installation
    with crowd_at(server) as (crowd, round):
        api = round.researcher
        study = api.create({"slug": "main", "kind": "stance"})
        upload = api.upload(study, some_items(60_000))
        job = f"jobs/{ok(upload)['id']}/"
        until(lambda: ok(api.get(job))["state"] == "running")
        kill(child(serve, "worker"))
        assert ok(api.get(job))["state"] == "running"
        crowd.gets_on()
        crowd.stop.set()
        assert api.result(upload)["total"] == 60_000
        assert ok(api.get(f"studies/{study}/items/"))["count"] == 60_000
        assert crowd.failures == 0


def test_replies_that_are_dropped_and_requests_that_arrive_twice_or_late(installation):
    class Unreliable(httpx.HTTPTransport):
        def __init__(self, seed):
            super().__init__()
            self.rng, self.sent = Random(seed), []

        def handle_request(self, request):
            self.sent.append(request)
            if self.rng.random() < 0.3:
                super().handle_request(self.rng.choice(self.sent[-4:])).read()
            response = super().handle_request(request)
            if self.rng.random() < 0.3:
                response.read()
                raise httpx.ReadError("The reply was lost.")
            return response

    with crowd_at(installation[0], Unreliable) as (crowd, _):
        assert crowd.failures


@pytest.mark.skipif(bool(os.environ.get("DATABASE_URL")), reason="This fills the disk under SQLite.")
@pytest.mark.skipif(not hasattr(psutil, "RLIMIT_FSIZE"), reason="Needs Linux's limits on other processes.")
def test_a_full_disk(installation):
    """The kernel refuses every write of the server's processes, which needs no file system of its own."""
    server, serve = installation

    def allow(size):
        for process in psutil.Process(serve.pid).children(recursive=True):
            process.rlimit(psutil.RLIMIT_FSIZE, (size, psutil.RLIM_INFINITY))

    with crowd_at(server) as (crowd, round):
        allow(0)
        try:
            until(lambda: crowd.failures > 3 * PEOPLE)
            assert ok(round.visitor().post(f"join/{round.code}/"), 503)["error"]["code"] == "unavailable"
        finally:
            allow(psutil.RLIM_INFINITY)


def test_killing_redis(production):
    server, _, broker = production
    with crowd_at(server) as (crowd, round):
        broker.kill()
        report = round.act("report")
        crowd.gets_on()
        assert round.join().held()
        assert crowd.failures == 0
        broker.start()
        crowd.stop.set()
        round.researcher.result(report)


def test_no_request_after_a_restart_of_postgresql_meets_a_stale_connection(production):
    server, database, _ = production
    round = server.researcher().launch(items=200, judgments_per_unit=16)
    people = [round.join() for _ in range(16)]

    def answer(person):
        return ok(person.answer(person.held()[0], {"stance": "none"}))

    def look(person):
        return ok(httpx.get(f"{server.url}/healthz"))

    with ThreadPoolExecutor(len(people)) as pool:
        for request in (answer, look):
            # Every thread of the server opens its connection.
            list(pool.map(answer, people))
            database.kill()
            database.start()
            list(pool.map(request, people))
    assert len(round.answers()) == 3 * len(people)


def test_killing_postgresql(production):
    server, database, _ = production
    with crowd_at(server) as (crowd, round):
        report = round.act("report")
        database.kill()
        until(lambda: crowd.failures > PEOPLE)
        assert httpx.get(f"{server.url}/healthz").status_code == 503
        database.start()
        crowd.gets_on()
        crowd.stop.set()
        round.researcher.result(report)
