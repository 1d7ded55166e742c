"""Evidence, limits and automatic exclusion."""

import re
from random import Random

import pytest
from django.db.models import F
from scipy.stats import binom

from crowd.models import Verdict
from crowd.quality.evidence import ErrorCount
from crowd.quality.limits import _chance
from crowd.quality.tasks import judge_drop_outs
from studies.models import Enrolment
from tests.support.clients import ok, refusal, some_items
from tests.support.invariants import assert_places_add_up

YES, NO = {"agree": True}, {"agree": False}


@pytest.fixture(autouse=True)
def places_add_up(db):
    yield
    assert_places_add_up()


def checks(count, share=0.5, **more):
    units = [{"texts": f"Check {n}: water is wet.", "expected": YES, **more} for n in range(count)]
    return {"share": share, "units": units}


def failing(count):
    """Agrees with everything but the first `count` checks."""
    failed = []

    def decide(screen):
        if screen["items"][0]["text"].startswith("Check") and len(failed) < count:
            failed.append(screen["id"])
            return NO
        return YES

    return decide


def path_of(round, person):
    return f"studies/{round.study}/participants/{person.pseudonym}/"


def profile(round, person):
    return ok(round.researcher.get(path_of(round, person)))


def part(round, person):
    return profile(round, person)["rounds"][0]


@pytest.mark.parametrize(("wrong", "excluded"), [(0, False), (1, False), (2, True)])
def test_over_a_tenth_of_the_checks_wrong_excludes_and_reopens_the_places(api, wrong, excluded):
    limits = {"max_checks_wrong": 0.1}
    round = api.launch("agreement", items=20, judgments_per_unit=1, checks=checks(10), quality=limits)
    person = round.join()
    assert person.work(failing(wrong))["progress"]["done"] == 30
    assert part(round, person)["evidence"]["checks_wrong"] == {"count": wrong, "of": 10, "share": wrong / 10}
    reason = "In “main”: 2 of 10 hidden checks wrong (limit 10%)." if excluded else ""
    assert profile(round, person)["exclusion"] == reason
    assert bool(round.join().held()) == excluded


def test_without_limits_people_are_only_flagged(api):
    round = api.launch("agreement", items=20, checks=checks(10))
    person = round.join()
    person.work(NO)
    assert profile(round, person)["exclusion"] == ""
    assert part(round, person)["flags"] == ["checks_wrong", "straight_lining"]
    assert "no limits" in refusal(round.act("apply-limits"), 409)


def test_a_bad_start_is_forgiven_but_clicking_on_is_stopped_early(api):
    round = api.launch("agreement", items=40, checks=checks(40, 1), quality={"max_checks_wrong": 0.1})
    unlucky, careless = round.join(), round.join()
    assert unlucky.work(failing(4))["progress"]["done"] == 80
    assert profile(round, unlucky)["exclusion"] == ""
    assert careless.work(failing(40))["progress"]["done"] == 20
    assert "10 of 10" in profile(round, careless)["exclusion"]


def test_too_few_checks_exclude_nobody_and_drop_outs_are_judged_on_request(api):
    round = api.launch("agreement", items=40, checks=checks(40, 1), quality={"max_checks_wrong": 0.1})
    brief, longer = round.join(), round.join()
    brief.work(failing(9), most=18)
    longer.work(failing(3), most=24)
    assert ok(round.act("apply-limits")) == {"excluded": []}
    Enrolment.objects.update(leased_until=F("leased_until") - 10_000)
    assert ok(round.act("apply-limits")) == {"excluded": [longer.pseudonym]}


@pytest.mark.parametrize("ending", ["lease", "close", "pause"])
def test_the_worker_judges_drop_outs(api, ending, django_assert_num_queries):
    round = api.launch("agreement", items=40, checks=checks(40, 1), quality={"max_checks_wrong": 0.1})
    careful, careless = round.join(), round.join()
    careful.work(failing(1), most=24)
    careless.work(failing(3), most=24)

    def excluded():
        judge_drop_outs()
        return [bool(profile(round, person)["exclusion"]) for person in (careful, careless)]

    assert excluded() == [False, False]
    if ending == "pause":
        ok(round.act("pause"))
    if ending != "close":
        Enrolment.objects.update(leased_until=F("leased_until") - 10_000)
    if ending == "pause":
        assert excluded() == [False, False]
        ok(round.act("open"))
        assert excluded() == [False, False]
    if ending != "lease":
        ok(round.act("close"))
    assert excluded() == [False, True]
    with django_assert_num_queries(2):
        judge_drop_outs()


def test_the_worker_leaves_a_round_without_limits_alone(api):
    round = api.launch("agreement", items=2, quality={"max_checks_wrong": None})
    round.join().work(YES)
    ok(round.act("close"))
    judge_drop_outs()
    assert not Verdict.objects.exists()


def test_a_skipped_check_is_not_wrong_and_a_correction_counts(api):
    round = api.launch("agreement", items=2, checks=checks(2, 1))
    person, met = round.join(), []
    while held := person.held():
        met += [held[0]] * held[0]["items"][0]["text"].startswith("Check")
        ok(person.answer(held[0], NO, milliseconds=300))
    ok(person.answer(met[0], skip="Upsetting"))
    ok(person.answer(met[1], YES, milliseconds=900))
    evidence = part(round, person)["evidence"]
    assert evidence["checks_wrong"] == {"count": 0, "of": 1, "share": 0}
    assert (evidence["skipped"], evidence["too_fast"]["count"], evidence["too_fast"]["of"]) == (1, 2, 3)


