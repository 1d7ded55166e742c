import pytest

from standpoint.environment import LanguageModels
from tests.support.language_model import KEY, StandIn


@pytest.fixture
def endpoint(settings, monkeypatch):
    """The operator has connected the models `small` and `large`."""
    monkeypatch.setattr("classifiers.annotating.endpoint.FIRST_PAUSE", 0.001)
    with StandIn() as stand_in:
        settings.LANGUAGE_MODELS = LanguageModels(stand_in.url, KEY, ("small", "large"), 30, 3)
        yield stand_in
