"""Survey mode and experiments: blocks, lists, overlap, conditions, checks, repeats and chains of rounds."""

from collections import Counter

import pytest
from django.db.models import F

from crowd.withdrawals.actions import withdraw_participant
from studies.assignment.places import add_places
from studies.models import Answer, Enrolment, Participant
from studies.observations import observations
from tests.support.clients import ok, refusal, some_items
from tests.support.in_process import round_of
from tests.support.invariants import assert_places_add_up

FAVOR, YES = {"stance": "favor"}, {"agree": True}


@pytest.fixture(autouse=True)
def places_add_up(db):
    yield
    assert_places_add_up()


def seen_by(round, person, purpose="work"):
    return [
        a["items"][0]
        for a in round.answers()
        if (a["annotator"], a["purpose"]) == (person.pseudonym, purpose)
    ]


def test_breaks_are_enforced_between_blocks_and_not_after_the_last(api):
    round = api.launch("agreement", items=9, blocks={"size": 3, "break_seconds": 60})
    person = round.join()
    for block in (1, 2):
        assert len(person.held()) == 3
        for work in (person.work(YES), person.next()):
            assert (work["state"], work["assignments"]) == ("step", [])
            assert (work["step"]["type"], work["step"]["block"], work["step"]["blocks"]) == (
                "break",
                block,
                3,
            )
            assert 50 < work["step"]["seconds"] <= 60
        Enrolment.objects.update(resting_until=F("resting_until") - 60)
    assert person.work(YES)["state"] == "finished"


def test_fixed_lists_are_dealt_evenly_within_each_stratum(api):
    quota = {"attribute": "gender", "counts": {"female": 2, "male": 1}}
    round = api.launch(items=12, lists=3, quota=quota, order="random")
    people = [round.join(gender=gender) for gender in ["female"] * 6 + ["male"] * 3]
    latecomer = round.join(gender="male")
    assert latecomer.next()["state"] == "waiting"
    for person in people:
        assert person.work(FAVOR)["progress"] == {"done": 4, "total": 4}
    assert latecomer.next()["state"] == "finished"
    lists = [frozenset(f"i{n}" for n in range(start, start + 4)) for start in (0, 4, 8)]
    assert Counter(frozenset(seen_by(round, person)) for person in people[:6]) == dict.fromkeys(lists, 2)
    assert Counter(frozenset(seen_by(round, person)) for person in people[6:]) == dict.fromkeys(lists, 1)


def test_whoever_replaces_a_drop_out_does_the_whole_list(api):
    round = api.launch(items=8, lists=2, judgments_per_unit=1)
    round.join(list="2").work(FAVOR, most=3)
    round.join().work(FAVOR)
    Enrolment.objects.update(leased_until=F("leased_until") - 10_000)
    heir = round.join()
    assert heir.work(FAVOR)["progress"] == {"done": 4, "total": 4}
    assert seen_by(round, heir) == ["i4", "i5", "i6", "i7"]
    assert [answer["surplus"] for answer in round.answers()[-4:]] == [True, True, True, False]
    assert round.join().work(FAVOR)["progress"]["done"] == 0


def test_only_a_share_of_the_items_goes_to_several_annotators(api):
    round = api.launch(items=20, overlap=0.25, judgments_per_unit=3)
    for _ in range(4):
        round.join().work(FAVOR)
    assert Counter(Counter(answer["items"][0] for answer in round.answers()).values()) == {3: 5, 1: 15}


def test_conditions_are_balanced_and_differ_in_instructions_and_items(api):
    items = [{**item, "wording": ("implicit", "explicit")[n % 2]} for n, item in enumerate(some_items(4))]
    conditions = [
        {"key": "defined", "instructions": "A definition.", "items": {"wording": "explicit"}},
        {"key": "bare", "items": {"wording": "implicit"}},
    ]
    round = api.launch(items=items, conditions=conditions, instructions="Just judge.", judgments_per_unit=4)
    page = api.get(round.url).text
    assert "A definition" not in page and "Just judge" not in page
    arms = Counter()
    for _ in range(8):
        person = round.join()
        person.work(FAVOR)
        condition = Participant.objects.get(pseudonym=person.pseudonym).attributes["condition"]
        instructions = ok(person.get("work/rounds/main/"))["instructions_html"].strip()
        arms[condition, instructions, *seen_by(round, person)] += 1
        assert max(arms.values()) - min([*arms.values(), 0][:2]) <= 1
    assert arms == {
        ("defined", "<p>A definition.</p>", "i1", "i3"): 4,
        ("bare", "<p>Just judge.</p>", "i0", "i2"): 4,
    }