def test_attention_checks_are_counted_apart_and_a_reinstatement_stands(api):
    limits = {"max_attention_failed": 1}
    round = api.launch("agreement", items=12, checks=checks(6, attention=True), quality=limits)
    person = round.join()
    assert person.work(NO)["state"] == "finished"
    assert profile(round, person)["exclusion"] == "In “main”: 2 of 2 attention checks failed (limit 1)."
    ok(api.post(path_of(round, person) + "reinstate/"))
    assert person.work(NO)["progress"]["done"] == 18
    assert ok(round.act("apply-limits")) == {"excluded": []}
    after = profile(round, person)
    assert (after["exclusion"], after["rounds"][0]["flags"]) == ("", ["attention_failed"])
    assert [(one["automatic"], one["by"]) for one in after["rulings"]] == [(True, None), (False, "ada")]


def test_inconsistency_excludes_but_a_lone_view_does_not(api):
    round = api.launch("agreement", 24, judgments_per_unit=4, repeats=0.5, quality={"max_inconsistent": 0.05})
    people, rng = [round.join() for _ in range(4)], Random(0)
    for person, view in zip(people, [YES, YES, NO, lambda _: rng.choice([YES, NO])], strict=True):
        person.work(view)
    assert ["differently" in profile(round, one)["exclusion"] for one in people] == [False] * 3 + [True]
    assert part(round, people[2])["evidence"]["inconsistent"] == {"count": 0, "of": 12, "share": 0}


def test_speeding_and_one_screen_position_exclude_in_best_worst(api):
    round = api.launch("bws", items=12, quality={"max_too_fast": 0.5, "max_straight_lining": 0.8})

    def work(order, milliseconds):
        person = round.join()
        reply = person.next()
        while reply["assignments"]:
            ids = order([item["id"] for item in reply["assignments"][0]["items"]])
            value = {"best": ids[0], "worst": ids[-1]}
            reply = ok(person.answer(reply["assignments"][0], value, milliseconds=milliseconds))
        return profile(round, person)

    careful = work(sorted, 4000)
    assert (careful["exclusion"], careful["rounds"][0]["flags"]) == ("", [])
    assert careful["rounds"][0]["evidence"]["median_seconds"] == 4
    assert "24 of 24 picks in one screen position (limit 80%)" in work(list, 4000)["exclusion"]
    assert "24 of 24 answers too fast (limit 50%)" in work(sorted, 400)["exclusion"]


@pytest.mark.parametrize(
    ("set_up", "cause"),
    [
        (
            {"quality": {"max_checks_wrong": 0.1}},
            "needs 10 hidden checks per person, and nobody gets more than 0",
        ),
        ({"quality": {"max_checks_wrong": 0.1}, "checks": checks(20, 0.1)}, "more than 3"),
        ({"quality": {"max_attention_failed": 2}, "checks": checks(2, attention=True)}, "needs 3 attention"),
        ({"quality": {"max_inconsistent": 0.05}, "repeats": 0.5, "lists": 3}, "needs 10 repeats"),
        ({"quality": {"max_too_fast": 0.5}, "max_per_participant": 5}, "needs 20 units"),
        ({"quality": {"max_straight_lining": 0.9}}, "can be an opinion"),
    ],
)
def test_a_limit_that_cannot_work_is_refused_on_opening(api, set_up, cause):
    study = api.create({"slug": "main", "kind": "agreement", **set_up}, items=30)
    assert cause in refusal(api.post(f"studies/{study}/rounds/main/open/"), 400)


@pytest.mark.parametrize(
    ("name", "pattern"),
    [
        (lambda n: str(n + 1), r"[1-9]|[1-3]\d|40"),
        (lambda n: f"a{n + 1:03}", r"a0([0-3]\d|40)"),
        (lambda n: f"1234{Random(n).randrange(10**14, 10**15)}", r"1234\d{15}"),
    ],
)
def test_nothing_in_the_replies_tells_a_check_from_the_work(api, name, pattern):
    items = [{**item, "id": name(n), "topic": f"Topic {n % 3}"} for n, item in enumerate(some_items(30))]
    units = [{"texts": f"Check {n}", "expected": {"stance": "against"}} for n in range(10)]
    round = api.launch(items=items, checks={"share": 0.34, "units": units}, repeats=0.1)
    person, replies = round.join(), []
    reply = person.next()
    while reply["assignments"]:
        replies.append(reply)
        reply = ok(person.answer(reply["assignments"][0], {"stance": "favor"}))
    assert [one["progress"] for one in replies] == [{"done": done, "total": 43} for done in range(43)]
    assert [len(one["assignments"]) for one in replies] == [5] * 39 + [4, 3, 2, 1]
    screens = [one["assignments"][0] for one in replies]
    assert (
        len({(*one, *screen, *screen["items"][0]) for one, screen in zip(replies, screens, strict=True)}) == 1
    )
    shown = [screen["items"][0] for screen in screens]
    assert len({item["id"] for item in shown}) == 40
    assert all(re.fullmatch(pattern, item["id"]) for item in shown)
    assert len({item["topic"] for item in shown if item["text"].startswith("Check")}) > 1
    work = list(dict.fromkeys(item["id"] for item in shown if item["text"].startswith("Text")))
    assert work != [item["id"] for item in items]
    elsewhere = (
        api.get(round.url).text + person.get("work/rounds/main/").text + person.get("work/history/").text
    )
    assert not re.search("expected|purpose|attention|checks", elsewhere)


@pytest.mark.parametrize(("count", "of", "rate"), [(6, 10, 0.1), (2, 40, 0.05), (700, 5000, 0.125)])
def test_the_binomial_tail_equals_scipy(count, of, rate):
    assert _chance(ErrorCount(count, of), rate) == pytest.approx(binom.sf(count - 1, of, rate))
