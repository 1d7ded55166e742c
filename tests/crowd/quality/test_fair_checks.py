"""Careful people are neither excluded nor flagged: corrections count, and everybody meets the attention checks."""

import pytest

from crowd.quality.tasks import judge_drop_outs
from studies.checks.wording import misleading_checks
from studies.kinds import Shape, kinds
from tests.crowd.quality.test_quality import NO, YES, checks, part, path_of, profile
from tests.support.clients import ok, some_items
from tests.support.invariants import assert_places_add_up
from tests.support.templates import FOR_CROWDS

CODES = {"codes": {"completed": "PAID", "failed_checks": "FAILED"}}
ATTENTION = [{"texts": f"Attention {n}: agree.", "expected": YES, "attention": True} for n in range(2)]


@pytest.fixture(autouse=True)
def places_add_up(db):
    yield
    assert_places_add_up()


def launch(api, items, units, share=0.05, **round):
    round = {"slug": "main", "kind": "agreement", "checks": {"share": share, "units": units}, **round}
    return api.open(api.create(round, items=items, recruitment=CODES), "main")


def text_of(screen):
    return screen["items"][0]["text"]


def slip_on(person, prefix):
    """Disagrees with the texts that begin so, until no work is left. Returns those screens and the last reply."""
    missed = []
    reply = person.work(
        lambda screen: (missed.append(screen) or NO) if text_of(screen).startswith(prefix) else YES
    )
    return missed, reply


def edit(round, **changes):
    address = f"studies/{round.study}/"
    document = ok(round.researcher.get(address))
    document["rounds"][0] |= changes
    ok(round.researcher.put(address, json=document))


@pytest.mark.parametrize("items", [1, 12], ids=["on the last screen", "in the middle"])
def test_a_correction_lifts_the_exclusion_that_the_slip_brought(api, items):
    round = launch(api, items, ATTENTION[:1], share=0.5, quality={"max_attention_failed": 0})
    person = round.join()
    [check], reply = slip_on(person, "Attention")
    assert reply["farewell"]["code"] == "FAILED"
    ok(person.answer(check, YES))
    assert person.work(YES)["farewell"]["code"] == "PAID"
    seen = profile(round, person)
    assert (seen["exclusion"], seen["rounds"][0]["flags"], round.progress()["answered"]) == ("", [], items)
    assert [(one["automatic"], bool(one["reason"])) for one in seen["rulings"]] == [
        (True, True),
        (True, False),
    ]


def test_the_limits_still_hold_for_someone_whom_a_correction_brought_back(api):
    round = launch(api, 12, ATTENTION, share=0.5, quality={"max_attention_failed": 0})
    person = round.join()
    [first], _ = slip_on(person, "Attention")
    ok(person.answer(first, YES))
    assert slip_on(person, "Attention")[1]["farewell"]["code"] == "FAILED"
    assert "1 of 2 attention checks" in profile(round, person)["exclusion"]


def test_a_correction_does_not_lift_a_researchers_exclusion(api):
    round = launch(api, 1, ATTENTION[:1], quality={"max_attention_failed": 0})
    person = round.join()
    [check], _ = slip_on(person, "Attention")
    ok(api.post(path_of(round, person) + "exclude/", json={"reason": "Took part twice."}))
    ok(person.answer(check, YES))
    assert profile(round, person)["exclusion"] == "Took part twice."


def test_the_reason_follows_the_evidence(api, signed_in):
    units = checks(12)["units"]
    round = launch(api, 12, units, share=1, quality={"max_checks_wrong": 0.1})
    person, missed = round.join(), []
    while held := person.held():
        on_their_way = held
        missed += [held[0]] * text_of(held[0]).startswith("Check")
        ok(person.answer(held[0], NO))

    def reason_and_evidence():
        seen = profile(round, person)
        tally = seen["rounds"][0]["evidence"]["checks_wrong"]
        assert f"{tally['count']} of {tally['of']} hidden" in seen["exclusion"]
        assert [one["reason"] for one in seen["rulings"]] == [seen["exclusion"]]
        return tally["count"], tally["of"]

    assert reason_and_evidence() == (10, 10)
    for screen in on_their_way[1:]:
        ok(person.answer(screen, YES))
    assert reason_and_evidence() == (10, 12)
    ok(person.answer(missed[0], YES))
    assert reason_and_evidence() == (9, 12)
    for screen in missed[1:]:
        ok(person.answer(screen, YES))
    judge_drop_outs()
    page = signed_in("ada").get(f"/studies/{round.study}/participants/one/?id={person.pseudonym}")
    assert "being within the limits again" in page.text
    assert profile(round, person)["exclusion"] == ""


def test_applying_a_milder_limit_brings_people_back(api):
    round = launch(api, 12, ATTENTION, quality={"max_attention_failed": 0})
    person = round.join()
    slip_on(person, "Attention")
    assert ok(round.act("apply-limits")) == {"excluded": []}
    edit(round, quality={"max_attention_failed": 1})
    assert ok(round.act("apply-limits")) == {"excluded": [], "reinstated": [person.pseudonym]}
    assert person.work(YES)["farewell"]["code"] == "PAID"


