from collections import Counter

import pytest
from django.db import IntegrityError, transaction
from django.db.models import F

from crowd.quality.actions import exclude_participant, reinstate_participant
from studies.models import Enrolment, Participant, Quota
from studies.observations import observations
from tests.support.clients import ok, refusal, some_items
from tests.support.in_process import round_of
from tests.support.invariants import assert_places_add_up

FAVOR = {"stance": "favor"}


@pytest.fixture(autouse=True)
def places_add_up(db):
    yield
    assert_places_add_up()


def let_leases_run_out():
    Enrolment.objects.update(leased_until=F("leased_until") - 10_000)


def ids(assignments):
    return [assignment["items"][0]["id"] for assignment in assignments]


def per_item(round):
    return Counter(
        answer["items"][0] for answer in round.answers() if not answer["surplus"] and not answer["excluded"]
    )


@pytest.mark.parametrize("order", ["listed", "random"])
def test_each_unit_gets_its_quota_and_nobody_gets_one_twice(api, order):
    round = api.launch(items=12, judgments_per_unit=2, order=order)
    assert [round.join().work(FAVOR)["progress"]["done"] for _ in range(3)] == [12, 12, 0]
    assert per_item(round) == {f"i{n}": 2 for n in range(12)}
    assert len({(answer["annotator"], *answer["items"]) for answer in round.answers()}) == 24


def test_the_database_itself_refuses_to_overfill(api):
    api.launch(judgments_per_unit=3)
    with pytest.raises(IntegrityError), transaction.atomic():
        Quota.objects.update(taken=4)


def test_random_order_differs_between_people(api):
    round = api.launch("agreement", items=30)
    for _ in range(2):
        round.join().work({"agree": True})
    seen = [answer["items"][0] for answer in round.answers()]
    assert sorted(seen[:30]) == sorted(seen[30:])
    assert seen[:30] != seen[30:]


def test_a_drop_out_keeps_answers_and_frees_the_rest(api):
    round = api.launch(items=10, judgments_per_unit=1)
    round.join().work(FAVOR, most=2)
    second = round.join()
    assert second.work(FAVOR)["state"] == "waiting"
    let_leases_run_out()
    work = second.work(FAVOR)
    assert (work["state"], work["progress"]["done"]) == ("finished", 8)
    assert per_item(round) == {f"i{n}": 1 for n in range(10)}


def test_a_late_answer_counts_if_its_place_is_free_and_is_surplus_if_not(api):
    round = api.launch(items=2, judgments_per_unit=1, max_per_participant=2)
    slow = round.join()
    first, second = slow.held()
    let_leases_run_out()
    quick = round.join()
    taken, passed = quick.held()
    ok(quick.answer(taken, FAVOR))
    ok(quick.answer(passed, skip="No idea"))
    ok(slow.answer(first, FAVOR))
    ok(slow.answer(second, FAVOR))
    assert [a["surplus"] for a in round.answers() if a["annotator"] == slow.pseudonym] == [True, False]
    assert len(list(observations(round_of(round)))) == 2
    assert len(list(observations(round_of(round), surplus=True))) == 3


def test_someone_who_comes_back_resumes_the_same_assignments(api):
    round = api.launch(items=20, judgments_per_unit=2)
    person = round.join()
    held = person.work(FAVOR, most=3)["assignments"]
    let_leases_run_out()
    round.join().next()
    assert person.enter(round).held() == held
    assert Participant.objects.count() == 2


def test_working_renews_all_leases(api):
    round = api.launch(items=4, judgments_per_unit=1)
    person = round.join()
    held = person.held()
    let_leases_run_out()
    ok(person.answer(held[0], FAVOR))
    assert round.join().next()["state"] == "waiting"


def test_exclusion_reopens_places_and_is_reversible(api):
    round = api.launch(items=8, judgments_per_unit=1)
    person = round.join()
    pending = person.work(FAVOR, most=3)["assignments"][0]
    participant = Participant.objects.get()
    for _ in range(2):
        exclude_participant(participant, "Clicked at random")
    assert ok(person.answer(pending, FAVOR))["state"] == "finished"
    assert per_item(round) == {}
    assert len(list(observations(round_of(round), excluded=True))) == 4

    other = round.join()
    other.work(FAVOR, most=2)
    let_leases_run_out()
    person.next()
    for _ in range(2):
        reinstate_participant(participant)
    mine = [answer["surplus"] for answer in round.answers() if answer["annotator"] == person.pseudonym]
    assert mine == [True, True, False, False]


def test_attribute_quotas_are_exact(api):
    round = api.launch(items=3, quota={"attribute": "gender", "counts": {"female": 2, "male": 1}})
    genders = ["male", "Male", "female", "diverse", "FEMALE", "female"]
    done = [round.join(gender=gender).work(FAVOR)["progress"]["done"] for gender in genders]
    assert done == [3, 0, 3, 0, 3, 0]
    assert "gender" in refusal(round.visitor().post(f"join/{round.code}/"), 400)


def test_a_cap_limits_what_one_person_gets(api):
    round = api.launch(items=10, max_per_participant=3)
    person = round.join()
    assert len(person.held()) == 3
    work = person.work(FAVOR)
    assert (work["state"], work["progress"]) == ("finished", {"done": 3, "total": 3})


def test_one_person_works_through_several_rounds(api):
    study = api.create({"slug": "a", "kind": "stance"}, {"slug": "b", "kind": "agreement"}, items=2)
    first, second = api.open(study, "a"), api.open(study, "b")
    person = first.join()
    person.next()
    person.enter(second)
    rounds = []

    def decide(assignment):
        rounds.append(assignment["round"])
        return FAVOR if assignment["kind"] == "stance" else {"agree": True}

    assert person.work(decide)["state"] == "finished"
    assert rounds == ["b", "b", "a", "a"]
    assert Participant.objects.count() == 1


def test_a_token_does_not_enter_another_study(api):
    person = api.launch().join()
    assert "another study" in refusal(person.post(f"join/{api.launch().code}/"), 403)


def test_later_items_join_only_when_the_researcher_says_so(api):
    round = api.launch(items=2)
    person = round.join()
    api.result(api.upload(round.study, some_items(4)[2:]))
    assert person.work(FAVOR)["progress"]["done"] == 2
    ok(round.act("add-items"))
    assert ids(person.held()) == ["i2", "i3"]
    assert "No new item" in refusal(round.act("add-items"), 400)


def test_two_hundred_people_join_from_one_address_in_a_minute(api):
    round = api.launch()
    visitor = round.visitor()
    assert {visitor.post(f"join/{round.code}/").status_code for _ in range(200)} == {201}
