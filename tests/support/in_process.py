"""The product inside the test's own process and transaction, with jobs run on demand."""

import httpx

from accounts.actions import ensure_researcher, issue_token
from standpoint.jobs import do_work
from standpoint.wsgi import application
from studies.jobs import run_job
from studies.models import Job, Round
from tests.support.clients import Researcher


def run_queued_jobs():
    for job in Job.objects.filter(state=Job.State.QUEUED).order_by("id"):
        run_job(job.pk, do_work)


def researcher(name):
    token = issue_token(ensure_researcher(name), "tests")
    return Researcher("http://testserver", token, httpx.WSGITransport(application), idle=run_queued_jobs)


def round_of(open_round):
    """The model behind a client's `OpenRound`."""
    return Round.objects.get(join_code=open_round.code)
