"""An id alone gives nobody the work of another browser, and its owner can still finish on a new device."""

import pytest

from crowd.models import Note, Recruit
from crowd.withdrawals.actions import withdraw_participant
from studies.models import Participant
from tests.crowd.admission.test_way_in import CODES, FAVOR, edit, launch
from tests.crowd.recruitment.test_recruitment import LINK, PROLIFIC, invite, knock, tables_holding
from tests.support.clients import ok, refusal

AGAINST = {"stance": "against"}
PLATFORM = {"source": "platform", "id_parameter": "worker", "codes": CODES}
WITH_SESSION = {**PLATFORM, "session_parameter": "task"}
WORKER = {"worker": "A17"}
UNPROVEN = {
    "platform": (PLATFORM, WORKER),
    "link": ({"codes": CODES}, {"PROLIFIC_PID": "A17"}),
    "placeholder": (PROLIFIC, {"PROLIFIC_PID": "A17", "SESSION_ID": "{{%SESSION_ID%}}"}),
    "id as session": (WITH_SESSION, {"worker": "A17", "task": "A17"}),
}
CONSENT = {"consent": {"text": "May we?"}}


def history(person):
    return ok(person.get("work/history/"))["assignments"]


def stances(round):
    return sorted(answer["value"]["stance"] for answer in round.answers())


def join_anew(round, **attributes):
    person = round.visitor()
    joined = ok(person.post(f"join/{round.code}/", json={"attributes": attributes, "anew": True}))
    person.headers["Authorization"] = f"Bearer {joined['token']}"
    return person


def consent(person, agree=True, version=1):
    assert person.next()["step"]["type"] == "consent"
    return ok(person.put("work/steps/consent/", json={"version": version, "agree": agree}))


@pytest.fixture
def round(api):
    return launch(api, items=6, recruitment=PLATFORM)


@pytest.mark.parametrize("way", UNPROVEN)
def test_an_id_alone_neither_reads_nor_changes_nor_erases(api, way):
    recruitment, link = UNPROVEN[way]
    round = launch(api, items=6, recruitment=recruitment)
    first = round.join(**link)
    first.work(FAVOR, most=2)
    stranger = round.join(**link)
    assert first.token != stranger.token and first.pseudonym != stranger.pseudonym
    assert (history(stranger), stranger.enter(round).pseudonym == first.pseudonym) == ([], False)
    for change in ({"value": FAVOR}, {"value": AGAINST}, {"skip": "Spoilt"}):
        assert "another browser" in refusal(stranger.answer(history(first)[0], **change), 409)
    left = stranger.post("work/withdraw/")
    assert ok(left)["partly"] and first.pseudonym not in left.text
    assert ok(api.get(f"studies/{round.study}/withdrawals/"))["count"] == 0
    refusal(stranger.post("work/next/"), 401)

    ok(first.answer(history(first)[0], AGAINST))
    assert first.enter(round, **link).work(FAVOR)["farewell"]["code"] == CODES["completed"]
    assert stances(round) == ["against"] + ["favor"] * 5


def test_a_session_that_everybody_has_proves_nothing(api):
    round = launch(api, recruitment=WITH_SESSION)
    first, _ = round.join(worker="A17", task="7"), round.join(worker="B2", task="7")
    first.work(FAVOR, most=1)
    assert history(round.join(worker="A17", task="7")) == []


def test_a_new_device_finishes_as_the_same_person(api, round):
    phone = round.join(**WORKER)
    phone.work(FAVOR, most=2)
    laptop = round.join(**WORKER)
    assert laptop.work(AGAINST)["farewell"]["code"] == CODES["completed"]
    answers = round.answers()
    assert (len(answers), len({str(one["items"]) for one in answers})) == (6, 6)
    assert {one["annotator"] for one in answers} == {phone.pseudonym}
    assert [row["outcome"] for row in ok(api.get(f"studies/{round.study}/recruits/"))["results"]] == [
        "completed"
    ]
    assert (len(history(phone)), len(history(laptop))) == (2, 4)
    ok(laptop.answer(history(laptop)[0], FAVOR))


@pytest.mark.parametrize("planted", [0, 2])
def test_a_stranger_who_comes_first_gets_nothing_of_the_later_work(round, planted):
    stranger = round.join(**WORKER)
    stranger.work(AGAINST, most=planted)
    owner = round.join(**WORKER)
    owner.work(FAVOR, most=2)
    assert len(history(stranger)) == planted
    assert planted or {one["annotator"] for one in round.answers()} == {owner.pseudonym}
    refusal(stranger.answer(history(owner)[0], AGAINST), 409)
    assert ok(stranger.post("work/withdraw/"))["partly"]
    assert (stances(round), round.progress()["answered"]) == (["favor"] * 2, 2)
    assert owner.work(FAVOR)["farewell"]["outcome"] == "completed"
    assert stances(round) == ["favor"] * 6


