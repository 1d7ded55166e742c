"""Joining and the first work in one request."""

from django.db import OperationalError

from studies.models import Assignment, Participant
from tests.support.clients import ok


def test_starting_gives_what_joining_and_asking_would(api):
    round = api.launch()
    person = round.visitor()
    start = ok(person.post(f"join/{round.code}/work/"))
    person.headers["Authorization"] = f"Bearer {start['token']}"
    assert start["work"]["assignments"]
    assert start["work"] == ok(person.post("work/next/"))
    assert start["round"] == ok(person.get(f"work/rounds/{round.slug}/"))
    assert ok(person.post(f"join/{round.code}/work/")) == start


def test_the_token_arrives_although_the_work_cannot_be_found(api, monkeypatch):
    def busy(token):
        raise OperationalError("database is locked")

    monkeypatch.setattr("studies.answering.api.next_work", busy)
    round = api.launch()
    assert ok(round.visitor().post(f"join/{round.code}/work/")).keys() == {"token", "participant"}


def test_looking_at_a_link_enrols_nobody(api, client):
    round = api.launch()
    assert client.get(f"/join/{round.code}/").status_code == 200
    assert client.get(f"/api/v1/join/{round.code}/work/").status_code == 405
    assert (Participant.objects.count(), Assignment.objects.count()) == (0, 0)
