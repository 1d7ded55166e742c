"""Backing up a laptop's SQLite while it serves, and restoring that on the database under test."""

import io
import json
import subprocess
import zipfile
from concurrent.futures import ThreadPoolExecutor

import pytest

from tests.studies.images.made import GREEN, colours, drawn, send_images
from tests.support.clients import Annotator, Researcher, ok
from tests.support.server import MANAGE, Server

pytestmark = pytest.mark.database

ITEMS = [
    {"id": key, "text": f"🙂 ban cars\r\n{key}", "z": "1", "a": "007"}
    for key in ("007", "NA", "1e3", "é", "x")
]
ROUNDS = [
    {"slug": "label", "kind": "stance", "judgments_per_unit": 4},
    {"slug": "why", "kind": "spans", "settings": {"targets": ["safety", "parking"]}},
    {"slug": "rank", "kind": "bws"},
]
SPAN = {"start": 6, "end": 10, "quote": "cars", "target": "parking", "stance": "against"}
VALUES = {
    "label": lambda screen: {"stance": ("favor", "against")[screen["id"] % 4 == 0]},
    "why": lambda screen: {"stance": "favor", "spans": [SPAN]},
    "rank": lambda screen: {"best": screen["items"][0]["id"], "worst": screen["items"][1]["id"]},
}


def files_of(api, study, number):
    base = f"studies/{study}/releases/{number}/"
    return {file["name"]: api.get(base + file["name"]).content for file in ok(api.get(base))["files"]}


def refused(server, *command):
    done = subprocess.run([*MANAGE, *map(str, command)], env=server.env, capture_output=True, text=True)
    assert done.returncode == 1
    assert "Traceback" not in done.stderr
    return done.stderr


def test_a_study_moves_whole_and_withdrawals_outlast_a_restore(tmp_path_factory, own_server):
    first, second = own_server.folder / "first.zip", own_server.folder / "second.zip"
    with Server(tmp_path_factory.mktemp("laptop"), DATABASE_URL="", REDIS_URL="") as laptop:
        laptop.start()
        token = laptop.run("token", "ada")
        api = Researcher(laptop.url, token)
        study = api.create(*ROUNDS, items=ITEMS)
        rounds = [api.open(study, round["slug"]) for round in ROUNDS]
        people = [rounds[0].visitor() for _ in range(3)]
        for person in people:
            for round in rounds:
                person.enter(round).work(VALUES[round.slug])
        api.result(api.post(f"studies/{study}/releases/"))

        pictured = api.create(items=[{"id": "a", "image": "a.png"}])
        api.result(send_images(api, pictured, {"a.png": drawn(GREEN)}))

        busy = api.launch(items=900, judgments_per_unit=1)
        with ThreadPoolExecutor(1) as pool:
            backup, worker = pool.submit(laptop.run, "backup", first), busy.join()
            while not backup.done():
                worker.work({"stance": "none"}, most=1)
            backup.result()
        api.result(api.post(f"studies/{study}/releases/"))
        releases = [files_of(api, study, number) for number in (1, 2)]
        answers = [round.answers() for round in rounds]

    own_server.run("restore", first)
    own_server.start()
    api = Researcher(own_server.url, token)
    assert colours(api, pictured) == {"a": GREEN}
    for round in (*rounds, busy):
        round.researcher = api
    assert [round.answers() for round in rounds] == answers
    assert len(busy.answers()) == busy.progress()["answered"] > 0
    assert files_of(api, study, 1) == releases[0]
    api.result(api.post(f"studies/{study}/releases/"))
    assert files_of(api, study, 2) == releases[1]
    own_server.run("backup", second)

    leaver = Annotator(own_server.url)
    leaver.headers.update(people[0].headers)
    assert leaver.post("work/withdraw/").is_success
    amended = files_of(api, study, 2)
    assert amended["label.csv"] == releases[1]["label.csv"] and amended != releases[1]
    ok(api.post(f"studies/{study}/releases/1/retract/", json={"reason": "Someone withdrew."}))
    assert "--replace" in refused(own_server, "restore", second)
    assert "erased again: 1" in own_server.run("restore", second, "--replace")
    assert {row["annotator"] for row in rounds[0].answers()} == {person.pseudonym for person in people[1:]}
    assert leaver.post("work/next/").status_code == 401
    assert api.get(f"studies/{study}/releases/1/label.csv").status_code == 410
    assert files_of(api, study, 2)["SHA256SUMS"] == amended["SHA256SUMS"]

    newcomer = rounds[0].join()
    assert min(screen["id"] for screen in newcomer.held()) > 10**9
    assert newcomer.work({"stance": "none"})["progress"]["done"] == len(ITEMS)


@pytest.mark.parametrize(("version", "cut", "cause"), [(2, None, "format version 2"), (1, -30, "damaged")])
def test_a_file_that_cannot_be_restored_is_refused(db, tmp_path, version, cut, cause):
    from standpoint.backups.restoring import restore_backup
    from studies.errors import Refusal

    content = io.BytesIO()
    with zipfile.ZipFile(content, "w") as archive:
        archive.writestr(
            "manifest.json", json.dumps({"format": "standpoint-backup", "format_version": version})
        )
        archive.writestr("database.sqlite3", "")
    (path := tmp_path / "backup.zip").write_bytes(content.getvalue()[:cut])
    with pytest.raises(Refusal, match=cause):
        restore_backup(path)
