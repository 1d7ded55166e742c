"""What is erased stays erased: in the file that waits, in copies, and when an older file comes back."""

from datetime import timedelta

import pytest
from django.utils import timezone

from crowd.withdrawals.actions import withdraw_participant
from standpoint.backups.irreversible import complete_journal, retract_since
from standpoint.schedule import do_chores
from standpoint.transfer.exporting import writing
from studies.models import Answer, Job, Participant, Study
from tests.standpoint.transfer.files import bring, export, listed, rows_in, send, start_export, unzipped
from tests.studies.erasure.searching import files_holding, holds
from tests.support.clients import as_csv, ok, refusal
from tests.support.in_process import run_queued_jobs

pytestmark = pytest.mark.usefixtures("data")

MARKER = "zqxwv"
REMARK = {"key": "remark", "type": "text"}


@pytest.fixture
def round(api):
    return api.launch(items=3, settings={"questions": [REMARK]})


@pytest.fixture
def leaver(api, round):
    """One of two who have answered, and are in a release with their remarks."""
    for word in ("alpha", MARKER):
        (person := round.join()).work({"stance": "favor", "remark": word})
    api.result(api.post(f"studies/{round.study}/releases/", json={"free_text": True}))
    return person


def holders():
    said = Answer.objects.filter(value__remark=MARKER)
    return set(said.values_list("assignment__enrolment__round__study__slug", flat=True))


@pytest.mark.parametrize("erasure", ["withdrawal", "removal", "retraction", "deletion", "a day"])
def test_the_waiting_file_goes(api, round, leaver, data, erasure):
    address, path = start_export(api, round.study)[0], f"studies/{round.study}/"
    do_chores()
    assert files_holding(data / "transfers", MARKER)
    {
        "withdrawal": lambda: leaver.post("work/withdraw/"),
        "removal": lambda: api.post(f"{path}items/remove/", json={"ids": ["i0"]}),
        "retraction": lambda: api.post(f"{path}releases/1/retract/", json={"reason": "Wrong"}),
        "deletion": lambda: api.delete(path, params={"confirm": round.study}),
        "a day": lambda: Job.objects.update(finished=timezone.now() - timedelta(hours=25)),
    }[erasure]()

    assert api.get(address).status_code == (404 if erasure == "deletion" else 410)
    run_queued_jobs()
    if erasure in ("retraction", "a day"):
        do_chores()
    assert files_holding(data / "transfers", MARKER) == []


def test_an_export_that_a_withdrawal_overtakes_begins_again(api, round, leaver, monkeypatch):
    def withdraw(self, row):
        for person in Participant.objects.filter(pseudonym=leaver.pseudonym):
            withdraw_participant(person)

    monkeypatch.setattr(writing.Leaving, "of_releases", withdraw, raising=False)
    assert not holds(export(api, round.study), MARKER)


def test_a_withdrawal_reaches_copies_and_their_copies(api, researcher_named, round, leaver, data):
    bo = researcher_named("bo")
    copy = bring(bo, export(api, round.study))
    again = bring(bo, export(bo, copy))
    assert holders() == {round.study, copy, again} == {round.study, f"{round.study}-2", f"{round.study}-2-2"}

    ok(leaver.post("work/withdraw/"))
    assert not holds(bo.get(f"studies/{again}/releases/1/release.zip").content, MARKER)
    run_queued_jobs()

    assert holders() == set()
    assert files_holding(data, MARKER) == []
    assert [one["participant"] for one in listed(bo, f"studies/{again}/withdrawals/")] == [leaver.pseudonym]


def test_a_second_browser_with_the_same_id_withdraws_from_a_copy_too(api, round):
    for word in ("alpha", MARKER):
        (person := round.join(PROLIFIC_PID="same")).work({"stance": "favor", "remark": word}, most=1)
    copy = bring(api, export(api, round.study))
    assert holders() == {round.study, copy}
    ok(person.post("work/withdraw/"))
    run_queued_jobs()
    assert holders() == set()


def test_a_copys_owner_erases_nothing_in_the_original_but_cannot_bring_anyone_back(api, round, leaver):
    file = export(api, round.study)
    copy = bring(api, file)
    ok(
        api.post(
            f"studies/{copy}/participants/{leaver.pseudonym}/withdraw/", json={"confirm": leaver.pseudonym}
        )
    )
    api.delete(f"studies/{copy}/", params={"confirm": copy})
    run_queued_jobs()
    assert holders() == {round.study}

    bring(api, file)
    assert holders() == {round.study}


def test_an_older_file_loses_what_was_erased_since_even_if_its_study_is_gone(api, round, leaver, data):
    path = f"studies/{round.study}/"
    api.result(api.post(f"{path}releases/"))
    file = export(api, round.study)
    ok(leaver.post("work/withdraw/"))
    ok(api.post(f"{path}items/remove/", json={"ids": ["i1"]}))
    ok(api.post(f"{path}releases/2/retract/", json={"reason": "Wrong"}))
    api.delete(path, params={"confirm": round.study})
    run_queued_jobs()

    result = api.result(send(api, file))

    assert result["study"] == round.study
    assert [note.split()[0] for note in result["notes"]] == ["People", "Items", "Release", "Rounds"]
    assert holders() == set()
    assert files_holding(data, MARKER) == files_holding(data, "Text number 1") == []
    assert [item["id"] for item in listed(api, f"{path}items/")] == ["i0", "i2"]
    assert api.get(f"{path}releases/2/release.zip").status_code == 410


def test_a_retraction_in_a_copy_is_not_repeated_in_the_original_by_a_restore(api, round, leaver):
    copy = bring(api, export(api, round.study))
    file = export(api, copy)
    ok(api.post(f"studies/{copy}/releases/1/retract/", json={"reason": "Wrong"}))
    retract_since(complete_journal())
    assert api.get(f"studies/{round.study}/releases/1/release.zip").status_code == 200
    assert api.get(f"studies/{bring(api, file)}/releases/1/release.zip").status_code == 410


def test_a_key_that_other_studies_share_is_not_handed_to_one_owner(api, round):
    rows = [
        {"item": f"i{n}", "annotator": name, "label": "favor"} for n in range(3) for name in ("Ann", "Bob")
    ]
    upload = ok(api.post(f"studies/{round.study}/uploads/", files={"file": ("coded.csv", as_csv(rows))}))
    api.result(api.post(f"studies/{round.study}/uploads/{upload['id']}/import/"))
    key = Study.objects.get(slug=round.study).pseudonym_key
    bring(api, export(api, round.study))
    assert holds(export(api, round.study), key)

    Study.objects.filter(slug=api.create()).update(pseudonym_key=key)
    address, result = start_export(api, round.study, recruitment=True)
    assert "also serves other studies" in result["notes"][0]
    file = api.get(address).content
    assert not holds(file, key)
    assert all(one["pseudonym"].startswith("p-") for one in rows_in(unzipped(file), "participants"))
    bring(api, file)

    api.result(api.post(f"studies/{round.study}/releases/", json={"names": True}))
    assert "could not be amended" in api.wait(api.post(f"studies/{round.study}/exports/"))["error"]
    assert "failed" in refusal(
        api.get(f"studies/{round.study}/exports/{Job.objects.first().pk}/study.zip"), 410
    )
