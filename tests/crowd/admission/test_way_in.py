"""From the link to the work: warning, consent, questionnaire, screening, training and the quiz."""

from random import Random

import pytest

from crowd.models import ConsentForm, Exercise, Visit
from studies.kinds.respondents import Respondent
from studies.models import Participant
from studies.simulation.actions import simulate_participant
from tests.support.clients import ok, refusal
from tests.support.in_process import round_of
from tests.support.steps import pass_steps, reply_to, take_part

FAVOR, AGAINST = {"stance": "favor"}, {"stance": "against"}
CODES = {
    "completed": "DONE1",
    "no_consent": "NOPE2",
    "screened_out": "OUT3",
    "failed_quiz": "QUIZ4",
    "failed_checks": "CHECK5",
}
QUESTIONS = [
    {"key": "gender", "type": "choice", "options": ["female", "male", "other"], "allow_decline": True},
    {"key": "age", "type": "number", "min": 10, "max": 99},
    {"key": "interest", "type": "scale"},
    {"key": "remark", "type": "text", "required": False},
]
TRAINING = [{"texts": "More lanes, please!", "expected": FAVOR, "explanation": "It *asks* for more."}]
QUIZ = {"units": [{"texts": "Lanes are great.", "expected": FAVOR}, {"items": "i0", "expected": FAVOR}]}
EVERYTHING = {
    "warning": "Some texts are **rude**.",
    "consent": {"text": "I agree to take part."},
    "questionnaire": QUESTIONS,
    "screening": [{"attribute": "age", "min": 18}],
    "debriefing": "It was about parking.",
    "recruitment": {"codes": CODES},
}


def launch(api, round=None, items=4, **study):
    return api.open(
        api.create({"slug": "main", "kind": "stance", **(round or {})}, items=items, **study), "main"
    )


def edit(round, **keys):
    document = ok(round.researcher.get(f"studies/{round.study}/"))
    return round.researcher.put(
        f"studies/{round.study}/", json={**document.get("document", document), **keys}
    )


def outcome(work):
    assert work["state"] == "finished"
    return work["farewell"]["outcome"], work["farewell"]["code"]


def attributes(person):
    return Participant.objects.get(pseudonym=person.pseudonym).attributes


def test_a_bare_round_is_bare(api):
    work = api.launch().join().work(FAVOR)
    assert set(work) == {"state", "assignments", "round", "progress"}
    assert not Visit.objects.exists()


def test_the_steps_come_in_order_and_instructions_wait_for_them(api):
    round = launch(api, {"training": TRAINING, "quiz": QUIZ, "instructions": "Read well."}, **EVERYTHING)
    person, seen = round.join(), []
    for type in ("warning", "consent", "questionnaire", "training", "quiz"):
        work = pass_steps(person, FAVOR, until=type)
        assert work["assignments"] == []
        seen.append(
            (work["step"]["type"], "Read well" in ok(person.get("work/rounds/main/"))["instructions_html"])
        )
    assert seen == [
        ("warning", False),
        ("consent", False),
        ("questionnaire", False),
        ("training", True),
        ("quiz", True),
    ]
    assert outcome(take_part(person, FAVOR)) == ("completed", "DONE1")
    assert sorted(answer["items"][0] for answer in round.answers()) == ["i1", "i2", "i3"]


def test_a_step_cannot_be_skipped_or_answered_twice(api):
    person = launch(api, **EVERYTHING).join()
    assert "not the step" in refusal(
        person.put("work/steps/consent/", json={"version": 1, "agree": True}), 409
    )
    warning = person.next()["step"]
    consent = ok(reply_to(person, warning))["step"]
    refusal(reply_to(person, warning), 409)
    assert "agree" in refusal(reply_to(person, consent), 400)
    refusal(reply_to(person, consent, agree="yes"), 400)
    assert person.next()["step"] == consent


def test_declining_ends_the_visit_for_good(api):
    round = launch(api, **EVERYTHING)
    person = round.join()
    work = ok(reply_to(person, pass_steps(person, until="consent")["step"], agree=False))
    assert outcome(work) == ("no_consent", "NOPE2")
    assert work["farewell"]["html"] == ""
    assert outcome(person.enter(round).next()) == ("no_consent", "NOPE2")
    assert [(r.form.version, r.agreed) for r in ConsentForm.objects.get().records.all()] == [(1, False)]


