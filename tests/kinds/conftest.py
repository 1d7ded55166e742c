import pytest


@pytest.fixture
def first_screen(api):
    """Opens a round and joins it. Gives the round, the person and their first assignment."""

    def begin(kind, items=6, **settings):
        round = api.launch(kind, items, settings=settings)
        person = round.join()
        return round, person, person.held()[0]

    return begin
