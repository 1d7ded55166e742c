"""What annotation tools export: the real files in `tools/`, and forms written after the tools' source code."""

import json
from pathlib import Path

import pytest

from studies.errors import Refusal
from studies.judgments import Layout, Span, Unclear, read_judgments
from studies.tables.writing import csv_lines
from tests.studies.judgments.samples import TEXT, choice, jsonl, task, triples, warned, zipped

TOOLS = Path(__file__).parent / "tools"
STANCES = [["against", "against"], ["favor", "favor"], ["favor", "none"], ["none", "none"]]
MARKED = {
    (6, "cars", "cars", "against"),
    (0, "Parking costs", "parking", "against"),
    (25, "More of them", "lanes", "favor"),
}
CARS = Span(6, 10, "cars", "parking", "against")
POTATO = [f"potato/annotations.{ending}" for ending in ("csv", "tsv", "jsonl")] + ["potato/annotation_output"]
CHOICES = [f"label_studio/choices.{ending}" for ending in ("json", "min.json", "csv", "tsv")]
LABELS = [f"doccano/labels.{form}.zip" for form in ("all", "confirmed", "csv", "json")]
SPANS = [f"label_studio/spans.{ending}" for ending in ("json", "min.json", "csv")]
SPANS += ["doccano/spans.all.zip", "doccano/spans.confirmed.zip"]


def by_item(result, labels):
    pairs = list(zip(result.items, labels, strict=True))
    return sorted(sorted(label for other, label in pairs if other == item) for item in set(result.items))


def table(*rows):
    return "".join(csv_lines(rows[0], rows[1:]))


@pytest.mark.parametrize("name", CHOICES + LABELS + POTATO)
def test_real_labels(name):
    result = read_judgments(TOOLS / name)
    assert (by_item(result, result.labels), len(set(result.annotators))) == (STANCES, 2)
    if name not in POTATO:
        assert sorted(result.item_columns["split"].values()) == ["test", "train", "train", "train"]
    if name not in LABELS:
        assert result.questions.keys() == {"frames", "strength"}
        assert ["cost + safety"] * 2 in by_item(result, result.questions["frames"])
        layout = result.layout.with_roles(result.mapping | {"label": ["strength"]})
        other = read_judgments(TOOLS / name, layout=layout)
        assert by_item(other, other.labels) == [["1", "1"], ["3", "3"], ["4", "4"], ["4", "5"]]


@pytest.mark.parametrize("name", SPANS + POTATO)
def test_real_spans(name):
    result = read_judgments(TOOLS / name)
    found = [(one.start, " ".join(one.quote.split()), *one[3:]) for spans in result.spans for one in spans]
    assert (len(result), len(found), set(found)) == (8, 6, MARKED)
    assert any(result.labels) == (name in POTATO)


@pytest.mark.parametrize("name", CHOICES + LABELS + SPANS + POTATO)
def test_the_layout_and_the_mapping_give_the_same_again(name):
    result = read_judgments(TOOLS / name)
    for layout in (result.layout, result.layout.with_roles(result.mapping)):
        again = read_judgments(TOOLS / name, layout=layout)
        assert (triples(again), again.spans, again.questions) == (
            triples(result),
            result.spans,
            result.questions,
        )


FLAT = ["agreement", "annotation_id", "annotator", "id", "label", "lead_time", "side", "text"]


