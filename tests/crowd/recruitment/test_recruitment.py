"""Who may follow a link, resuming, and where recruitment ids are kept."""

import json
from concurrent.futures import ThreadPoolExecutor
from urllib.parse import parse_qsl, urlsplit

import pytest
from django.apps import apps

from crowd.models import Recruit
from crowd.withdrawals.actions import withdraw_participant
from studies.answering.api import JoinThrottle
from studies.models import Participant
from tests.crowd.admission.test_way_in import CODES, EVERYTHING, FAVOR, TRAINING, launch
from tests.support.clients import ok, refusal
from tests.support.steps import take_part

LINK = {"PROLIFIC_PID": "5f3a9c1e77", "STUDY_ID": "64b1d0aa", "SESSION_ID": "9c7e42bb01"}
PROLIFIC = {"source": "prolific", "codes": CODES}


def knock(round, **attributes):
    return round.visitor().post(f"join/{round.code}/", json={"attributes": attributes})


def tables_holding(text):
    return {
        model.__name__
        for model in apps.get_models()
        if text in json.dumps(list(model.objects.values()), default=str)
    }


def invite(round, *names):
    invited = ok(round.researcher.post(f"studies/{round.study}/recruits/", json={"names": names}), 201)
    return [(row["id"], dict(parse_qsl(urlsplit(row["link"]).query))) for row in invited["results"]]


@pytest.mark.parametrize("recruitment", [PROLIFIC, {}])
def test_a_reopened_link_resumes(api, recruitment):
    round = launch(api, recruitment=recruitment)
    first = round.join(**LINK)
    first.work(FAVOR, most=1)
    again = round.join(**LINK)
    assert (again.pseudonym, again.token) == (first.pseudonym, first.token)
    assert again.next()["progress"]["done"] == 1
    for session in ("another", ""):
        refusal(knock(round, **{**LINK, "SESSION_ID": session}), 403)
    assert Participant.objects.count() == 1


def test_the_same_link_in_many_tabs_at_once_is_one_person(live):
    round = launch(live, recruitment=PROLIFIC)
    with ThreadPoolExecutor(8) as pool:
        assert len(set(pool.map(lambda _: round.join(**LINK).pseudonym, range(8)))) == 1


def test_the_link_and_not_the_browser_says_who_it_is(api):
    round = launch(api, recruitment=PROLIFIC)
    browser = round.join(**LINK)
    first = browser.pseudonym
    assert browser.enter(round).pseudonym == first
    assert browser.enter(round, PROLIFIC_PID="flatmate", SESSION_ID="theirs").pseudonym != first


def test_a_link_outlives_a_new_secret_key(api, settings):
    round = launch(api, recruitment=PROLIFIC)
    first = round.join(**LINK)
    settings.SECRET_KEY = "another"
    again = round.join(**LINK)
    assert (again.pseudonym, again.next()["state"]) == (first.pseudonym, "working")


def test_a_link_that_names_nobody_is_refused(api):
    round = launch(api, recruitment=PROLIFIC)
    assert "from Prolific" in refusal(knock(round), 403)
    assert "placeholder" in refusal(knock(round, PROLIFIC_PID="{{%PROLIFIC_PID%}}", SESSION_ID="x"), 403)
    refusal(knock(round, PROLIFIC_PID="x" * 201, SESSION_ID="x"), 400)
    ok(round.act("close"))
    refusal(knock(round, **LINK), 409)
    assert not Recruit.objects.exists()


