"""Predictions that were made elsewhere are a model's, whatever file they come in."""

import csv
import io
import json

import pandas as pd
import pytest
from django.conf import settings

from agreement.models import Labeller
from studies.models import Job, Participant
from studies.tables import pieces, read_table, reading
from tests.agreement.estimates.made import SIZE, estimates, label, launch, truth
from tests.support.clients import ok, refusal
from tests.support.in_process import run_queued_jobs


@pytest.fixture
def round(api):
    return api.launch(items=[{"id": f"00{n}", "text": f"Post {n}"} for n in range(6)])


def upload(round, content, file="gpt-5.csv", **options):
    content = content.encode() if isinstance(content, str) else content
    parts = {"files": {"file": (file, content)}, "data": {"options": json.dumps(options)}}
    return round.researcher.wait(round.researcher.post(round.path + "predictions/", **parts))


def stored(round, labeller):
    text = round.researcher.get(f"studies/{round.study}/labellers/{labeller['id']}/labels.csv").text
    return {row["item"]: (row["label"], row["confidence"]) for row in csv.DictReader(io.StringIO(text))}


def test_a_file_as_a_spreadsheet_saves_it(round):
    rows = (
        "Run 3\n\nID;Prediction;Confidence\n002;Against.;0,8\n000; FAVOR ;95%\n001;;\n000;favor;1\n9;none;1\n"
    )
    result = upload(round, rows.encode("utf-16"))["result"]
    [labeller] = result["labellers"]
    assert (labeller["name"], stored(round, labeller)) == (
        "gpt-5",
        {"000": ("favor", "0.95"), "002": ("against", "0.8")},
    )
    for words in (
        "no item of the study were left out: 1",
        "unanswered: 1",
        "repeat an earlier",
        "does not list: 3",
    ):
        assert words in " ".join(result["warnings"])
    assert not Participant.objects.exists()


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ("item,label\n0,favor\n1,none\n", "The file has '0', '1', and the study '000', '001', '002'"),
        (
            "item,label\n000,favor\n001,neutral\n",
            "does not have: 'neutral', in 1 of 2 rows (first at gpt-5.csv, row 3)",
        ),
        ("item,label\n000,favor\n000,none\n", "row 3: '000' is listed again, with another label"),
        ("item,model,label\n000,a,favor\n000,b,\n", "no label from 'b'"),
        ("item,text\n000,favor\n", "needs a column 'label'"),
        ("item,label\n", "no rows"),
    ],
)
def test_a_refused_file_leaves_nothing(round, content, cause, django_capture_on_commit_callbacks):
    with django_capture_on_commit_callbacks(execute=True):
        assert cause in upload(round, content)["error"]
    file = Job.objects.get(task="import_predictions").arguments["file"]
    assert not Labeller.objects.exists() and not (settings.DATA_DIR / "predictions" / file).exists()


def test_other_words_are_renamed_or_count_as_unanswered_on_request(round):
    rows = "item,model,label,confidence\n000,a,Neutral,7\n001,a,I cannot say,1\n001,b,favor,1\n"
    result = upload(round, rows, rename={"neutral": "none"}, skip_unknown=True)["result"]
    assert [stored(round, one) for one in result["labellers"]] == [
        {"000": ("none", "")},
        {"001": ("favor", "")},
    ]
    assert "confidences were left out" in " ".join(result["warnings"])


def test_a_name_is_added_to_only_on_request_and_a_job_may_run_twice(round):
    upload(round, "item,label\n000,favor\n")
    Job.objects.filter(task="import_predictions").update(state="queued")
    run_queued_jobs()
    assert Job.objects.get(task="import_predictions").state == "done"
    assert "already" in upload(round, "item,label\n001,none\n")["error"]
    [labeller] = upload(round, "item,label\n001,none\n", add=True)["result"]["labellers"]
    assert list(stored(round, labeller)) == ["000", "001"]


def test_scores_and_sets(api):
    questions = [
        {"key": "tone", "type": "scale", "min": 1, "max": 5, "text": "Tone?"},
        {"key": "frames", "type": "multiple", "options": ["cost", "safety"], "min": 0, "text": "Frames?"},
    ]
    round = api.launch(items=[{"id": key, "text": key} for key in "abc"], settings={"questions": questions})
    [scores] = upload(round, "id;score\na;2,5\nb;4\n", question="tone")["result"]["labellers"]
    [sets] = upload(round, "id,label\na,Safety|cost\nb,[]\nc,['cost']\n", question="frames")["result"][
        "labellers"
    ]
    assert [one for one, _ in stored(round, scores).values()] == ["2.5", "4.0"]
    assert [json.loads(one) for one, _ in stored(round, sets).values()] == [["cost", "safety"], [], ["cost"]]


def test_the_labeller_has_corrected_shares_or_the_reason_for_none(api, signed_in):
    round = launch(api, sample={"size": 60})
    rows = "".join(f"t{n},{truth(n) if n % 4 else 'favor'}\n" for n in range(SIZE))
    [labeller] = upload(round, f"item,label\n{rows}")["result"]["labellers"]
    path = f"studies/{round.study}/labellers/{labeller['id']}/"
    assert "random sample" in ok(api.get(path))["corrected"]["reason"]
    label(round)
    shares = ok(api.get(path))["corrected"]["shares"]
    assert shares == estimates(round)["shares"] and shares["against"]["model_alone"]["value"] < 0.4
    client = signed_in("vic", viewer=round.study)
    assert ">Corrected<" in client.get(f"/{round.path}labellers/").text
    assert "Post 50<" in client.get(f"/{path}?page=2").text
    assert api.delete(path).status_code == 204
    refusal(api.get(path), 404)


FRAME = pd.DataFrame({"item": [f"i{n}" for n in range(90)], "label": ["dafür, ganz", "a\nb", "x"] * 30})
SAVED = {
    "a.csv": ("Title\n\n" + FRAME.to_csv(sep=";", index=False)).encode(),
    "b.csv": FRAME.to_csv(index=False).encode("utf-16"),
    "c.jsonl": FRAME.to_json(orient="records", lines=True).encode(),
    "d.json": FRAME.to_json(orient="records").encode(),
    "e.parquet": FRAME.to_parquet(),
}


@pytest.mark.parametrize("name", SAVED)
def test_the_pieces_of_a_large_file_are_its_rows(name, tmp_path, monkeypatch):
    for limit, value in {"WHOLE_BYTES": 10, "ROWS": 40, "CHUNK": 100}.items():
        monkeypatch.setattr(pieces, limit, value)
    (path := tmp_path / name).write_bytes(SAVED[name])
    found, whole = list(pieces.read_pieces(path, name, ["item"])), read_table(path, expect=["item"])
    assert [row for one in found for row in one.rows()] == list(whole.rows()) == FRAME.to_dict("records")
    assert [number for one in found for number in one.numbers] == list(whole.numbers)
    monkeypatch.setattr(reading, "IN_MEMORY_BYTES", 10)
    streamed = read_table(path, expect=["item"])
    assert vars(streamed) == vars(whole)
    assert len(found) == (1 if name == "d.json" else 3)


def test_the_only_column_left_holds_the_labels(round):
    [labeller] = upload(round, "id,text,gpt_stance,confidence\n000,Post 0,favor,0.9\n")["result"]["labellers"]
    assert stored(round, labeller) == {"000": ("favor", "0.9")}
