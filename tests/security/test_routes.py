"""Every route, method and page action, called by everybody, with another study's data present."""

import re
from copy import deepcopy
from typing import NamedTuple

import pytest
from django.db import connection
from django.test import Client
from django.test.utils import CaptureQueriesContext

from accounts.actions import ensure_researcher, issue_token
from tests.security.routes import CALLS, LISTED, Call, routes
from tests.security.scene import Scene

RANKS = ["anyone", "researcher", "viewer", "curator", "owner"]
KNOWN = [call for call in CALLS if call.least]
OWN_IDS = {
    "assignment",
    "job",
    "token",
    "upload",
    "recruit",
    "order",
    "note",
    "participant",
    "model",
    "resource",
    "annotator",
}
"""Parts of a path that name one object in the whole installation."""
# Without these, a route could refuse the body and never look at the id.
BODIES = {
    "api:assignment": {"skip": "Unclear"},
    "api:member": {"role": "viewer"},
    "api:leave-note": {"text": "Thank you"},
    "api:note": {"handled": True},
    "api:coder": {"off": True},
    "api:exclude": {"reason": "Too fast"},
}
STUDY_TOKENS_READ = ("api:studies", "api:schema", "api:docs")
CHANGE = re.compile(r"\s*(INSERT|UPDATE|DELETE)(?!.*(studies_apitoken\" SET \"last_used|django_session))")


class Caller(NamedTuple):
    name: str
    rank: str
    cookies: dict | None = None
    token: str = ""


@pytest.fixture(scope="module")
def other(scene):
    return Scene("eve", "secret", size=2)


@pytest.fixture(scope="module")
def callers(scene, other):
    def member(name, rank, *studies):
        client, user = Client(), ensure_researcher(name)
        for study in studies:
            study.memberships.create(user=user, role=rank)
        client.force_login(user)
        return Caller(name, rank, client.cookies, issue_token(user, "walk"))

    olga = ensure_researcher(member("olga", "owner", scene.study, other.study).name)
    return {
        "anonymous": Caller("", "anyone"),
        "participant": Caller("", "participant", token=scene.participant.token),
        "outsider": member("eve", "researcher"),
        "viewer": member("vic", "viewer", scene.study),
        "curator": member("cleo", "curator", scene.study),
        "owner": member("ada", "owner"),
        "read-only token": Caller(
            "ada", "owner", token=issue_token(ensure_researcher("ada"), "r", read_only=True)
        ),
        "this study's token": Caller("olga", "owner", token=issue_token(olga, "t", study="lanes")),
        "another study's token": Caller("olga", "researcher", token=issue_token(olga, "a", study="secret")),
    }


@pytest.fixture
def send(callers, undone):
    """Gives the response, its content and the queries made. The API gets the token, a page the cookies too."""
    client = Client(raise_request_exception=False)

    def sent(who, call, address, form=()):
        caller = callers[who]
        client.cookies = deepcopy(caller.cookies) if caller.cookies and not call.in_api else Client().cookies
        headers = {"Authorization": f"Bearer {caller.token}"} if caller.token else {}
        request = {"data": {"action": call.action, **dict(form)}}
        if call.in_api:
            request = {"data": BODIES.get(call.name, {}), "content_type": "application/json"}
        with undone(), CaptureQueriesContext(connection) as queries:
            method = getattr(client, call.method.lower())
            response = method(address, headers=headers, **({} if call.method == "GET" else request))
            return response, response.getvalue(), [query["sql"] for query in queries]

    return sent


def refusal_due(who, caller, call):
    """The status with which this caller must be turned away, or None."""
    if call.least == "participant":
        return None if who == "participant" else 401
    if call.least == "anyone":
        return None
    if not call.in_api and caller.cookies is None:
        return 302
    if not caller.name:
        return 401
    if who == "read-only token" and call.method != "GET":
        return 403
    if "study's token" in who and call.least == "researcher":
        return None if call.method == "GET" and call.name in STUDY_TOKENS_READ else 403
    if RANKS.index(caller.rank) >= RANKS.index(call.least):
        return None
    return 404 if caller.rank == "researcher" else 403


