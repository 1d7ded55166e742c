"""Which answers are blind, once some items have been opened for discussion."""

import pytest

from agreement.reports.rounds import compute_report
from studies.models import Round
from studies.observations import counted_later_answers, observations
from studies.rounds.discussing import end_blindness
from tests.support.clients import ok

FAVOR, AGAINST = {"stance": "favor"}, {"stance": "against"}


@pytest.fixture
def coded(api):
    """Two people differ on i0 and i1, which are then opened. A third has answered nothing."""
    round = api.launch("stance", 4, judgments_per_unit=3, settings={"target": "Bike lanes"})
    people = [round.join() for _ in range(3)]
    screens = [{one["items"][0]["id"]: one for one in person.held()} for person in people]
    for item in ("i0", "i1", "i2", "i3"):
        ok(people[0].answer(screens[0][item], AGAINST if item == "i3" else FAVOR))
        ok(people[1].answer(screens[1][item], FAVOR if item == "i2" else AGAINST))
    stored = Round.objects.get(study__slug=round.study)
    end_blindness(stored, [unit.pk for unit in stored.units.all() if unit.items[0] in ("i0", "i1")])
    return stored, lambda who, item, *value, **more: ok(
        people[who].answer(screens[who][item], *value, **more)
    )


def said(round, **how):
    return sorted((row.item, row.value) for row in observations(round, **how))


def test_nothing_that_follows_the_opening_moves_reliability(coded):
    round, answer = coded
    before, alpha = said(round), compute_report(round)["measures"]["krippendorff_alpha"]
    answer(1, "i0", FAVOR)
    answer(1, "i1", skip="Unsure now")
    answer(2, "i0", FAVOR)
    answer(2, "i1", skip="Unsure")

    assert said(round, blind=True) == before
    assert compute_report(round)["measures"]["krippendorff_alpha"] == alpha
    assert said(round)[:4] == [("i0", "favor")] * 3 + [("i1", "favor")]
    assert counted_later_answers(round).count() == 3


def test_an_item_that_is_not_open_stays_blind_when_corrected(coded):
    round, answer = coded
    answer(1, "i2", AGAINST)
    answer(0, "i3", skip="Unsure")
    assert said(round, blind=True) == said(round)
    assert not counted_later_answers(round).exists()


def test_opening_again_keeps_the_first_blind_answers(coded):
    round, answer = coded
    before = said(round)
    answer(1, "i0", FAVOR)
    assert len(end_blindness(round, list(round.units.values_list("pk", flat=True)))) == 2
    assert said(round, blind=True) == before


def test_an_answer_that_is_changed_back_is_no_later_change(coded):
    round, answer = coded
    answer(1, "i0", FAVOR)
    answer(1, "i0", AGAINST)
    assert not counted_later_answers(round).exists()
