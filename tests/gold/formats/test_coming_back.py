"""Every table that a release offers is read back whole, and trains the model of its kind."""

import json
import shutil
from pathlib import Path

import pytest

from studies.errors import Refusal
from studies.judgments import read_judgments
from tests.classifiers.made import stance_rows, write
from tests.classifiers.test_commands import command
from tests.gold.made import Released, decide, release, simulate
from tests.paths import JUDGMENT_FILES
from tests.studies.uploads.conftest import Desk
from tests.support.clients import OpenRound, ok

SETTINGS = {"spans": {"targets": ["plan", "money"]}}
ARCHIVES = ["release.zip", "huggingface.zip", "croissant.zip"]
JUDGMENTS = [f"main.judgments.{ending}" for ending in ("csv", "jsonl", "parquet", "xlsx")]
GOLD = [f"main.{ending}" for ending in ("csv", "jsonl", "parquet", "xlsx")]
MODELS = {
    "stance": "ngram-svm",
    "spans": "multi-target",
    "bws": "ngram-regression",
    "agreement": "item-majority",
}


def saved(made, name, folder):
    (folder / name).write_bytes(made.file(name))
    return folder / name


def said(judgments):
    columns = ("items", "annotators", "labels", "spans", "best", "worst")
    given = [*(getattr(judgments, name) for name in columns), list(map(sorted, judgments.tuples))]
    return sorted(zip(*filter(None, given), strict=True))


@pytest.mark.parametrize("kind", MODELS)
def test_a_release_comes_back_and_trains_its_model(api, tmp_path, kind):
    items = [{"id": row["item"], "text": row["text"]} for row in stance_rows(24)]
    simulate(round := api.launch(kind, items, judgments_per_unit=3, settings=SETTINGS.get(kind, {})), 3)
    made = release(round)
    (tmp_path / "answers.jsonl").write_bytes(api.get(f"{round.path}answers.jsonl").content)
    given = read_judgments(tmp_path / "answers.jsonl")
    assert len(given) == len(round.answers()) and any(given.spans) == (kind == "spans")
    for name in [*JUDGMENTS, *ARCHIVES]:
        back = read_judgments(saved(made, name, tmp_path))
        assert (back.shape, said(back)) == (given.shape, said(given)), name
    texts = ["--items", saved(made, "main.csv", tmp_path)]
    gold = [] if kind == "agreement" else GOLD
    for name, more in [*((name, []) for name in [*gold, *ARCHIVES]), (JUDGMENTS[0], texts)]:
        arguments = ["--model", MODELS[kind], "--out", tmp_path / "model", *more]
        out, _ = command("train", saved(made, name, tmp_path), *arguments)
        assert out.startswith(f"Trained {MODELS[kind]} on "), name
    if kind == "spans":
        header = command("predict", tmp_path / "model", tmp_path / "main.csv")[0].splitlines()[0]
        assert "predicted_stance:money" in header and "predicted_stance:plan" in header


def test_training_reads_any_layout_and_asks_as_analyze_does(tmp_path):
    rows = [{"text": row["text"], "Ann": row["label"], "Bo": row["label"]} for row in stance_rows(30)]
    rows[3]["Bo"] = rows[7]["Ann"] = "NA"
    arguments = ["train", write(tmp_path / "wide.csv", rows), "--model", "ngram-svm", "--out", tmp_path / "m"]
    with pytest.raises(Refusal, match=r"standpoint train .* --model ngram-svm --out .* --missing NA"):
        command(*arguments)
    out, err = command(*arguments, "--missing", "NA")
    assert "on 58 examples" in out and "58 judgments of 30 items by 2 annotators" in err


def test_an_official_split_reaches_releases_and_models(api):
    desk, splits = Desk(api), ["Train"] * 18 + ["dev"] * 3 + ["test"] * 9
    rows = [
        {"id": row["item"], "text": row["text"], "Split": split, "Ann": row["label"], "Bo": row["label"]}
        for row, split in zip(stance_rows(30), splits, strict=True)
    ]
    desk.take(rows, content="judgments")
    wanted = ["train"] * 18 + ["validation"] * 3 + ["test"] * 9
    for options in ({}, {"splits": {"redraw": True}}):
        made = Released(api, desk.slug, **options)
        assert made.column("split", "pilot.csv") == dict(
            zip([row["id"] for row in rows], wanted, strict=True)
        )
    assert (
        len(made.rows("pilot.test.csv")) == 9 and "that they came with: 30" in made.file("README.md").decode()
    )
    trained = api.post(f"{desk.path}models/", json={"model": "ngram-svm", "evaluation": {"test": True}})
    api.result(trained)
    assert ok(api.get(f"{desk.path}models/{trained.json()['model']}/evaluation/"))["counts"]["held_out"] == 9


def test_items_without_a_split_get_one_only_when_splits_are_drawn(api):
    items = [{"id": row["item"], "text": row["text"], "split": "test"} for row in stance_rows(12)]
    simulate(round := api.launch(items=[*items[:4], *(item | {"split": ""} for item in items[4:])]), 3)
    plain = release(round)
    assert "without a split of their own" in json.dumps(plain.record["warnings"])
    drawn = release(round, splits={}).column("split")
    assert all(drawn.values()) and {key for key, one in plain.column("split").items() if one == "test"} <= {
        key for key, one in drawn.items() if one == "test"
    }


def test_spans_without_an_overall_stance_are_judged_curated_and_released(api, signed_in, tmp_path):
    desk = Desk(api)
    archive = Path(shutil.make_archive(str(tmp_path / "pilot"), "zip", JUDGMENT_FILES / "doccano_spans"))
    desk.take(archive.read_bytes(), "pilot.zip")
    report = desk.report()
    assert (report["verdict"]["level"], report["verdict"]["measure"]) == ("reliable", "masi_alpha")
    assert "No item has answers" not in report["verdict"]["headline"] + report["methods"]
    round = OpenRound(api, desk.slug, "pilot", "", "")
    assert "Left empty" in signed_in("ada").get(f"/{round.path}curate/?item=1").text
    ok(decide(round, "1", "edit", spans=[]), 201)
    gold = {row["item"]: row for row in Released(api, desk.slug).rows("pilot.csv")}
    assert len(gold) == 20 and (gold["1"]["label"], gold["1"]["spans"]) == ("", "[]")
    assert json.loads(gold["2"]["spans"])


def test_a_plain_table_of_examples_is_asked_about_too(tmp_path):
    rows = [{"text": row["text"], "label": row["label"], "set": "train"} for row in stance_rows(30)]
    rows[0]["label"], rows[1]["set"] = "NA", "test"
    arguments = ["train", write(tmp_path / "gold.csv", rows), "--model", "ngram-svm", "--out", tmp_path / "m"]
    with pytest.raises(Refusal, match="--missing NA"):
        command(*arguments)
    assert "on 28 examples" in command(*arguments, "--missing", "NA")[0]