@pytest.mark.parametrize(("items", "gold"), [(1, 0), (3, 0), (10, 8), (60, 30)])
def test_everybody_meets_both_attention_checks_and_their_share_of_the_others(api, items, gold):
    units = [*checks(gold)["units"], *ATTENTION]
    round = launch(api, items, units, judgments_per_unit=4, quality={"max_attention_failed": 1})
    for _ in range(4):
        person = round.join()
        progress = person.work(YES)["progress"]
        evidence = part(round, person)["evidence"]
        others = min(gold, -(-items // 20))
        assert (evidence["attention_failed"]["of"], evidence["checks_wrong"]["of"]) == (2, others)
        assert progress == {"done": items + 2 + others, "total": items + 2 + others}


def test_whoever_gets_only_the_last_places_meets_both_and_whoever_gets_none_meets_neither(api):
    round = launch(api, 42, ATTENTION, judgments_per_unit=1, max_per_participant=40)
    people = []
    for _ in range(3):
        people.append(round.join())
        people[-1].work(YES)
    met = [part(round, person)["evidence"] for person in people]
    assert [(one["answered"], one["attention_failed"]["of"]) for one in met] == [(42, 2), (4, 2), (0, 0)]


def test_no_check_comes_twice_when_people_are_given_more_to_do(api):
    units = [*checks(20)["units"], *ATTENTION]
    round = launch(api, 30, units, share=0.5, max_per_participant=10)
    person, seen = round.join(), []
    person.work(lambda screen: seen.append(text_of(screen)) or YES, most=9)
    edit(round, max_per_participant=30)
    person.work(lambda screen: seen.append(text_of(screen)) or YES)
    assert len(seen) == len(set(seen)) == 30 + 15 + 2


@pytest.mark.parametrize(("prefix", "flags"), [("Attention 0", []), ("Attention", ["attention_failed"])])
def test_one_slip_in_two_attention_checks_is_not_flagged(api, prefix, flags):
    round = launch(api, 3, ATTENTION)
    person = round.join()
    slip_on(person, prefix)
    assert part(round, person)["flags"] == flags


@pytest.mark.parametrize(("reads", "flagged"), [(True, False), (False, True)])
def test_one_answer_throughout_is_not_flagged_in_someone_who_follows_the_checks(api, reads, flagged):
    round = launch(api, 20, ATTENTION)
    person = round.join()
    person.work(lambda screen: YES if reads and text_of(screen).startswith("Attention") else NO)
    assert ("straight_lining" in part(round, person)["flags"]) == flagged


SCALE = {"key": "a", "type": "scale", "min": 0, "max": 4}
THREE = [{"key": key, "type": "choice", "options": ["x", "y"]} for key in "abc"]


@pytest.mark.parametrize(
    ("questions", "first", "again", "differs"),
    [
        ([SCALE], [2], [3], False),
        ([SCALE], [2], [4], True),
        ([SCALE | {"max": 2}], [1], [2], True),
        (THREE[:2], "xx", "xy", True),
        (THREE, "xxx", "xxy", False),
        (THREE, "xxx", "xyy", True),
    ],
)
def test_a_repeat_differs_only_if_half_of_it_has_moved_far(api, questions, first, again, differs):
    round = api.launch("rating", some_items(10), repeats=0.2, settings={"questions": questions})
    person, seen = round.join(), set()

    def decide(screen):
        value = again if text_of(screen) in seen else first
        seen.add(text_of(screen))
        return dict(zip("abc", value, strict=False))

    person.work(decide)
    repeats = part(round, person)["evidence"]["inconsistent"]
    assert repeats["of"] and repeats["share"] == differs


@pytest.mark.parametrize(("again", "differs"), [((0, 2), False), ((1, 2), True)])
def test_a_best_worst_repeat_differs_only_if_both_ends_do(api, again, differs):
    round = api.launch("bws", 10, repeats=0.2)
    person, seen = round.join(), set()

    def decide(screen):
        ids = tuple(sorted(item["id"] for item in screen["items"]))
        best, worst = again if ids in seen else (0, 3)
        seen.add(ids)
        return {"best": ids[best], "worst": ids[worst]}

    person.work(decide)
    assert part(round, person)["evidence"]["inconsistent"]["share"] == differs


@pytest.mark.parametrize("template", FOR_CROWDS, ids=lambda template: template.name)
def test_a_template_announces_two_attention_checks_and_forgives_one(template):
    document = template.document
    assert "attention checks" in document.consent.text
    for round in document.rounds:
        if kinds()[round.kind].shape != Shape.TEXTS:
            assert [check.attention for check in round.checks.units] == [True, True]
            assert round.quality.model_dump(exclude_defaults=True) == {"max_attention_failed": 1}
            assert not misleading_checks(round)
