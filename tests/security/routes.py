"""Every way of calling the product, read from its URL configuration."""

from typing import NamedTuple

from django.urls import URLResolver, get_resolver

from studies.web.pages import Page
from tests.security.roles import ROLES

LISTED = {name: roles for roles, names in ROLES.items() for name in names.split()}


class Call(NamedTuple):
    name: str
    parts: tuple[str, ...]
    method: str
    action: str = ""

    def __str__(self):
        return f"{self.method} {self.name} {self.action}".strip()

    @property
    def in_api(self):
        return self.name.startswith("api:")

    @property
    def least(self):
        """The least role that `roles.py` gives it, or None."""
        read, write = LISTED.get(f"{self.name}:{self.action}") or LISTED.get(self.name, (None, None))
        return read if self.method == "GET" else write


def routes(patterns=None, namespace=""):
    for pattern in get_resolver().url_patterns if patterns is None else patterns:
        if isinstance(pattern, URLResolver):
            yield from routes(
                pattern.url_patterns, f"{pattern.namespace}:" if pattern.namespace else namespace
            )
        else:
            yield f"{namespace}{pattern.name}", tuple(pattern.pattern.converters), pattern.callback


def calls():
    """A function does not say which methods it takes, so it is called with those that `roles.py` lists."""
    for name, parts, function in routes():
        view = getattr(function, "view_class", None)
        if hasattr(function, "actions"):
            yield from (Call(name, parts, method.upper()) for method in function.actions if method != "head")
            continue
        if view is None:
            both = [Call(name, parts, method) for method in ("GET", "POST")]
            yield from [call for call in both if call.least] or both
            continue
        for method in {"get", "post", "put", "patch", "delete"} & set(view.http_method_names):
            if method == "post" and getattr(view, "post", None) is Page.post:
                yield from (Call(name, parts, "POST", one) for one in view.actions)
            elif hasattr(view, method):
                yield Call(name, parts, method.upper())


CALLS = sorted(calls())
