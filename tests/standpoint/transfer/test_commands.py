"""Between installations, with the commands and the client. With PostgreSQL, the other installation has SQLite."""

import hashlib
import json
import shutil

import pytest
from django.contrib.auth.models import User

from standpoint.client import Client, StandpointError
from standpoint.transfer.commands import export_to, import_from
from standpoint.transfer.exporting import writing
from studies.errors import Refusal
from studies.models import Job, Study
from tests.paths import RELEASED_SAMPLES
from tests.standpoint.transfer.files import SAMPLE, rows_in, sealed, unzipped, with_rows
from tests.support.clients import ok
from tests.support.server import Server


def test_a_study_of_the_released_version_goes_to_another_installation_and_back(server, live, tmp_path):
    then = json.loads((RELEASED_SAMPLES / "replies.json").read_text())
    first, second = tmp_path / "first.zip", tmp_path / "second.zip"
    home = Server(tmp_path, DATABASE_URL="", REDIS_URL="")
    with home, Client(server.url, live.headers["Authorization"].split()[1]) as client:
        shutil.unpack_archive(RELEASED_SAMPLES / "data.zip", tmp_path / "data")
        assert home.run("export-study", "lanes", first) == str(first)
        assert first.stat().st_mode & 0o777 == 0o600
        naming = {name for name, content in unzipped(first.read_bytes()).items() if b"Coder Alpha" in content}
        assert {name.partition("/")[0] for name in naming} == {"releases"}

        study = client.import_study(first, slug="from-afar")["study"]
        sums = live.get(f"studies/{study}/releases/1/SHA256SUMS").content
        assert hashlib.sha256(sums).hexdigest() == then["release"]["checksum"]
        measures = client.report(study, "label")["measures"]
        for name, figure in then["report"]["measures"].items():
            assert measures[name]["value"] == pytest.approx(figure["value"]), name
        # These pseudonyms were made with the other installation's secret key.
        mailed = client.upload_judgments(study, RELEASED_SAMPLES / "mailed.csv", round="again")["round"]
        assert set(client.answers(study, mailed).annotator) == {
            row["annotator"] for row in then["answers"]["mailed"]
        }

        assert "made with names" in client.export_study(study, second)[0]
        with pytest.raises(FileExistsError):
            client.export_study(study, second)
        with pytest.raises(StandpointError, match="is a release"):
            client.import_study(RELEASED_SAMPLES / "release.zip")
        assert home.run("import-study", second, "--owner", "newcomer") == study
    back = tmp_path / "data" / "releases"
    assert [path.read_bytes() for path in back.glob("*/1/SHA256SUMS")] == [sums] * 2


def test_every_table_goes_from_one_database_to_the_other_and_back(api, data, tmp_path):
    paths = [tmp_path / f"{number}.zip" for number in range(3)]
    import_from(SAMPLE, "ada", "")
    export_to(paths[0], "lanes", recruitment=True)
    (tmp_path / "other").mkdir()
    with Server(tmp_path / "other", DATABASE_URL="", REDIS_URL="") as other:
        other.run("import-study", paths[0], "--owner", "bo")
        other.run("export-study", "lanes", paths[1], "--recruitment")
    export_to(paths[2], import_from(paths[1], "ada", "").study, recruitment=True)

    first, last = (unzipped(paths[number].read_bytes()) for number in (0, 2))
    assert {name: content.count(b"\n") for name, content in first.items() if name != "manifest.json"} == {
        name: content.count(b"\n") for name, content in last.items() if name != "manifest.json"
    }
    for table, columns in (
        ("answers", ("value", "created")),
        ("exchanges", ("reply",)),
        ("releases", ("files",)),
    ):
        assert [[row[name] for name in columns] for row in rows_in(last, table)] == [
            [row[name] for name in columns] for row in rows_in(first, table)
        ]


def test_the_command_overwrites_nothing_and_leaves_no_half_file(api, tmp_path, monkeypatch):
    study = api.create({"slug": "label", "kind": "stance"}, items=2)
    (taken := tmp_path / "taken.zip").write_text("Mine")
    for slug, path, cause in (
        (study, taken, "exists"),
        ("other", tmp_path / "new.zip", "no study “other”"),
        (study, tmp_path / "nowhere" / "new.zip", "cannot be written"),
    ):
        with pytest.raises(Refusal, match=cause):
            export_to(path, slug, recruitment=False)

    def fill_the_disk(self, row):
        raise OSError(28, "No space left on device")

    with monkeypatch.context() as patch, pytest.raises(Refusal, match="No space left"):
        patch.setattr(writing.Leaving, "of_items", fill_the_disk, raising=False)
        export_to(tmp_path / "new.zip", study, recruitment=False)
    assert (list(tmp_path.iterdir()), taken.read_text()) == ([taken], "Mine")

    export_to(tmp_path / "new.zip", study, recruitment=False)
    assert ok(api.get(f"studies/{study}/audit/"))["results"][0]["researcher"] == "the operator"


def test_a_refused_import_leaves_no_study_no_job_and_no_account(db, data, tmp_path):
    files = unzipped(SAMPLE.read_bytes())
    (path := tmp_path / "odd.zip").write_bytes(sealed(with_rows(files, "departures", [{"id": 1}])))
    for file, owner, cause in (
        (path, "bo", "departures.jsonl"),
        (tmp_path / "none.zip", "bo", "cannot be read"),
        (SAMPLE, "no name", "cannot be a name"),
    ):
        with pytest.raises(Refusal, match=cause):
            import_from(file, owner, "")
    assert not any(model.objects.exists() for model in (Study, Job, User))
