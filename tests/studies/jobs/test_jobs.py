from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from datetime import timedelta
from importlib import import_module
from itertools import count
from types import SimpleNamespace

import pytest
from django.apps import apps
from django.db import OperationalError, connection, transaction
from django.db.models import F

from studies.errors import Refusal
from studies.jobs import cancel_job, run_job, running, start_job
from studies.jobs.running import Attempt, claim_job, keep_jobs_alive
from studies.jobs.scheduling import dispatch_jobs
from studies.models import Item, Job, Quota, Study, Unit
from tests.support.clients import ok, refusal
from tests.support.in_process import run_queued_jobs


@pytest.fixture
def job(api, monkeypatch):
    """A queued job, each of whose reports of progress reaches the database."""
    monkeypatch.setattr(running, "time", type("Clock", (), {"monotonic": count().__next__}))
    return start_job("count", Study.objects.get(slug=api.create()))


def state_of(job):
    job.refresh_from_db()
    return job.state


def messages():
    sent = []
    dispatch_jobs(lambda job: sent.append(job.id), lambda: {"short": 4})
    return sent


def let_a_minute_pass():
    Job.objects.update(sent=F("sent") - timedelta(minutes=1), heartbeat=F("heartbeat") - timedelta(minutes=1))


def die_in(job):
    def work(job, progress):
        raise OperationalError

    with pytest.raises(OperationalError):
        run_job(job.pk, work)


def test_a_message_that_comes_twice_runs_the_job_once(job, api):
    runs = []

    def work(job, progress):
        runs.append(job.attempts)
        run_job(job.pk, work)
        progress(0.25)
        return {"seen": ok(api.get(f"jobs/{job.pk}/"))["progress"]}

    run_job(job.pk, work)
    run_job(job.pk, work)
    shown = ok(api.get(f"jobs/{job.pk}/"))
    assert runs == [1]
    assert (shown["state"], shown["progress"], shown["result"], shown["error"]) == (
        "done",
        1,
        {"seen": 0.25},
        None,
    )


def test_importing_and_building_can_run_twice(api):
    api.launch(items=6)
    for job in Job.objects.order_by("id"):
        Job.objects.filter(pk=job.pk).update(state="queued")
        run_queued_jobs()
        assert state_of(job) == "done"
    assert (
        Study.objects.get().item_count,
        Item.objects.count(),
        Unit.objects.count(),
        Quota.objects.count(),
    ) == (6,) * 4


def test_a_lost_message_is_sent_again(job):
    assert (messages(), messages()) == ([job.pk], [])
    let_a_minute_pass()
    assert messages() == [job.pk]


def test_the_job_of_a_dead_worker_is_finished_by_another(job):
    die_in(job)
    keep_jobs_alive()
    assert state_of(job) == "running"
    let_a_minute_pass()
    keep_jobs_alive()
    assert messages() == [job.pk]
    run_job(job.pk, lambda job, progress: {"attempt": job.attempts})
    assert (state_of(job), job.result) == ("done", {"attempt": 2})


def test_a_job_that_kills_every_worker_fails_in_the_end(job):
    for _ in range(running.MAX_ATTEMPTS):
        die_in(job)
        let_a_minute_pass()
        keep_jobs_alive()
    assert state_of(job) == "failed" and "memory" in job.error and job.crashed


def test_a_job_that_is_refused_memory_fails_once_and_says_so(job):
    with pytest.raises(MemoryError):
        run_job(job.pk, lambda job, progress: bytearray(2**62))
    assert (state_of(job), job.crashed, job.attempts, messages()) == ("failed", True, 1, [])
    assert "more memory" in job.error


def test_a_slow_job_is_not_taken_for_dead(job):
    def work(job, progress):
        let_a_minute_pass()
        keep_jobs_alive([Attempt(job.pk, 1)])
        keep_jobs_alive()
        return {}

    run_job(job.pk, work)
    assert (state_of(job), job.attempts) == ("done", 1)


def test_a_worker_that_was_given_up_cannot_overwrite_its_successor(job):
    def work(job, progress):
        Job.objects.update(state="queued")
        run_job(job.pk, lambda job, progress: {"by": "successor"})
        return {"by": "straggler"}

    run_job(job.pk, work)
    assert (state_of(job), job.result) == ("done", {"by": "successor"})


def test_a_refusal_is_shown_and_a_crash_is_not(job):
    def refuse(job, progress):
        raise Refusal("Too few answers.")

    run_job(job.pk, refuse)
    assert (state_of(job), job.error) == ("failed", "Too few answers.")
    crashing = start_job("count", job.study)
    with pytest.raises(KeyError):
        run_job(crashing.pk, lambda job, progress: {}["private"])
    assert state_of(crashing) == "failed" and "private" not in crashing.error


def test_a_waiting_job_is_cancelled_at_once(job, api):
    cancelled = ok(api.post(f"jobs/{job.pk}/cancel/"))
    assert (cancelled["state"], cancelled["error"], messages()) == ("failed", "Cancelled.", [])
    assert "ended" in refusal(api.post(f"jobs/{job.pk}/cancel/"), 409)


def test_a_running_job_keeps_its_lane_until_it_has_stopped(job, api):
    behind, seen = start_job("count", job.study), []

    def work(job, progress):
        seen.append((ok(api.post(f"jobs/{job.pk}/cancel/"))["state"], messages()))
        progress(0.5)
        seen.append("went on")

    run_job(job.pk, work)
    assert seen == [("running", [])]
    assert (state_of(job), job.error, messages()) == ("failed", "Cancelled.", [behind.pk])


def test_a_job_that_was_past_stopping_is_done(job):
    run_job(job.pk, lambda job, progress: cancel_job(job) or {"imported": 3})
    assert (state_of(job), job.error, job.result) == ("done", "", {"imported": 3})


def test_a_cancelled_job_of_a_dead_worker_does_not_run_again(job):
    die_in(job)
    cancel_job(job)
    let_a_minute_pass()
    keep_jobs_alive()
    assert (state_of(job), job.error) == ("failed", "Cancelled.")


def test_jobs_that_were_queued_before_there_were_two_queues_get_the_right_one(job):
    training = start_job("train_model", job.study)
    migration = import_module("studies.migrations.0012_job_queues")
    migration.sort_into_queues(apps, SimpleNamespace(connection=connection))
    assert dict(Job.objects.values_list("pk", "queue")) == {job.pk: "short", training.pk: "long"}


@pytest.mark.skipif(connection.vendor == "sqlite", reason="SQLite locks no single row.")
def test_a_job_that_locks_its_row_holds_up_no_heartbeat_of_another(transactional_db):
    study = Study.objects.create(slug="shared", document={})
    locked, other = attempts = [claim_job(start_job(task, study).pk) for task in ("one", "two")]
    let_a_minute_pass()

    def vouch():
        with closing(connection):
            keep_jobs_alive(attempts)

    with ThreadPoolExecutor(1) as worker, transaction.atomic():
        locked.row.update(progress=0.5)
        worker.submit(vouch).result(60)
    assert other.row.get().heartbeat > locked.row.get().heartbeat + timedelta(seconds=30)
