"""Each format is read by its real consumer where a package exists, and by Standpoint's own readers."""

import io
import json
import tempfile
import zipfile
from pathlib import Path

import openpyxl
import pytest
from hypothesis import HealthCheck, example, given, settings
from hypothesis import strategies as st
from pyarrow import parquet

from studies.judgments import read_judgments
from studies.tables import parse_table
from tests.gold.made import release, span, vote
from tests.support.clients import refusal

F, A = "favor", "against"
AWKWARD = {
    "007": "🙂 ban cars\r\nnow  please",
    "NA": "NA",
    "1234567890123456789": '=SUM(A1) "cars"\t;\u2028',
    "a/b, c": "אני נגד cars \x1b",
}
ids = st.sampled_from([*AWKWARD, "1.0", "None", "-1", 'x"y', "🙂", "..", "a\nb"])
texts = st.text('ab 🙂\r\n\t",;=\\é\u2028\x0b', max_size=12).map(lambda text: text + "🙂x")
corpora = st.dictionaries(ids, texts, min_size=4, max_size=5)


def round_trip(test):
    few = settings(max_examples=3, suppress_health_check=list(HealthCheck))
    return few(example(corpus=AWKWARD)(given(corpus=corpora)(test)))


def launch(api, kind, corpus, **round):
    lines = "".join(json.dumps({"id": key, "text": text}) + "\n" for key, text in corpus.items())
    study = api.create({"slug": "main", "kind": kind, **round})
    api.result(api.upload(study, lines.encode(), "items.jsonl"))
    return api.open(study, "main")


def read_back(made, name, **options):
    with tempfile.TemporaryDirectory() as folder:
        (path := Path(folder) / name).write_bytes(made.file(name))
        return read_judgments(path, **options)


def triples(judgments):
    return set(zip(judgments.items, judgments.annotators, judgments.labels, strict=True))


@pytest.fixture
def made(api):
    round = launch(api, "spans", AWKWARD, settings={"targets": ["parking"]})

    def mark(assignment):
        text = assignment["items"][0]["text"]
        return {"stance": A, "spans": [span(text, "cars")] if "cars" in text else []}

    vote(round, mark, mark)
    return release(round, splits={"validation": 0, "test": 0.5}, license="cc-by-4.0", creator="A lab")


def unpacked(made, name, folder):
    zipfile.ZipFile(io.BytesIO(made.file(name))).extractall(folder)
    return folder


@round_trip
def test_labels_come_back_from_csv_jsonl_and_semeval(api, corpus):
    round = launch(api, "stance", corpus, settings={"target": "Bike lanes"})
    labels = [(F, A, "none")[n % 3] for n in range(len(corpus))]
    people = vote(round, labels, labels)
    made = release(round)
    given = {
        (item, one.pseudonym, label) for one in people for item, label in zip(corpus, labels, strict=True)
    }
    for ending in ("csv", "jsonl", "xlsx"):
        assert triples(read_back(made, f"main.judgments.{ending}")) == given
    for name in ("main.csv", "main.jsonl", "main.semeval.tsv"):
        gold = read_back(made, name)
        assert (gold.items, gold.labels, gold.item_columns["text"]) == (list(corpus), labels, corpus), name
    table = parquet.read_table(io.BytesIO(made.file("main.parquet"))).to_pydict()
    assert dict(zip(table["item"], table["text"], strict=True)) == corpus and set(table["votes"]) == {2}


@round_trip
def test_spans_come_back_from_inception(api, corpus):
    round = launch(api, "spans", corpus, settings={"targets": ["parking"]})
    marks = {key: span(text, text[-1]) for key, text in corpus.items()}
    people = vote(round, *[lambda one: {"stance": F, "spans": [marks[one["items"][0]["id"]]]}] * 2)
    made = release(round)
    for name, annotators in (
        ("inception", ["gold"]),
        ("judgments.inception", [one.pseudonym for one in people]),
    ):
        found = read_back(made, f"main.{name}.zip")
        assert triples(found) == {(item, annotator, F) for item in corpus for annotator in annotators}
        assert found.item_columns["text"] == corpus
        assert [[one._asdict() for one in spans] for spans in found.spans] == [
            [marks[key]] for key in found.items
        ]


