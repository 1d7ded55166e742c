import inspect
import json

from django.test import Client

from accounts.actions import ensure_researcher, sign_in_path
from crowd.coders.views import CoderPage
from studies.answering.api import ParticipantView
from studies.models import AuditEntry
from studies.web.pages import Page
from tests.security.routes import CALLS, routes
from tests.support.clients import ok, refusal
from tests.support.in_process import run_queued_jobs


def log(api, path="studies/lanes/audit/"):
    return ok(api.get(path))["results"][::-1]


def test_changes_and_downloads_are_recorded_and_nothing_else(round, other, api, ada, signed_in):
    vic = signed_in("vic", viewer="lanes")
    ada.get("/studies/lanes/")
    ada.post("/studies/lanes/rounds/label/", {"action": "pause"})
    ada.post("/studies/lanes/rounds/vote/", {"action": "pause"})
    ada.post("/studies/lanes/members/", {"action": "role", "member": "vic", "role": "curator"})
    vic.get(f"/api/v1/{round.path}answers.jsonl")
    entries = log(api)
    assert [(each["researcher"], each["token"], each["action"]) for each in entries] == [
        ("ada", "tests", "api:studies:post"),
        ("ada", "tests", "api:items:post"),
        ("ada", "tests", "api:images:post"),
        ("ada", "tests", "api:open:post"),
        ("ada", "", "round:pause"),
        ("ada", "", "members:role"),
        ("vic", "", "api:answers:download"),
    ]
    assert [(each["summary"], each["details"]) for each in entries[-3:]] == [
        ("Pause the round", {"round": "label"}),
        ("Change a member's role", {"name": "vic", "role": "curator"}),
        ("Download", {"round": "label", "file": "lanes-label-answers.jsonl"}),
    ]
    assert "lanes-label-answers.jsonl" in ada.get("/studies/lanes/settings/audit/").text
    assert vic.get("/api/v1/studies/lanes/audit/").status_code == 403
    refusal(other.researcher.get("studies/lanes/audit/"), 404)


def test_every_route_that_may_change_something_states_its_entry():
    views = {name: getattr(function, "view_class", function) for name, _, function in routes()}

    def states(call):
        view = views[call.name]
        if hasattr(view, "cls") and not isinstance(view, type):
            return hasattr(getattr(view.cls, view.actions[call.method.lower()]), "log")
        if not isinstance(view, type):
            return "record_as" in inspect.unwrap(view).__code__.co_names
        return getattr(view, call.method.lower()) is Page.post or issubclass(
            view, ParticipantView | CoderPage
        )

    changing = [call for call in CALLS if call.method != "GET"]
    assert len(changing) > 100
    # Django's own views: signing out leaves no researcher to name, and a redirect changes nothing.
    assert {call.name for call in changing if not states(call)} == {"sign-out", "api:root"}


def test_a_change_that_states_nothing_is_recorded_all_the_same(api, monkeypatch):
    monkeypatch.setattr("studies.web.api.base.record_as", lambda *stated: None)
    ok(api.post(f"studies/{api.create(slug='lanes')}/archive/"))
    entry = log(api)[-1]
    assert (entry["action"], entry["summary"]) == ("api:archive:post", "Archive: post")


def test_the_log_holds_no_secret(api):
    api.create(slug="lanes")
    link, client, password = sign_in_path(ensure_researcher("ada")), Client(), "correct horse staple"
    client.get(link)
    client.post("/account/", {"action": "password", "password": password, "again": password})
    token = ok(api.post("account/tokens/", json={"name": "Notebook"}))["token"]
    invitation = ok(api.post("studies/lanes/members/", json={"name": "cleo"}))["invitation_url"]
    Client().post(invitation, {"action": "accept", "password": password, "again": password})
    own = [entry["summary"] for entry in log(api, "account/audit/")]
    assert own == ["Sign in by link", "Set the password", "Create an API token"]
    assert log(api)[-1]["researcher"] == "cleo"
    stored = json.dumps(list(AuditEntry.objects.values()), default=str)
    for secret in (password, token, link.split("/")[-2], invitation.split("/")[-2]):
        assert secret not in stored


def test_a_deletion_stays_on_record_when_the_study_has_gone(api):
    api.delete(f"studies/{api.create(slug='lanes')}/?confirm=lanes")
    run_queued_jobs()
    [entry] = log(api, "account/audit/")
    assert (entry["summary"], entry["details"]) == ("Delete the study", {"slug": "lanes"})