def test_a_stranger_with_a_made_up_session_does_not_lock_the_owner_out(api):
    round = launch(api, items=6, recruitment=PROLIFIC)
    stranger = round.join(**{**LINK, "SESSION_ID": "made-up"})
    assert ok(knock(round, **LINK), 403)["error"]["code"] == "used_before"
    join_anew(round, **LINK).work(FAVOR, most=2)
    assert len(history(round.join(**LINK))) == 2
    assert history(stranger) == history(round.join(**{**LINK, "SESSION_ID": "made-up"})) == []


def test_a_stranger_who_withdraws_first_does_not_lock_the_owner_out(round):
    ok(round.join(**WORKER).post("work/withdraw/"))
    assert ok(knock(round, **WORKER), 403)["error"]["code"] == "used_before"
    owner = join_anew(round, **WORKER)
    assert owner.work(FAVOR)["farewell"]["outcome"] == "completed"
    ok(owner.post("work/withdraw/"))
    again = round.visitor().post(f"join/{round.code}/", json={"attributes": WORKER, "anew": True})
    assert "cannot take part again" in refusal(again, 403)
    assert Recruit.objects.get().earned


def test_each_browser_erases_what_it_gave_and_the_last_erases_all(api):
    round = launch(api, items=6, recruitment=PLATFORM, questionnaire=[{"key": "job", "type": "text"}])
    phone = round.join(**WORKER)
    ok(phone.put("work/steps/questionnaire/", json={"value": {"job": "Lighthouse keeper"}}))
    phone.work(FAVOR, most=2)
    ok(phone.post("work/notes/", json={"text": "From the phone"}))
    laptop = round.join(**WORKER)
    assert "Lighthouse" not in str(laptop.work(AGAINST, most=1))
    ok(laptop.post("work/notes/", json={"text": "From the laptop"}))

    assert ok(phone.post("work/withdraw/"))["partly"]
    assert (stances(round), tables_holding("Lighthouse"), tables_holding("the phone")) == (
        ["against"],
        set(),
        set(),
    )
    assert [note.text[:8] for note in Note.objects.all()] == ["Noted by", "From the"]
    assert not ok(laptop.post("work/withdraw/"))["partly"]
    assert not Participant.objects.exists()
    assert tables_holding(phone.pseudonym) == {"Withdrawal"}


def test_an_idle_stranger_does_not_stand_in_the_way_of_a_withdrawal(round):
    first = round.join(**WORKER)
    first.work(FAVOR, most=2)
    round.join(**WORKER).next()
    assert not ok(first.post("work/withdraw/"))["partly"]
    assert not Participant.objects.exists()


def test_each_browser_consents_and_declines_for_itself(api):
    round = launch(api, items=6, recruitment=PLATFORM, **CONSENT)
    assert consent(early := round.join(**WORKER), agree=False)["farewell"]["outcome"] == "no_consent"
    consent(owner := round.join(**WORKER))
    held = owner.work(FAVOR, most=2)["assignments"]
    refusal((late := round.join(**WORKER)).answer(held[0], AGAINST), 409)
    assert (
        consent(late, agree=False)["farewell"]["outcome"]
        == early.next()["farewell"]["outcome"]
        == "no_consent"
    )

    consent(later := round.join(**WORKER))
    ok(edit(round, consent={"text": "May we still?"}))
    assert consent(later, agree=False, version=2)["farewell"]["outcome"] == "no_consent"
    consent(owner, version=2)
    assert owner.work(FAVOR)["farewell"]["outcome"] == "completed"
    assert len(round.answers()) == 6


def test_a_stranger_cannot_get_the_earlier_work_excluded(api):
    check = {"texts": "Choose Favor here.", "expected": FAVOR, "attention": True}
    checks = {"units": [check, {**check, "texts": "Please pick Favor."}], "share": 0.1}
    round = launch(
        api, {"checks": checks, "quality": {"max_attention_failed": 0}}, items=30, recruitment=PLATFORM
    )
    round.join(**WORKER).work(FAVOR, most=1)
    assert round.join(**WORKER).work(AGAINST)["farewell"]["outcome"] == "completed"
    assert round.join(worker="alone").work(AGAINST)["farewell"]["outcome"] == "failed_checks"


@pytest.mark.parametrize("by_researcher", [False, True])
@pytest.mark.parametrize(
    ("recruitment", "link"),
    [({}, {}), ({}, LINK), (PROLIFIC, LINK), (PLATFORM, WORKER), ({"source": "invitation"}, None)],
)
def test_a_withdrawn_token_enrols_nobody(api, recruitment, link, by_researcher):
    round = launch(api, recruitment=recruitment)
    link = {**(invite(round, "Annotator A")[0][1] if link is None else link), "town": "Kleve"}
    person = round.join(**link)
    (held, *_) = person.held()
    if by_researcher:
        withdraw_participant(Participant.objects.get())
    else:
        ok(person.post("work/withdraw/"))
    assert ok(person.answer(held, FAVOR), 401)["error"]["code"] == "withdrawn"
    assert (
        ok(person.post(f"join/{round.code}/", json={"attributes": link}), 403)["error"]["code"] == "withdrawn"
    )
    assert (Participant.objects.count(), tables_holding("Kleve")) == (0, set())
    assert Recruit.objects.count() == (recruitment in (PROLIFIC, PLATFORM))
