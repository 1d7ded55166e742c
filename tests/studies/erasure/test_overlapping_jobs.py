"""A job that overlaps an erasure is followed by another, and at no moment does the study look finished."""

import pytest

from studies.erasure.actions import TASK, request_erasure
from studies.errors import Refusal
from studies.jobs import run_job, start_job
from studies.jobs.running import claim_job, hand_back, record_crash
from studies.models import Job
from tests.support.in_process import round_of


def erase(study):
    run_job(request_erasure(study).pk, lambda job, progress: {})


def waiting_erasures():
    return Job.objects.filter(task=TASK, state=Job.State.QUEUED).count()


@pytest.fixture
def job(api):
    return start_job("any", round_of(api.launch("stance", 2)).study)


@pytest.mark.parametrize("fails", [False, True])
def test_it_is_queued_with_the_end_of_the_job(job, fails):
    def work(job, progress):
        erase(job.study)
        if fails:
            raise Refusal("No.")
        return {}

    run_job(job.pk, work)
    assert waiting_erasures() == 1


@pytest.mark.parametrize("stop", [hand_back, lambda jobs: record_crash(jobs, "Gone.")])
def test_it_follows_a_job_that_was_cut_short(job, stop):
    attempt = claim_job(job.pk)
    erase(job.study)
    stop(attempt.row)
    assert waiting_erasures() == 1


def test_an_earlier_erasure_is_not_repeated(job):
    erase(job.study)
    run_job(job.pk, lambda job, progress: {})
    assert waiting_erasures() == 0
