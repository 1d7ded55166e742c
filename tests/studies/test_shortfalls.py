"""The overview says when a round cannot finish and why, and one click lets it finish."""

import pytest

from tests.studies.assignment.test_surplus import rule
from tests.support.clients import ok, refusal, some_items
from tests.support.invariants import assert_places_add_up

FAVOR = {"stance": "favor"}
STUCK = "cannot finish with the people who have joined"


def shortfalls(round, *keys):
    found = ok(round.researcher.get(round.path))["shortfalls"]
    return [tuple(one[key] for key in keys) for one in found]


def skip_one(person):
    ok(person.answer(person.held()[0], skip="Unclear"))
    person.work(FAVOR)


def test_a_skip_in_a_team_of_three(api, signed_in):
    round, browser = api.launch(), signed_in("ada")
    a, b, c = (round.join() for _ in range(3))
    skip_one(a)
    b.work(FAVOR)
    c.work(FAVOR, most=2)
    assert STUCK not in browser.get(f"/{round.path}").text
    c.work(FAVOR)

    text = (
        "The round is short of 1 judgment, on 1 unit. Somebody skipped it, and nobody gets a unit twice. "
        "It takes at least 1 more person."
    )
    assert shortfalls(round, "judgments", "units", "skipped", "people", "text") == [(1, 1, 1, 1, text)]
    for page in (round.path, f"{round.path}progress/", f"studies/{round.study}/"):
        assert text in browser.get(f"/{page}").text
    viewed = signed_in("vic", viewer=round.study).get(f"/{round.path}").text
    assert STUCK in viewed and "Do without" not in viewed

    page = browser.post(f"/{round.path}", {"action": "waive", "group": ""}, follow=True).text
    assert "Every judgment is in" in page and STUCK not in page
    assert [round.progress()[key] for key in ("answered", "needed", "waived")] == [17, 17, 1]
    assert STUCK in browser.post(f"/{round.path}", {"action": "restore_places"}, follow=True).text
    assert round.join().work(FAVOR)["progress"]["done"] == 1
    assert shortfalls(round) == []
    assert_places_add_up()


def test_it_names_the_quota_group_that_is_short(api):
    counts = {"female": 1, "male": 2, "other": 1}
    round = api.launch(quota={"attribute": "gender", "counts": counts}, max_per_participant=4)
    for _ in range(2):
        round.join(gender="female").work(FAVOR)
    assert shortfalls(round, "group", "judgments", "people") == [("male", 12, 3), ("other", 6, 2)]
    assert "The group “male” of “gender” is short of 12 judgments" in shortfalls(round, "text")[0][0]
    assert "“female” of “gender” is not short" in refusal(round.act("waived", group="female"), 409)
    assert [one["group"] for one in ok(round.act("waived", group="other"))["shortfalls"]] == ["male"]
    assert ok(round.act("waived"))["progress"]["needed"] == 6
    assert ok(api.delete(f"{round.path}waived/"))["progress"]["needed"] == 24


def test_it_names_an_exclusion(api):
    round = api.launch(judgments_per_unit=2)
    for person in (excluded := round.join(), round.join()):
        person.work(FAVOR)
    rule(round, excluded, "exclude")
    assert shortfalls(round, "judgments", "excluded", "people") == [(6, 6, 1)]


@pytest.mark.parametrize(("codes", "short"), [({}, []), ({"completed": "DONE1"}, [(2,)])])
def test_a_team_can_come_back_for_new_items_and_people_who_were_paid_cannot(api, codes, short):
    document = {"slug": "main", "kind": "stance", "judgments_per_unit": 1}
    round = api.open(api.create(document, items=2, recruitment={"codes": codes}), "main")
    round.join().work(FAVOR)
    api.result(api.upload(round.study, some_items(4)[2:]))
    ok(round.act("add-items"))
    assert shortfalls(round, "judgments") == short


def test_an_adaptive_round_is_closed_instead(api, signed_in):
    round = api.launch(adaptive={"minimum": 2}, judgments_per_unit=5)
    round.join().work(FAVOR)
    assert "Close it with what it has" in signed_in("ada").get(f"/{round.path}").text
    assert "adaptive" in refusal(round.act("waived"), 409)
