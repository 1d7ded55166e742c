"""What holds for every route, as the settings name it: the type of reply, pages and the rate limit."""

from collections.abc import Iterable
from typing import Any

from rest_framework.negotiation import DefaultContentNegotiation
from rest_framework.pagination import PageNumberPagination
from rest_framework.renderers import BaseRenderer
from rest_framework.request import Request
from rest_framework.throttling import SimpleRateThrottle

from studies.codes import digest_of


class RouteDecides(DefaultContentNegotiation):
    """Each route has one type of reply, so `Accept: text/csv` on a download is no reason for a 406."""

    def select_renderer(
        self, request: Request, renderers: Iterable[BaseRenderer], format_suffix: str | None = None
    ) -> tuple[BaseRenderer, str]:
        renderer = next(iter(renderers))
        return renderer, renderer.media_type


class Pages(PageNumberPagination):
    page_size = 100
    page_size_query_param = "page_size"
    max_page_size = 1000

    def get_paginated_response_schema(self, schema: dict[str, Any]) -> dict[str, Any]:
        """OpenAPI 3.1 has no `nullable`, so a client would refuse the first and the last page."""
        page = super().get_paginated_response_schema(schema)
        for link in ("next", "previous"):
            page["properties"][link] = {"type": ["string", "null"], "format": "uri"}
        return page


class CallerThrottle(SimpleRateThrottle):
    """Counts by researcher, or else by participant's token, so that a room behind one address is not one caller.

    Each web process counts for itself.
    """

    scope = "caller"

    def get_cache_key(self, request: Request, view: Any) -> str | None:
        # Waiting for a job must work however eagerly a script polls.
        if request.resolver_match and request.resolver_match.view_name == "api:job":
            return None
        if request.user and request.user.is_authenticated:
            return f"researcher_{request.user.pk}"
        return f"visitor_{digest_of(str(request.auth)) if request.auth else self.get_ident(request)}"