def test_ids_are_in_the_recruitment_table_alone_until_a_withdrawal(api, caplog):
    round = launch(api, {"training": TRAINING}, **{**EVERYTHING, "recruitment": PROLIFIC})
    person = round.join(**LINK, prolific_pid=LINK["PROLIFIC_PID"], wave="2")
    take_part(person, FAVOR)
    (row,) = ok(api.get(f"studies/{round.study}/recruits/"))["results"]
    assert (row["identifier"], row["participant"], row["outcome"]) == (
        "5f3a9c1e77",
        person.pseudonym,
        "completed",
    )
    assert [tables_holding(value) for value in LINK.values()] == [{"Recruit"}, set(), {"Recruit"}]
    assert "5f3a9c1e77" not in caplog.text + str(round.answers())
    assert Participant.objects.get().attributes["wave"] == "2"
    withdraw_participant(Participant.objects.get())
    assert [tables_holding(value) for value in LINK.values()] == [{"Recruit"}, set(), set()]
    assert tables_holding(person.pseudonym) == {"Withdrawal"}


def test_where_no_platform_pays_a_withdrawal_erases_the_id_too(api):
    round = launch(api)
    assert [knock(round, **LINK).status_code for _ in range(2)] == [201, 200]
    withdraw_participant(Participant.objects.get())
    assert [tables_holding(value) for value in LINK.values()] == [set(), set(), set()]


def test_a_misspelt_attribute_is_refused_before_it_turns_everyone_away(api):
    study = api.create(
        {"slug": "main", "kind": "elicit", "settings": {"prompts": ["Tolls"]}},
        questionnaire=[{"key": "age", "type": "number"}],
        screening=[{"attribute": "Age", "min": 18}],
    )
    assert "Did you mean “age”?" in refusal(api.post(f"studies/{study}/rounds/main/open/"), 400)


def test_any_platform_with_an_id_parameter(api):
    platform = {"source": "platform", "id_parameter": "workerId"}
    round = launch(api, recruitment=platform)
    assert [knock(round, workerId=id).status_code for id in ("007", "007", "7")] == [201, 200, 201]
    refusal(knock(round), 403)
    guarded = launch(api, recruitment={**platform, "session_parameter": "assignmentId"})
    guarded.join(workerId="007", assignmentId="a")
    assert "another session" in refusal(knock(guarded, workerId="007", assignmentId="b"), 403)
    assert [participant.attributes for participant in Participant.objects.all()] == [{}, {}, {}]


def test_invited_annotators(api):
    round, elsewhere = (launch(api, recruitment={"source": "invitation"}) for _ in range(2))
    (number, link), (unused, _) = invite(round, "Annotator A", "Annotator B", " Annotator  A ")
    assert "by invitation" in refusal(knock(round), 403)
    refusal(knock(round, **LINK), 403)
    refusal(knock(elsewhere, **link), 403)
    person = round.join(**link)
    person.work(FAVOR, most=1)
    assert round.join(**link).pseudonym == person.pseudonym
    assert invite(round, "Annotator A") == [(number, link)]
    assert tables_holding("Annotator A") == tables_holding(link["invitation"]) == {"Recruit"}

    refusal(api.delete(f"studies/{elsewhere.study}/recruits/{number}/"), 404)
    for revoked in (number, unused):
        assert api.delete(f"studies/{round.study}/recruits/{revoked}/").status_code == 204
    refusal(knock(round, **link), 403)
    refusal(person.post("work/next/"), 401)
    ((_, renewed),) = invite(round, "Annotator A")
    assert renewed != link
    assert round.join(**renewed).next()["progress"]["done"] == 1


