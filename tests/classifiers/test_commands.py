import csv
import io
import json
import os
import subprocess
import sys

import pytest
from django.core.management import call_command

from studies.errors import Refusal
from tests.classifiers.made import judgment_rows, score_rows, specific_rows, stance_rows, write
from tests.paths import ROOT

MANAGE = ROOT / "manage.py"


def command(*arguments):
    out, err = io.StringIO(), io.StringIO()
    call_command(*map(str, arguments), stdout=out, stderr=err)
    return out.getvalue(), err.getvalue()


def parsed(text):
    return list(csv.DictReader(io.StringIO(text, newline="")))


@pytest.fixture
def gold(tmp_path):
    rows = stance_rows(30, ["Bike lanes", "Tolls"])
    rows.append({"item": "tied", "text": "splendid yet dreadful", "target": "Tolls", "label": ""})
    return write(tmp_path / "gold.csv", [{**row, "judgments": "3"} for row in rows])


@pytest.fixture
def model(gold, tmp_path):
    command("train", gold, "--out", tmp_path / "model")
    return tmp_path / "model"


def test_a_release_trains_as_it_is(gold, tmp_path):
    out, err = command("train", gold, "--model", "ngram-svm", "--out", tmp_path / "model")
    assert "ngram-svm on 60 examples" in out
    assert "Left out 1 row with an empty 'label'" in err
    about = json.loads((tmp_path / "model" / "model.json").read_text())
    assert (about["format_version"], about["release"]["file"], about["settings"]["seed"]) == (
        1,
        "gold.csv",
        0,
    )


def test_a_test_split_is_scored_on_and_never_learned_from(tmp_path):
    rows = [row | {"Split": "Test" if n < 9 else "dev"} for n, row in enumerate(stance_rows(30))]
    out, err = command("train", gold := write(tmp_path / "gold.csv", rows), "--out", tmp_path / "model")
    assert "whose split is 'test': 9" in err and "on 21 examples" in out
    assert json.loads(command("evaluate", gold, "--test", gold, "--json")[0])["counts"]["held_out"] == 9


def test_predict_keeps_the_rows_and_answers_every_one(model, tmp_path):
    rows = [
        {"ID": "007", "Text": '=splendid; "really"\r\nwelcome 🙂', "Target": "Bike lanes"},
        {"ID": "1234567890123456789", "Text": "splendid", "Target": " tolls"},
        {"ID": "NA", "Text": "", "Target": "Tolls"},
        {"ID": "4", "Text": "football lunch", "Target": "Trams"},
    ]
    out, err = command("predict", model, write(tmp_path / "new.csv", rows, delimiter=";"))
    answered = parsed(out)
    assert list(answered[0]) == ["ID", "Text", "Target", "predicted", "confidence"]
    assert [{name: row[name] for name in rows[0]} for row in answered] == rows
    assert [answered[index]["predicted"] for index in (0, 1, 3)] == ["favor", "against", "none"]
    assert all(row["predicted"] and 0 < float(row["confidence"]) <= 1 for row in answered)
    assert "1 row has no text" in err
    assert "('Trams')" in err


def test_predicting_an_earlier_output_replaces_its_answers(model, gold, tmp_path):
    first, _ = command("predict", model, gold)
    (tmp_path / "first.csv").write_text(first, newline="")
    second, err = command("predict", model, tmp_path / "first.csv")
    assert second == first
    assert "'predicted' of first.csv is replaced" in err


@pytest.mark.parametrize(
    ("content", "options", "message"),
    [
        ("text,label\na,favor\nb,favor\nc,favor\n", [], "one class only"),
        ("text,label\na,favor\nb,against\n", [], "Too few examples"),
        ("text,label\na,\nb,\n", [], "no row has a 'label'"),
        ("text,verdict\na,favor\n", [], "needs a column 'label'"),
        ("body,label\na,favor\n", [], "needs a column 'text'"),
        ("text,label\na,favor\n\nb,favor\nc,Favor\n", [], "row 5: the label 'Favor' is spelt 'favor'"),
        ("text,score\na,0.5\nb,nan\n", [], "row 3: 'score' is 'nan'"),
        ('text,score\na,"1,234"\n', [], "not a plain number"),
        ("text,label\na,favor\n", ["--model", "svm"], "no model 'svm'"),
        ("text,label\na,favor\n", ["--set", "cots=1"], "no setting 'cots'"),
        ("text,label\na,favor\n", ["--set", "cost=nan"], "'cost' cannot be 'nan'"),
        ("text,label\na,favor\n", ["--set", "cost"], "NAME=VALUE"),
        ("text,label\na,favor\n", ["--features", "wrods"], "cannot be 'wrods'"),
        ("text,label\na,favor\n", ["--columns", "label"], "cannot be an input"),
        ("text,label\na,favor\n", ["--columns", "Label"], "'label'"),
        ("text,label\na,favor\n", ["--features", "thread"], "'parent' and 'item'"),
        ("text,label\na,favor\n", ["--model", "factor"], "needs a column 'item'"),
    ],
)
def test_bad_input_is_refused_and_nothing_is_saved(tmp_path, content, options, message):
    (tmp_path / "bad.csv").write_text(content)
    with pytest.raises(Refusal, match=message):
        command("train", tmp_path / "bad.csv", "--out", tmp_path / "model", *options)
    assert not (tmp_path / "model").exists()


