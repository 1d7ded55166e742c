"""Requests to Prolific. Each succeeds, is `Declined` and had no effect, or is `Unsure`."""

import re
import time
from collections.abc import Iterable, Iterator
from itertools import count
from typing import Any, Literal

import httpx
from django.conf import settings

from studies.errors import Refusal

TIMEOUT_SECONDS = 30.0
FIRST_PAUSE_SECONDS = 1.0
LONGEST_PAUSE_SECONDS = 60.0
TRIES = 5
PAGE_SIZE = 100

Retry = Literal["always", "when busy", "never"]
"""`always` is for requests that can do no harm twice. `when busy` repeats only what was turned away with a 429."""


class Declined(Refusal):
    """Prolific did not do it."""

    def __init__(self, message: str, answer: int = 0) -> None:
        super().__init__(message)
        self.answer = answer


class Unsure(Refusal):
    """Prolific may have done it."""


class ProlificClient:
    def __init__(self, token: str, private: Iterable[str] = ()) -> None:
        """`private` are ids to keep out of messages, which every member of the study can read."""
        if not settings.PROLIFIC_API_URL:
            raise Declined("The operator of this installation has turned Prolific off.")
        self._token, self._private = token, [token, *filter(None, private)]

    def submissions(self, study: str) -> Iterator[dict[str, Any]]:
        for page in count(1):
            query = {"study": study, "ordering": "started_at", "page": page, "page_size": PAGE_SIZE}
            try:
                reply = self.call("GET", "submissions/", "always", params=query)
            except Declined as declined:
                if declined.answer == 404 and page > 1:
                    return
                raise
            if not isinstance(reply.get("results"), list):
                raise Unsure("Prolific's list of submissions could not be read.")
            yield from reply["results"]
            # The link itself is not followed: the token goes to no address but the operator's.
            if not reply["results"] or not ((reply.get("_links") or {}).get("next") or {}).get("href"):
                return

    def call(self, method: str, path: str, retry: Retry, **request: Any) -> dict[str, Any]:
        tried = 0
        while True:
            pause, tried = FIRST_PAUSE_SECONDS * 2**tried, tried + 1
            try:
                response = self._send(method, path, **request)
                if (asked := response.headers.get("Retry-After", "")).isdecimal():
                    pause = float(asked)
                return self._read(response)
            except (Declined, Unsure) as failure:
                answer = failure.answer if isinstance(failure, Declined) else 0
                passing = {"always": answer in (0, 429), "when busy": answer == 429, "never": False}[retry]
                if not passing or tried == TRIES:
                    raise
            time.sleep(min(pause, LONGEST_PAUSE_SECONDS))

    def _send(self, method: str, path: str, **request: Any) -> httpx.Response:
        request.setdefault("timeout", TIMEOUT_SECONDS)
        url, headers = f"{settings.PROLIFIC_API_URL}/api/v1/{path}", {"Authorization": f"Token {self._token}"}
        try:
            return httpx.request(method, url, headers=headers, **request)
        except (httpx.ConnectError, httpx.ConnectTimeout, httpx.UnsupportedProtocol):
            raise Declined("Prolific could not be reached.") from None
        except httpx.RequestError:
            raise Unsure("Prolific did not answer in time.") from None

    def _read(self, response: httpx.Response) -> dict[str, Any]:
        status = response.status_code
        if response.is_success:
            try:
                reply = response.json()
            except ValueError:
                reply = None
            return reply if isinstance(reply, dict) else {}
        if status == 401:
            raise Declined("Prolific does not accept the token. Enter a new one.", status)
        if status == 429:
            raise Declined("Prolific is busy. Try again in a few minutes.", status)
        if response.is_client_error and status != 408:
            raise Declined(f"Prolific refused ({status}): {self._discreet(response.text)}", status)
        raise Unsure(f"Prolific answered with an error ({status}).")

    def _discreet(self, text: str) -> str:
        for secret in sorted(self._private, key=len, reverse=True):
            text = text.replace(secret, "…")
        return re.sub(r"[0-9a-f]{24}|\x00", "…", text)[:500]
