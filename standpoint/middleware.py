from django.http import HttpRequest, HttpResponse
from django.utils.deprecation import MiddlewareMixin

from standpoint.error_pages import refusal_response
from studies.errors import Refusal

POLICY = (
    "default-src 'self'; img-src 'self' data:; object-src 'none'; base-uri 'none'; "
    "form-action 'self'; frame-ancestors 'self'"
)


class ContentPolicy(MiddlewareMixin):
    """Nothing is loaded from another host, and nothing inline runs."""

    def process_response(self, request: HttpRequest, response: HttpResponse) -> HttpResponse:
        response.headers.setdefault("Content-Security-Policy", POLICY)
        return response


class RefusalPages(MiddlewareMixin):
    def process_exception(self, request: HttpRequest, error: Exception) -> HttpResponse | None:
        return refusal_response(request, error) if isinstance(error, Refusal) else None
