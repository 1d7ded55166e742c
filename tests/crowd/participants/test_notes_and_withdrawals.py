"""Reports, comments and withdrawal."""

from django.apps import apps
from django.core.serializers import serialize

from tests.support.clients import ok, refusal
from tests.support.in_process import run_queued_jobs
from tests.support.invariants import assert_places_add_up

FAVOR = {"stance": "favor"}


def test_reports_and_comments_reach_the_api_the_page_and_the_study_home(api, signed_in):
    round, ada = api.launch(items=2), signed_in("ada")
    person, study = round.join(), f"studies/{round.study}/"
    report = {"text": "<i>Names</i> a neighbour", "assignment": person.held()[1]["id"]}
    assert ok(person.post("work/notes/", json=report)) == ok(person.post("work/notes/", json=report))
    ok(person.post("work/notes/", json={"text": "Too long a study"}))
    comment, reported = ok(api.get(study + "notes/"))["results"]
    assert (comment["items"], comment["participant"], comment["round"]) == ([], person.pseudonym, "main")
    assert [item["id"] for item in reported["items"]] == ["i1"]
    page = ada.get(f"/{study}participants/notes/").text
    assert "&lt;i&gt;Names" in page and "Text number 1" in page
    assert "Too long a study" in ada.get(f"/{round.path}feedback/comments/").text
    assert "Open reports on items: 1." in ada.get(f"/{study}").text

    assert ok(api.put(f"{study}notes/{reported['id']}/", json={"handled": True}))["handled"]
    ada.post(f"/{study}participants/notes/", {"action": "mark", "note": comment["id"], "handled": "yes"})
    assert "Needs attention" not in ada.get(f"/{study}").text


def test_a_note_needs_words_and_a_unit_of_ones_own(api, monkeypatch):
    round = api.launch(items=2)
    person, other = round.join(), round.join()
    for text in (" ", "x" * 2001, "a\0b"):
        refusal(person.post("work/notes/", json={"text": text}), 400)
    refusal(person.post("work/notes/", json={"text": "Odd", "assignment": other.held()[0]["id"]}), 404)
    refusal(round.visitor().post("work/notes/", json={"text": "Odd"}), 401)
    monkeypatch.setattr("crowd.notes.actions.MOST_NOTES", 1)
    ok(person.post("work/notes/", json={"text": "One"}))
    assert "all that a round takes" in refusal(person.post("work/notes/", json={"text": "Two"}), 400)


def test_a_withdrawal_leaves_only_the_pseudonym_and_names_the_releases(api, signed_in):
    round = api.launch(items=4)
    study = f"studies/{round.study}/"
    round.join().work(FAVOR)
    api.result(api.post(study + "releases/"))
    leaver = round.join(town="Quakenbrück")
    leaver.work(FAVOR)
    ok(leaver.post("work/notes/", json={"text": "I live in Quakenbrück"}))
    api.result(api.post(study + "releases/"))
    api.result(round.act("report", seed=7))
    assert leaver.pseudonym in api.get(round.path + "report/").text

    assert ok(leaver.post("work/withdraw/"))["participant"] == leaver.pseudonym
    refusal(leaver.post("work/withdraw/"), 401)
    tables = {model.__name__: serialize("json", model._base_manager.all()) for model in apps.get_models()}
    assert {name for name, rows in tables.items() if leaver.pseudonym in rows} == {
        "Withdrawal",
        "Contributor",
    }
    assert not any("Quakenbr" in rows for rows in tables.values())
    assert_places_add_up()

    run_queued_jobs()
    report = ok(api.get(round.path + "report/"))
    assert (report["counts"]["annotators"], report["options"]["seed"]) == (1, 7)
    [withdrawal] = ok(api.get(study + "withdrawals/"))["results"]
    assert (withdrawal["participant"], withdrawal["releases"]) == (leaver.pseudonym, [2])
    ada = signed_in("ada")
    assert "Release 2" in ada.get(f"/{study}participants/withdrawals/").text
    assert "Recent withdrawals: 1." in ada.get(f"/{study}").text


def test_a_researcher_withdraws_someone_only_with_their_pseudonym(api):
    round = api.launch(items=2)
    person = round.join()
    path = f"studies/{round.study}/participants/{person.pseudonym}/withdraw/"
    assert "confirm with their pseudonym" in refusal(api.post(path, json={"confirm": "yes"}), 400)
    assert ok(api.post(path, json={"confirm": person.pseudonym}))["releases"] == []
    refusal(person.post("work/next/"), 401)
