"""The product inside the test's own process and transaction, with jobs run on demand."""

import httpx

from standpoint.celery import app
from standpoint.wsgi import application
from studies.accounts import ensure_researcher, issue_token
from studies.models import Job, Round
from tests.support.clients import Researcher


def run_queued_jobs():
    app.loader.import_default_modules()
    for job in Job.objects.filter(state=Job.State.QUEUED).order_by("id"):
        app.tasks[job.task].run(job.pk)


def researcher(name):
    token = issue_token(ensure_researcher(name), "tests")
    return Researcher("http://testserver", token, httpx.WSGITransport(application), idle=run_queued_jobs)


def round_of(open_round):
    """The model behind a client's `OpenRound`."""
    return Round.objects.get(join_code=open_round.code)
