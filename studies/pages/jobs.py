from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.views.decorators.http import require_safe
from django_htmx.http import HttpResponseClientRefresh

from studies.access import job_for
from studies.models import Job


@require_safe
def job_state(request: HttpRequest, job: int) -> HttpResponse:
    """What `researcher/job.html` polls."""
    found = job_for(request.user, job)
    if found.state == Job.State.DONE:
        return HttpResponseClientRefresh()
    return render(request, "researcher/job_state.html", {"job": found})
