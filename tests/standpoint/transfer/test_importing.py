"""The file is anybody's. `samples/version-1.zip` was exported from `scene.py`, and must never be made anew."""

import base64
import hashlib
import pickle
import zipfile
from random import Random

import pytest
from django.contrib.auth.models import User

from standpoint.schedule import do_chores
from standpoint.transfer.format import archive
from standpoint.transfer.format.tables import TABLES
from standpoint.transfer.importing import rows as arriving
from standpoint.transfer.importing import study as importing
from standpoint.transfer.importing.actions import FAILURES_KEPT_FOR
from standpoint.transfer.staging import arriving_study
from studies.models import Job, Round, Study
from tests.paths import RELEASED_SAMPLES
from tests.security.spoiling import EXAMPLES, spoiled
from tests.standpoint.transfer.files import (
    SAMPLE,
    bring,
    listed,
    rows_in,
    sealed,
    send,
    unzipped,
    with_rows,
    zipped,
)
from tests.support.clients import ok, refusal
from tests.support.in_process import run_queued_jobs

pytestmark = pytest.mark.usefixtures("data")

WHOLE = SAMPLE.read_bytes()
FILES = unzipped(WHOLE)
GOLD = "releases/1/label.csv"


def edited(table, row=0, **changes):
    rows = rows_in(FILES, table)
    rows[row] |= changes
    return with_rows(FILES, table, rows)


def with_document(table, **changes):
    return sealed(edited(table, document=rows_in(FILES, table)[0]["document"] | changes))


def with_release(change):
    release = rows_in(FILES, "releases")[0]
    change(release)
    return edited("releases", **release)


def with_gold(content):
    """The record of the file agrees, so only SHA256SUMS tells."""

    def change(release):
        [file] = (one for one in release["files"] if one["name"] == "label.csv")
        file.update(bytes=len(content), sha256=hashlib.sha256(content).hexdigest())

    return sealed(with_release(change) | {GOLD: content})


def with_report(content):
    """All checksums agree."""
    files = FILES | {"releases/1/label.report.json": content}

    def describe(name):
        data = files[f"releases/1/{name}"]
        return {"name": name, "bytes": len(data), "sha256": hashlib.sha256(data).hexdigest()}

    names = [file["name"] for file in rows_in(FILES, "releases")[0]["files"]]
    sums = "".join(f"{describe(name)['sha256']}  {name}\n" for name in names[2:])
    files["releases/1/SHA256SUMS"] = sums.encode()
    record = edited("releases", files=list(map(describe, names)), checksum=describe("SHA256SUMS")["sha256"])
    return sealed(files | {"tables/releases.jsonl": record["tables/releases.jsonl"]})


def flipped(content):
    return content[:300] + bytes([content[300] ^ 255]) + content[301:]


