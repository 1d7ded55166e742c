"""An invitation opens the study that sent it, whoever else has been invited by that name."""

import io
from importlib import import_module
from types import SimpleNamespace

import pytest
from django.apps import apps
from django.contrib.auth.models import User
from django.contrib.auth.tokens import PasswordResetTokenGenerator
from django.core.management import call_command
from django.db import connection
from django.test import Client

from accounts.actions import ensure_researcher, issue_token, sign_in_path
from studies.models import Invitation, InvitedAccount, Membership
from tests.support.clients import ok, refusal

EVES, CLEOS = "eve knows this one", "only cleo knows this"


@pytest.fixture
def eve(researcher_named, api):
    """Eve owns `bait`, and ada owns `lanes`."""
    eve = researcher_named("eve")
    eve.create(slug="bait")
    api.create(slug="lanes")
    return eve


def invite(owner, study, name="cleo"):
    return ok(owner.post(f"studies/{study}/members/", json={"name": name, "role": "owner"}))["invitation_url"]


def accept(link, password, status=302, **more):
    client = Client()
    reply = client.post(link, {"action": "accept", "password": password, "again": password, **more})
    assert reply.status_code == status
    return client


def opened_by(client):
    studies = client.get("/api/v1/studies/")
    return sorted(study["slug"] for study in studies.json().get("results", ()))


@pytest.fixture
def operator(monkeypatch):
    def run(command, *arguments):
        monkeypatch.setattr("standpoint.management.database.prepare_database", lambda: None)
        call_command(command, *arguments, stdout=(out := io.StringIO()), stderr=(said := io.StringIO()))
        return out.getvalue().strip(), said.getvalue()

    return run


@pytest.mark.parametrize("claimed_first", [True, False])
def test_a_kept_link_does_not_open_a_second_study(api, eve, claimed_first):
    kept = invite(eve, "bait")
    squatter = claimed_first and accept(kept, EVES)
    link = invite(api, "lanes")
    squatter = squatter or accept(kept, EVES)
    assert (opened_by(squatter), squatter.get("/studies/lanes/").status_code) == (["bait"], 404)
    refusal(api.delete("studies/lanes/members/ada/"), 409)

    assert "Not your account?" in Client().get(link).text
    accept(link, CLEOS, 400)
    for taken in ("cleo", "ada"):
        accept(link, CLEOS, 409, name=taken)
    assert opened_by(accept(link, CLEOS, name="cleo.b")) == ["lanes"]
    assert opened_by(squatter) == ["bait"]
    assert [one["name"] for one in ok(api.get("studies/lanes/members/"))["results"]] == ["ada", "cleo.b"]
    accept(link, EVES, 400)


def test_a_kept_link_does_not_replace_the_password_that_the_colleague_chose(api, eve):
    kept = invite(eve, "bait")
    cleo = accept(invite(api, "lanes"), CLEOS)
    accept(kept, EVES, 400)
    assert opened_by(accept(kept, EVES, name="eve2")) == ["bait"]
    assert opened_by(cleo) == ["lanes"]


def test_one_colleague_joins_the_studies_of_two_owners(api, eve):
    cleo = accept(invite(eve, "bait"), CLEOS)
    assert opened_by(accept(invite(api, "lanes"), CLEOS)) == ["bait", "lanes"]
    api.delete("studies/lanes/members/cleo/")
    assert cleo.post(invite(api, "lanes"), {"action": "accept"}).url == "/studies/lanes/"


def test_one_owner_need_send_a_colleague_only_one_link(api, eve):
    for slug in ("second", "third"):
        api.create(slug=slug)
    link, _ = invite(api, "lanes"), invite(api, "second")
    cleo = accept(link, CLEOS)
    assert invite(api, "third") is None
    assert opened_by(cleo) == ["lanes", "second", "third"]


def test_a_name_that_the_follower_chose_is_not_taken_on_trust(api, eve):
    api.create(slug="second")
    accept(invite(eve, "bait"), EVES)
    follower = accept(invite(api, "lanes"), CLEOS, name="dan")
    assert invite(api, "second", "dan") and opened_by(follower) == ["lanes"]


def test_a_renewed_link_ends_the_old_one_while_another_study_keeps_the_name(api, eve):
    invite(eve, "bait")
    old = invite(api, "lanes")
    api.delete("studies/lanes/members/cleo/")
    new = invite(api, "lanes")
    accept(old, EVES, 400)
    assert opened_by(accept(new, CLEOS)) == ["lanes"]


@pytest.mark.parametrize("command", ["signin", "token"])
def test_the_operator_ends_the_links_to_a_name(api, eve, operator, command):
    kept, _ = invite(eve, "bait"), invite(api, "lanes")
    assert operator(command, "cleo")[1] == ""
    accept(kept, EVES, 400)
    cleo = Client()
    cleo.get(sign_in_path(User.objects.get(username="cleo")))
    assert "lanes" in opened_by(cleo)


@pytest.mark.parametrize("command", ["signin", "token"])
def test_the_operator_takes_a_name_from_whoever_claimed_it(api, eve, operator, command):
    squatter = accept(invite(eve, "bait"), EVES)
    token = issue_token(User.objects.get(username="cleo"), "kept")
    assert "through an invitation" in operator(command, "cleo")[1]
    assert invite(api, "lanes") is None
    assert opened_by(squatter) == []
    refusal(api.get("studies/", headers={"Authorization": f"Bearer {token}"}), 401)
    assert not Client().login(username="cleo", password=EVES)


def test_the_operator_can_vouch_for_whoever_claimed_it(api, eve, operator):
    cleo = accept(invite(eve, "bait"), CLEOS)
    operator("token", "cleo", "--same-person")
    assert invite(api, "lanes") is None
    assert opened_by(cleo) == ["bait", "lanes"]


def test_links_from_before_the_upgrade_open_their_own_study(api, eve):
    for name in ("cleo", "dan", "fay"):
        invite(eve, "bait", name)
        invite(api, "lanes", name)
    Invitation.objects.all().delete()
    InvitedAccount.objects.all().delete()
    Membership.objects.filter(study__slug="lanes").update(invited=False)
    cleo, dan, fay = (User.objects.get(username=name) for name in ("cleo", "dan", "fay"))
    keys = PasswordResetTokenGenerator()
    keys.key_salt = "standpoint.invitation"
    links = {user: f"/invitation/{user.pk}/{keys.make_token(user)}/" for user in (cleo, dan, fay)}
    issue_token(dan, "from the operator")
    from_operator, client = sign_in_path(fay), Client()

    migration = import_module("studies.migrations.0005_waiting_invitations")
    migration.hold_back_memberships(apps, SimpleNamespace(connection=connection))
    assert opened_by(accept(links[cleo], EVES)) == ["bait"]
    assert cleo.memberships.get(study__slug="lanes").invitation.inviter == ensure_researcher("ada")
    assert not dan.memberships.filter(invited=True).exists()
    client.get(from_operator)
    assert opened_by(client) == ["bait", "lanes"]
    for user in (dan, fay):
        accept(links[user], EVES, 400)
