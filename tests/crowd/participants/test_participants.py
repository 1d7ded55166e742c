"""The participants' pages and routes."""

import csv
import io

import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext

from studies.models import Participant
from tests.support.clients import ok, refusal
from tests.support.invariants import assert_places_add_up

FAVOR = {"stance": "favor"}
CHECKS = {
    "share": 1,
    "units": [{"texts": "Pick against.", "expected": {"stance": "against"}, "attention": True}],
}


@pytest.fixture
def round(api):
    return api.launch(
        items=3, judgments_per_unit=10, checks=CHECKS, repeats=0.34, conditions=[{"key": "plain"}]
    )


def worked(round, value=FAVOR, **attributes):
    person = round.join(**attributes)
    person.work(value)
    return person


def test_the_list_shows_evidence_attributes_and_condition_and_can_be_narrowed(api, round):
    careless, careful = worked(round, gender="female"), worked(round, {"stance": "against"})
    busy, path = round.join(), f"studies/{round.study}/participants/"
    busy.next()
    first = ok(api.get(path))["results"][0]
    assert (first["attributes"], first["condition"]) == ({"gender": "female"}, "plain")
    assert (first["rounds"][0]["state"], first["rounds"][0]["evidence"]["answered"]) == ("finished", 5)

    def found(**query):
        return [one["participant"] for one in ok(api.get(path, params=query))["results"]]

    assert found(view="flagged") == [careless.pseudonym]
    assert found(view="working") == [busy.pseudonym]
    assert found(q=careful.pseudonym) == [careful.pseudonym]
    assert found(view="excluded") == found(round="other") == []
    assert "Did you mean “flagged”" in refusal(api.get(path, params={"view": "flaged"}), 400)
    refusal(api.get(path, params={"q": "\0"}), 400)


def test_excluding_and_reinstating_through_the_api(api, round):
    path = f"studies/{round.study}/participants/{worked(round).pseudonym}/"
    assert "needs a reason" in refusal(api.post(path + "exclude/", json={"reason": " "}), 400)
    assert "not excluded" in refusal(api.post(path + "reinstate/"), 409)
    for _ in range(2):
        excluded = ok(api.post(path + "exclude/", json={"reason": "A bot"}))
    assert (excluded["exclusion"], len(excluded["rulings"]), round.progress()["answered"]) == ("A bot", 1, 0)
    assert ok(api.post(path + "reinstate/"))["exclusion"] == ""
    assert round.progress()["answered"] == 3
    assert_places_add_up()


def test_the_file_keeps_text_as_text_and_columns_apart(api, round):
    person = worked(round, town="=1+1", state="Bavaria")
    text = api.get(f"studies/{round.study}/participants.csv").content.decode("utf-8-sig")
    [row] = csv.DictReader(io.StringIO(text))
    assert (row["annotator"], row["state"], row["attribute:state"]) == (
        person.pseudonym,
        "finished",
        "Bavaria",
    )
    assert (row["town"], row["attention_failed"], row["flags"]) == ("'=1+1", "1", "attention_failed")


def test_the_pages_exclude_reinstate_and_withdraw(round, signed_in):
    person, ada = worked(round, town="<b>Bonn</b>"), signed_in("ada")
    Participant.objects.update(pseudonym="a/b c")
    home = f"/studies/{round.study}/participants/"
    page = f"{home}one/?id=a%2Fb%20c"
    assert page in ada.get(home).text and "Inattentive" in ada.get(home).text
    assert all(words in ada.get(page).text for words in ("&lt;b&gt;Bonn", "Pick against.", ">Against<"))
    assert "A bot" in ada.post(page, {"action": "exclude", "reason": "A bot"}, follow=True).text
    assert "counts again" in ada.post(page, {"action": "reinstate"}, follow=True).text
    assert ok(round.researcher.get(f"studies/{round.study}/participants/a/b c/"))["exclusion"] == ""
    assert ada.post(page, {"action": "withdraw", "confirm": "yes"}).status_code == 400
    assert "No release" in ada.post(page, {"action": "withdraw", "confirm": "a/b c"}, follow=True).text
    refusal(person.post("work/next/"), 401)
    assert ada.get(page).status_code == 404
    assert "Nobody has joined yet" in ada.get(home).text


@pytest.mark.parametrize("page", ["", "notes/", "one/"])
def test_a_page_takes_as_many_queries_for_many_as_for_one(round, signed_in, page):
    ada, counts = signed_in("ada"), []
    for more in (1, 4):
        for _ in range(more):
            person = round.join()
            for screen in person.held()[:more]:
                ok(person.post("work/notes/", json={"text": "Odd", "assignment": screen["id"]}))
            person.work(FAVOR)
        with CaptureQueriesContext(connection) as queries:
            response = ada.get(f"/studies/{round.study}/participants/{page}", {"id": person.pseudonym})
        assert response.status_code == 200
        counts.append(len(queries))
    assert counts[0] == counts[1]


def test_viewers_only_look_and_outsiders_see_nothing(round, signed_in, researcher_named):
    person, study = worked(round), f"studies/{round.study}/"
    note = ok(person.post("work/notes/", json={"text": "Hello"}))["id"]
    signed_in("vic", viewer=round.study)
    vic, eve = researcher_named("vic"), researcher_named("eve")
    one = f"participants/{person.pseudonym}/"
    for path in ("participants/", "participants.csv", one, "notes/", "withdrawals/"):
        assert [client.get(study + path).status_code for client in (vic, eve, person)] == [200, 404, 401]
    for path in (one + "exclude/", one + "reinstate/", one + "withdraw/", "rounds/main/apply-limits/"):
        assert [client.post(study + path).status_code for client in (vic, eve, person)] == [403, 404, 401]
    own = f"studies/{eve.create()}/"
    refusal(eve.get(own + one), 404)
    refusal(eve.put(f"{own}notes/{note}/", json={"handled": True}), 404)
    page = f"/{study}participants/one/?id={person.pseudonym}"
    assert signed_in("vic").post(page, {"action": "exclude", "reason": "x"}).status_code == 403
    assert signed_in("eve").get(page).status_code == 404


def test_an_attribute_may_be_called_items(round, signed_in):
    person, pages = worked(round, items="many"), f"/studies/{round.study}/participants/"
    for address in (pages, f"{pages}one/?id={person.pseudonym}"):
        assert "many" in signed_in("ada").get(address).text


def test_a_checks_answers_are_not_those_of_a_later_item_with_its_id(round, api):
    worked(round)
    [made_up] = next(one["items"] for one in round.answers() if one["purpose"] == "check")
    api.result(api.upload(round.study, [{"id": made_up, "text": "A later text."}]))
    assert not ok(api.get(f"studies/{round.study}/items/answers/", params={"id": made_up}))["results"]
