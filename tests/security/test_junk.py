"""Junk for every page and every operation of the API. Each must refuse it or take it, and never fail.

`FUZZ_EXAMPLES=40 pytest tests/security/test_junk.py` searches for longer, and also runs the jobs that junk starts.
"""

import io
import logging
import os
from collections import defaultdict
from html.parser import HTMLParser
from random import Random

import pytest
import schemathesis
from django.core.management import call_command
from django.test import Client
from django.urls import resolve
from hypothesis import HealthCheck, Phase, given, settings
from hypothesis import strategies as st
from schemathesis import GenerationMode

from standpoint.wsgi import application
from studies.accounts import ensure_researcher
from studies.documents.reading import read_json
from tests.security.routes import CALLS, LISTED
from tests.support.in_process import run_queued_jobs

LONG = "FUZZ_EXAMPLES" in os.environ
EXAMPLES = int(os.environ.get("FUZZ_EXAMPLES", 3))
JUNK = [
    *(
        "",
        " ",
        "-1",
        "0",
        "1.5",
        "nan",
        "inf",
        "1e999",
        "9" * 10,
        "9" * 19,
        "9" * 5000,
        "²",
        "٣",
        "[]",
        "../x",
    ),
    *("x" * 300, "x" * 3000, "a\r\nb", "🙂\u202e", "'\"<b>%s{0}\\", "lexicon/²", "a\0"),
]
QUERY_NAMES = "page q id item show state sort search question version with round condition release threshold"


class Fields(HTMLParser):
    """The values that a page's forms offer, by field."""

    def __init__(self, page):
        super().__init__()
        self.values, self.files, self.name = defaultdict(list), set(), ""
        self.feed(page)

    def handle_starttag(self, tag, attributes):
        given = dict(attributes)
        if tag in ("input", "select", "textarea", "button") and "name" in given:
            self.name = given["name"]
        elif tag != "option":
            return
        if given.get("type") == "file":
            self.files.add(self.name)
        elif tag != "select":
            self.values[self.name].append(given.get("value") or "")


@pytest.fixture
def trial(undone, caplog):
    """Sends a request, undoes it, and notes a failure of the server or of a job that it started."""
    failures = {}

    def tried(label, request):
        caplog.clear()
        with undone():
            response = request()
            if LONG and response.status_code in (202, 302):
                run_queued_jobs()
        errors = [record for record in caplog.records if record.levelno >= logging.ERROR]
        if response.status_code >= 500 or errors:
            cause = logging.Formatter().format(errors[0])[-700:] if errors else str(response.status_code)
            failures.setdefault(cause, f"{label[:500]}\n{cause}")

    tried.failures = failures
    return tried


def test_the_schema_is_valid_and_made_without_a_warning():
    call_command(
        "spectacular", "--validate", "--fail-on-warn", "--format=openapi-json", stdout=(out := io.StringIO())
    )
    assert "/api/v1/work/next/" in read_json(out.getvalue())["paths"]


def test_no_page_fails_on_junk(scene, trial):
    client, chance, user = Client(raise_request_exception=False), Random(EXAMPLES), ensure_researcher("ada")
    for call in CALLS:
        if call.in_api or (call.least in (None, "anyone") and not call.action):
            continue
        client.force_login(user)
        address, cookie = scene.address(call), client.cookies.output(attrs=[], header="", sep=";")
        fields = Fields(client.get(address).getvalue().decode() if call.action else "")
        for _ in range(EXAMPLES):
            # Mostly what the page offers, so that the junk gets past the first check.
            share = chance.choice([0.1, 0.3, 1])
            form = {
                name: chance.choice(JUNK[:-1] if chance.random() < share else values)
                for name, values in fields.values.items()
            }
            form |= {name: io.BytesIO(chance.choice(JUNK).encode()) for name in fields.files}
            form["action"] = call.action
            if call.method == "GET":
                query = {name: chance.choice(JUNK[:-1]) for name in chance.sample(QUERY_NAMES.split(), 8)}
                address = scene.address(call, query)
            send = getattr(client, call.method.lower())
            trial(f"{call} {form}", lambda: send(address, form if call.action else None, HTTP_COOKIE=cookie))  # noqa: B023
    assert not trial.failures, "\n\n".join(trial.failures.values())


def test_no_operation_fails_on_what_schemathesis_makes(scene, trial):
    schema = schemathesis.openapi.from_wsgi("/api/v1/schema/", application)
    operations = [result.ok() for result in schema.get_all_operations()]
    assert len(operations) > 100
    for operation in operations:
        if LONG or operation.body or operation.query.items[2:]:
            fuzz(operation, scene, trial)
    assert not trial.failures, "\n\n".join(trial.failures.values())


def fuzz(operation, scene, trial):
    names = [parameter.name for parameter in operation.path_parameters]
    route = resolve(operation.path.format(**dict.fromkeys(names, 1))).view_name
    parts = {name: scene.parts_of(route)[name] for name in names}
    as_participant = "participant" in LISTED.get(route, ()) or route == "api:join"
    headers = {"Authorization": (scene.participant if as_participant else scene.api).headers["Authorization"]}
    modes = list(GenerationMode) if LONG else [GenerationMode.POSITIVE]

    @settings(
        max_examples=EXAMPLES, phases=[Phase.generate], suppress_health_check=list(HealthCheck), database=None
    )
    @given(st.one_of([operation.as_strategy(mode, path_parameters=parts) for mode in modes]))
    def check(case):
        case.path_parameters, case.cookies = parts, None
        trial(f"{operation.label} {case.query} {case.body!a}", lambda: case.call(headers=headers))

    check()