def test_checks_look_like_any_unit_and_stay_out_of_the_results(api):
    units = [
        {"items": "i0", "expected": {"stance": "favor"}},
        {"texts": "Choose against here.", "expected": {"stance": "against"}, "attention": True},
    ]
    round = api.launch(items=some_items(21, target="Cars"), checks={"share": 0.1, "units": units})
    person, screens = round.join(), []
    assert person.next()["progress"]["total"] == 22
    assert person.work(lambda screen: screens.append(screen) or FAVOR)["progress"]["done"] == 22
    assert {(*screen, *screen["items"][0]) for screen in screens} == {
        ("id", "round", "kind", "items", "id", "text", "target")
    }
    assert all(screen["items"][0]["id"][1:].isdigit() for screen in screens)
    assert len({screen["items"][0]["id"] for screen in screens}) == 22
    assert len(seen_by(round, person, "check")) == 2
    assert sorted(row.item for row in observations(round_of(round))) == sorted(f"i{n}" for n in range(1, 21))


def test_repeats_come_later_and_count_once(api):
    round = api.launch("agreement", items=40, repeats=0.1)
    person = round.join()
    assert person.work(YES)["progress"] == {"done": 44, "total": 44}
    order = [answer["items"][0] for answer in round.answers()]
    repeated = seen_by(round, person, "repeat")
    assert len(set(repeated)) == 4
    assert all(order.index(item, order.index(item) + 1) - order.index(item) > 3 for item in repeated)
    assert len(list(observations(round_of(round)))) == 40


@pytest.mark.parametrize(
    ("set_up", "cause"),
    [
        ({"judgments_per_unit": 8, "quota": {"attribute": "g", "counts": {"f": 4, "m": 3}}}, "add up to 7"),
        ({"overlap": 0.5, "quota": {"attribute": "g", "counts": {"f": 4}}}, "Share judged by several people"),
        ({"checks": {"units": [{"items": ["i1"]}]}}, "Check 1 has no expected answer"),
        ({"checks": {"units": [{"items": ["x"], "expected": FAVOR}]}}, "no item “x”"),
        (
            {"checks": {"units": [{"texts": ["a"], "expected": {"stance": "pro"}}]}},
            "Unknown stance label “pro”",
        ),
        (
            {"kind": "bws", "checks": {"units": [{"texts": ["a", "b"], "expected": {"best": "a"}}]}},
            "one screen",
        ),
        ({"lists": 7}, "fewer screens"),
        ({"conditions": [{"key": "a", "items": {"topic": "none"}}]}, "No item passes"),
    ],
)
def test_an_impossible_set_up_is_refused_when_the_round_opens(api, set_up, cause):
    study = api.create({"slug": "main", "kind": "stance", **set_up}, items=6)
    assert cause in refusal(api.post(f"studies/{study}/rounds/main/open/"), 400)
    assert ok(api.get(f"studies/{study}/rounds/main/"))["state"] == "draft"


def test_expected_answers_may_be_written_as_yaml_leaves_them(api):
    vote = {"texts": "Agree here.", "expected": {"agree": "True"}}
    assert round_of(api.launch("agreement", checks={"units": [vote]})).units.get(position=-1).expected == {
        "agree": [True]
    }
    rank = {"texts": ["w", "x", "y", "z"], "expected": {"best": ["y", "z"]}}
    unit = round_of(api.launch("bws", checks={"units": [rank]})).units.get(position=-1)
    assert unit.expected == {"best": unit.items[2:]}


def test_one_link_leads_through_several_rounds(api):
    rounds = [{"slug": "a", "kind": "stance", "then": "b"}, {"slug": "b", "kind": "agreement"}]
    person, met = api.open(api.create(*rounds, items=2), "a").join(), []
    work = person.work(
        lambda screen: met.append(screen["round"]) or (FAVOR if screen["round"] == "a" else YES)
    )
    assert (met, work["state"]) == (["a", "a", "b", "b"], "finished")


def test_withdrawal_erases_and_reopens(api):
    round = api.launch(items=8, judgments_per_unit=1)
    person = round.join()
    person.work(FAVOR, most=2)
    assert withdraw_participant(Participant.objects.get()).pseudonym == person.pseudonym
    assert not Answer.objects.exists() and not Participant.objects.exists()
    refusal(person.post("work/next/"), 401)
    assert round.join().work(FAVOR)["progress"]["done"] == 8


def test_one_more_person_can_be_asked_about_an_item(api):
    round = api.launch(items=3, judgments_per_unit=1)
    round.join().work(FAVOR)
    assert [add_places(round_of(round), ["i1"]) for _ in range(2)] == [1, 0]
    person = round.join()
    person.work(FAVOR)
    assert seen_by(round, person) == ["i1"]
