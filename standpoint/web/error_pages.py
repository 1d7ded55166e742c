"""Errors outside any view's own handling: a page for people, the API's shape for programs."""

from django.conf import settings
from django.http import HttpRequest, HttpResponse
from django.template.loader import render_to_string
from django.urls import is_valid_path

from studies.answering.refusals import in_words, wording_for
from studies.errors import Forbidden, Missing, Refusal
from studies.languages.catalogues import ENGLISH, Wording
from studies.languages.phrases import Phrase, phrase
from studies.web.api.errors import error_response

PARTICIPANTS = "/join/"
HEADINGS = {403: phrase("errorForbidden"), 404: phrase("errorMissing"), 500: phrase("errorServer")}


class ServerError(Refusal):
    status = 500
    code = "server_error"


def refusal_response(request: HttpRequest, refusal: Refusal) -> HttpResponse:
    if request.path_info.startswith("/api/"):
        return error_response(refusal.status, refusal.code, str(refusal), refusal.faults)
    wording = Wording(ENGLISH)
    if request.path_info.startswith(PARTICIPANTS):
        code = request.path_info.removeprefix(PARTICIPANTS).partition("/")[0]
        wording = wording_for(request.META, code, may_query=refusal.status < 500 and code.isprintable())
    # Rendered without the request, since the session may be what has failed.
    context = {
        "heading": in_words(HEADINGS.get(refusal.status, phrase("errorOther")), wording),
        "message": in_words(refusal.args[0], wording),
        "wording": wording,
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
    return refusal_response(
        request, Missing(Phrase.of(f"There is nothing at this address.{hint}", "addressUnknown"))
    )


def server_error(request: HttpRequest) -> HttpResponse:
    cause = Phrase.of("The server failed. Its log has the details. Try again shortly.", "serverFailed")
    return refusal_response(request, ServerError(cause))
