"""What a supervisor, a load balancer and a monitor ask."""

from django.contrib.auth.decorators import login_not_required
from django.db import Error
from django.http import HttpRequest, JsonResponse
from django.views.decorators.http import require_safe

from studies.jobs.queries import health_of_jobs


@login_not_required
@require_safe
def alive(request: HttpRequest) -> JsonResponse:
    """200 while the process answers. Restarting it would not bring the database back."""
    return JsonResponse({"status": "ok"})


@login_not_required
@require_safe
def ready(request: HttpRequest) -> JsonResponse:
    """200 when the database answers. Annotators need no worker, so trouble with jobs is only reported."""
    try:
        return JsonResponse({"status": "ok", "jobs": health_of_jobs()})
    except Error:
        return JsonResponse({"status": "database unavailable"}, status=503)
