"""What the released commit stored opens whole. `make_samples.py` made the samples with that commit's code."""

import csv
import hashlib
import io
import json
import shutil
import zipfile
from pathlib import Path

import pytest

from tests.studies.erasure.searching import files_holding, settle
from tests.support.clients import Annotator, Researcher, as_csv, ok
from tests.support.server import Server

SAMPLES = Path(__file__).parent / "samples"
THEN = json.loads((SAMPLES / "replies.json").read_text())
STUDY = "studies/lanes/"


def includes(now, then):
    """Later versions may add keys."""
    if isinstance(then, dict):
        return all(key in now and includes(now[key], part) for key, part in then.items())
    if isinstance(then, list):
        return len(now) == len(then) and all(map(includes, now, then))
    return now == then


def unzipped(content):
    with zipfile.ZipFile(io.BytesIO(content)) as archive:
        return {name: archive.read(name) for name in archive.namelist()}


def check_whole(server):
    api = Researcher(server.url, THEN["token"])
    study = ok(api.get(STUDY))
    for now, then in zip(study["rounds"], THEN["study"]["rounds"], strict=True):
        assert includes(now, then), (now, then)
    assert includes(ok(api.get(f"{STUDY}items/"))["results"], THEN["items"])
    for round, answers in THEN["answers"].items():
        lines = api.get(f"{STUDY}rounds/{round}/answers.jsonl").iter_lines()
        assert includes(now := list(map(json.loads, lines)), answers), round
        assert all(one["codebook_version"] == 1 and one["original_value"] == one["value"] for one in now)
    # A worker computes the stored report anew, which may change intervals and nothing else.
    measures = ok(api.get(f"{STUDY}rounds/label/report/"))["measures"]
    for name, then in THEN["report"]["measures"].items():
        kept = {key: then[key] for key in ("value", "n", "undefined")}
        assert {key: measures[name][key] for key in kept} == pytest.approx(kept, abs=1e-12), name
    assert ok(api.get(f"{STUDY}releases/1/"))["checksum"] == THEN["release"]["checksum"]
    released = unzipped((SAMPLES / "release.zip").read_bytes())
    assert unzipped(api.get(f"{STUDY}releases/1/release.zip").content) == released
    assert (
        ok(api.post(f"{STUDY}models/1/predict/", json={"rows": THEN["asked"]}))["rows"] == THEN["predicted"]
    )
    verdict = ok(api.get(f"{STUDY}models/1/evaluation/"))["verdict"]
    assert (verdict["level"], verdict["title"]) == ("unclear", "Not tested against guessing")
    assert "Better than the baseline" not in api.get(f"{STUDY}models/").text
    [decision] = ok(api.get(f"{STUDY}rounds/label/curation/decisions/"))["results"]
    assert decision["labels"]["stance"] == "none"

    api.result(api.post(f"{STUDY}releases/1/successor/"))
    gold = [list(csv.DictReader(io.StringIO(api.get(f"{STUDY}releases/{n}/label.csv").text))) for n in (1, 2)]
    assert [(row["item"], row["label"]) for row in gold[0]] == [
        (row["item"], row["label"]) for row in gold[1]
    ]
    assert "Coder Alpha" not in api.get(f"{STUDY}releases/2/named.judgments.csv").text
    return api, released


@pytest.mark.database
def test_a_backup_is_restored_whole(own_server):
    own_server.run("restore", SAMPLES / "backup.zip")
    own_server.start()
    check_whole(own_server)


def test_a_data_folder_opens_whole_and_withdrawals_reach_into_it(tmp_path):
    shutil.unpack_archive(SAMPLES / "data.zip", data := tmp_path / "data")
    with Server(tmp_path, DATABASE_URL="", REDIS_URL="") as server:
        server.start()
        api, released = check_whole(server)
        files = {"file": ("again.csv", (SAMPLES / "mailed.csv").read_bytes())}
        upload = ok(api.post(f"{STUDY}uploads/", files=files))
        api.result(api.post(f"{STUDY}uploads/{upload['id']}/import/"))
        lines = api.get(f"{STUDY}rounds/again/answers.jsonl").iter_lines()
        assert {json.loads(line)["annotator"] for line in lines} == {
            row["annotator"] for row in THEN["answers"]["mailed"]
        }

        person = Annotator(server.url)
        person.headers["Authorization"] = f"Bearer {THEN['participant']['token']}"
        ok(person.post("work/withdraw/"))
        ok(api.post(f"{STUDY}participants/Coder Alpha/withdraw/", json={"confirm": "Coder Alpha"}))
        settle(api, "lanes")
        assert files_holding(data, "Coder Alpha") == []
        holding = files_holding(data, THEN["participant"]["pseudonym"])
        assert not any(name.startswith(("models", "releases")) for name in holding)
        amended = unzipped(api.get(f"{STUDY}releases/1/release.zip").content)
        assert amended["label.csv"] == released["label.csv"]


@pytest.mark.database
def test_earlier_withdrawals_are_carried_through(own_server):
    own_server.run("restore", SAMPLES / "backup-after-withdrawals.zip")
    own_server.start()
    api, data = Researcher(own_server.url, THEN["token"]), own_server.folder / "data"
    settle(api, "lanes")
    assert files_holding(data, "Coder Alpha") == []
    holding = files_holding(data, THEN["participant"]["pseudonym"])
    assert not any(name.startswith(("models", "releases")) for name in holding)
    models = ok(api.get(f"{STUDY}models/"))["results"]
    assert [(one["state"], bool(one["erased"])) for one in models] == [("trained", True), ("trained", False)]
    assert ok(api.get(f"{STUDY}releases/1/"))["first_checksum"] == THEN["release"]["checksum"]


def test_a_release_and_a_saved_model_serve_the_commands(tmp_path):
    shutil.unpack_archive(SAMPLES / "release.zip", tmp_path / "release")
    [sums] = (tmp_path / "release").rglob("SHA256SUMS")
    assert hashlib.sha256(sums.read_bytes()).hexdigest() == THEN["release"]["checksum"]
    server = Server(tmp_path, DATABASE_URL="", REDIS_URL="")
    report = json.loads(server.run("analyze", sums.with_name("label.judgments.csv"), "--json"))
    assert report["counts"]["judgments"] == THEN["report"]["counts"]["judgments"]
    (asked := tmp_path / "asked.csv").write_bytes(as_csv(THEN["asked"]))
    predicted = csv.DictReader(io.StringIO(server.run("predict", SAMPLES / "model.zip", asked)))
    assert [row["predicted"] for row in predicted] == [row["predicted"] for row in THEN["predicted"]]
