from functools import cached_property

from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.reverse import reverse

from studies.access import job_for
from studies.jobs import cancel_job
from studies.jobs.queries import waiting_for
from studies.jobs.scheduling import Backlog
from studies.models import Job
from studies.web.api.base import ResearcherView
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


def accepted(job: Job) -> Response:
    """The reply of every route that starts a job."""
    return Response(JobSerializer(job).data, 202, headers={"Location": reverse("api:job", args=[job.pk])})


@extend_schema(tags=["jobs"])
class JobView(ResearcherView):
    serializer_class = JobSerializer

    def get(self, request: Request, job: int) -> Response:
        """A job's state, its progress from 0 to 1, and its result or error."""
        return Response(JobSerializer(job_for(self.user, job)).data)


@extend_schema(tags=["jobs"], request=None)
class CancelView(ResearcherView):
    serializer_class = JobSerializer
    acts_once = False

    def post(self, request: Request, job: int) -> Response:
        """Cancel a job. One that is running fails as soon as it has stopped, unless it is done first."""
        cancel_job(found := job_for(self.user, job, self.role))
        note(request, study=found.study, task=found.task)
        return Response(JobSerializer(found).data)


@extend_schema(tags=["jobs"])
class JobsView(ResearcherView):
    serializer_class = JobSerializer

    @extend_schema(responses=JobSerializer(many=True))
    def get(self, request: Request, study: str) -> Response:
        """The study's jobs, newest first."""
        return self.page(self.study().jobs.all())
