from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.views.decorators.http import require_POST, require_safe
from django_htmx.http import HttpResponseClientRefresh

from studies.access import job_for
from studies.errors import Conflict
from studies.jobs import cancel_job
from studies.models import Job, Role
from studies.web.audit import note, record_as


@require_safe
def job_state(request: HttpRequest, job: int) -> HttpResponse:
    """What `studies/jobs/job.html` polls."""
    found, keeps_part = job_for(request.user, job), "keeps_part" in request.GET
    if found.state == Job.State.DONE or (found.state == Job.State.FAILED and (found.cancelled or keeps_part)):
        return HttpResponseClientRefresh()
    return render(
        request, "studies/jobs/state.html", {"job": found, "study": found.study, "keeps_part": keeps_part}
    )


@require_POST
def cancel(request: HttpRequest, job: int) -> HttpResponse:
    record_as(request, "post", "Cancel a job")
    found = job_for(request.user, job, Role.OWNER)
    response = HttpResponseClientRefresh()
    try:
        cancel_job(found)
    except Conflict as conflict:
        # It ended a moment ago, and the reloaded page shows how.
        response.status_code = conflict.status
    note(request, study=found.study, task=found.task)
    return response
