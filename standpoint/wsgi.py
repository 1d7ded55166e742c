"""The WSGI application."""

import os
import re
from collections.abc import Iterable
from urllib.parse import urlsplit
from wsgiref.types import StartResponse, WSGIEnvironment

from django.conf import settings
from django.core.wsgi import get_wsgi_application

os.environ.setdefault("DJANGO_SETTINGS_MODULE", "standpoint.settings")
_django = get_wsgi_application()

from studies.answering.shortcut import with_shortcut  # noqa: E402 (it needs Django to be set up)


def _in_utf8(environ: WSGIEnvironment, start_response: StartResponse) -> Iterable[bytes]:
    """Django would decode the query with any codec that the content type names, outside its error handling."""
    environ["CONTENT_TYPE"] = re.sub(r"(?i);(?!\s*boundary=)[^;]*", "", environ.get("CONTENT_TYPE", ""))
    return _django(environ, start_response)


_routes = with_shortcut(_in_utf8)
_public = urlsplit(settings.PUBLIC_URL)


def application(environ: WSGIEnvironment, start_response: StartResponse) -> Iterable[bytes]:
    if _public.netloc:
        # Links and redirects are then right, whichever headers the proxy sends.
        environ["wsgi.url_scheme"], environ["HTTP_HOST"] = _public.scheme, _public.netloc
    # Some proxies pass the sub-path on and some strip it.
    if _public.path and f"{environ['PATH_INFO']}/".startswith(f"{_public.path}/"):
        environ["PATH_INFO"] = environ["PATH_INFO"].removeprefix(_public.path)
    return _routes(environ, start_response)
