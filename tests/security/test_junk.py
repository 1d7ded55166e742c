"""Junk for every page and every operation of the API. Each must refuse it or take it, and never fail.

`FUZZ_EXAMPLES=40 pytest tests/security/test_junk.py` searches for longer, and also runs the jobs that junk starts.
"""

import io
import logging
from collections import defaultdict
from functools import partial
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

from accounts.actions import ensure_researcher
from standpoint.wsgi import application
from studies.documents.reading import read_json
from tests.security.routes import CALLS, LISTED
from tests.security.spoiling import EXAMPLES, LONG, spoiled
from tests.support.clients import ok
from tests.support.in_process import run_queued_jobs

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
        self.values, self.files, self.boxes, self.name = defaultdict(list), set(), set(), ""
        self.feed(page)

    def handle_starttag(self, tag, attributes):
        given = dict(attributes)
        if tag in ("input", "select", "textarea", "button") and "name" in given:
            self.name = given["name"]
        elif tag != "option":
            return
        if given.get("type") == "checkbox" and "checked" not in given:
            self.boxes.add(self.name)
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
        return response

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
        # A page may start a new session, which is then undone.
        address, cookie = scene.address(call), client.cookies.output(attrs=[], header="", sep=";")
        fields = Fields(client.get(address).getvalue().decode() if call.action else "")
        for _ in range(EXAMPLES):
            # Mostly what the page offers, so that the junk gets past the first check.
            share = chance.choice([0.05, 0.2, 1])
            form = {
                name: chance.choice(JUNK[:-1] if chance.random() < share else values)
                for name, values in fields.values.items()
                if name not in fields.boxes or chance.random() < share
            }
            form |= {name: io.BytesIO(chance.choice(JUNK).encode()) for name in fields.files}
            form["action"] = call.action
            if call.method == "GET":
                query = {name: chance.choice(JUNK[:-1]) for name in chance.sample(QUERY_NAMES.split(), 8)}
                address = scene.address(call, query)
            send = partial(getattr(client, call.method.lower()), HTTP_COOKIE=cookie)
            trial(f"{call} {address[-99:]} {form}", partial(send, address, form if call.action else None))
    assert not trial.failures, "\n\n".join(trial.failures.values())


def valid_bodies(scene):
    """For the operations whose bodies Schemathesis hardly ever gets right, or that start a job."""
    item, draft = next(iter(scene.labels)), ok(scene.api.get(scene.path))
    assertion = ok(scene.api.get(f"{scene.ideas.path}review/"))["results"][0]["id"]
    decision = {"item": item, "action": "edit", "revision": 0, "labels": {"stance": "none"}, "note": "Irony"}
    steps = {"length": {"min": 1, "max": 99}, "sample": {"size": 1, "by": []}, "keywords": {"drop": ["x*"]}}
    return {
        "PUT api:assignment": {"value": {"stance": "none", "remark": "Hm"}, "revision": 1, "milliseconds": 9},
        "POST api:leave-note": {"text": "Hm", "assignment": scene.parts["assignment"]},
        "POST api:join": {"attributes": {"age": "30", "condition": "", "PROLIFIC_PID": "a"}},
        "PUT api:study": draft,
        "PUT api:upload": {"columns": {"text": ["text"]}, "prepare": steps, "content": "items"},
        "POST api:decisions": decision,
        "POST api:review": {"action": "edit", "ids": [assertion], "text": "More room, please."},
        "POST api:report": {"seed": 1, "group_by": "", "compare_with": "", "min_share": 0.5},
        "POST api:releases": {"rounds": ["label"], "columns": [], "splits": {"test": 0.3}, "creator": "A"},
        "POST api:models": {"model": "ngram-svm", "release": 1, "lexicons": [], "evaluation": {"folds": 2}},
        "POST api:exports": {"recruitment": True},
        "POST api:model-predict": {"rows": [{"text": "Splendid", "target": "Bike lanes"}]},
    }


def test_no_operation_fails_on_a_valid_body_with_one_odd_value(scene, trial):
    chance, calls = Random(EXAMPLES), {str(call): call for call in CALLS}
    for name, valid in valid_bodies(scene).items():
        call = calls[name]
        client = scene.participant if call.least in ("participant", "anyone") else scene.api
        send = partial(client.request, call.method, scene.api.url + scene.address(call))
        ok(trial(name, partial(send, json=valid)))
        for body in (spoiled(valid, chance) for _ in range(5 * EXAMPLES)):
            trial(f"{name} {body}", partial(send, json=body))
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
    as_participant = "participant" in LISTED.get(route, ()) or route in ("api:join", "api:start")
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
