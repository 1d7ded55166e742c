"""What a supervisor, a load balancer and a monitor ask."""

from django.contrib.auth.decorators import login_not_required
from django.db import Error
from django.http import HttpRequest, JsonResponse
from django.views.decorators.http import require_safe

from studies.jobs import jobs_are_stalled


@login_not_required
@require_safe
def alive(request: HttpRequest) -> JsonResponse:
    """200 while the process answers. Restarting it would not bring the database back."""
    return JsonResponse({"status": "ok"})


@login_not_required
@require_safe
def ready(request: HttpRequest) -> JsonResponse:
    """200 when the database answers. Annotators need no worker, so stalled jobs are only reported."""
    try:
        return JsonResponse({"status": "ok", "jobs": "stalled" if jobs_are_stalled() else "ok"})
    except Error:
        return JsonResponse({"status": "database unavailable"}, status=503)
