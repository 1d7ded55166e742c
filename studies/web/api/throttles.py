"""How many requests one caller may make. Each web process counts for itself."""

from typing import Any

from rest_framework.request import Request
from rest_framework.throttling import SimpleRateThrottle

from studies.codes import digest_of


class CallerThrottle(SimpleRateThrottle):
    """Counts by researcher, or else by participant's token, so that a room behind one address is not one caller."""

    scope = "caller"

    def get_cache_key(self, request: Request, view: Any) -> str | None:
        # Waiting for a job must work however eagerly a script polls.
        if request.resolver_match and request.resolver_match.view_name == "api:job":
            return None
        if request.user and request.user.is_authenticated:
            return f"researcher_{request.user.pk}"
        return f"visitor_{digest_of(str(request.auth)) if request.auth else self.get_ident(request)}"
