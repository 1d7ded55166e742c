import pytest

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
