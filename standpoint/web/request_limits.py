"""What any request must keep to, checked before its body is read."""

from typing import Any

from django.http import HttpRequest, HttpResponse
from django.utils.deprecation import MiddlewareMixin

from standpoint.web.error_pages import refusal_response
from studies.documents.reading import MAX_BYTES, require_storable
from studies.errors import Forbidden, Refusal, TooLarge
from studies.tables.limits import MAX_FILE_BYTES, MEGABYTE


class LengthRequired(Refusal):
    status = 411
    code = "length_required"


class RequestLimits(MiddlewareMixin):
    """Stands before the CSRF check, which reads a form and so writes its files to disk."""

    def process_view(self, request: HttpRequest, view: Any, *arguments: Any) -> HttpResponse | None:
        # The API's views are exempt from that check. They find the caller by token before they read a body.
        is_page = not getattr(view, "csrf_exempt", False)
        try:
            length = _declared_length(request)
            # Django keeps a smaller form in memory.
            if is_page and length > MAX_BYTES and not request.user.is_authenticated:
                raise Forbidden("You are signed out, so the file was not taken. Sign in and send it again.")
            form = request.POST.lists() if is_page else ()
            require_storable([request.path_info, dict(request.GET.lists()), dict(form)])
        except Refusal as refusal:
            return refusal_response(request, refusal)
        return None


def _declared_length(request: HttpRequest) -> int:
    declared = request.META.get("CONTENT_LENGTH")
    if not declared and "Transfer-Encoding" in request.headers:
        # Django would take the body for an empty one, and an action would run with its defaults.
        raise LengthRequired("Send the body with a Content-Length header, not in chunks.")
    length = int(declared or 0)
    if request.content_type != "multipart/form-data":
        if length > MAX_BYTES:
            raise TooLarge(f"A body without a file may have {MAX_BYTES:,} bytes at most.")
    elif length > MAX_FILE_BYTES + MAX_BYTES:
        raise TooLarge(f"An upload may have {MAX_FILE_BYTES // MEGABYTE} MB at most. Split it into several.")
    return length
