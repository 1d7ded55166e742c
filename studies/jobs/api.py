"""Jobs in the API, and the reply of every route that starts one."""

from functools import cached_property, partial

from rest_framework import serializers
from rest_framework.response import Response
from rest_framework.reverse import reverse

from studies.access import job_for
from studies.jobs import cancel_job
from studies.jobs.queries import waiting_for
from studies.jobs.scheduling import Backlog
from studies.models import Job, Study
from studies.web.api.base import ResearcherApi, action, reads
from studies.web.audit import note


class JobSerializer(serializers.ModelSerializer[Job]):
    result = serializers.DictField(allow_null=True)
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


class JobsApi(ResearcherApi):
    tag = "jobs"

    def get_object(self) -> Job | Study:
        return job_for(self.user, self.kwargs["job"], self.role) if "job" in self.kwargs else self.study()

    @reads(JobSerializer)
    def index(self, study: Study) -> list[Job]:
        """The study's jobs, newest first."""
        return self.page(study.jobs.all())

    @reads(JobSerializer)
    def read(self, job: Job) -> Job:
        """A job's state, its progress from 0 to 1, and its result or error."""
        return job

    @action(JobSerializer, log="Cancel a job", acts_once=False)
    def cancel(self, job: Job) -> Job:
        """One that is running fails as soon as it has stopped, unless it is done first."""
        cancel_job(job)
        note(self.request, study=job.study, task=job.task)
        return job
