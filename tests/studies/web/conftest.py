import pytest

from tests.studies.web.scene import staged


@pytest.fixture
def round(api):
    """ada's study `lanes`, with answers, skips and comments in its round `label`."""
    return staged(api, "lanes")


@pytest.fixture
def other(researcher_named):
    """The open round of eve's study, which nobody else may see."""
    eve = researcher_named("eve")
    rows = [{"id": "001", "text": "Eve's secret", "topic": "secret"}]
    study = eve.create({"slug": "label", "kind": "stance"}, items=rows, slug="secret", title="A secret")
    opened = eve.open(study, "label")
    skipper = opened.join()
    skipper.answer(skipper.held()[0], skip="A secret reason")
    return opened


@pytest.fixture
def ada(signed_in):
    return signed_in("ada")
