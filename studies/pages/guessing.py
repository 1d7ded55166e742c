"""Limits on guessing passwords. Each web process counts for itself."""

from math import ceil
from typing import Any

from django.contrib.auth import authenticate
from django.contrib.auth.models import User
from django.http import HttpRequest
from rest_framework.throttling import SimpleRateThrottle

from studies.codes import digest_of
from studies.errors import TooMany


class Guesses(SimpleRateThrottle):
    """Counts attempts on a name or, given none, from an address."""

    def __init__(self, scope: str, name: str | None = None) -> None:
        self.scope, self.name = scope, name
        super().__init__()

    def get_cache_key(self, request: Any, view: Any) -> str:
        return f"{self.scope}:{digest_of(self.get_ident(request) if self.name is None else self.name)}"

    def count(self, request: Any) -> None:
        no_view: Any = None
        if not self.allow_request(request, no_view):
            raise TooMany(
                f"Too many attempts. Try again in {ceil((self.wait() or 60) / 60)} minutes, or use a sign-in link."
            )

    def take_back(self) -> None:
        self.cache.set(self.key, self.cache.get(self.key, [])[1:], self.duration)


def user_with_password(request: HttpRequest, name: str, password: str) -> User | None:
    name = User.normalize_username(name.strip())
    # Counted before the slow hash is, so that guesses sent side by side do not all get through.
    limits = (Guesses("guess_address"), Guesses("guess_name", name))
    for limit in limits:
        limit.count(request)
    user = authenticate(request, username=name, password=password)
    if not isinstance(user, User):
        return None
    for limit in limits:
        limit.take_back()
    return user
