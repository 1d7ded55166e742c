import pytest

from tests.gold.calibration.team import Team


@pytest.fixture
def team(api):
    """Ann and Bob have coded six items, and differ on i0, i1 and i5. Cy has joined, and answered nothing."""
    team = Team(api)
    team.code("Ann", *["favor"] * 3, *["against"] * 2, "none")
    team.code("Bob", "against", "against", "favor", *["against"] * 3)
    return team
