import pytest

from agreement.models import LabelBlock
from tests.classifiers.annotating.conftest import endpoint  # noqa: F401


@pytest.fixture(autouse=True)
def small_blocks(monkeypatch):
    monkeypatch.setattr(LabelBlock, "SIZE", 10)
    monkeypatch.setattr("classifiers.labelling.corpus.BLOCKS", 2)
