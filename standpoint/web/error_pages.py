"""Errors outside any view's own handling: a page for people, the API's shape for programs."""

from django.conf import settings
from django.http import HttpRequest, HttpResponse
from django.template.loader import render_to_string
from django.urls import is_valid_path

from studies.errors import Forbidden, Missing, Refusal
from studies.web.api.errors import error_response

HEADINGS = {403: "Not allowed", 404: "Not found", 500: "Something went wrong"}


class ServerError(Refusal):
    status = 500
    code = "server_error"


def refusal_response(request: HttpRequest, refusal: Refusal) -> HttpResponse:
    if request.path_info.startswith("/api/"):
        return error_response(refusal.status, refusal.code, str(refusal), refusal.faults)
    # Rendered without the request, since the session may be what has failed.
    context = {
        "heading": HEADINGS.get(refusal.status, "That did not work"),
        "message": str(refusal),
        "from_researcher": settings.SESSION_COOKIE_NAME in request.COOKIES,
    }
    return HttpResponse(render_to_string("error.html", context), status=refusal.status)


def bad_request(request: HttpRequest, exception: Exception) -> HttpResponse:
    cause = "The request is malformed or too large, or names another host than PUBLIC_URL does."
    return refusal_response(request, Refusal(cause))


def csrf_failure(request: HttpRequest, reason: str = "") -> HttpResponse:
    cause = (
        "The form was out of date, so nothing was changed. Go back, reload the page and send it again.\n\n"
        "If this keeps happening, allow cookies for this site, and check that PUBLIC_URL is the address in use."
    )
    return refusal_response(request, Forbidden(cause))


def not_found(request: HttpRequest, exception: Exception) -> HttpResponse:
    hint = " It lacks its final slash." if is_valid_path(f"{request.path_info}/") else ""
    return refusal_response(request, Missing(f"There is nothing at this address.{hint}"))


def server_error(request: HttpRequest) -> HttpResponse:
    cause = "The server failed. Its log has the details. Try again shortly."
    return refusal_response(request, ServerError(cause))
