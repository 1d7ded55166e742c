"""Reports, downloads and releases of a round whose codebook has changed."""

import csv
import io
import json

import krippendorff
import pytest

from studies.errors import Refusal
from studies.judgments import read_judgments
from tests.support.clients import ok, refusal
from tests.support.codebooks import FRAMES, LABELS, add_label, coder, edit, merge, recode, retire
from tests.support.in_process import run_queued_jobs

SECRET = "zqxremark"
FIRST = [["favor", "mixed", "none", "against"], ["favor", "none", "none", "favor"]]


@pytest.fixture
def team(api):
    remark = {"key": "remark", "type": "text", "required": False}
    round = api.launch(items=4, judgments_per_unit=2, settings={"labels": LABELS, "questions": [remark]})
    people = [coder(round, *({"stance": one, "remark": SECRET} for one in said)) for said in FIRST]
    merge(round, ["mixed"], "none")
    add_label(round, "irony")
    recode(round, disputed=True)
    people[0].work({"stance": "irony"})
    return round, people


def rows(response):
    return list(csv.DictReader(io.StringIO(response.text)))


def alpha(*coders):
    labels = sorted({label for said in coders for label in said})
    codes = [[labels.index(label) for label in said] for said in coders]
    return pytest.approx(krippendorff.alpha(codes, level_of_measurement="nominal"))


def test_each_version_has_a_report_of_its_own(api, team, signed_in):
    round, people = team
    path = f"{round.path}report/"
    api.result(api.post(path))
    api.result(api.post(f"{path}?codebook_version=1"))
    pooled, first = ok(api.get(path)), ok(api.get(f"{path}?codebook_version=1"))
    assert first["measures"]["krippendorff_alpha"]["value"] == alpha(*FIRST)
    assert pooled["measures"]["krippendorff_alpha"]["value"] == alpha(
        ["favor", "none", "none", "irony"], FIRST[1]
    )
    assert [one["answers"] for one in pooled["codebook"]["versions"]] == [7, 0, 1]
    assert "under version 1 of the codebook" in first["methods"]
    assert "In version 2, “mixed” was merged into “none” in “stance”." in pooled["methods"]
    assert "no codebook version 4" in refusal(api.get(f"{path}?codebook_version=4"), 404)

    tables = ok(api.get(f"{path}contents/?codebook_version=1"))["tables"]
    assert "mixed" in "".join(api.get(one["urls"]["csv"]).text for one in tables).lower()
    ada = signed_in("ada")
    assert "Mixed" in ada.get(f"/{path}?codebook_version=1").text
    assert "Mixed" not in ada.get(f"/{path}").text
    ada.get(f"/{path}?codebook_version=2")
    run_queued_jobs()
    assert "No answers under version 2" in ada.get(f"/{path}?codebook_version=2").text

    ok(people[1].post("work/withdraw/"))
    run_queued_jobs()
    assert people[1].pseudonym not in api.get(f"{path}?codebook_version=1").text


def test_the_release_has_one_gold_table_and_the_history(api, team, tmp_path):
    round, (ann, _) = team
    release = f"studies/{round.study}/releases/"
    api.result(api.post(release, json={}))

    def file(name):
        return api.get(f"{release}1/{name}")

    assert [one["label"] for one in rows(file("main.csv"))] == ["favor", "none", "none"]
    for table in (file("main.judgments.csv"), api.get(f"{round.path}answers.csv")):
        hers = [one for one in rows(table) if one["annotator"] == ann.pseudonym]
        assert [(one["label"], one["label.original"], one["codebook_version"]) for one in hers[1:]] == [
            ("none", "mixed", "1"),
            ("none", "none", "1"),
            ("irony", "irony", "3"),
        ]
    assert [list(one.values()) for one in rows(file("main.codebook.csv"))] == [
        ["2", "merged", "stance", '["mixed"]', "none"],
        ["3", "labels_added", "stance", '["irony"]', ""],
    ]
    [replaced] = rows(file("main.replaced.csv"))
    assert (replaced["item"], replaced["label"], replaced["replaced_under"]) == ("i3", "against", "3")
    manifest = json.loads(file("manifest.json").text)
    assert [one["version"] for one in manifest["rounds"][0]["earlier_codebooks"]] == [1, 2]
    assert "not yet recoded" in manifest["warnings"][0]
    assert "The codebook changed during the round" in file("README.md").text
    assert SECRET not in file("main.replaced.csv").text + file("main.judgments.csv").text
    assert file("main.replaced.parquet").status_code == file("croissant.json").status_code == 200

    for name in ("release.zip", "main.judgments.csv", "main.replaced.csv", "main.codebook.csv"):
        (tmp_path / name).write_bytes(file(name).content)
    for name in ("release.zip", "main.judgments.csv"):
        read = read_judgments(tmp_path / name)
        assert (sorted(set(read.labels)), len(read.labels), read.questions) == (
            ["favor", "irony", "none"],
            8,
            {},
        )
    for name in ("main.replaced.csv", "main.codebook.csv"):
        with pytest.raises(Refusal, match="holds no judgments"):
            read_judgments(tmp_path / name)


def test_erasures_reach_the_replaced_answers(api, team):
    round, (ann, _) = team
    release = f"studies/{round.study}/releases/"
    api.result(api.post(release, json={"free_text": True}))
    assert SECRET in api.get(f"{release}1/main.replaced.csv").text
    ok(api.post(f"studies/{round.study}/items/remove/", json={"ids": ["i3"]}))
    run_queued_jobs()
    [row] = rows(api.get(f"{release}1/main.replaced.csv"))
    assert (row["label"], row["remark.text"]) == ("against", "")
    ok(ann.post("work/withdraw/"))
    run_queued_jobs()
    assert rows(api.get(f"{release}1/main.replaced.csv")) == []


def test_alpha_per_option_knows_which_versions_offered_it(api):
    round = api.launch("rating", items=4, judgments_per_unit=3, settings={"questions": [FRAMES]})

    def ticks(*sets):
        return coder(round, *({"frames": one.split()} for one in sets))

    ticks("cost", "tax", "cost tax", "safety")
    ok(edit(round, lambda settings: settings["questions"][0]["options"].append("health")))
    ticks("health", "tax health", "cost", "safety")
    merge(round, ["cost", "tax"], "money")
    retire(round, "safety")
    ticks("health", "money", "money", "nothing")
    api.result(api.post(f"studies/{round.study}/releases/", json={}))
    report = ok(api.get(f"studies/{round.study}/releases/1/main.report.json"))
    found = {key: one["measures"]["krippendorff_alpha"]["value"] for key, one in report["labels"].items()}
    said = {
        "money": [[1, 1, 1, 0], [0, 1, 1, 0], [0, 1, 1, 0]],
        "health": [[1, 1, 0, 0], [1, 0, 0, 0]],
        "safety": [[0, 0, 0, 1], [0, 0, 0, 1]],
    }
    assert {key: found[key] for key in said} == {key: alpha(*coders) for key, coders in said.items()}
    judgments = rows(api.get(f"studies/{round.study}/releases/1/main.judgments.csv"))
    assert (judgments[2]["labels"], judgments[2]["labels.original"]) == ('["money"]', '["cost", "tax"]')
