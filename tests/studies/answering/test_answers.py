import pytest

from studies.models import Answer
from tests.support.clients import ok, refusal

FAVOR, AGAINST = {"stance": "favor"}, {"stance": "against"}


@pytest.fixture
def round(api):
    return api.launch(judgments_per_unit=1)


def values(round):
    return [answer["value"] for answer in round.answers()]


def test_one_request_stores_and_fetches(round):
    person = round.join()
    first, *rest = person.held()
    work = ok(person.answer(first, FAVOR, milliseconds=1234.5))
    assert work["assignments"][:4] == rest
    assert [a["items"][0]["id"] for a in work["assignments"]] == ["i1", "i2", "i3", "i4", "i5"]
    assert work["progress"] == {"done": 1, "total": 6}
    [answer] = round.answers()
    assert answer | {"answered": ""} == {
        "assignment": first["id"],
        "annotator": person.pseudonym,
        "items": ["i0"],
        "value": FAVOR,
        "revision": 0,
        "purpose": "work",
        "surplus": False,
        "excluded": False,
        "simulated": False,
        "milliseconds": 1234,
        "instructions_version": 1,
        "codebook_version": 1,
        "original_value": FAVOR,
        "answered": "",
    }


@pytest.mark.parametrize("fields", [{}, {"revision": 7}])
def test_sending_an_answer_twice_changes_nothing(round, fields):
    person = round.join()
    first = person.held()[0]
    replies = [ok(person.answer(first, FAVOR, **fields)) for _ in range(2)]
    assert replies[0] == replies[1]
    assert Answer.objects.count() == 1


def test_a_correction_supersedes_and_keeps_history(round):
    person = round.join()
    first = person.held()[0]
    for value in (FAVOR, AGAINST, FAVOR):
        work = ok(person.answer(first, value))
    assert values(round) == [FAVOR]
    assert work["progress"]["done"] == 1
    assert [answer.value for answer in Answer.objects.order_by("revision")] == [FAVOR, AGAINST, FAVOR]


@pytest.mark.parametrize("arrival", [(1, 2, 1), (2, 1)])
def test_a_delayed_retry_never_undoes_a_correction(round, arrival):
    person = round.join()
    first = person.held()[0]
    for revision in arrival:
        ok(person.answer(first, {1: FAVOR, 2: AGAINST}[revision], revision=revision))
    assert values(round) == [AGAINST]


def test_another_answer_under_a_used_revision_is_not_dropped_silently(round):
    person = round.join()
    first = person.held()[0]
    ok(person.answer(first, FAVOR, revision=1))
    assert "Revision 1" in refusal(person.answer(first, AGAINST, revision=1), 409)
    assert values(round) == [FAVOR]


def test_someone_elses_assignment_is_refused(round):
    theirs = round.join().held()[0]
    assert "not one of yours" in refusal(round.join().answer(theirs, FAVOR), 404)
    assert round.answers() == []


@pytest.mark.parametrize(
    ("body", "cause"),
    [
        (b'{"value": {"stance": "favour"}}', "Unknown stance label “favour”. Did you mean “favor”?"),
        (b'{"value": {"stance": ["favor"]}}', "Unknown stance label"),
        (b'{"value": {"stance": "favor", "mood": 1}}', "Unknown key “mood”"),
        (b'{"value": {}}', "missing"),
        (b'{"value": "favor"}', "value"),
        (b'{"valeu": {}}', "Did you mean “value”?"),
        (b'{"skip": " "}', "with a reason"),
        (b'{"skip": "a\\u0000"}', "NUL"),
        (b'{"skip": "\\ud83d"}', "surrogate"),
        (b'{"value": {"stance": "favor"}, "revision": -1}', "revision"),
        (b'{"value": {"stance": "favor"}, "milliseconds": NaN}', "milliseconds"),
        (b"[]", "top level"),
        (b"{", "not valid JSON"),
        (b"[" * 100_000, "nested"),
    ],
    ids=lambda value: str(value)[:40],
)
def test_a_bad_answer_names_its_cause_and_changes_nothing(round, body, cause):
    person = round.join()
    held = person.held()
    path = f"work/assignments/{held[0]['id']}/"
    assert cause in refusal(person.put(path, content=body, headers={"Content-Type": "application/json"}), 400)
    assert person.held() == held
    assert Answer.objects.count() == 0


def test_a_skip_frees_the_place_and_reaches_the_researcher(api):
    round = api.launch(items=1, judgments_per_unit=1)
    person = round.join()
    [assignment] = person.held()
    assert ok(person.answer(assignment, skip="Not English"))["state"] == "finished"
    assert [skip["skip"] for skip in round.answers("skips")] == ["Not English"]
    assert round.answers() == []
    assert round.join().work(FAVOR)["progress"]["done"] == 1

    ok(person.answer(assignment, AGAINST))
    assert [(answer["value"], answer["surplus"]) for answer in round.answers()] == [
        (AGAINST, True),
        (FAVOR, False),
    ]


def test_history_lets_people_go_back_to_their_own_answers(round):
    person, other = round.join(), round.join()
    first, second, *_ = person.held()
    other.work(AGAINST)
    ok(person.answer(first, FAVOR, revision=5))
    ok(person.answer(second, skip="Unclear"))
    assert ok(person.get("work/history/"))["assignments"] == [
        {**first, "value": FAVOR, "skip": None, "revision": 5},
        {**second, "value": None, "skip": "Unclear", "revision": 0},
    ]


def test_a_paused_round_takes_answers_and_hands_out_nothing(round):
    person = round.join()
    held = person.held()
    ok(round.act("pause"))
    work = ok(person.answer(held[0], FAVOR))
    assert (work["state"], work["assignments"]) == ("waiting", [])
    assert "paused" in refusal(round.visitor().post(f"join/{round.code}/"), 409)
    ok(round.act("open"))
    assert person.held()[:4] == held[1:]
    assert round.progress()["answered"] == 1


def test_a_closed_round_keeps_late_answers_and_its_figures(round):
    person = round.join()
    first, second, *_ = person.held()
    ok(person.answer(first, FAVOR, revision=1))
    ok(round.act("close"))
    assert ok(person.answer(second, FAVOR))["state"] == "finished"
    ok(person.answer(first, FAVOR, revision=1))
    assert "closed" in refusal(person.answer(first, AGAINST, revision=2), 409)
    assert [answer["surplus"] for answer in round.answers()] == [False, True]
    assert round.progress()["answered"] == 1
