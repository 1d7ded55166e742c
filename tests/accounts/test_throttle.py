"""Guessing is bounded, and a stranger's guesses do not lock the owner out."""

from datetime import timedelta

import pytest
from django.core.cache import cache
from django.db.models import F
from django.test import Client

from accounts.actions import ensure_researcher, set_password, sign_in_path
from accounts.throttle import MOST_GUESSES
from studies.models import Guess
from tests.accounts.test_accounts import PASSWORD, new_password

CAMPUS = "192.0.2.1"


@pytest.fixture(autouse=True)
def bea(researcher_named):
    set_password(user := ensure_researcher("bea"), PASSWORD, PASSWORD)
    return user


def browser(address=CAMPUS):
    client = Client(REMOTE_ADDR=address)
    client.get("/sign-in/")
    return client


def attempt(client, password="wrong", name="bea"):
    return client.post("/sign-in/", {"action": "sign_in", "name": name, "password": password})


def checked(clients, **guess):
    """How many of these guesses were looked at."""
    return [attempt(client, **guess).status_code for client in clients].count(400)


def used_before(address=CAMPUS):
    client = browser(address)
    assert attempt(client, PASSWORD).status_code == 302
    client.post("/sign-out/")
    return client


@pytest.mark.parametrize("address", [CAMPUS, "198.51.100.7"])
def test_one_stranger_locks_out_only_themselves(address):
    stranger = browser()
    assert checked([stranger] * 25) == 20
    cache.clear()
    refused = attempt(stranger, PASSWORD)
    assert refused.status_code == 429 and "Try again in 60 min" in refused.text
    assert attempt(browser(address), PASSWORD).status_code == 302
    assert attempt(stranger, PASSWORD).status_code == 429
    Guess.objects.update(created=F("created") - timedelta(hours=1))
    assert attempt(stranger, PASSWORD).status_code == 302
    assert not Guess.objects.exists()


@pytest.mark.parametrize("addresses", [CAMPUS, "2001:db8::{}"])
def test_a_stranger_who_drops_cookies_is_bounded_by_their_address(addresses):
    own = used_before(addresses.format(99))
    assert checked(browser(addresses.format(n)) for n in range(55)) == 50
    assert attempt(own, PASSWORD).status_code == 302
    assert attempt(browser("198.51.100.7"), PASSWORD).status_code == 302


def test_many_addresses_are_bounded_and_leave_the_owner_her_own_ways_in(bea):
    laptop = used_before()
    assert checked(Client(REMOTE_ADDR=f"198.51.100.{n}") for n in range(105)) == 100
    laptop.defaults["REMOTE_ADDR"] = "203.0.113.1"
    assert attempt(laptop, PASSWORD).status_code == attempt(browser(CAMPUS), PASSWORD).status_code == 302
    assert new_password(laptop, current=PASSWORD).status_code == 302
    bea.refresh_from_db()
    assert browser("203.0.113.2").get(sign_in_path(bea)).url == "/"


def test_guesses_at_many_names_are_bounded_by_the_address(monkeypatch):
    own = used_before()
    monkeypatch.setitem(MOST_GUESSES, "address", 3)
    assert [attempt(browser(), name=f"name{n}").status_code for n in range(4)] == [400, 400, 400, 429]
    assert attempt(own, PASSWORD).status_code == attempt(browser("192.0.2.2"), PASSWORD).status_code == 302


def test_a_known_browser_is_bounded_and_known_for_one_name_and_password(bea, monkeypatch):
    first, second = used_before(), used_before()
    assert checked([first] * 25) == 20
    monkeypatch.setitem(MOST_GUESSES, "address", 1)
    assert (checked([second], name="ada"), checked([second])) == (0, 1)
    set_password(bea, "another long phrase", "another long phrase")
    assert checked([second]) == 0
