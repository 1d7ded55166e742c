"""The WSGI application."""

import os
from collections.abc import Iterable
from wsgiref.types import StartResponse, WSGIEnvironment

from django.conf import settings
from django.core.wsgi import get_wsgi_application

os.environ.setdefault("DJANGO_SETTINGS_MODULE", "standpoint.settings")
_django = get_wsgi_application()

from studies.api.shortcut import with_shortcut  # noqa: E402 (it needs Django to be set up)

_routes = with_shortcut(_django)
_prefix = settings.FORCE_SCRIPT_NAME


def application(environ: WSGIEnvironment, start_response: StartResponse) -> Iterable[bytes]:
    # Some proxies pass the sub-path on and some strip it.
    if _prefix and f"{environ['PATH_INFO']}/".startswith(f"{_prefix}/"):
        environ["PATH_INFO"] = environ["PATH_INFO"].removeprefix(_prefix)
    return _routes(environ, start_response)
