"""Several studies on one real server, where some jobs are long and one dies."""

import os
import sys
from pathlib import Path

import httpx
import psutil
import pytest

from studies.db.bulk import READ_AT_ONCE
from tests.classifiers.lab import Lab
from tests.classifiers.made import stance_rows
from tests.standpoint.test_faults import crowd_at
from tests.studies.uploads.conftest import Desk
from tests.support.clients import ok, some_items
from tests.support.server import Server
from tests.support.services import Pooler
from tests.support.waiting import until

pytestmark = pytest.mark.database


def troubled_worker(server):
    usual, server.command = server.command, [sys.executable, str(Path(__file__).with_name("troubled.py"))]
    worker = server.spawn("worker")
    server.command = usual
    return worker


def job_of(api, started):
    return ok(api.get(f"jobs/{ok(started)['id']}/"))


def has_ended(process):
    try:
        return process.status() == psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return True


@pytest.fixture(scope="module")
def web(tmp_path_factory):
    with Server(tmp_path_factory.mktemp("shared")) as server:
        server.start("web")
        yield server


@pytest.fixture
def worker(web):
    (web.folder / "data" / "go").unlink(missing_ok=True)
    yield troubled_worker(web)
    for process in web.processes[1:]:
        process.terminate()
        process.wait(30)


def test_four_trainings_and_a_job_that_dies_hold_up_no_fifth_study(web, worker):
    api = web.researcher()
    labs = [Lab.labelled(api, stance_rows(18)) for _ in range(4)]
    trainings = [lab.start() for lab in labs]
    until(lambda: "Running now: 3 from other studies" in (job_of(api, trainings[3])["waiting_for"] or ""))

    with crowd_at(web) as (crowd, fifth):
        doomed = api.launch(slug="doomed")
        doomed.join().work({"stance": "none"})
        death = api.wait(doomed.act("report"))
        assert death["state"] == "failed" and "memory" in death["error"]
        assert api.result(api.upload(fifth.study, some_items(6000)[5000:]))["total"] == 6000
        assert api.result(fifth.act("report"))["counts"]["judgments"] > 0
    assert crowd.failures == 0
    assert [job_of(api, training)["state"] for training in trainings] == ["running"] * 3 + ["queued"]
    assert httpx.get(f"{web.url}/healthz").json()["jobs"] == "ok"

    (web.folder / "data" / "go").touch()
    assert all(api.result(training)["model"] for training in trainings)
    assert worker.poll() is None
    jobs = ok(api.get(f"studies/{doomed.study}/jobs/"))["results"]
    # A refresh that started by itself may have died before the report that was asked for, but none came after.
    assert jobs[0]["id"] == death["id"]


def test_a_worker_that_stops_hands_its_jobs_back_and_one_that_is_killed_leaves_no_process(web, worker):
    api = web.researcher()
    training = Lab.labelled(api, stance_rows(18)).start()
    for end, state in ((psutil.Process.terminate, "queued"), (psutil.Process.kill, "running")):
        until(lambda: job_of(api, training)["state"] == "running")
        family = [psutil.Process(worker.pid), *psutil.Process(worker.pid).children(recursive=True)]
        end(family[0])
        until(lambda family=family: all(map(has_ended, family)))
        assert job_of(api, training)["state"] == state
        if state == "queued":
            worker = troubled_worker(web)


def test_a_study_runs_and_streams_behind_a_transaction_pooler(own_server):
    if not os.environ.get("DATABASE_URL"):
        pytest.skip("Runs with PostgreSQL and Redis: .ci/services scripts/test")
    with Pooler(own_server.env["DATABASE_URL"]) as pooler:
        own_server.env["DATABASE_URL"] = pooler.url
        own_server.start()
        api = own_server.researcher()
        lab = Lab.labelled(api, stance_rows(18))
        assert lab.train()
        desk = Desk(api)
        rows = [
            {"item": f"i{n}", "text": f"Text {n}", "annotator": coder, "label": ("favor", "against")[n % 2]}
            for n in range(READ_AT_ONCE + 1)
            for coder in ("ann", "bo")
        ]
        desk.take(rows)
        assert len(desk.answers()) == len(rows)
        assert desk.report()["counts"]["judgments"] == len(rows)
        assert api.get(f"{lab.path}releases/1/release.zip").content.startswith(b"PK")
        own_server.run("backup", own_server.folder / "backup.zip")
        assert "ERROR" not in own_server.log()
