"""Withdrawals and removals reach the releases that were made before them."""

import csv
import hashlib
import io
import json
import shutil
from collections import Counter
from importlib import import_module
from types import SimpleNamespace

import pytest
from django.apps import apps
from django.core.serializers import serialize
from django.db import connection

from crowd.withdrawals.actions import withdraw_participant
from gold.formats.catalogue import download
from gold.models import Contributor, Release, releases_folder
from gold.releases.amending import people
from gold.releases.amending import release as amending
from gold.releases.amending.release import amend_releases
from gold.releases.building import release as building
from gold.releases.folders import write_manifest, write_sums
from studies.errors import Conflict
from studies.models import Job, Participant, Study
from studies.removal.actions import remove_items
from tests.gold.made import Released, decide, participant, release, span, vote
from tests.gold.planted import (
    NAMES,
    ODD_ONE,
    everything_in,
    holding,
    import_judgments,
    import_named,
    named_rows,
    review,
    stored,
    write_assertions,
)
from tests.support.clients import ok, refusal
from tests.support.in_process import run_queued_jobs

F, A = "favor", "against"
ADDRESS = "Mrs Zzgone lives at 12 Parking Lane."


def study_of(round):
    return Study.objects.get(slug=round.study)


def withdraw(name):
    return withdraw_participant(Participant.objects.get(pseudonym=name)).pseudonym


def on_disk():
    folder = releases_folder(Release.objects.first().study_id)
    return [
        (str(path.relative_to(folder)), path.read_bytes()) for path in folder.rglob("*") if path.is_file()
    ]


def whole(made):
    """The release's files and its record, which must agree with each other."""
    files, record = stored(made), ok(made.api.get(made.path))
    sums = {name: hashlib.sha256(content).hexdigest() for name, content in files.items()}
    assert sums == {file["name"]: file["sha256"] for file in record["files"]}
    listed = dict(line.split("  ")[::-1] for line in files["SHA256SUMS"].decode().splitlines())
    assert listed == {name: sums[name] for name in sums.keys() - {"README.md", "SHA256SUMS"}}
    assert sums["SHA256SUMS"] == record["checksum"] and record["checksum"] in files["README.md"].decode()
    manifest = json.loads(files["manifest.json"])
    assert manifest["rounds"] == record["rounds"]
    for table in [
        *(table for round in manifest["rounds"] for table in round["tables"]),
        manifest["participants"],
    ]:
        rows = list(csv.DictReader(io.StringIO(files[table["name"] + ".csv"].decode(), newline="")))
        assert len(rows) == table["rows"]
    return files, record


def changed(before, after):
    return {name for name in before if before[name] != after[name]} - {"README.md", "SHA256SUMS"}


@pytest.fixture
def three(api):
    """A release by three people, and the one who is going to withdraw."""
    round = api.launch(items=2)
    *_, leaver = vote(round, [F, A], [F, A], [A, A])
    return release(round), leaver.pseudonym


@pytest.mark.parametrize("names", [False, True])
def test_a_withdrawal_takes_their_rows_out_and_nothing_else(api, signed_in, names):
    import_named(api, study := api.create())
    made = Released(api, study, names=names)
    before, pseudonym = stored(made), withdraw(ODD_ONE)
    called = ODD_ONE if names else pseudonym

    # The job has not run yet.
    files = everything_in(made)
    assert holding(files, pseudonym) | holding(files, ODD_ONE) == set()
    after, record = whole(made)
    theirs = {
        f"{slug}.{part}" for slug in ("labels", "votes", "picks") for part in ("judgments.csv", "report.json")
    }
    assert changed(before, after) == {*theirs, "study.participants.csv", "manifest.json"}
    for name in changed(before, after):
        if name.endswith(".csv"):
            others = [line for line in before[name].splitlines(True) if called.encode() not in line]
            assert after[name] == b"".join(others)
    for name in ("labels.report.json", "votes.report.json"):
        old, new = json.loads(before[name]), json.loads(after[name])
        assert (new["measures"], new["items"]) == (old["measures"], old["items"])
        assert new["annotators"] == [row for row in old["annotators"] if row["annotator"] != called]
        assert len(new["pairwise"]["pairs"]) == 45
    assert (
        record["rounds"][0]["counts"] | {"annotators": 10, "judgments": 120} == record["rounds"][0]["counts"]
    )
    assert record["first_checksum"] == made.record["checksum"] != record["checksum"]
    page = signed_in("ada").get(f"/{made.path}").text
    for told in (page, after["README.md"].decode(), record["amendment"] + record["first_checksum"]):
        assert (
            "people who have withdrawn" in told and made.record["checksum"] in told and pseudonym not in told
        )

    run_queued_jobs()
    amend_releases(Study.objects.get(slug=study))
    assert whole(made) == (after, record)
    rows = serialize(
        "json",
        [*Contributor.objects.all(), *Release.objects.all(), *Job.objects.filter(task="build_release")],
    )
    assert pseudonym not in rows and ODD_ONE not in rows
    assert ok(api.get(f"studies/{study}/withdrawals/"))["results"][0]["releases"] == [1]


