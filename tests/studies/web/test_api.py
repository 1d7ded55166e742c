"""What holds for the whole API: access, the schema, pagination and the shape of errors."""

import io
import json
from collections import defaultdict

import pytest
from django.core.management import call_command
from drf_spectacular.generators import SchemaGenerator
from drf_spectacular.plumbing import ComponentRegistry

from studies.models import Job
from tests.accounts.test_tokens import researchers_routes
from tests.support.clients import ok, refusal


def test_the_schema_is_valid_and_has_no_warnings(db):
    printed = io.StringIO()
    call_command("spectacular", "--validate", "--fail-on-warn", "--format", "openapi-json", stdout=printed)
    paths = json.loads(printed.getvalue())["paths"]
    assert {"/api/v1/studies/", "/api/v1/work/next/", "/api/v1/jobs/{job}/cancel/"} <= set(paths)
    assert all("4XX" in operation["responses"] for path in paths.values() for operation in path.values())


def test_no_two_types_share_a_name_in_the_schema(db, monkeypatch):
    """The first to be registered would silently describe both."""
    seen, register = defaultdict(set), ComponentRegistry.register_on_missing

    def watched(registry, component):
        if "properties" in component.schema:
            seen[component.name].add(tuple(component.schema["properties"]))
        register(registry, component)

    monkeypatch.setattr(ComponentRegistry, "register_on_missing", watched)
    components = SchemaGenerator().get_schema(public=True)["components"]["schemas"]
    assert len(seen) > 50
    assert [name for name, keys in seen.items() if keys != {tuple(components[name]["properties"])}] == []


def test_a_study_is_closed_to_outsiders_visitors_and_participants(api, researcher_named):
    round, eve = api.launch(), researcher_named("eve")
    visitor, participant, job = round.visitor(), round.join(), Job.objects.first().pk
    routes = researchers_routes(study=round.study, round="main", job=job)
    for method, path in routes:
        if round.study in path or path.startswith("jobs/"):
            assert eve.request(method, path).status_code == 404, (method, path)
            assert visitor.request(method, path).status_code == 401, (method, path)
            assert participant.request(method, path).status_code == 401, (method, path)
    assert ok(eve.get("studies/"))["results"] == []


@pytest.mark.parametrize("role", ["viewer", "curator"])
def test_other_members_read_but_do_not_run_the_study(api, researcher_named, role):
    round, colleague = api.launch(), researcher_named("vic")
    study, job = f"studies/{round.study}/", Job.objects.first().pk
    ok(api.post(study + "members/", json={"name": "vic", "role": role}))
    for path in (study, study + "items/", study + "members/", f"jobs/{job}/", round.path + "answers.jsonl"):
        assert colleague.get(path).status_code == 200
    assert ok(colleague.get(round.path))["join_url"] is None
    changes = [("POST", study + part) for part in ("items/", "images/", "archive/", "restore/", "members/")]
    changes += [("POST", round.path + part) for part in ("open/", "pause/", "close/", "add-items/")]
    changes += [(method, path) for method in ("PUT", "DELETE") for path in (study, study + "members/ada/")]
    for method, path in [*changes, ("POST", f"jobs/{job}/cancel/")]:
        assert "owner" in refusal(colleague.request(method, path), 403)


def test_lists_come_in_pages(api):
    path = f"studies/{api.create(items=250)}/items/"
    pages = [ok(api.get(path))]
    while pages[-1]["next"]:
        pages.append(ok(api.get(pages[-1]["next"])))
    assert [(page["count"], len(page["results"])) for page in pages] == [(250, 100), (250, 100), (250, 50)]
    assert [item["id"] for page in pages for item in page["results"]] == [f"i{n}" for n in range(250)]
    assert len(ok(api.get(path, params={"page_size": 7}))["results"]) == 7
    for page in ("4", "0", "x", "9" * 30):
        refusal(api.get(path, params={"page": page}), 404)


JSON = {"Content-Type": "application/json"}


@pytest.mark.parametrize(
    ("method", "path", "sent", "status", "code"),
    [
        ("POST", "studies/", {"content": "{", "headers": JSON}, 400, "invalid"),
        ("POST", "studies/", {"content": b"\xff\xfe\xfd", "headers": JSON}, 400, "invalid"),
        ("POST", "studies/", {"json": []}, 400, "invalid"),
        ("POST", "studies/", {}, 400, "invalid"),
        ("POST", "studies/a/items/", {"files": {"other": b""}}, 400, "invalid"),
        ("GET", "studies/a/items/?q=%00", {}, 400, "invalid"),
        ("DELETE", "studies/a/members/%00/", {}, 400, "invalid"),
        ("GET", "studies/", {"headers": {"Authorization": ""}}, 401, "not_authenticated"),
        ("GET", "studies/", {"headers": {"Authorization": "Basic YQ=="}}, 401, "not_authenticated"),
        ("GET", "nowhere/", {}, 404, "not_found"),
        ("POST", "studies", {}, 404, "not_found"),
        ("GET", f"jobs/{'9' * 30}/", {}, 404, "not_found"),
        ("PATCH", "studies/", {}, 405, "method_not_allowed"),
        ("POST", "studies/", {"json": {"slug": "a"}}, 409, "conflict"),
        ("POST", "studies/", {"content": b" " * 3_000_000, "headers": JSON}, 413, "too_large"),
        ("POST", "studies/", {"data": {"slug": "b"}}, 415, "unsupported_media_type"),
    ],
)
def test_every_error_has_one_shape(api, method, path, sent, status, code):
    api.create(slug="a")
    response = api.request(method, path, **sent)
    assert refusal(response, status)
    assert response.json()["error"]["code"] == code


def test_a_crash_has_that_shape_and_tells_nothing(api, monkeypatch):
    monkeypatch.setattr("studies.api.studies_of", lambda user: {}["private"])
    assert "private" not in refusal(api.get("studies/"), 500)
