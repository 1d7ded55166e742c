import os
from random import Random

import pytest
from django.core import signals
from django.core.cache import cache
from django.db import close_old_connections
from django.test import Client
from hypothesis import HealthCheck, settings

from studies.models import Round
from tests.support.server import Server

settings.register_profile(
    "quick", derandomize=True, deadline=None, suppress_health_check=[HealthCheck.too_slow]
)
settings.load_profile("quick")

DATABASE_FIXTURES = {"db", "transactional_db", "server", "own_server"}
LONG = (
    "tests/frontend/",
    "tests/crowd/admission/test_ending_rules.py",
    "tests/crowd/prolific/test_prolific.py",
    "tests/crowd/teams/test_names.py",
    "tests/studies/erasure/test_restores.py",
    "tests/gold/formats/test_coming_back.py",
    "tests/journeys/test_atheism.py",
    "tests/journeys/test_coding_team.py",
    "tests/journeys/test_written_and_judged.py",
    "tests/classifiers/estimators/neural/",
    "tests/classifiers/estimators/replications/",
    "tests/classifiers/test_neural_models.py",
    "tests/security/test_routes.py",
    "tests/standpoint/test_backups.py",
    "tests/standpoint/test_commands.py::test_the_demo",
    "tests/standpoint/test_shared_server.py",
    "tests/standpoint/test_tutorial.py",
    "tests/standpoint/transfer/test_commands.py",
    "tests/standpoint/transfer/test_withdrawn_browsers.py::test_restoring",
    "tests/upgrades/test_released_data.py::test_earlier",
    "tests/studies/uploads/test_corpora.py::test_nuanced_assertions",
    "tests/studies/uploads/test_corpora.py::test_ruddit",
    "tests/studies/uploads/test_layouts.py::test_the_right_value",
)
ON_BOTH_ANYWAY = (
    "tests/frontend/kinds/test_kinds.py",
    "tests/security/test_routes.py::test_each_caller_gets_exactly_as_far_as_their_role[owner]",
)
FIRST = ("tests/journeys/", "tests/standpoint/", "tests/studies/erasure/", "tests/upgrades/")
"""Slow files start first, so that no test process is left working alone at the end."""


@pytest.hookimpl(wrapper=True)
def pytest_collection_modifyitems(items):
    for item in items:
        if DATABASE_FIXTURES & set(item.fixturenames) or item.get_closest_marker("django_db"):
            item.add_marker(pytest.mark.database)
        long = item.nodeid.startswith(LONG) and not item.nodeid.startswith(ON_BOTH_ANYWAY)
        if long and item.get_closest_marker("database"):
            item.add_marker(pytest.mark.long)
    yield
    items.sort(key=lambda item: not item.nodeid.startswith(FIRST))


@pytest.hookimpl(wrapper=True)
def pytest_runtest_makereport():
    """CI must not pass because a browser or a corpus is missing."""
    report = yield
    if report.skipped and os.environ.get("CI") and "is missing" in str(report.longrepr):
        report.outcome, report.longrepr = "failed", str(report.longrepr)
    return report


def pytest_runtest_setup(item):
    """Rounds that are made in this process draw the same seeds in every run, whichever tests ran before."""
    seeds = Random(item.path.name)
    Round._meta.get_field("seed")._get_default = lambda: seeds.getrandbits(31)


def _keep_connections(**signal):
    pass


@pytest.fixture
def researcher_named(db, monkeypatch):
    """Makes researchers who call the API in-process."""
    from tests.support.in_process import researcher

    cache.clear()
    # A request would close the connection, and with it the test's transaction.
    edges = (signals.request_started, signals.request_finished)
    for signal in edges:
        signal.disconnect(close_old_connections)
    # Django's test client connects it again after each request.
    monkeypatch.setattr("django.test.client.close_old_connections", _keep_connections)
    yield researcher
    for signal in edges:
        signal.connect(close_old_connections)


@pytest.fixture
def api(researcher_named):
    """The researcher ada, in-process."""
    return researcher_named("ada")


@pytest.fixture
def signed_in(researcher_named):
    """Makes Django test clients for pages: `signed_in("ada")`, or `signed_in("vic", viewer=SLUG)` for a member."""
    from accounts.actions import ensure_researcher
    from studies.models import Study

    def client_of(name, **roles):
        client, user = Client(), ensure_researcher(name)
        for role, slug in roles.items():
            Study.objects.get(slug=slug).memberships.create(user=user, role=role)
        client.force_login(user)
        return client

    return client_of


@pytest.fixture(scope="session")
def server(tmp_path_factory):
    """A real server and worker, shared by the tests. Each makes studies of its own."""
    with Server(tmp_path_factory.mktemp("server")) as server:
        server.start()
        yield server


@pytest.fixture
def own_server(tmp_path):
    """An installation for one test, which starts it."""
    with Server(tmp_path) as server:
        yield server


@pytest.fixture(scope="session")
def live(server):
    """The researcher ada, on the real server."""
    return server.researcher("ada")


@pytest.fixture
def first_screen(api):
    """Opens a round and joins it. Gives the round, the person and their first assignment."""

    def begin(kind, items=6, **settings):
        round = api.launch(kind, items, settings=settings)
        person = round.join()
        return round, person, person.held()[0]

    return begin
