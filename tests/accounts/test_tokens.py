"""What limited tokens open, on every route that the schema lists."""

import io
import re

import pytest
from django.contrib.auth.models import User
from django.core.management import call_command
from drf_spectacular.generators import EndpointEnumerator

from studies.errors import Missing
from studies.models import ApiToken, Job
from tests.support.clients import ok, refusal

PARTICIPANTS = ("/api/v1/work/", "/api/v1/join/")


def researchers_routes(**parts):
    """Each method and path, with these parts filled in and 1 for the others."""
    for path, _, method, view in EndpointEnumerator().get_api_endpoints():
        if not path.startswith(PARTICIPANTS) and view.cls.permission_classes:
            yield (
                method,
                re.sub(r"{(\w+)}", lambda part: str(parts.get(part[1], 1)), path.removeprefix("/api/v1/")),
            )


def limited(api, **limits):
    return {
        "Authorization": f"Bearer {ok(api.post('account/tokens/', json={'name': 'x', **limits}), 201)['token']}"
    }


def test_a_read_only_token_changes_nothing(api):
    round, headers = api.launch(), limited(api, read_only=True)
    writing = [route for route in researchers_routes(study=round.study, round="main") if route[0] != "GET"]
    assert len(writing) > 15
    for method, path in writing:
        assert "read-only" in refusal(api.request(method, path, headers=headers), 403), path
    assert api.get(round.path + "answers.jsonl", headers=headers).status_code == 200
    assert ok(api.get(round.path, headers=headers))["join_code"] is None


def test_a_token_for_one_study_opens_no_other(api):
    mine, other = api.launch(), api.launch()
    headers, job = limited(api, study=mine.study), Job.objects.filter(study__slug=other.study).first().pk
    admitted = [
        (method, path)
        for method, path in researchers_routes(study=other.study, round="main", job=job)
        if path != "schema/" and api.request(method, path, headers=headers).status_code not in (403, 404)
    ]
    assert set(admitted) <= {("GET", "studies/"), ("GET", "docs/")}
    assert [study["slug"] for study in ok(api.get("studies/", headers=headers))["results"]] == [mine.study]
    own_job = ok(api.get(f"studies/{mine.study}/jobs/", headers=headers))["results"][0]["id"]
    ok(api.get(f"jobs/{own_job}/", headers=headers))
    assert ok(api.post(mine.path + "pause/", headers=headers))["state"] == "paused"
    assert mine.study in refusal(api.post("account/tokens/", json={"name": "Wider"}, headers=headers), 403)


def test_tokens_are_hashed_listed_and_revoked(api, researcher_named):
    made = ok(api.post("account/tokens/", json={"name": "Notebook"}), 201)
    headers = {"Authorization": f"Bearer {made['token']}"}
    assert made["token"] not in str(list(ApiToken.objects.values()))
    assert (made["last_used"], made["study"], made["read_only"]) == (None, None, False)
    listed = ok(api.get("account/tokens/", headers=headers))["results"][0]
    assert listed["last_used"] and "token" not in listed
    eve = researcher_named("eve")
    refusal(eve.delete(f"account/tokens/{made['id']}/"), 404)
    refusal(eve.post("account/tokens/", json={"name": "x", "study": api.create()}), 404)
    refusal(api.post("account/tokens/", json={"name": "x", "study": ""}), 404)
    assert api.delete(f"account/tokens/{made['id']}/").status_code == 204
    refusal(api.get("studies/", headers=headers), 401)


def test_the_command_prints_a_limited_token(api, monkeypatch):
    monkeypatch.setattr("standpoint.management.database.prepare_database", lambda: None)
    study, printed = api.create(), io.StringIO()
    call_command("token", "ada", "--read-only", "--study", study, "--label", "Nightly", stdout=printed)
    token = ApiToken.objects.get(name="Nightly")
    assert (token.read_only, token.study.slug) == (True, study)
    ok(api.get(f"studies/{study}/", headers={"Authorization": f"Bearer {printed.getvalue().strip()}"}))
    with pytest.raises(Missing):
        call_command("token", "adda", "--study", study)
    assert not User.objects.filter(username="adda").exists()
