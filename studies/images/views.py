"""An item's image for the study's members."""

from django.http import HttpRequest, HttpResponse
from django.views.decorators.http import require_safe

from studies.access import study_for
from studies.images.queries import image_response


@require_safe
def item_image(request: HttpRequest, study: str, image: str) -> HttpResponse:
    return image_response(study_for(request.user, study), image)
