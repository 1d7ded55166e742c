"""The two routes that carry nearly all traffic, served without Django's request machinery.

Middleware, URL resolving and DRF cost several times more than storing an answer does, and these routes need
none of them: they have no session, cookie or link. Only well-formed requests come this way. All others go on
to the views in `studies.answering.api`, which call the same actions and give the schema.
"""

import re
from collections.abc import Callable, Iterable
from wsgiref.types import StartResponse, WSGIApplication, WSGIEnvironment

from django.db import Error, close_old_connections, connection
from pydantic_core import to_json

from studies.answering.answers import Submission
from studies.answering.exchange import Reply, next_work, submit_answer
from studies.answering.refusals import translated
from studies.documents.reading import MAX_BYTES, read_json, validated
from studies.errors import Refusal
from studies.web.api.auth import bearer_token
from studies.web.api.errors import database_failure, error_response

ROUTES = re.compile(r"POST /api/v1/work/next/|PUT /api/v1/work/assignments/([0-9]{1,18})/")
POLICY = ("Content-Security-Policy", "default-src 'none'")
HEADERS = [
    POLICY,
    ("Content-Type", "application/json"),
    ("Cache-Control", "no-store"),
    ("X-Content-Type-Options", "nosniff"),
]


def with_shortcut(django: WSGIApplication) -> WSGIApplication:
    def application(environ: WSGIEnvironment, start_response: StartResponse) -> Iterable[bytes]:
        route = ROUTES.fullmatch(f"{environ['REQUEST_METHOD']} {environ['PATH_INFO']}")
        if route is None or (route[1] and not _has_json(environ)):
            return django(environ, start_response)
        try:
            content = to_json(_exchange(environ, route[1]))
        except Refusal as english:
            refusal = translated(english, environ, assignment=int(route[1]) if route[1] else None)
            response = error_response(refusal.status, refusal.code, str(refusal), refusal.faults)
            start_response(f"{response.status_code} {response.reason_phrase}", [POLICY, *response.items()])
            return [response.content]
        start_response("200 OK", [*HEADERS, ("Content-Length", str(len(content)))])
        return [content]

    return application


def _has_json(environ: WSGIEnvironment) -> bool:
    length = environ.get("CONTENT_LENGTH", "")
    is_json = environ.get("CONTENT_TYPE", "").partition(";")[0] == "application/json"
    return is_json and length.isdecimal() and len(length) < 10 and 0 < int(length) <= MAX_BYTES


def _exchange(environ: WSGIEnvironment, assignment: str | None) -> Reply:
    token = bearer_token(environ.get("HTTP_AUTHORIZATION", ""))
    if assignment is None:
        return _reconnecting(lambda: next_work(token))
    submission = validated(Submission, read_json(environ["wsgi.input"].read(int(environ["CONTENT_LENGTH"]))))
    return _reconnecting(lambda: submit_answer(token, int(assignment), submission))


def _reconnecting(action: Callable[[], Reply], again: bool = True) -> Reply:
    """Testing the connection first would cost every answer a query, and both actions are safe to repeat."""
    try:
        return action()
    except Error as error:
        # Django does this between requests. It drops a connection that has broken.
        close_old_connections()
        if again and connection.connection is None:
            return _reconnecting(action, again=False)
        raise database_failure(error) from None
