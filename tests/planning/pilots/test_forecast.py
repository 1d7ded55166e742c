"""The planner's mathematics, and its page."""

import pytest

from agreement import stats
from agreement.stats.rounds import forecast
from benchmarks.planning import Crowd, at, femhate, split_half
from tests.agreement.reports.made import answer
from tests.corpora import corpus
from tests.support.clients import ok, refusal


def test_a_quarter_of_femhate_foretells_the_whole():
    results = list(femhate(corpus("femhate").parent, quarters=1))
    assert len(results) == 4 and all(met for _, met in results), results


def test_panel_alpha_is_the_agreement_between_two_panels_means():
    crowd, interval = Crowd(3000, 40, 1), stats.Question(level="interval")
    predicted = at(forecast.labels_forecast(*crowd.label(2, "interval"), question=interval), 4)[0]
    items, _, values = crowd.label(8, "interval")
    means = [str(sum(map(int, values[first : first + 4])) / 4) for first in range(0, len(values), 4)]
    between = stats.krippendorff_alpha(items[::4], ["one", "two"] * 3000, means, interval)
    assert predicted == pytest.approx(between["value"], abs=0.02)


def test_a_sparse_pilot_foretells_an_odd_depth():
    crowd = Crowd(400, 200, 2)
    assert at(forecast.agreement_forecast(*crowd.vote(4)), 9)[0] == pytest.approx(
        split_half(stats.agreement_report(*crowd.vote(9))), abs=0.04
    )
    assert at(forecast.bws_forecast(*crowd.rank(2)), 3)[0] == pytest.approx(
        split_half(stats.bws_report(*crowd.rank(3))), abs=0.03
    )


def test_too_little_gives_a_reason():
    items, people, _ = Crowd(20, 3, 0).vote(3)
    with pytest.raises(stats.DataError, match="do not vary"):
        forecast.agreement_forecast(items, people, ["agree"] * 60)
    with pytest.raises(stats.DataError, match="at least 10 items"):
        forecast.labels_forecast(*Crowd(20, 3, 0).label(1, "nominal"))
    with pytest.raises(stats.DataError, match="at least 10 tuples"):
        forecast.bws_forecast(*Crowd(20, 3, 0).rank(1))


@pytest.mark.parametrize(("kind", "units"), [("stance", 100), ("agreement", 100), ("bws", 200)])
def test_a_plan_is_priced_without_another_job(api, signed_in, kind, units):
    # Enough answers, in a fixed order, that the pilot is never one whose agreement may be chance.
    round = api.launch(kind, items=40, judgments_per_unit=6, order="listed")
    assert "none yet" in refusal(round.act("forecast"), 409)
    assert "no forecast" in refusal(api.get(f"{round.path}forecast/"), 404)
    answer(round, [{}] * 6)
    api.result(round.act("forecast"))
    query = "?target=0.8&items=100&seconds=10&hourly_cents=720"
    plan = ok(api.get(f"{round.path}forecast/{query}"))
    for point in plan["points"]:
        assert 0 <= point["low"] <= point["value"] <= point["high"] <= 1
        assert (point["judgments"], point["cents"]) == (
            units * point["per_unit"],
            2 * units * point["per_unit"],
        )
    assert plan["needed"] == next((point for point in plan["points"] if point["value"] >= 0.8), None)
    assert plan["measure"] == ("panel_alpha" if kind == "stance" else "spearman_brown")
    assert plan["up_to_date"] and "Simulated" in plan["cautions"][0]
    assert (
        plan["verdict"]
        in signed_in("ada").get(f"/{round.path}forecast/?target=0.8&items=100&seconds=10&hourly=7.20").text
    )
    assert "target" in refusal(api.get(f"{round.path}forecast/?target=1"), 400)
    if kind == "bws":
        assert "Cost in £" in api.get(f"{round.path}forecast/chart.svg{query}").text


def test_a_pilot_too_small_to_tell_does_not_blame_the_instructions(api):
    round = api.launch(items=12, judgments_per_unit=2)
    for turn in (1, 12):
        round.join().work(
            lambda given, turn=turn: {
                "stance": ("favor", "against")[int(given["items"][0]["id"][1:]) // turn % 2]
            }
        )
    api.result(round.act("forecast"))
    plan = ok(api.get(f"{round.path}forecast/"))
    assert plan["needed"] is None and plan["verdict"].startswith("This pilot cannot tell")


def test_agreement_that_may_be_chance_gets_no_plan(api):
    round = api.launch(items=20, judgments_per_unit=2)
    for flipped in (0, 7):

        def label(given, flipped=flipped):
            number = int(given["items"][0]["id"][1:])
            return {"stance": ("favor", "against")[(number + (number < flipped)) % 2]}

        round.join().work(label)
    api.result(round.act("forecast"))
    plan = ok(api.get(f"{round.path}forecast/"))
    assert plan["points"][0]["value"] > 0.2 and plan["points"][-1]["low"] == 0
    assert plan["needed"] is None and plan["verdict"].startswith("This pilot cannot tell")
