"""The Python client, against a real server."""

import os
import subprocess
import sys

import pandas as pd
import pytest

from standpoint.client import Client, StandpointError
from tests.support.clients import Annotator, OpenRound

IDS = ["007", "1234567890123456789", "NA"]


def test_it_is_imported_without_django():
    check = "import sys, standpoint.client; assert 'django' not in sys.modules"
    environment = {name: value for name, value in os.environ.items() if not name.startswith("DJANGO")}
    subprocess.run([sys.executable, "-c", check], check=True, env=environment)


def test_a_researchers_loop(live, tmp_path):
    document = tmp_path / "study.yaml"
    document.write_text("slug: notebook\nrounds: [{slug: label, kind: stance, judgments_per_unit: 2}]\n")
    texts = ["None", "🙂 two\r\nlines", "=1+1"]
    with Client(live.url + "/", live.headers["Authorization"].split()[1]) as client:
        study = client.create_study(document)
        frame = pd.DataFrame({"id": IDS, "text": texts, "year": [2020, None, 2022]}).set_index("id")
        assert client.upload_items(study, frame)["imported"] == 3
        assert client.items(study)[["id", "text"]].to_numpy().T.tolist() == [IDS, texts]

        opened = client.open_round(study, "label")
        round = OpenRound(live, study, "label", opened["join_code"], opened["join_url"])
        for _ in range(2):
            Annotator(live.url).enter(round).work({"stance": "favor"})
        client.close_round(study, "label")
        assert client.answers(study, "label")["value.stance"].tolist() == ["favor"] * 6
        assert client.report_table(study, "label")["item"].tolist() == IDS

        gold = client.release_table(study, client.create_release(study), "label")
        assert gold[["item", "text", "label"]].to_numpy().T.tolist() == [IDS, texts, ["favor"] * 3]
        assert gold["share"].sum() == 3

        with pytest.raises(StandpointError, match="duplicate id “007”"):
            client.upload_items(study, frame)
        with pytest.raises(StandpointError, match="no round") as refused:
            client.report(study, "other")
        assert refused.value.status == 404


def test_jobs_that_fail_or_go_on(client, monkeypatch):
    study, frame = client.create_study({"slug": "late"}), pd.DataFrame({"id": [1], "text": ["Words"]})
    monkeypatch.setattr("studies.uploads.actions.PREVIEWED_AT_ONCE_BYTES", 0)
    late = client.preview_upload(study, frame)
    assert late["state"] == "ready"
    client.upload_items(study, frame)
    job = client.request("POST", f"studies/late/uploads/{late['id']}/import/").json()
    with pytest.raises(TimeoutError, match="still queued"):
        client.wait(job, timeout=0)
    with pytest.raises(StandpointError, match="duplicate id"):
        client.wait(job["id"])
