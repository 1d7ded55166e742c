"""Errors outside any view's own handling: a page for people, the API's shape for programs."""

from django.http import HttpRequest, HttpResponse
from django.template.loader import render_to_string

from studies.api.errors import error_response
from studies.errors import Missing, Refusal

HEADINGS = {403: "Not allowed", 404: "Not found", 500: "Something went wrong"}


class ServerError(Refusal):
    status = 500
    code = "server_error"


def refusal_response(request: HttpRequest, refusal: Refusal) -> HttpResponse:
    if request.path_info.startswith("/api/"):
        return error_response(refusal.status, refusal.code, str(refusal), refusal.faults)
    # Rendered without the request, since the session may be what has failed.
    context = {"heading": HEADINGS.get(refusal.status, "That did not work"), "message": str(refusal)}
    return HttpResponse(render_to_string("error.html", context), status=refusal.status)


def bad_request(request: HttpRequest, exception: Exception) -> HttpResponse:
    cause = "The request is malformed or too large, or names another host than PUBLIC_URL does."
    return refusal_response(request, Refusal(cause))


def not_found(request: HttpRequest, exception: Exception) -> HttpResponse:
    return refusal_response(request, Missing("There is nothing at this address."))


def server_error(request: HttpRequest) -> HttpResponse:
    return refusal_response(
        request, ServerError("The server failed. Its log has the details. Try again shortly.")
    )