def test_the_job_amends_what_nobody_reads_and_leaves_other_releases_alone(api, signed_in):
    round = api.launch(items=2)
    vote(round, [F, A])
    untouched = release(round)
    (leaver,) = vote(round, [F, A])
    retracted, held = release(round), release(round)
    ok(api.post(retracted.path + "retract/", json={"reason": "Too early"}))
    for leftover in ("building-7-1", "4"):
        shutil.copytree(folder := Release.objects.first().folder, folder.with_name(leftover))
    withdraw(leaver.pseudonym)
    run_queued_jobs()
    assert holding(on_disk(), leaver.pseudonym) == set()
    assert not Contributor.objects.filter(pseudonym=leaver.pseudonym).exists()
    assert whole(untouched)[1] == untouched.record
    assert whole(held)[1]["withdrawn"] == []
    assert "etract" not in signed_in("ada").get(f"/studies/{round.study}/").text


def test_a_group_that_becomes_too_small_is_hidden(api):
    round = import_judgments(api, api.create(), "main", named_rows(NAMES))
    made = release(round, attributes=["gender"])

    def genders():
        table = Counter(row["attribute:gender"] for row in made.rows("study.participants.csv"))
        return table, set(json.loads(made.file("main.report.json"))["groups"])

    withdraw(NAMES[0])
    assert genders() == ({"f": 5, "m": 5}, {"f", "m"})
    assert b"Between the groups" in made.file("README.md")
    withdraw(NAMES[2])
    assert genders() == ({"": 9}, set())
    files, record = whole(made)
    assert holding(files.items(), "Between the groups") == set()
    assert record["first_checksum"] == made.record["checksum"]


@pytest.mark.parametrize(
    ("module", "step"), [(people, "write_report"), (people, "write_manifest"), (amending, "write_card")]
)
def test_a_pass_that_crashes_is_finished_by_the_next(three, monkeypatch, module, step):
    made, leaver = three
    withdraw(leaver)

    def crash(*given):
        (Release.objects.get().folder / ".main.csv.draft").write_text(leaver)
        raise OSError("No space left on device")

    with monkeypatch.context() as patch:
        patch.setattr(module, step, crash)
        run_queued_jobs()
        assert "Release 1 could not be amended" in Job.objects.get(task="erase_copies").error
        assert "held back" in refusal(made.api.get(made.path + "main.report.json"), 409)
    _, record = whole(made)
    assert holding(on_disk(), leaver) == set()
    assert "withdrawn" in record["amendment"] and record["rounds"][0]["counts"]["judgments"] == 4


def test_files_that_are_older_or_newer_than_their_record_are_healed(three, tmp_path):
    made, leaver = three
    first, contributors = Release.objects.get(), list(Contributor.objects.filter(pseudonym=leaver))
    shutil.copytree(first.folder, tmp_path / "first")
    withdraw(leaver)
    files, record = whole(made)

    shutil.copytree(tmp_path / "first", first.folder, dirs_exist_ok=True)
    amend_releases(first.study)
    assert whole(made) == (files, record)

    first.save()
    Contributor.objects.bulk_create(contributors)
    shutil.copy(tmp_path / "first" / "study.participants.csv", first.folder)
    amend_releases(first.study)
    healed, again = whole(made)
    assert not changed(files, healed) and again | {"amended": record["amended"]} == record


def test_files_that_are_ahead_of_all_that_the_database_knows_get_a_true_record(three):
    made, leaver = three
    first = Release.objects.get()
    withdraw(leaver)
    files, _ = whole(made)
    first.study.withdrawals.all().delete()
    first.save()
    amend_releases(first.study)
    healed, record = whole(made)
    assert not changed(files, healed) and "after a backup is restored" in record["amendment"]


def test_someone_who_withdraws_during_the_build_is_not_in_it(api, monkeypatch):
    round = api.launch(items=2)
    _, leaver = vote(round, [F, A], [F, A])
    read = building.read_judgments

    def read_after_a_withdrawal(*given):
        withdraw_participant(participant(leaver))
        run_queued_jobs()
        return read(*given)

    monkeypatch.setattr(building, "read_judgments", read_after_a_withdrawal)
    result = api.result(api.post(f"studies/{round.study}/releases/"))
    assert holding(on_disk(), leaver.pseudonym) == set()
    assert result["checksum"] == Release.objects.get().checksum
    assert Contributor.objects.count() == 1


def test_a_download_that_an_amendment_overtakes_breaks_off(three):
    _, leaver = three
    chunks = iter(download(Release.objects.get(), "release.zip"))
    next(chunks)
    withdraw(leaver)
    run_queued_jobs()
    with pytest.raises(Conflict, match="amended"):
        list(chunks)


