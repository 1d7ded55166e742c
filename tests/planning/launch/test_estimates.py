"""The figures that a researcher budgets by: a whole chain, whole rewards, and the people who really answered."""

from tests.agreement.reports.made import answer
from tests.planning.launch.test_launch import draft, points
from tests.support.clients import ok

CHAIN = [
    {"slug": "main", "kind": "stance", "then": "vote", "judgments_per_unit": 2},
    {"slug": "vote", "kind": "agreement", "title": "Your view", "judgments_per_unit": 5},
]
PAID = {"recruitment": {"pay": {"reward_cents": 100}, "codes": {"completed": "C1"}}}


def test_the_estimate_and_the_checklist_cover_the_rounds_that_open_with_it(api):
    path = f"studies/{api.create(*CHAIN, items=4, **PAID)}/rounds/main/"
    estimate = ok(api.get(f"{path}launch/?seconds=10"))["estimate"]
    assert [(one["slug"], one["judgments"]) for one in estimate["rounds"]] == [("main", 8), ("vote", 20)]
    figures = [estimate[name] for name in ("judgments", "people", "seconds_each", "seconds", "cents")]
    assert figures == [28, 5, 80, 280, 500]
    listed = points(api, path)
    assert "“Your view”, which opens with it" in listed["then"]["text"]
    assert listed["vote.instructions"]["link"].endswith("#rounds.vote.instructions")
    assert ok(api.post(f"{path}open/"))["opened_with"] == ["vote"]
    assert ok(api.post(f"{path}open/"))["opened_with"] == []


def test_the_page_says_before_and_after_that_the_next_round_opens_too(api, signed_in):
    path, ada = f"/studies/{api.create(*CHAIN, items=4)}/rounds/main/", signed_in("ada")
    assert "Open 2 rounds" in ada.get(path).text
    assert "“Your view” has opened too" in ada.post(path, {"action": "open"}, follow=True).text


def test_a_later_round_that_has_closed_is_pointed_out_and_costs_nothing(api):
    study = api.create(*CHAIN, items=4)
    ok(api.open(study, "vote").act("close"))
    path = f"studies/{study}/rounds/main/"
    assert points(api, path)["then"]["state"] == "advice"
    assert ok(api.get(f"{path}launch/"))["estimate"]["judgments"] == 8


def test_the_cost_is_never_less_than_the_rewards(api, signed_in):
    path = draft(api, items=10, study=PAID)
    quick, slow = (ok(api.get(f"{path}launch/?seconds={seconds}"))["estimate"] for seconds in (6, 120))
    assert (quick["cents"], quick["time_cents"], quick["rewards_cents"]) == (300, 30, 300)
    assert (slow["cents"], slow["time_cents"], slow["rewards_cents"]) == (600, 600, 300)
    assert "£3.00 <small>3 rewards of £1.00" in signed_in("ada").get(f"/{path}launch/").text


def test_the_planner_prices_whole_rewards_too(api):
    round = {"slug": "main", "kind": "stance", "max_per_participant": 12}
    round = api.open(api.create(round, items=12, **PAID), "main")
    answer(round, [{}] * 3)
    api.result(round.act("forecast"))
    plan = ok(api.get(f"{round.path}forecast/?seconds=1&items=24"))
    assert [one["cents"] for one in plan["points"]] == [200 * one["per_unit"] for one in plan["points"]]


def test_judgments_are_said_to_come_from_those_who_gave_them(api, signed_in):
    round = api.launch(items=2, judgments_per_unit=6)
    looker, skipper, excluded, worker = (round.join() for _ in range(4))
    looker.held()
    ok(skipper.answer(skipper.held()[0], skip="Unclear"))
    for person in (excluded, worker):
        person.work({"stance": "none"})
    ok(
        api.post(
            f"studies/{round.study}/participants/{excluded.pseudonym}/exclude/", json={"reason": "Twice"}
        )
    )
    assert (round.progress()["participants"], round.progress()["contributors"]) == (4, 1)
    for page in (round.path, f"studies/{round.study}/"):
        assert "judgments, from 1 participant<" in signed_in("ada").get(f"/{page}").text


def test_the_checklist_names_a_reward_that_prolific_forbids(api):
    recruitment = PAID["recruitment"] | {"source": "prolific", "pay": {"reward_cents": 20, "minutes": 30}}
    assert (
        "Raise the reward to £3.00"
        in points(api, draft(api, study={"recruitment": recruitment}))["minimum"]["text"]
    )


def test_every_statement_to_write_takes_its_time(api):
    def seconds(count):
        path = draft(api, kind="elicit", settings={"prompts": ["Trams"], "count": count})
        return ok(api.get(f"{path}launch/"))["estimate"]["pace"]["seconds"]

    assert seconds(1) >= 20 and seconds(5) - seconds(1) >= 4 * 20


def test_seconds_with_a_decimal_comma_reach_the_estimate(api, signed_in):
    study = api.create({"slug": "label", "kind": "stance", "settings": {"target": "Lanes"}}, items=3)
    page = signed_in("ada").get(f"/studies/{study}/rounds/label/launch/?seconds=4,5")
    # A browser's number box would have dropped the comma.
    assert '<input type="text" name="seconds" value="4,5"' in page.text
    assert "aria-invalid" not in page.text
