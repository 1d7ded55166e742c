import pytest
from django.contrib.auth.models import User
from django.test import Client

from accounts.actions import ensure_researcher, set_password, sign_in_path
from studies.models import ApiToken
from tests.support.clients import ok, refusal

PASSWORD = "correct horse staple"
MEMBERS = "/studies/lanes/members/"


@pytest.fixture
def bea(researcher_named):
    set_password(user := ensure_researcher("bea"), PASSWORD, PASSWORD)
    return user


def sign_in(name="bea", password=PASSWORD, address="192.0.2.1", **more):
    form = {"action": "sign_in", "name": name, "password": password, **more}
    return Client(REMOTE_ADDR=address).post("/sign-in/", form)


def new_password(client, password="another long phrase", **more):
    return client.post("/account/", {"action": "password", "password": password, "again": password, **more})


def test_signing_in_leads_back_but_never_off_the_site(bea):
    assert sign_in(next="/account/").url == "/account/"
    assert sign_in(next="//elsewhere.example/").url == "/"
    ensure_researcher("no-password")
    for name, password in (("bea", "wrong"), ("nobody", PASSWORD), ("no-password", "")):
        assert "The name or the password is wrong." in sign_in(name, password).text


def test_a_forgotten_password_is_replaced_by_a_link_that_works_once(bea, signed_in):
    elsewhere = signed_in("bea")
    assert "current password is wrong" in new_password(elsewhere, current="forgotten").text
    link, client = sign_in_path(User.objects.get()), Client()
    assert client.get(link).url == "/"
    assert Client().get(link).status_code == 400
    assert "too short" in new_password(client, "brief").text
    assert new_password(client).status_code == 302
    assert (client.get("/").status_code, elsewhere.get("/").status_code) == (200, 302)
    assert (sign_in().status_code, sign_in(password="another long phrase").status_code) == (400, 302)


def test_a_token_is_shown_once_and_can_be_revoked(api, ada, signed_in):
    api.create(slug="lanes")
    page = ada.post("/account/", {"action": "token", "name": "Notebook", "access": "read", "study": "lanes"})
    secret, token = page.context["new_token"], ApiToken.objects.get(name="Notebook")
    headers = {"Authorization": f"Bearer {secret}"}
    assert secret in page.text and "no-store" in page.headers["Cache-Control"] and "never used" in page.text
    assert (token.read_only, token.study.slug) == (True, "lanes")
    ok(api.get("studies/", headers=headers))
    later = ada.get("/account/").text
    assert secret not in later and "never used" not in later
    assert Client().get("/account/", headers=headers).status_code == 302
    assert signed_in("eve").post("/account/", {"action": "revoke", "token": token.pk}).status_code == 404
    ada.post("/account/", {"action": "revoke", "token": token.pk})
    refusal(api.get("studies/", headers=headers), 401)


def test_a_new_colleague_chooses_a_password_once(api, ada):
    api.create(slug="lanes")
    link = ada.post(MEMBERS, {"action": "invite", "name": "cleo", "role": "curator"}).context["link"]
    cleo, form = Client(), {"action": "accept", "password": PASSWORD, "again": PASSWORD}
    assert "as curator" in cleo.get(link).text
    assert "differ" in cleo.post(link, {**form, "again": "x"}).text
    assert cleo.post(link, form).url == "/studies/lanes/"
    assert cleo.get("/studies/lanes/").status_code == 200
    assert Client().post(link, form).status_code == 400
    assert sign_in("cleo").status_code == 302


def test_inviting_gives_no_way_into_an_existing_account(api, bea):
    api.create(slug="lanes")
    assert ok(api.post("studies/lanes/members/", json={"name": "bea"}))["invitation_url"] is None
    assert "already" in refusal(api.post("studies/lanes/members/", json={"name": "bea"}), 409)
    assert "owner" in refusal(api.post("studies/lanes/members/", json={"name": "x", "role": "ownr"}), 400)


def test_removing_someone_withdraws_their_invitation(api, ada):
    api.create(slug="lanes")
    link = ok(api.post("studies/lanes/members/", json={"name": "cleo"}))["invitation_url"]
    ada.post(MEMBERS, {"action": "remove", "member": "cleo"})
    assert Client().get(link).status_code == 400
    assert ok(api.post("studies/lanes/members/", json={"name": "cleo"}))["invitation_url"]


def test_the_last_owner_stays(api, ada, signed_in):
    api.create(slug="lanes")
    ok(api.post("studies/lanes/members/", json={"name": "never-came", "role": "owner"}))
    assert "The last owner stays" in ada.post(MEMBERS, {"action": "remove", "member": "ada"}).text
    refusal(api.put("studies/lanes/members/ada/", json={"role": "viewer"}), 409)
    signed_in("vic", viewer="lanes")
    ada.post(MEMBERS, {"action": "role", "member": "vic", "role": "owner"})
    assert ada.post(MEMBERS, {"action": "remove", "member": "ada"}).url == "/"
    assert ada.get(MEMBERS).status_code == 404
