import logging
import re
import time
from collections.abc import Callable
from typing import Any

from django.conf import settings
from django.http import HttpRequest, HttpResponse, HttpResponseBase
from django.middleware.common import CommonMiddleware
from django.middleware.gzip import GZipMiddleware
from django.utils.deprecation import MiddlewareMixin
from whitenoise.middleware import WhiteNoiseMiddleware

from standpoint.web.error_pages import refusal_response
from studies.errors import Refusal
from studies.screens.static_files import edition

POLICY = (
    "default-src 'self'; img-src 'self' data: blob:; object-src 'none'; base-uri 'none'; "
    "form-action 'self'; frame-ancestors 'self'"
)
IN_EDITION = re.compile(r"/static/(edition-\w+)/(.+)")

Respond = Callable[[HttpRequest], HttpResponseBase]

logger = logging.getLogger(__name__)


def log_requests(respond: Respond) -> Respond:
    """A line names the route and never the address, which can hold a secret."""

    def middleware(request: HttpRequest) -> HttpResponseBase:
        start = time.monotonic()
        response = respond(request)
        facts = {
            "method": request.method,
            "route": request.resolver_match and request.resolver_match.route,
            "status": response.status_code,
            "milliseconds": round(1000 * (time.monotonic() - start)),
        }
        logger.info("Request", extra={"facts": facts})
        return response

    return middleware


class StaticFiles(WhiteNoiseMiddleware):
    """Compresses text as it is served, since there is no build step that could do it beforehand."""

    def __call__(self, request: HttpRequest) -> HttpResponseBase:
        if request.method in ("GET", "HEAD") and (found := IN_EDITION.fullmatch(request.path_info)):
            return self.serve_edition(request, *found.groups())
        return super().__call__(request)

    def serve_edition(self, request: HttpRequest, name: str, file: str) -> HttpResponseBase:
        current = edition()
        if name != current.name or (content := current.content(file)) is None:
            # A page from before an upgrade takes 410 as its cue to reload. An upgrade can be taken back.
            return HttpResponse(
                status=404 if name == current.name else 410, headers={"Cache-Control": "no-store"}
            )
        media_type = self.media_types.get_type(file)
        response = HttpResponse(content, headers={"Content-Type": media_type})
        response["Cache-Control"] = f"max-age={self.FOREVER}, public, immutable"
        response["Content-Length"] = len(response.content)
        if media_type.startswith("text/"):
            response["Content-Type"] += "; charset=utf-8"
            return GZipMiddleware(self.get_response).process_response(request, response)
        return response

    def serve(self, static_file: Any, request: HttpRequest) -> HttpResponseBase:
        response = super().serve(static_file, request)
        if request.method == "GET" and response.status_code == 200 and "text/" in response["Content-Type"]:
            # Django would weaken the tag, and WhiteNoise would then never answer "not modified".
            tag = response["ETag"]
            response = GZipMiddleware(self.get_response).process_response(request, response)
            response["ETag"] = tag
        return response


class Common(CommonMiddleware):
    def should_redirect_with_slash(self, request: HttpRequest) -> bool:
        # A client would follow the redirect with a GET, and take its 200 for success.
        return request.method in ("GET", "HEAD") and super().should_redirect_with_slash(request)


class ContentPolicy(MiddlewareMixin):
    """Nothing is loaded from another host, and nothing inline runs."""

    def process_response(self, request: HttpRequest, response: HttpResponse) -> HttpResponse:
        response.headers.setdefault("Content-Security-Policy", POLICY)
        return response


class Unstored(MiddlewareMixin):
    """A researcher's browser keeps no reply, or its Back button would show what has since been erased."""

    def process_response(self, request: HttpRequest, response: HttpResponse) -> HttpResponse:
        if settings.SESSION_COOKIE_NAME in request.COOKIES:
            response.headers.setdefault("Cache-Control", "no-store")
        return response


class RefusalPages(MiddlewareMixin):
    def process_exception(self, request: HttpRequest, error: Exception) -> HttpResponse | None:
        return refusal_response(request, error) if isinstance(error, Refusal) else None