def test_the_model_is_chosen_from_the_columns(tmp_path):
    for rows, name in [(score_rows(), "ngram-regression"), (judgment_rows(6, 6), "factor")]:
        out, _ = command("train", write(tmp_path / "data.csv", rows), "--out", tmp_path / "model")
        assert f"Trained {name} " in out


def test_new_assertions_are_judged_from_judgments_and_an_items_file(tmp_path):
    rows = judgment_rows()
    items = write(tmp_path / "items.csv", [{"id": row["item"], "text": row.pop("text")} for row in rows])
    judgments, options = write(tmp_path / "judgments.csv", rows), ["--model", "similar-assertions"]
    command("train", judgments, "--items", items, *options, "--out", tmp_path / "model")
    new = write(tmp_path / "new.csv", [{"text": "football weather"}, {"text": "absurd and wasteful"}])
    small_talk, hostile = parsed(command("predict", tmp_path / "model", new)[0])
    assert float(small_talk["predicted"]) > 0.5 > float(hostile["predicted"])
    with pytest.raises(Refusal, match="The item '0-0' is not in"):
        command("evaluate", judgments, "--items", write(items, [{"id": "x", "text": "y"}]), *options)


def test_specific_targets_get_columns_of_their_own(tmp_path):
    data = write(tmp_path / "data.csv", specific_rows())
    command("train", data, "--specific", "safety,parking", "--out", tmp_path / "model")
    new = write(tmp_path / "new.csv", [{"text": "money splendid"}])
    (row,) = parsed(command("predict", tmp_path / "model", new)[0])
    assert (row["predicted"], row["predicted_safety"], row["predicted_parking"]) == (
        "favor",
        "favor",
        "against",
    )


def test_self_training_lists_what_the_model_labelled(gold, tmp_path):
    pool = write(tmp_path / "pool.csv", stance_rows(30, seed=1))
    options = ["--unlabelled", pool, "--threshold", 0.5, "--cap", 4]
    out, _ = command("train", gold, *options, "--out", tmp_path / "model")
    assert "12 model-labelled rows" in out
    listing = tmp_path / "model" / "model-labelled.csv"
    assert {row["source"] for row in parsed(listing.read_text())} == {"model-labelled"}
    command("train", gold, "--out", tmp_path / "model")
    assert not listing.exists()


def test_evaluate_prints_every_part(gold, tmp_path):
    lexicon = tmp_path / "rude.tsv"
    lexicon.write_text("id\tpos\tcategory\tstereotype\tlemma\tlevel\nEN1\ta\tcds\tno\tabsurd\tinclusive\n")
    options = ["--folds", 2, "--ablation", "--learning-curve", "--cross-target", "--compare", "majority"]
    options += ["--lexicon", lexicon, "--reference", gold, "--features", "words"]
    text, _ = command("evaluate", gold, *options)
    for heading in [
        "F_avg",
        "Baseline (majority)",
        "Without",
        "more labels",
        "Trained on",
        "Oracle",
        "Tokens",
    ]:
        assert heading.lower() in text.lower()
    result = json.loads(command("evaluate", gold, "--test", gold, "--lexicon", lexicon, "--json")[0])
    assert result["profile"]["against"]["lexicon_hits"]["rude: cds"] > 0
    assert any("same text as a training row" in warning for warning in result["warnings"])


def test_the_commands_need_no_database_and_fail_without_a_traceback(model, gold, tmp_path):
    def standpoint(*arguments):
        environment = os.environ | {"STANDPOINT_DATA": str(tmp_path / "data")}
        return subprocess.run(
            [sys.executable, MANAGE, *arguments], capture_output=True, text=True, env=environment
        )

    assert len(parsed(standpoint("predict", model, gold).stdout)) == 61
    failed = standpoint("predict", tmp_path, gold)
    assert (failed.returncode, failed.stdout) == (1, "")
    assert "holds no trained model" in failed.stderr
    assert "Traceback" not in failed.stderr
    assert not list(tmp_path.glob("data/*"))


def test_a_reader_that_stops_early_causes_no_traceback(model, gold, tmp_path):
    with subprocess.Popen(
        [sys.executable, MANAGE, "predict", model, gold],
        stdout=subprocess.PIPE,
        stderr=subprocess.PIPE,
        env=os.environ | {"STANDPOINT_DATA": str(tmp_path / "data")},
    ) as process:
        process.stdout.close()
        assert process.stderr.read() == b""
