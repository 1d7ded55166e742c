"""Jobs in the API, and the reply of every route that starts one."""

from functools import cached_property, partial

from django.db.models import QuerySet
from rest_framework import serializers
from rest_framework.response import Response
from rest_framework.reverse import reverse

from studies.access import job_for
from studies.jobs import cancel_job
from studies.jobs.queries import waiting_for
from studies.jobs.scheduling import Backlog
from studies.models import Job
from studies.web.api.base import DetailView, ListView, ResearcherView, action
from studies.web.audit import note


class JobSerializer(serializers.ModelSerializer[Job]):
    error = serializers.SerializerMethodField()
    waiting_for = serializers.SerializerMethodField(help_text="While it is queued, what it waits for.")

    class Meta:
        model = Job
        fields = ["id", "task", "state", "waiting_for", "progress", "result", "error", "created", "finished"]

    def get_error(self, job: Job) -> str | None:
        return job.error if job.state == Job.State.FAILED else None

    def get_waiting_for(self, job: Job) -> str | None:
        return waiting_for(job, self.backlog) if job.state == Job.State.QUEUED else None

    @cached_property
    def backlog(self) -> Backlog:
        return Backlog()


def _address(job: Job) -> str:
    return reverse("api:job", args=[job.pk])


starts_job = partial(action, status=202, reply=JobSerializer, location=_address)
"""An `action` whose method returns the job that it has started."""


def accepted(job: Job) -> Response:
    """The same reply, for a route that starts a job only at times."""
    return Response(JobSerializer(job).data, 202, headers={"Location": _address(job)})


class JobRoute(ResearcherView):
    serializer_class = JobSerializer

    def find(self) -> Job:
        return job_for(self.user, self.kwargs["job"], self.role)


class JobView(JobRoute, DetailView):
    """A job's state, its progress from 0 to 1, and its result or error."""


class CancelView(JobRoute):
    @action(log="Cancel a job", acts_once=False)
    def post(self, job: Job) -> Job:
        """One that is running fails as soon as it has stopped, unless it is done first."""
        cancel_job(job)
        note(self.request, study=job.study, task=job.task)
        return job


class JobsView(JobRoute, ListView):
    """The study's jobs, newest first."""

    def get_queryset(self) -> QuerySet[Job]:
        return self.study().jobs.all()
