"""A signed link is checked once, on arrival, since its signature lasts two minutes."""

import pytest
from django.test import Client

from crowd.recruitment import signed_links
from studies.models import Participant
from tests.crowd.admission.test_way_in import FAVOR, edit, launch
from tests.crowd.desk import RECRUITMENT, Desk
from tests.support.clients import ok, refusal
from tests.support.prolific import new_key

SITE = "https://lab.example.org/standpoint"
SIGNED = {**RECRUITMENT, "prolific": {**RECRUITMENT["prolific"], "signed_links": True}}


@pytest.fixture(autouse=True)
def site(settings):
    settings.PUBLIC_URL = SITE


@pytest.fixture
def expire(monkeypatch):
    return lambda: monkeypatch.setattr(signed_links, "CLOCK_SKEW_SECONDS", -180)


def signed(prolific, study="s"):
    link = prolific.submit(study)
    return {**link, "prolific_token": prolific.sign(link, SITE)}


def knock(round, attributes):
    return round.visitor().post(f"join/{round.code}/", json={"attributes": attributes})


def test_only_prolifics_signature_for_this_person_admits(api, prolific):
    round = launch(api, recruitment=SIGNED)
    link, other = prolific.submit("s"), prolific.submit("s")

    def join(signature):
        return knock(round, {**link, "prolific_token": signature})

    prolific.trouble["jwks.json"] = [500]
    assert join(prolific.sign(link, SITE)).status_code == 503
    for signature, cause in (
        ("", "not signed"),
        ("junk", "not Prolific's"),
        (prolific.sign(link, SITE, new_key()), "not Prolific's"),
        (prolific.sign(link, SITE, exp=1), "expired"),
        (prolific.sign(link, "https://other.example.org"), "another site"),
        (prolific.sign(other, SITE), "someone else"),
    ):
        assert cause in refusal(join(signature), 403)
    assert not Participant.objects.exists()
    assert ok(join(prolific.sign(link, SITE))) == ok(join(prolific.sign(link, "lab.example.org")))
    assert (Participant.objects.get().attributes, prolific.calls("jwks.json")) == ({}, 2)


def test_reading_the_instructions_reloading_and_coming_back_outlast_the_signature(api, prolific, expire):
    round = launch(api, {"instructions": "Read with care."}, recruitment=SIGNED)
    link, other, browser = signed(prolific), signed(prolific), Client()

    def arrive(browser):
        return browser.get(f"/join/{round.code}/", link).context["boot"]["attributes"]

    on_the_page = arrive(browser)
    expire()
    person = round.join(**on_the_page)
    person.work(FAVOR, most=1)
    assert round.join(**arrive(browser)).token == person.token
    with_cookie = browser.post(f"/api/v1/join/{round.code}/", {"attributes": link}, "application/json")
    assert with_cookie.json()["token"] == person.token
    assert person.enter(round, **link).work(FAVOR)["farewell"]["outcome"] == "completed"
    assert Participant.objects.get().attributes == {}

    for attributes in (arrive(Client()), {**on_the_page, **other}):
        assert "expired" in refusal(knock(round, attributes), 403)
    refusal(person.post(f"join/{round.code}/", json={"attributes": other}), 403)


def test_a_link_that_was_signed_for_another_researchers_study_is_refused(api, prolific):
    desk = Desk(api, prolific, recruitment=SIGNED).draft()
    ok(knock(desk.round, signed(prolific, desk.remote)))
    assert "another study" in refusal(knock(desk.round, signed(prolific, "theirs")), 403)
    for workspace, status in (("w", 201), ("x", 403)):
        ok(
            edit(
                desk.round, recruitment={**SIGNED, "prolific": {"signed_links": True, "workspace": workspace}}
            )
        )
        assert knock(desk.round, signed(prolific, "copy")).status_code == status


def test_a_workspace_without_signed_links_is_told_so(api, prolific):
    prolific.features.remove("signed links")
    desk = Desk(api, prolific, recruitment=SIGNED)
    assert "Only some workspaces have signed links" in api.wait(desk.post("draft"))["error"]
    assert not prolific.studies