def test_label_studio_tells_answers_from_the_data_and_from_its_agreement(read):
    rows = [[50.0, n, n % 2, n // 2, "gold", 1.5, "ab"[n % 2], f"A text {n // 2}"] for n in range(4)]
    result = read(table(FLAT, *rows))
    assert (result.labels, result.questions, result.item_columns["label"]["0"]) == (list("abab"), {}, "gold")


def test_label_studio_asks_where_the_annotators_never_differ(read):
    rows = [[100, n, n % 2, n // 2, "xy"[n // 2], 1.5, "ab"[n // 2], f"A text {n // 2}"] for n in range(4)]
    with pytest.raises(Unclear, match="'label', 'side'") as question:
        read(table(FLAT, *rows))
    assert read(table(FLAT, *rows), layout=question.value.readings[1].layout).labels == list("aabb")


def test_projects_of_their_own_are_joined_by_text_and_asked_about(read):
    def project(first, *labels):
        tasks = [
            task([choice("stance", label)], text=f"Text {n}") | {"id": first + n}
            for n, label in enumerate(labels)
        ]
        return json.dumps(tasks)

    files = zipped({"ann.json": project(1, "a", "b"), "bo.json": project(7, "a", "c")})
    with pytest.raises(Unclear, match="same items by the annotator '1'") as question:
        read(files, "both.zip")
    result = read(files, "both.zip", layout=question.value.readings[0].layout)
    assert triples(result) == [("1", "ann", "a"), ("1", "bo", "a"), ("2", "ann", "b"), ("2", "bo", "c")]


def test_an_export_beside_other_judgments_is_asked_about(read):
    files = {"a.json": json.dumps([task([choice("stance", "x")])]), "notes.csv": "word,meaning\nx,y\n"}
    assert warned(read(zipped(files), "a.zip"), "no judgments were recognised in 'notes.csv'")
    with pytest.raises(Unclear, match="different formats"):
        read(zipped(files | {"b.csv": "item,annotator,label\n1,bo,x\n"}), "a.zip")


def test_potato_1_as_a_table(read):
    head = ["user", "instance_id", "displayed_text", "ease:::scale_1", "ease:::scale_2", "fit:::slider"]
    head += ["view:::cost", "view:::safety", "span_annotation:::parking:against"]
    marked = str([{"start": 6, "end": 10, "span": "cars", "annotation": "parking:against"}])
    rows = (
        ["ann", "t", TEXT, "", "2.0", "40", "Low", "High", marked],
        ["bo", "t", TEXT, "1.0", "", "70", "High", "High", "[]"],
    )
    result = read(table(head, *rows))
    assert (result.labels, result.spans) == (["2", "1"], [[CARS], []])
    assert result.questions == {
        "fit": ["40", "70"],
        "view.cost": ["Low", "High"],
        "view.safety": ["High"] * 2,
    }


def test_potato_1_as_a_folder(read):
    def work(label):
        record = {"id": "t", "displayed_text": TEXT, "label_annotations": {"stance": {label: "true"}}}
        return jsonl(record | {"span_annotations": []})

    files = {f"out/{who}/annotated_instances.jsonl": work(label) for who, label in ("ax", "by")}
    result = read(zipped(files | {"out/a/annotation_order.txt": "t\n"}), "out.zip")
    assert triples(result) == [("t", "a", "x"), ("t", "b", "y")]


ARGILLA = {
    "id": "p1",
    "status": "completed",
    "post": TEXT,
    "stance.suggestion": "none",
    **{
        f"{question}.responses{part}": cells
        for question, given in {
            "topics": [["b", "a"], ["a"], ["a"], ["b"]],
            "stance": ["favor", "against", "none", "none"],
            "marks": [[{"label": "parking:against", "start": 6, "end": 10}], [], [], []],
        }.items()
        for part, cells in {
            "": given,
            ".users": ["ann", "bo", "cy", "di"],
            ".status": ["submitted", "submitted", "draft", "discarded"],
        }.items()
    },
}


@pytest.mark.parametrize("form", ["jsonl", "by column", "csv"])
def test_argilla_flattened(read, form):
    records = [ARGILLA, dict.fromkeys(ARGILLA) | {"id": "p2", "post": "Not judged yet"}]
    content, name = {
        "jsonl": (jsonl(*records), "a.jsonl"),
        "by column": (json.dumps({key: [one[key] for one in records] for key in ARGILLA}), "a.json"),
        "csv": (table(list(ARGILLA), list(map(str, ARGILLA.values()))), "a.csv"),
    }[form]
    result = read(content, name)
    assert triples(result) == [("p1", "ann", "favor"), ("p1", "bo", "against")]
    assert (result.spans, result.questions) == ([[CARS], []], {"topics": ["a + b", "a"]})
    assert warned(result, "Draft responses") and warned(result, "Discarded responses")
    assert read(content, name, layout=Layout(keep_all=True)).annotators == ["ann", "bo", "cy"]


def test_argilla_nested(read):
    responses = {"ease": [{"value": 4, "user_id": "ann"}, {"value": 2, "user_id": "bo"}]}
    record = {"id": "p1", "fields": {"prompt": TEXT}, "metadata": {"split": "test"}, "responses": responses}
    result = read([record | {"suggestions": {"ease": {"value": 1}}, "status": "completed"}], "records.json")
    assert triples(result) == [("p1", "ann", "4"), ("p1", "bo", "2")]
    assert result.item_columns == {"text": {"p1": TEXT}, "split": {"p1": "test"}}
    assert warned(result, "do not say which responses are drafts")


SAID = {"p1": {"Ann": "x", "Bo": "y"}, "p2": {"Ann": "y", "Bo": "y"}, "p3": {"Ann": "x", "Bo": "x"}}
LONG = [
    {"item": item, "annotator": who, "label": label} for item in SAID for who, label in SAID[item].items()
]
COLUMNS = {key: [row[key] for row in LONG] for key in LONG[0]}
DOCUMENTS = {
    "by id": SAID,
    "objects": {item: {"text": item, "annotations": said} for item, said in SAID.items()},
    "commas": {item: {"annotators": "Ann,Bo", "annotations": ",".join(SAID[item].values())} for item in SAID},
    "lists": [{"id": item, "annotators": ["Ann", "Bo"], "labels": [*SAID[item].values()]} for item in SAID],
    "records": [
        {"id": item, "annotations": [{"worker": who, "label": label} for who, label in SAID[item].items()]}
        for item in SAID
    ],
    "records by id": {
        item: [{"coder": who, "label": label} for who, label in SAID[item].items()] for item in SAID
    },
    "wrapped": {"version": 2, "data": LONG},
    "pandas columns": {key: dict(enumerate(cells)) for key, cells in COLUMNS.items()},
    "pandas wide": {"id": dict(enumerate(SAID))}
    | {who: {n: SAID[item][who] for n, item in enumerate(SAID)} for who in ("Ann", "Bo")},
    "pandas index": dict(enumerate(LONG)),
    "pandas split": {
        "columns": ["Ann", "Bo"],
        "index": [*SAID],
        "data": [[*one.values()] for one in SAID.values()],
    },
    "pandas table": {"schema": {"fields": []}, "data": LONG},
    "lists by column": COLUMNS,
    "rows": [[*COLUMNS], *([*row.values()] for row in LONG)],
}


@pytest.mark.parametrize("indent", [None, 1])
@pytest.mark.parametrize("form", DOCUMENTS)
def test_json_in_any_of_its_forms(read, form, indent):
    result = read(json.dumps(DOCUMENTS[form], indent=indent), "file.json")
    assert triples(result) == [tuple(row.values()) for row in LONG]


def test_json_keyed_by_annotator_is_asked_about(read):
    said = {who: {f"p{n}": "xyz"[n % 3] for n in range(20)} for who in ("Ann", "Bo", "Cy")}
    with pytest.raises(Unclear) as question:
        read(json.dumps(said), "file.json")
    assert question.value.readings[0].counts == {"judgments": 60, "items": 20, "annotators": 3}


def test_lists_that_do_not_match_are_refused(read):
    rows = [{"annotators": "a,b", "annotations": cell} for cell in ("x,y", "x,x", "x")]
    with pytest.raises(Refusal, match="record 3 lists 2 annotators, but 1"):
        read(rows, "file.json")


@pytest.mark.parametrize(
    "content",
    [
        "instance_id,user_id,label\n1,a,x\n1,b,y\n",
        "id,annotation_id,annotator,item,label\n1,1,a,p,x\n2,2,b,p,y\n",
        "Timestamp,annotator,item,label\n2025/03/01 10:00:00 AM GMT+1,a,p,x\n2025/03/01 10:01:00 AM GMT+1,b,p,y\n",
        "created,text,Ann,Bo\n2025-03-01 10:00:00,Some text,x,x\n2025-03-01 10:01:00,More text,y,x\n",
        "Timestamp,Coder 1,Coder 2\n2025-03-01 10:00:00,x,y\n",
        "StartDate,EndDate,ResponseId,annotator,item,label\n1,2,R_1,a,p,x\n1,2,R_1,a,q,y\n",
    ],
)
def test_a_plain_table_is_no_export(read, content):
    assert read(content).format in ("long table", "one column per annotator")
