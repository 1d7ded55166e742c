import shutil
from contextlib import contextmanager

import pytest
from django.core import signals
from django.core.cache import cache
from django.db import close_old_connections, transaction
from django.test import override_settings

from tests.security.scene import Scene


@pytest.fixture(scope="module")
def stage(django_db_setup, django_db_blocker, tmp_path_factory):
    """A data folder and a transaction that last for the module, since filling a study takes seconds."""
    folder = tmp_path_factory.mktemp("stage")
    edges = (signals.request_started, signals.request_finished)
    for signal in edges:
        signal.disconnect(close_old_connections)
    with django_db_blocker.unblock(), override_settings(DATA_DIR=folder), transaction.atomic():
        with pytest.MonkeyPatch.context() as patch:
            patch.setattr("django.test.client.close_old_connections", lambda **signal: None)
            # Drawing would take half of the time, and decides nothing about who gets in.
            patch.setattr("agreement.display.charts.drawing.draw", lambda *chart, **options: b"<svg></svg>")
            yield folder
        transaction.set_rollback(True)
    for signal in edges:
        signal.connect(close_old_connections)


@pytest.fixture(scope="module")
def scene(stage):
    return Scene("ada", "lanes", size=1)


@pytest.fixture
def undone(db, stage, scene, tmp_path):
    """Whatever happens inside `with undone():` is taken back, in the database and in the data folder."""
    shutil.copytree(stage, kept := tmp_path / "kept")
    files = [path.relative_to(kept) for path in kept.rglob("*")]

    @contextmanager
    def trial():
        with transaction.atomic():
            yield
            transaction.set_rollback(True)
        if not all((stage / file).exists() for file in files):
            shutil.copytree(kept, stage, dirs_exist_ok=True)

    cache.clear()
    return trial
