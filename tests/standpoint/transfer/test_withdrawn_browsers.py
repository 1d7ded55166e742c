"""Two browsers work under one platform id. What one withdraws goes from copies, exports and backups, and no more."""

import sqlite3
from contextlib import closing

import pytest

from crowd.models import Note
from studies.models import Answer, Participant
from tests.gold.made import release
from tests.standpoint.transfer.files import bring, export, unzipped, zipped
from tests.studies.erasure.searching import files_holding, holds, settle
from tests.support.clients import ok, refusal
from tests.support.in_process import run_queued_jobs

ID = {"PROLIFIC_PID": "A17"}
PHONE = {"Answer from the phone", "Note from the phone", "Lighthouse keeper"}
LAPTOP = {"Answer from the laptop", "Note from the laptop"}


@pytest.fixture
def round(api, data):
    return launch(api)


@pytest.fixture
def phone(round):
    return with_questionnaire(round.join(**ID))


@pytest.fixture(params=["copy", "export"])
def keep(request, api, round):
    """Keeps the study as it is now. Returns a function that gives the slug of a study made from that state."""

    def keep():
        file = export(api, round.study)
        copy = request.param == "copy" and bring(api, file)
        return lambda: copy or bring(api, file)

    return keep


def launch(api):
    main = {"slug": "main", "kind": "stance", "settings": {"questions": [{"key": "remark", "type": "text"}]}}
    return api.open(api.create(main, items=6, questionnaire=[{"key": "job", "type": "text"}]), "main")


def with_questionnaire(browser):
    ok(browser.put("work/steps/questionnaire/", json={"value": {"job": "Lighthouse keeper"}}))
    return browser


def give(browser, device):
    browser.work({"stance": "favor", "remark": f"Answer from the {device}"}, most=1)
    ok(browser.post("work/notes/", json={"text": f"Note from the {device}"}))
    return browser


def given_to(study):
    for _ in range(2):
        run_queued_jobs()
    answers = Answer.objects.filter(assignment__unit__round__study__slug=study)
    notes = Note.objects.filter(enrolment__round__study__slug=study, text__startswith="Note from")
    jobs = {person.attributes.get("job") for person in Participant.objects.filter(study__slug=study)}
    return {*(one.value["remark"] for one in answers), *(one.text for one in notes), *jobs} - {None}


@pytest.mark.parametrize(("leaver", "staying"), [("phone", LAPTOP), ("laptop", PHONE)])
def test_only_what_the_browser_gave_is_erased(api, round, phone, keep, leaver, staying):
    browsers = {"phone": give(phone, "phone"), "laptop": give(round.join(**ID), "laptop")}
    earlier = keep()
    assert ok(browsers[leaver].post("work/withdraw/"))["partly"]

    assert given_to(study := earlier()) == staying
    assert ok(api.get(f"studies/{study}/rounds/main/"))["progress"]["answered"] == 1
    assert given_to(bring(api, export(api, study))) == given_to(round.study) == staying


@pytest.mark.parametrize(("leaver", "staying"), [("phone", LAPTOP), ("laptop", PHONE)])
def test_earlier_releases_lose_what_the_browser_gave(api, round, phone, keep, leaver, staying):
    browsers = {"phone": give(phone, "phone"), "laptop": give(round.join(**ID), "laptop")}
    release(round, free_text=True, attributes=["job"], min_group=1)
    earlier = keep()
    ok(browsers.pop(leaver).post("work/withdraw/"))
    [other] = browsers.values()
    other.work({"stance": "against", "remark": "Later"})

    for study in (round.study, earlier()):
        given_to(study)
        file = api.get(f"studies/{study}/releases/1/release.zip").content
        found = {text for text in PHONE | LAPTOP if holds(file, text)}
        assert found == {text for text in staying if not text.startswith("Note")}
        record = ok(api.get(f"studies/{study}/releases/1/"))
        assert record["rounds"][0]["counts"]["judgments"] == 1 and record["amended"]
    assert ok(api.get(f"studies/{round.study}/withdrawals/"))["results"][0]["releases"] == [1]


def test_a_state_from_before_the_second_browser_loses_the_first_and_costs_later_ones_nothing(
    api, round, phone, keep
):
    give(phone, "phone")
    alone = keep()
    give(round.join(**ID), "laptop")
    shared = keep()
    ok(phone.post("work/withdraw/"))

    assert given_to(study := alone()) == set()
    assert ok(api.get(f"studies/{study}/withdrawals/"))["count"] == 1
    assert given_to(shared()) == LAPTOP


def test_a_state_from_before_the_second_browser_loses_nothing_when_that_withdraws(round, phone, keep):
    give(phone, "phone")
    alone = keep()
    ok(give(round.join(**ID), "laptop").post("work/withdraw/"))
    assert given_to(alone()) == PHONE


def test_a_whole_withdrawal_finds_the_participant_under_their_earlier_pseudonym(api, round, phone, keep):
    earlier = keep()
    # The first browser to answer gives the participant its pseudonym.
    name = give(round.join(**ID), "laptop").pseudonym
    ok(api.post(f"studies/{round.study}/participants/{name}/withdraw/", json={"confirm": name}))

    assert given_to(study := earlier()) == set()
    assert not Participant.objects.filter(study__slug=study).exists()


@pytest.mark.database
def test_restoring_a_backup_erases_the_browser_again(own_server):
    own_server.start()
    round = launch(api := own_server.researcher())
    phone = give(with_questionnaire(round.join(**ID)), "phone")
    own_server.run("backup", alone := own_server.folder / "alone.zip")
    laptop = give(round.join(**ID), "laptop")
    own_server.run("backup", shared := own_server.folder / "shared.zip")
    ok(phone.post("work/withdraw/"))
    settle(api, round.study)

    for backup, staying in ((alone, set()), (shared, LAPTOP)):
        said = own_server.run("restore", backup, "--replace")
        file = export(api, round.study)
        assert {text for text in PHONE | LAPTOP if holds(file, text)} == staying
        assert "were erased again: 1." in said and "several browsers" not in said
        assert "You have withdrawn" in refusal(phone.post("work/next/"), 401)
    assert len(ok(laptop.get("work/history/"))["assignments"]) == 1
    assert files_holding(own_server.folder / "data", "from the phone") == []

    # Backups once left this table out.
    files, database = unzipped(shared.read_bytes()), own_server.folder / "older.sqlite3"
    database.write_bytes(files["database.sqlite3"])
    with closing(sqlite3.connect(database, isolation_level=None)) as older:
        older.execute("DELETE FROM studies_browser_assignments")
    shared.write_bytes(zipped(files | {"database.sqlite3": database.read_bytes()}))
    assert "does not say which gave which answer" in own_server.run("restore", shared, "--replace")
