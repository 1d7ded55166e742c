from django.contrib.auth.decorators import login_not_required
from django.db import DatabaseError
from django.http import HttpRequest, JsonResponse
from django.views.decorators.http import require_safe

from studies.models import Study


@login_not_required
@require_safe
def healthz(request: HttpRequest) -> JsonResponse:
    """200 when answers can be stored."""
    try:
        Study.objects.exists()
    except DatabaseError:
        return JsonResponse({"status": "database unavailable"}, status=503)
    return JsonResponse({"status": "ok"})