def faults_of(call, due, response, content, queries):
    status, to_sign_in = response.status_code, "/sign-in/?next=" in response.get("Location", "")
    hidden = b"You have no study" in content or b"You have no job" in content
    if "default-src" not in response.get("Content-Security-Policy", ""):
        yield "has no content policy"
    if due is None:
        if status in (401, 403, 405) or status >= 500 or to_sign_in or hidden:
            yield f"was not let in: {status} {content[-300:]}"
        elif call.method == "GET" and status >= 400:
            yield f"found nothing; see tests/security/scene.py: {status} {content[-300:]}"
    elif status != due or (due == 302 and not to_sign_in) or (due == 404 and not hidden):
        yield f"must be refused with {due}, and got {status}"
    elif changes := [sql for sql in queries if CHANGE.match(sql)]:
        yield f"was refused after {changes[0][:100]}"


def test_every_route_has_its_least_role():
    unknown = sorted({f"{call.method} {call.name}" for call in CALLS if not call.least})
    assert not unknown, f"Add these routes to the table in tests/security/roles.py: {', '.join(unknown)}"
    named = {call.name for call in CALLS} | {f"{call.name}:{call.action}" for call in CALLS}
    assert not LISTED.keys() - named, "tests/security/roles.py lists routes that do not exist."


@pytest.mark.parametrize(
    "who",
    [
        *("anonymous", "participant", "outsider", "viewer", "curator", "owner"),
        *("read-only token", "this study's token", "another study's token"),
    ],
)
def test_each_caller_gets_exactly_as_far_as_their_role(who, callers, scene, send):
    faults = []
    for call in KNOWN:
        # What is open to all is the same for all, and the schema takes a second to make.
        if call.least == "anyone" and who != "anonymous":
            continue
        response, content, queries = send(who, call, scene.address(call))
        due = refusal_due(who, callers[who], call)
        faults += [f"{call} {fault}" for fault in faults_of(call, due, response, content, queries)]
        foreign = rb'/lanes/|"lanes"|lanes0' if callers[who].rank == "researcher" else rb"secret(?! key)"
        if re.search(foreign, content):
            faults.append(f"{call} shows the other study")
        # An invited coder is told their own personal link.
        has_link = callers[who].rank == "owner" or call.least == "anyone" or call.name == "api:coder-home"
        if not has_link and scene.round.code.encode() in content:
            faults.append(f"{call} shows the join link")
    assert not faults, "\n".join(faults)


def test_views_that_are_functions_take_no_method_beyond_those_listed(scene, send):
    for name, parts, function in routes():
        is_class = hasattr(function, "view_class") or hasattr(function, "actions")
        for method in () if is_class else ("GET", "POST", "PUT", "DELETE"):
            if name in LISTED and (call := Call(name, parts, method)) not in KNOWN:
                assert send("owner", call, scene.address(call))[0].status_code == 405, call


def test_ids_from_another_study_find_nothing_in_ones_own(scene, other, send):
    faults, tried = [], set()
    for call in KNOWN:
        theirs = other.parts_of(call.name)
        for part in OWN_IDS.union(["name"] if call.name == "api:member" else []).intersection(call.parts):
            who = "participant" if call.least == "participant" else "owner"
            response, content, _ = send(who, call, scene.address(call, **{part: theirs[part]}))
            tried.add(part)
            if response.status_code != 404:
                faults.append(f"{call} with their {part}: {response.status_code} {content[-200:]}")
    assert not faults, "\n".join(faults)
    assert tried >= OWN_IDS


def test_ids_from_another_study_find_nothing_in_a_form(scene, other, send):
    theirs = other.parts
    forms = {
        ("account", "revoke"): {"token": theirs["token"]},
        ("members", "remove"): {"member": theirs["name"]},
        ("recruits", "revoke"): {"recruit": theirs["recruit"]},
        ("notes", "mark"): {"note": theirs["note"], "handled": "yes"},
        ("models", "remove"): {"use": "lexicon", "resource": theirs["resource"]},
        ("participant", "exclude"): {"reason": "Too fast"},
    }
    for call in KNOWN:
        if form := forms.pop((call.name, call.action), None):
            address = scene.address(call, {"id": theirs["participant"]})
            assert send("owner", call, address, form)[0].status_code == 404, call
    assert not forms


def test_a_larger_study_takes_no_more_queries(scene, other, send):
    growing = []
    for call in KNOWN:
        if call.method == "GET" and call.least in RANKS[1:]:
            small, large = (
                len(send(who, call, study.address(call))[2])
                for who, study in (("owner", scene), ("outsider", other))
            )
            # This page reads each table in a few queries, and more answers can give a report one more table.
            if large > small + 8 * (call.name == "api:report-html"):
                growing.append(f"{call}: {small} queries, then {large}")
    assert not growing, "\n".join(growing)