FAULTS = {
    "cut off": lambda: WHOLE[: len(WHOLE) // 2],
    "no zip file": lambda: b"id,text\n1,Hello\n",
    "cannot be unpacked": lambda: flipped(WHOLE),
    "backup of a whole installation": (RELEASED_SAMPLES / "backup.zip").read_bytes,
    "is a release": (RELEASED_SAMPLES / "release.zip").read_bytes,
    "has no manifest.json": (RELEASED_SAMPLES / "model.zip").read_bytes,
    "the zip file inside": lambda: zipped({"study.zip": WHOLE}),
    "unusual way": lambda: zipped(FILES, zipfile.ZIP_BZIP2),
    "format version 2": lambda: sealed(FILES, format_version=2),
    "manifest.json cannot be read": lambda: zipped(FILES | {"manifest.json": b"[" * 100_000}),
    "ancestors": lambda: sealed(FILES, ancestors=[]),
    "items.jsonl does not match its checksum": lambda: zipped(edited("items", text="Other")),
    "label.csv is missing": lambda: zipped({name: FILES[name] for name in FILES.keys() - {GOLD}}),
    "does not list": lambda: zipped(FILES | {"notes.txt": b""}),
    "leads out of the archive": lambda: sealed(FILES | {"releases/1/../../../secret-key": b"x"}),
    "page.html”, which is no part": lambda: sealed(FILES | {"releases/1/page.html": b"<script></script>"}),
    "model.pkl”, which is no part": lambda: sealed(FILES | {"models/model.pkl": pickle.dumps({})}),
    "belongs to no release": lambda: sealed(FILES | {"releases/9/label.csv": b""}),
    "“join_code” is unknown here": lambda: sealed(
        with_rows(FILES, "rounds", [row | {"join_code": "mine"} for row in rows_in(FILES, "rounds")])
    ),
    "“study” is unknown here": lambda: sealed(
        with_rows(FILES, "items", [rows_in(FILES, "items")[0] | {"study": 1}])
    ),
    "“revision” is missing": lambda: sealed(with_rows(FILES, "answers", [{"id": 1, "assignment": 1}])),
    "answers.jsonl, line 3: It refers to row 0 of assignments": lambda: sealed(
        edited("answers", 1, assignment=0)
    ),
    "row 0 of uploads": lambda: sealed(edited("items", given={"upload": 0, "fields": [], "columns": []})),
    "“given”": lambda: sealed(edited("items", given={"upload": 1, "fields": ["study_id"], "columns": []})),
    "row 0 of reviews": lambda: sealed(edited("reviews", into=0)),
    "unit of another round": lambda: sealed(edited("quotas", round=rows_in(FILES, "rounds")[-1]["id"])),
    "not above that of the row before": lambda: sealed(edited("units", 1, id=0)),
    "items.jsonl repeats a row": lambda: sealed(edited("items", 1, position=0)),
    "quotas.jsonl repeats a row, or has values": lambda: sealed(edited("quotas", taken=99)),
    "other items than the study counts": lambda: sealed(edited("study", item_count=1)),
    "“state”: Input should be": lambda: sealed(edited("assignments", state="mine")),
    "NUL character": lambda: sealed(edited("items", text="a\0")),
    "do not fit that round": lambda: sealed(edited("answers", value={"assertions": 5})),
    "Unknown kind “essay”": lambda: with_document("rounds", kind="essay"),
    "document is invalid. recruitment.return_url": lambda: with_document(
        "study", recruitment={"return_url": "javascript:alert(1)"}
    ),
    "not a whole PNG": lambda: sealed(edited("images", content=base64.b64encode(b"<html>").decode())),
    "label.csv does not match its release's checksum": lambda: sealed(FILES | {GOLD: b"item\n"}),
    "Release 1 does not match its checksum": lambda: with_gold(b"item\n"),
    "files of release 1 cannot be read": lambda: with_report(b"[]"),
    "disagree on “../../2/1/study.participants.csv”": lambda: sealed(
        with_release(lambda one: one["manifest"]["participants"].update(name="../../2/1/study.participants"))
    ),
    "record of release 1 cannot be read": lambda: sealed(
        with_release(lambda one: one["manifest"]["options"].update(url="javascript:alert(1)"))
    ),
}


def failure_of(api, content):
    """Why it is refused, at once or by its job. Nothing if it is taken."""
    response = send(api, content)
    return api.wait(response)["error"] if response.status_code == 202 else response.json()["error"]["message"]


def assert_nothing_stays(data):
    do_chores()
    run_queued_jobs()
    for job in Job.objects.all():
        Job.objects.filter(pk=job.pk).update(finished=job.created - 2 * FAILURES_KEPT_FOR)
    do_chores()
    assert [table.name for table in TABLES if table.model._base_manager.exists()] == []
    assert not User.objects.filter(is_active=False).exists()
    assert [path for path in data.glob("*/**/*") if path.is_file()] == []


def test_a_file_of_version_1_imports_whole(api):
    assert bring(api, WHOLE) == "lanes"
    for name, content in FILES.items():
        if name.startswith("releases/"):
            assert api.get(f"studies/lanes/{name}").content == content
    study = Study.objects.get()
    for table in TABLES:
        if table.path in FILES and table.name != "reports":
            assert table.rows_of(study).count() == len(rows_in(FILES, table.name)), table.name
    run_queued_jobs()
    assert {job["state"] for job in listed(api, "studies/lanes/jobs/")} == {"done"}
    assert ok(api.get("studies/lanes/rounds/coded/report/"))["counts"]["judgments"] == 36
    assert ok(api.get("studies/lanes/rounds/coded/"))["progress"]["answered"] == 36
    assert ok(api.get("studies/lanes/rounds/coded/curation/"))["counts"]["outdated"] == 0


def test_columns_and_tables_that_are_newer_than_the_file_take_their_defaults(api):
    quotas = [{key: row[key] for key in row.keys() - {"waived"}} for row in rows_in(FILES, "quotas")]
    files = with_rows(FILES, "quotas", [{key: row[key] for key in quotas[0]} for row in quotas])
    del files["tables/verdicts.jsonl"]
    assert bring(api, sealed(files)) == "lanes"


def test_a_file_that_was_unpacked_and_packed_again_imports(api):
    litter = {
        "lanes copy/": b"",
        "__MACOSX/lanes copy/._manifest.json": b"x",
        "lanes copy/tables/.DS_Store": b"x",
    }
    assert (
        bring(api, zipped({f"lanes copy/{name}": FILES[name] for name in sorted(FILES)} | litter)) == "lanes"
    )
    assert bring(api, zipped({name.replace("/", "\\"): FILES[name] for name in FILES})) == "lanes-2"


def test_each_fault_is_named_and_leaves_nothing(api, data):
    said = {cause: failure_of(api, make()) for cause, make in FAULTS.items()}
    assert {cause: message for cause, message in said.items() if cause not in (message or "")} == {}
    assert listed(api, "studies/") == []
    assert_nothing_stays(data)


def test_no_odd_value_gets_an_unexpected_error(api):
    chance = Random(EXAMPLES)
    for _ in range(3 * EXAMPLES):
        table = chance.choice([table.name for table in TABLES if table.path in FILES])
        odd = spoiled(first := rows_in(FILES, table)[0], chance)
        if isinstance(odd, dict) and odd.keys() == first.keys():
            assert "unexpected" not in (failure_of(api, sealed(edited(table, **odd))) or ""), (table, odd)


def test_a_file_cannot_reach_the_rows_of_another_study(api):
    theirs = Round.objects.get(join_code=api.launch(items=2).code)
    unit = rows_in(FILES, "units")[-1]
    rounds = [row | {"id": row["id"] + 10**6} for row in rows_in(FILES, "rounds")]
    files = with_rows(with_rows(FILES, "rounds", rounds), "units", [unit | {"round": theirs.pk}])
    del files["tables/instructions.jsonl"]
    assert f"row {theirs.pk} of rounds" in failure_of(api, sealed(files))
    assert theirs.units.count() == 2


def test_what_unpacks_to_too_much_is_refused(api, monkeypatch):
    monkeypatch.setattr(archive, "SMALL", 1_000_000)
    bomb = zipped({"manifest.json": FILES["manifest.json"], "tables/items.jsonl": b"\n" * 2_000_000})
    assert "more than 200 times its size" in refusal(send(api, bomb), 413)
    monkeypatch.setattr(archive, "LONGEST_ROW", 1000)
    assert "A row may have" in failure_of(api, WHOLE)
    monkeypatch.setattr(archive, "MOST_UNPACKED", 1000)
    assert "the most for a study" in refusal(send(api, WHOLE), 413)


def test_a_chosen_slug_must_be_free_and_valid(api):
    assert "slug" in refusal(send(api, WHOLE, slug="Not one"), 400)
    started = send(api, WHOLE, slug="mine")
    api.create(slug="mine")
    assert "“mine” is taken" in api.wait(started)["error"]
    assert "“mine” is taken" in refusal(send(api, WHOLE, slug="mine"), 409)


def test_only_its_importer_sees_the_job(api, researcher_named):
    token = ok(api.post("account/tokens/", json={"name": "one", "study": api.create()}))["token"]
    job = f"jobs/{ok(send(api, WHOLE))['id']}/"
    assert api.get(job).status_code == 200
    assert researcher_named("eve").get(job).status_code == 404
    assert api.get(job, headers={"Authorization": f"Bearer {token}"}).status_code == 404
    assert len(listed(api, "studies/")) == 1


def test_a_half_imported_study_is_hidden_and_a_cancelled_one_goes(api, data, monkeypatch):
    job, seen = ok(send(api, WHOLE))["id"], []

    def cancel(self, row):
        do_chores()
        seen.append((self.study.items.exists(), listed(api, "studies/"), Job.objects.count()))
        api.post(f"jobs/{job}/cancel/")

    monkeypatch.setattr(arriving.Arriving, "of_verdicts", cancel, raising=False)
    run_queued_jobs()
    assert seen == [(True, [], 1)]
    assert ok(api.get(f"jobs/{job}/"))["error"] == "Cancelled."
    assert_nothing_stays(data)


def test_a_job_that_runs_twice_makes_one_study(api, data, monkeypatch):
    """The first attempt dies with no chance to clean up, and the second just after its commit."""

    def die(*arguments):
        raise SystemExit

    job = Job.objects.filter(pk=ok(send(api, WHOLE))["id"])
    with monkeypatch.context() as patch, pytest.raises(SystemExit):
        patch.setattr("standpoint.transfer.staging.discard_staging", lambda study: None)
        patch.setattr(importing, "_settle", die)
        run_queued_jobs()
    for _ in range(2):
        job.update(state="queued")
        run_queued_jobs()
    with arriving_study() as living:
        do_chores()
        run_queued_jobs()
        assert set(Study.objects.values_list("slug", flat=True)) == {living.slug, "lanes"}
    assert (job.get().state, job.get().result["study"]) == ("done", "lanes")
    assert len(list(data.glob("releases/*"))) == 1
