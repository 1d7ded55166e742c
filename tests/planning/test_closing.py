"""Rounds that close by themselves."""

from planning.closing import close_due_rounds
from studies.models import Round
from tests.agreement.reports.made import report_of
from tests.support.clients import ok, refusal
from tests.support.in_process import round_of

CODES = {"completed": "DONE", "screened_out": "FULL"}
NONE = {"stance": "none"}


def launch(api, closing, items=6, study=None, **round):
    round = {"slug": "main", "kind": "stance", "closing": closing, **round}
    return api.open(api.create(round, items=items, **(study or {})), "main")


def after_a_look(round):
    close_due_rounds()
    return ok(round.researcher.get(round.path))


def truly(assignment):
    return {"stance": ("favor", "against", "none")[int(assignment["items"][0]["id"][1:]) % 3]}


def test_a_round_whose_check_fails_keeps_no_other_open(api, caplog):
    rounds = [launch(api, {"judgments": 2}) for _ in range(3)]
    for round in rounds:
        round.join().work(truly, most=2)
    damaged = round_of(rounds[1])
    Round.objects.filter(pk=damaged.pk).update(document=damaged.document | {"kind": "uninstalled"})
    close_due_rounds()
    assert [round_of(round).state for round in rounds] == ["closed", "open", "closed"]
    assert caplog.records[-1].facts["round"] == damaged.pk


def test_a_budget_of_judgments_is_on_record_and_costs_nobody_their_code(api, signed_in):
    round = launch(api, {"judgments": 4}, study={"recruitment": {"codes": CODES}})
    busy, reading = round.join(), round.join()
    reading.held()
    busy.work(truly, most=3)
    assert after_a_look(round)["state"] == "open"
    held = busy.work(truly, most=1)["assignments"]
    closed_by = after_a_look(round)["closed_by"]
    assert (closed_by["rule"], closed_by["limit"], closed_by["reached"]) == ("judgments", 4, 4)
    assert ok(busy.answer(held[0], NONE))["farewell"]["code"] == reading.next()["farewell"]["code"] == "DONE"

    reason = "The round closed by itself at its budget of 4 judgments."
    assert reason in signed_in("ada").get(f"/{round.path}").text and reason in report_of(round)["methods"]
    number = api.result(api.post(f"studies/{round.study}/releases/"))["number"]
    manifest = ok(api.get(f"studies/{round.study}/releases/{number}/manifest.json"))
    assert manifest["rounds"][0]["closed_by"] == closed_by


def test_a_raised_budget_lets_the_round_go_on(api):
    round = launch(api, {"judgments": 1})
    round.join().work(NONE, most=1)
    assert after_a_look(round)["state"] == "closed"
    raised = {"slug": "main", "kind": "stance", "seed": 1, "order": "listed", "closing": {"judgments": 9}}
    ok(api.put(f"studies/{round.study}/", json={"slug": round.study, "rounds": [raised]}))
    ok(round.act("open"))
    assert (after_a_look(round)["state"], after_a_look(round)["closed_by"]) == ("open", None)


def test_money_admits_only_those_it_pays_and_lets_them_finish(api):
    study = {"recruitment": {"codes": CODES, "pay": {"reward_cents": 200}}}
    round = launch(api, {"cents": 500}, study=study, judgments_per_unit=5)
    first, second, third = round.join(), round.join(), round.join()
    assert first.held() and second.held()
    assert third.next()["farewell"]["code"] == "FULL"
    first.work(NONE)
    assert after_a_look(round)["state"] == "open"
    assert second.work(NONE)["farewell"]["code"] == "DONE"
    closed = after_a_look(round)
    assert (closed["closed_by"]["reached"], closed["progress"]["answered"]) == (400, 12)
    unpaid = {"slug": "unpaid", "rounds": [{"slug": "a", "kind": "stance", "closing": {"cents": 500}}]}
    assert "the study's “Pay”" in refusal(api.post("studies/", json=unpaid), 400)


def test_reliability_closes_only_with_enough_data_and_coverage(api):
    rule = {"reliability": 0.8, "min_judgments": 30, "min_participants": 3}
    round = launch(api, rule, items=14, judgments_per_unit=9)
    people = [round.join() for _ in range(3)]
    for person in people:
        person.work(truly, most=10)
    assert report_of(round)["measures"]["krippendorff_alpha"]["low"] > 0.7
    assert after_a_look(round)["state"] == "open"
    for person in people[:2]:
        person.work(truly)
    report_of(round)
    reached = after_a_look(round)["closed_by"]["reached"]
    assert (reached["measure"], reached["value"], reached["coverage"]) == ("panel_alpha", 1, 1)
    assert 0.8 < reached["low"] < 1


def test_a_report_that_counts_surplus_answers_still_closes_its_round(api):
    rule = {"reliability": 0.8, "min_judgments": 30, "min_participants": 2}
    round = launch(api, rule, items=15, judgments_per_unit=9)
    late = round.join()
    held = late.held()[0]
    for _ in range(2):
        round.join().work(truly)
    ok(round.act("close"))
    ok(late.answer(held, truly(held)))
    ok(round.act("open"))
    assert report_of(round, surplus=True)["counts"]["judgments"] == 31
    assert after_a_look(round)["state"] == "closed"


def test_a_value_above_the_target_is_not_enough(api):
    rule = {"reliability": 0.9, "min_judgments": 30, "min_participants": 2}
    round = launch(api, rule, items=16, kind="agreement", judgments_per_unit=9)
    for odd_one in ("i0", ""):
        round.join().work(
            lambda shown, odd_one=odd_one: {
                "agree": (item := shown["items"][0]["id"]) > "i3" or item == odd_one
            }
        )
    assert report_of(round)["measures"]["spearman_brown"]["low"] > 0.9
    assert after_a_look(round)["state"] == "open"


def test_votes_close_by_what_a_repeat_of_the_whole_round_would_give(api):
    rule = {"reliability": 0.75, "min_judgments": 30, "min_participants": 2}
    round = launch(api, rule, items=40, kind="agreement", judgments_per_unit=9)
    for odd in (0, 4):
        round.join().work(lambda shown, odd=odd: {"agree": odd <= int(shown["items"][0]["id"][1:]) < 20})
    assert 0.8 < report_of(round)["measures"]["split_half"]["value"] < 0.85
    closed = after_a_look(round)
    assert closed["state"] == "closed" and "reliability was 0.90" in closed["closed_by"]["reason"]


def test_items_that_the_verdict_leaves_out_keep_their_round_open(api):
    rule = {"reliability": 0.8, "min_judgments": 30, "min_participants": 2}
    round = launch(api, rule, items=20, kind="agreement", judgments_per_unit=30, order="listed")
    for person in range(20):

        def vote(shown, person=person):
            number = int(shown["items"][0]["id"][1:])
            return {"agree": (number if number < 14 else number + person) % 2 == 0}

        round.join().work(vote, most=20 if person < 2 else 14)
    verdict = report_of(round)["verdict"]
    assert (verdict["level"], verdict["measure"]) == ("reliable", "spearman_brown_well_judged")
    assert after_a_look(round)["state"] == "open"
