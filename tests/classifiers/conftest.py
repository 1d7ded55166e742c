import pytest

from classifiers.estimators.neural import extra
from classifiers.training import storage
from tests.classifiers.lab import Lab
from tests.classifiers.made import stance_rows


@pytest.fixture
def lab(api):
    """A released study on two targets, with 30 further items that nobody has labelled."""
    # SQLite hands out the same ids again after each test, and with them the same folders.
    storage.remove()
    targets = ("Bike lanes", "Tolls")
    return Lab.labelled(api, stance_rows(18, targets), unlabelled=stance_rows(15, targets, seed=1))


@pytest.fixture(scope="session")
def encoders(tmp_path_factory):
    """The folder of the tiny encoders. Without the extra, whatever needs them is skipped."""
    if not extra.installed():
        pytest.skip("needs the neural extra")
    from tests.classifiers.estimators.neural import tiny

    folder = tmp_path_factory.mktemp("encoders")
    tiny.save_encoder(folder / "plain")
    tiny.save_entailment_model(folder / "entailment")
    return folder


@pytest.fixture
def encoder(encoders):
    return str(encoders / "plain")


@pytest.fixture
def entailment(encoders):
    return str(encoders / "entailment")


@pytest.fixture
def by_default(monkeypatch, encoders):
    monkeypatch.delenv("STANDPOINT_NEURAL_DEFAULTS")