def test_a_release_from_before_these_choices_is_amended_and_succeeded_safely(api):
    round = import_judgments(api, api.create(), "main", named_rows(NAMES))
    made, old = release(round, names=True, free_text=True), Release.objects.get()
    for key in ("names", "free_text", "min_group"):
        del old.manifest["options"][key]
    write_manifest(old.folder, old.manifest)
    old.files[1:] = write_sums(old.folder, [file["name"] for file in old.files])
    old.checksum, old.first_checksum, old.checked = old.files[1]["sha256"], "", ""
    old.save()
    old.contributors.all().delete()
    Contributor.objects.bulk_create(Contributor(release=old, pseudonym=name) for name in NAMES)
    migration = import_module("gold.migrations.0005_prepare_amendments")
    migration.prepare_releases(apps, SimpleNamespace(connection=connection))
    assert not Contributor.objects.filter(pseudonym__in=NAMES).exists() and Contributor.objects.count() == 11
    assert ok(api.get(made.path))["amended"] is None

    withdraw(ODD_ONE)
    files, record = whole(made)
    assert holding(files.items(), ODD_ONE) == set() and holding(files.items(), NAMES[1])
    assert record["first_checksum"] == old.checksum and b"may hold real names" in files["README.md"]
    successor = Released(api, round.study, api.post(made.path + "successor/"))
    assert holding(stored(successor).items(), "Zzname") == set()


def test_a_removed_item_loses_its_text_and_keeps_its_labels(api):
    items = [{"id": "gone", "text": ADDRESS, "user": "Zzgone"}, {"id": "kept", "text": "Parking is scarce."}]
    questions = [{"key": "why", "type": "text"}]
    study = api.create(
        {"slug": "main", "kind": "spans", "settings": {"targets": ["parking"]}},
        {"slug": "why", "kind": "stance", "settings": {"questions": questions}},
        items=items,
    )
    round, why = api.open(study, "main"), api.open(study, "why")
    vote(
        round,
        [
            {"stance": A, "spans": [span(ADDRESS, "Zzgone")]},
            {"stance": F, "spans": [span("Parking", "Parking")]},
        ],
    )
    vote(why, [{"stance": A, "why": "It names Zzgone."}, {"stance": F, "why": f"Unlike “{ADDRESS.upper()}”"}])
    vote(why, [{"stance": A, "why": "No idea."}, {"stance": F, "why": "It is true."}])
    ok(decide(why, "gone", "accept", note="Zzgone is named"))
    made, without_texts = release(round, free_text=True, columns=["user"]), release(round, texts=False)
    before, rows = stored(made), made.rows()

    remove_items(study_of(round), ["gone"])
    assert holding(everything_in(made), "Zzgone") == set()
    after, record = whole(made)
    assert changed(before, after) == {"main.csv", "main.judgments.csv", "why.csv", "why.judgments.csv"}
    emptied = {"text": "", "item:user": "", "spans": rows[0]["spans"].replace("Zzgone", "")}
    assert made.rows() == [rows[0] | emptied, rows[1]]
    assert b"It is true." in after["why.judgments.csv"]
    assert "removed from the study" in record["amendment"] and "withdrawn" not in record["amendment"]
    assert whole(without_texts)[1]["amended"] is None

    later = release(round)
    assert later.column("reason", "main.exclusions.csv") == {"gone": "removed"}
    assert later.record["rounds"][0]["left_out"] == [{"reason": "removed", "items": 1}]
    assert b"1 removed from the study" in later.file("README.md") and later.record["amended"] is None


def test_an_id_that_is_uploaded_again_is_another_item(api):
    study = api.create(*({"slug": slug, "kind": "stance"} for slug in ("main", "next")), items=2)
    vote(round := api.open(study, "main"), [F, F])
    earlier = release(round)
    remove_items(study_of(round), ["i0"])
    api.result(api.upload(study, [{"id": "i0", "text": "The right text."}]))
    vote(api.open(study, "next"), [F, F])
    later = release(round)
    amend_releases(study_of(round))
    assert (earlier.column("text")["i0"], later.column("text", "next.csv")["i0"]) == ("", "The right text.")


def test_a_removed_assertion_goes_from_every_row_that_has_it(api):
    round = api.launch("elicit", settings={"prompts": ["Bike lanes"], "count": 2})
    written = (
        ["Zzgone lives in our street.", "Lanes are safer."],
        ["Zzgone lives nearby.", "Shops suffer a lot."],
    )
    _, ids = write_assertions(round, *written)
    made = [release(round, free_text=True)]
    review(round, "edit", ids[written[0][0]], text=ADDRESS)
    review(round, "merge", ids[written[1][0]], into=ids[written[0][0]])
    review(round, "accept", ids[written[0][1]])
    made.append(release(round))
    api.result(api.post(f"{round.path}review/items/"))
    made += [release(round), release(round, free_text=True)]
    remove_items(study_of(round), [study_of(round).items.get(text=ADDRESS).key])
    run_queued_jobs()
    assert holding(on_disk(), "Zzgone") == set()
    for one in made:
        assert [row["assertion.text"] for row in one.rows("main.judgments.csv")][:3] == [
            "",
            "Lanes are safer.",
            "",
        ]
    assert b"Shops suffer" in made[0].file("main.judgments.csv")