def test_a_new_wording_is_a_new_version_that_people_at_work_must_accept(api):
    round = launch(api, {"judgments_per_unit": 1}, consent={"text": "First."})
    early, reading = round.join(), round.join()
    stale = reading.next()["step"]
    ok(early.answer(pass_steps(early)["assignments"][0], FAVOR))
    ok(edit(round, consent={"text": "Second."}))

    refusal(reply_to(reading, stale, agree=True), 409)
    again = early.next()["step"]
    assert (again["version"], again["again"], again["html"]) == (2, True, "<p>Second.</p>\n")
    assert outcome(ok(reply_to(early, again, agree=False)))[0] == "completed"
    assert len(pass_steps(reading)["assignments"]) == 3, "The places that the other held are free again."
    assert [form.text for form in ConsentForm.objects.all()] == ["First.", "Second."]


def test_answers_become_attributes_and_the_link_cannot_answer_for_someone(api):
    person = launch(api, questionnaire=QUESTIONS).join(gender="male", wave="2")
    step = person.next()["step"]
    assert "at most 99" in refusal(
        reply_to(person, step, value={"gender": None, "age": 100, "interest": 1}), 400
    )
    assert "needs an answer" in refusal(reply_to(person, step, value={"age": 30, "interest": 1}), 400)
    assert "gender" in refusal(reply_to(person, step, value={"gendr": "male"}), 400)
    assert (
        ok(reply_to(person, step, value={"gender": None, "age": 30.0, "interest": 4}))["state"] == "working"
    )
    assert attributes(person) == {"wave": "2", "gender": None, "age": "30", "interest": "4", "remark": None}


def test_a_question_can_be_reworded_or_added_but_not_changed(api):
    round = launch(api, questionnaire=QUESTIONS[:1])
    pass_steps(person := round.join())
    changed = {**QUESTIONS[0], "options": ["f", "m"]}
    assert "only be reworded" in refusal(edit(round, questionnaire=[changed]), 409)
    ok(edit(round, questionnaire=[{**QUESTIONS[0], "text": "Your gender?"}, QUESTIONS[1]]))
    assert [question["key"] for question in person.next()["step"]["questions"]] == ["age"]


@pytest.mark.parametrize(("age", "state"), [(17, "finished"), (18, "working")])
def test_screening(api, age, state):
    work = pass_steps(launch(api, **EVERYTHING).join(), answers={"age": age})
    assert work["state"] == state
    assert state == "working" or outcome(work) == ("screened_out", "OUT3")


def test_screening_by_the_link(api):
    round = launch(api, screening=[{"attribute": "country", "allow": ["DE", "AT"]}])
    assert round.join(country="de").next()["state"] == "working"
    assert outcome(round.join(country="FR").next())[0] == outcome(round.join().next())[0] == "screened_out"


def test_a_full_group_is_screened_out_before_any_training(api):
    quota = {"attribute": "gender", "counts": {"female": 1, "male": 1}}
    round = launch(api, {"quota": quota, "training": TRAINING}, **EVERYTHING)
    assert outcome(take_part(round.join(), FAVOR, answers={"gender": "female"}))[0] == "completed"
    for gender in ("female", "other", None):
        work = pass_steps(round.join(), answers={"gender": gender})
        assert (*outcome(work), work["farewell"]["full"]) == ("screened_out", "OUT3", True)
    assert Exercise.objects.count() == 1
    assert outcome(take_part(round.join(), FAVOR, answers={"gender": "male"}))[0] == "completed"


def test_a_link_without_the_quotas_attribute_is_refused_before_consent(api):
    round = launch(api, {"quota": {"attribute": "side", "counts": {"left": 1}}}, consent={"text": "Yes?"})
    assert "“side”" in refusal(round.visitor().post(f"join/{round.code}/"), 400)
    assert not Participant.objects.exists()


def test_training_explains_only_after_the_answer(api):
    person = launch(api, {"training": TRAINING}).join()
    step = person.next()["step"]
    assert "favor" not in str(step) and "asks" not in str(step)
    refusal(reply_to(person, step, value={"stance": "maybe"}), 400)
    explained = ok(reply_to(person, step, value=AGAINST))["step"]
    feedback = explained["feedback"]
    assert (feedback["correct"], feedback["value"]) == (False, FAVOR)
    assert "<em>asks</em>" in feedback["html"]
    refusal(reply_to(person, step, value=AGAINST), 409)
    assert person.next()["step"] == explained
    assert ok(reply_to(person, explained))["state"] == "working"


def test_training_in_a_round_of_tuples(api):
    example = {"texts": ["Great", "Fine", "Poor", "Awful"], "expected": {"best": "Great"}}
    person = launch(api, {"kind": "bws", "training": [example]}, items=8).join()
    step = person.next()["step"]
    ids = {item["text"]: item["id"] for item in step["assignment"]["items"]}
    work = ok(reply_to(person, step, value={"best": ids["Awful"], "worst": ids["Great"]}))
    shown = work["step"]["feedback"]["value"]
    assert shown["best"] == ids["Great"] != shown["worst"]