def test_members_see_counts_and_only_owners_see_people(api, researcher_named, signed_in):
    round = launch(api, {"training": TRAINING}, **{**EVERYTHING, "recruitment": PROLIFIC})
    take_part(person := round.join(**LINK), FAVOR)
    study, curator, outsider = f"studies/{round.study}/", researcher_named("cy"), researcher_named("out")
    pages = signed_in("cy", curator=round.study)
    shared = ["recruitment/", "outcomes/", "consent/versions/", "consent/records/", "consent/records.csv"]
    for path in [*shared, "rounds/main/exercises/"]:
        response = curator.get(study + path)
        assert (response.status_code, "5f3a9c1e77" in response.text) == (200, False)
        refusal(outsider.get(study + path), 404)
        refusal(person.get(study + path), 401)
    for path in ("recruits/", "prolific/", "prolific/orders/"):
        ok(api.get(study + path))
        refusal(curator.get(study + path), 403)
        refusal(outsider.get(study + path), 404)
    for path in ("recruits/", "prolific/draft/", "prolific/orders/", "prolific/orders/1/confirm/"):
        refusal(curator.post(study + path, json={}), 403)
    assert f'"{person.pseudonym}",1,"true"' in curator.get(study + "consent/records.csv").text
    assert "1 agreed, 0 declined" in pages.get(f"/{study}recruitment/").text
    for path in ("people/", "prolific/", "prolific/orders/1/"):
        assert pages.get(f"/{study}recruitment/{path}").status_code == 403


def test_the_people_page(api, signed_in, django_assert_max_num_queries):
    round, ada = launch(api), signed_in("ada")
    page = f"/studies/{round.study}/recruitment/people/"
    assert "straight to the work" in ada.get(page.removesuffix("people/")).text
    assert ada.post(page, {"action": "invite", "names": " \n"}).status_code == 400
    ada.post(page, {"action": "invite", "names": "\n".join(f"<b>Annotator {n}" for n in range(30))})
    for recruit in Recruit.objects.all():
        round.join(invitation=recruit.secret)
    with django_assert_max_num_queries(20):
        shown = ada.get(page).text
    assert (shown.count("?invitation="), "<b>Annotator" in shown) == (30, False)
    assert ada.get(page, {"q": "annotator 29"}).text.count("?invitation=") == 1
    ada.post(page, {"action": "revoke", "recruit": recruit.pk})
    assert ada.get(page).text.count("?invitation=") == 29


def test_a_class_behind_one_address_gets_in(api):
    round = api.launch()
    visitor = round.visitor()
    assert {visitor.post(f"join/{round.code}/").status_code for _ in range(200)} == {201}


def test_a_flood_of_joins_stops_only_newcomers_to_that_link(api, monkeypatch):
    monkeypatch.setattr(JoinThrottle, "rate", "3/min", raising=False)
    round, other = api.launch(), api.launch()
    person, *_ = (round.join() for _ in range(3))
    stopped = knock(round)
    refusal(stopped, 429)
    assert 0 < int(stopped.headers["Retry-After"]) <= 60
    assert person.enter(round).next()["state"] == "working"
    ok(knock(other))
    guesses = [round.visitor().post(f"join/guess{n}/").status_code for n in range(4)]
    assert guesses == [404, 404, 404, 429]


def test_a_later_rounds_quota_is_asked_for_at_the_door(api):
    later = {"slug": "later", "kind": "stance", "quota": {"attribute": "side", "counts": {"left": 1}}}
    round = api.open(
        api.create({"slug": "first", "kind": "stance", "then": "later"}, later, items=1), "first"
    )
    assert "“side”" in refusal(knock(round), 400)
    assert round.join(side="left").work(FAVOR)["round"]["slug"] == "later"


def test_someone_who_was_never_asked_for_a_later_quota_can_finish(api):
    later = {"slug": "later", "kind": "stance", "quota": {"attribute": "side", "counts": {"left": 1}}}
    round = api.open(
        api.create({"slug": "first", "kind": "stance", "then": "later"}, later, items=1), "first"
    )
    person = round.join(side="left")
    Participant.objects.update(attributes={})
    assert person.work(FAVOR)["state"] == "finished"


def test_a_read_only_token_gets_no_personal_link(api):
    round = launch(api, recruitment={"source": "invitation"})
    invite(round, "Annotator A")
    token = ok(api.post("account/tokens/", json={"name": "reader", "read_only": True}))["token"]
    listed = api.get(f"studies/{round.study}/recruits/", headers={"Authorization": f"Bearer {token}"})
    assert [row["link"] for row in ok(listed)["results"]] == [None]
