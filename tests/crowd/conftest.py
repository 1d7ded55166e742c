import pytest

from crowd.prolific import client
from tests.crowd.desk import Desk
from tests.support.prolific import StandIn


@pytest.fixture(scope="module")
def running():
    with StandIn() as stand_in:
        yield stand_in


@pytest.fixture
def prolific(running, settings, monkeypatch):
    running.reset()
    settings.PROLIFIC_API_URL = running.url
    monkeypatch.setattr(client, "FIRST_PAUSE_SECONDS", 0)
    return running


@pytest.fixture
def desk(api, prolific):
    return Desk(api, prolific)


@pytest.fixture
def people(desk):
    """Two who completed a published study."""
    desk.draft().spend(action="publish")
    people = [desk.recruit(), desk.recruit()]
    desk.follow()
    return people
