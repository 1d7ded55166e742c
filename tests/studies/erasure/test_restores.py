"""Erasures outlast the loss of the database, and a move to another machine."""

import pytest

from tests.studies.erasure.searching import files_holding, settle
from tests.support.clients import Researcher, as_csv, ok, some_items
from tests.support.server import Server

pytestmark = pytest.mark.database

CODERS = ("first@example.org", "second@example.org", "third@example.org")
BATCH = as_csv([{"item": f"i{n}", "annotator": name, "label": "favor"} for n in range(3) for name in CODERS])
ROUND = {"slug": "main", "kind": "stance", "settings": {"questions": [{"key": "why", "type": "text"}]}}


def import_batch(api, study):
    upload = ok(api.post(f"studies/{study}/uploads/", files={"file": ("batch.csv", BATCH)}))
    return api.result(api.post(f"studies/{study}/uploads/{upload['id']}/import/"))


def people_of(api, study):
    return {row["participant"] for row in ok(api.get(f"studies/{study}/participants/"))["results"]}


def test_nobody_comes_back_after_a_lost_database_or_a_move(tmp_path_factory, own_server):
    early, late = own_server.folder / "early.zip", own_server.folder / "late.zip"
    with Server(tmp_path_factory.mktemp("laptop"), DATABASE_URL="", REDIS_URL="") as laptop:
        process, token = laptop.start(), laptop.run("token", "ada")
        api = Researcher(laptop.url, token)
        study = api.create(
            ROUND, items=[*some_items(3), {"id": "address", "text": "She lives at zqxwv road."}]
        )
        round = api.open(study, "main")
        (leaver := round.join()).work({"stance": "favor", "why": "Because of zqxwv."})
        import_batch(api, study)
        api.result(api.post(f"studies/{study}/releases/", json={"free_text": True}))
        laptop.run("backup", early)
        coder = ok(api.post(f"studies/{study}/uploads/pseudonym/", json={"annotator": CODERS[0]}))[
            "participant"
        ]
        ok(api.post(f"studies/{study}/participants/{coder}/withdraw/", json={"confirm": coder}))
        ok(leaver.post("work/withdraw/"))
        ok(api.post(f"studies/{study}/items/remove/", json={"ids": ["address"]}))
        ok(api.post(f"studies/{study}/releases/1/retract/", json={"reason": "Too early."}))
        settle(api, study)
        staying = people_of(api, study)
        process.terminate()
        process.wait(30)
        for path in (data := laptop.folder / "data").glob("standpoint.sqlite3*"):
            path.unlink()

        said = laptop.run("restore", early)
        assert "withdrawn since the backup were erased again: 2" in said
        assert "removed since the backup were erased again: 1" in said
        assert files_holding(data, "zqxwv") == []
        laptop.run("backup", late)

    own_server.run("restore", late)
    own_server.start()
    api = Researcher(own_server.url, token)
    assert api.get(f"studies/{study}/releases/1/main.csv").status_code == 410
    assert "withdrew from the study were left out: 1" in " ".join(import_batch(api, study)["warnings"])
    assert people_of(api, study) == staying
    assert len(staying) == 2

    api.result(api.upload(study, [{"id": "address", "text": "She lives somewhere."}]))
    own_server.run("backup", corrected := own_server.folder / "corrected.zip")
    assert "erased again" not in own_server.run("restore", corrected, "--replace")
    assert "removed since the backup were erased again: 1" in own_server.run("restore", early, "--replace")