@round_trip
def test_best_and_worst_come_back_from_the_nrc_files(api, corpus):
    round = launch(api, "bws", corpus, settings={"tuple_size": 3, "tuples_per_item": 1})

    def choose(assignment):
        shown = sorted(item["id"] for item in assignment["items"])
        return {"best": shown[0], "worst": shown[-1]}

    vote(round, choose)
    made = release(round)
    given = sorted(
        (sorted(one["items"]), one["value"]["best"], one["value"]["worst"]) for one in round.answers()
    )
    for name in ("main.nrc.csv", "main.judgments.csv"):
        found = read_back(made, name)
        assert sorted(zip(map(sorted, found.tuples), found.best, found.worst, strict=True)) == given
    assert made.file("main.nrc.csv").startswith(b"Item1,Item2,Item3,BestItem,WorstItem")
    if "a\nb" in corpus:
        assert "line break" in refusal(api.get(made.path + "main.tuples"), 409)
    else:
        assert sorted(map(sorted, read_back(made, "main.tuples").design)) == [one[0] for one in given]
        assert made.file("main.nrc-scores.tsv").decode().startswith(f"{min(corpus)}\t1.0\n")


@round_trip
def test_votes_come_back_from_the_matrix(api, corpus):
    round = launch(api, "agreement", corpus, settings={"allow_pass": True})
    vote(round, [{"agree": True}, {"agree": False}, {"agree": None}], [{"agree": False}] * 4)
    words = {True: "agree", False: "disagree", None: "pass"}
    given = {(one["items"][0], one["annotator"], words[one["value"]["agree"]]) for one in round.answers()}
    found = read_back(release(round), "main.matrix.csv", shape="agreement", columns={"items": list(corpus)})
    assert triples(found) == given


def test_semeval_is_unquoted_like_the_original(api):
    round = launch(api, "stance", {"10001": 'He said "no", twice #SemST'}, settings={"target": "Atheism"})
    vote(round, [A])
    expected = b'ID\tTarget\tTweet\tStance\r\n10001\tAtheism\tHe said "no", twice #SemST\tAGAINST\r\n'
    assert release(round).file("main.semeval.tsv") == expected


def test_a_workbook_holds_text_and_no_formula(made):
    content = made.file("main.xlsx")
    cells = [cell for row in openpyxl.load_workbook(io.BytesIO(content)).active for cell in row[:2]]
    assert {cell.data_type for cell in cells} == {"s"}
    assert parse_table(content, "main.xlsx").column("item") == list(AWKWARD)
    assert any(cell.value.startswith("=SUM(A1)") for cell in cells)


def test_cas_offsets_count_utf16_units(made):
    archive = zipfile.ZipFile(io.BytesIO(made.file("main.inception.zip")))
    structures = json.loads(archive.read("000001-gold/000001-007.json"))["%FEATURE_STRUCTURES"]
    assert [(one["begin"], one["end"]) for one in structures if "target" in one] == [(7, 11)]


def test_hugging_face_loads_the_folder(made, tmp_path, monkeypatch):
    monkeypatch.setenv("HF_HUB_OFFLINE", "1")
    monkeypatch.setenv("HF_HOME", str(tmp_path / "home"))
    import datasets

    folder = str(unpacked(made, "huggingface.zip", tmp_path / "dataset"))
    gold = datasets.load_dataset(folder)
    assert {name: len(rows) for name, rows in gold.items()} == {"train": 2, "test": 2}
    rows = {row["item"]: row for split in gold.values() for row in split}
    assert {key: row["text"] for key, row in rows.items()} == AWKWARD
    assert rows["007"]["spans"] == [span(AWKWARD["007"], "cars")]
    assert len(datasets.load_dataset(folder, "main.judgments", split="train")) == 8


def test_croissant_validates_and_loads(made, tmp_path):
    import mlcroissant

    path = unpacked(made, "croissant.zip", tmp_path) / "croissant.json"
    assert path.read_bytes() == made.file("croissant.json")
    required = (
        "name",
        "description",
        "license",
        "url",
        "creator",
        "datePublished",
        "distribution",
        "conformsTo",
    )
    assert all(map(json.loads(path.read_bytes()).get, required))
    dataset = mlcroissant.Dataset(path)
    assert not dataset.metadata.issues.warnings
    rows = {row["main/item"].decode(): row for row in dataset.records("main")}
    assert {key: row["main/text"].decode() for key, row in rows.items()} == AWKWARD
    assert [one["main/spans/start"] for one in rows["007"]["main/spans"]] == [6]
    assert len(list(dataset.records("main.judgments"))) == 8