@pytest.mark.parametrize(
    ("given", "quiz", "passes"),
    [
        ([FAVOR, FAVOR], {}, True),
        ([FAVOR, AGAINST, FAVOR, FAVOR], {}, True),
        ([FAVOR, AGAINST, AGAINST, FAVOR], {}, False),
        ([AGAINST, FAVOR], {"pass_mark": 1}, True),
        ([AGAINST, FAVOR], {"tries": 1}, False),
    ],
)
def test_the_quiz(api, given, quiz, passes):
    round = launch(api, {"quiz": {**QUIZ, **quiz}}, recruitment={"codes": CODES})
    person, left = round.join(), list(given)
    work = pass_steps(person, lambda assignment: left.pop(0))
    assert left == []
    if passes:
        assert work["state"] == "working"
    else:
        assert outcome(work) == outcome(person.enter(round).next()) == ("failed_quiz", "QUIZ4")


def test_one_link_leads_through_several_rounds_with_one_consent(api):
    first = {"slug": "main", "kind": "stance", "then": "vote"}
    training = [{"texts": "Agree with this.", "expected": {"agree": True}}]
    study = api.create(
        first, {"slug": "vote", "kind": "agreement", "training": training}, items=2, **EVERYTHING
    )
    person = api.open(study, "main").join()
    pass_steps(person)
    between = person.work(FAVOR)
    assert (between["round"]["slug"], between["step"]["type"]) == ("vote", "training")
    assert "DONE1" not in str(between)
    assert outcome(take_part(person, {"agree": True})) == ("completed", "DONE1")


def test_simulated_participants_get_through_every_door(api):
    quota = {"attribute": "gender", "counts": {"female": 1, "male": 1}}
    keys = {"training": TRAINING, "quiz": QUIZ, "quota": quota, "blocks": {"size": 2, "break_seconds": 600}}
    screening = [{"attribute": "age", "min": 90}, {"attribute": "country", "allow": ["DE"]}]
    round = launch(api, keys, items=6, **{**EVERYTHING, "screening": screening})
    simulate_participant(round_of(round), Respondent(Random(0), care=0), attributes={"gender": "male"})
    for seed in range(1, 6):
        joined = simulate_participant(round_of(round), Respondent(Random(seed), care=0))
        assert float(Participant.objects.get(pk=joined.participant.pk).attributes["age"]) >= 90
    assert len(round.answers()) == 10


@pytest.mark.parametrize(
    ("round", "study", "cause"),
    [
        ({"training": [{"texts": "Hm."}]}, {}, "Practice screen 1 has no expected answer"),
        ({"quiz": {"units": [{"items": "gone", "expected": FAVOR}]}}, {}, "no item “gone”"),
        ({"quiz": {**QUIZ, "pass_mark": 3}}, {}, "more than its number of screens, 2"),
        (
            {"kind": "bws", "training": [{"texts": list("abcd"), "expected": {"best": "a", "worst": "a"}}]},
            {},
            "No answer can meet",
        ),
        ({}, {"screening": [{"attribute": "gender", "allow": ["femal"]}]}, "Did you mean “female”"),
        ({}, {"screening": [{"attribute": "age", "min": 120}]}, "No answer to “age”"),
        ({}, {"screening": [{"attribute": "interest", "min": 4, "max": 2}]}, "“Lowest” is above “Highest”"),
        ({"quota": {"attribute": "gender", "counts": {"woman": 2}}}, {}, "no answer to “gender”"),
        (
            {"quota": {"attribute": "gender", "counts": {"male": 2}}},
            {"screening": [{"attribute": "gender", "allow": ["female"]}]},
            "whom the screening turns away",
        ),
        ({"quota": {"attribute": "PROLIFIC_PID", "counts": {"x": 1}}}, {}, "never becomes an attribute"),
        ({}, {"questionnaire": [{"key": "condition", "type": "text"}]}, "what a person is dealt"),
        ({}, {"recruitment": {"source": "platform"}}, "Parameter with the person"),
        ({}, {"recruitment": {"id_parameter": "worker"}}, "“Another platform”"),
        ({}, {"recruitment": {"source": "prolific"}}, "fill in “Completed”"),
        ({}, {"recruitment": {"codes": {"completed": "A", "failed_quiz": "A"}}}, "two outcomes"),
        (
            {},
            {"recruitment": {"source": "prolific", "codes": CODES, "prolific": {"signed_links": True}}},
            "PUBLIC_URL",
        ),
    ],
)
def test_an_impossible_set_up_is_refused_on_opening(api, round, study, cause):
    slug = api.create(
        {"slug": "main", "kind": "stance", **round}, items=8, **{"questionnaire": QUESTIONS, **study}
    )
    assert cause in refusal(api.post(f"studies/{slug}/rounds/main/open/"), 400)
