"""What other tools export."""

import contextlib
import json
import random
import subprocess
import sys

import cassis
import pytest

from studies.errors import Refusal, TooLarge
from studies.judgments import Layout, Span
from studies.tables import limits
from tests.studies.judgments.samples import (
    TEXT,
    batch,
    cas,
    choice,
    jsonl,
    region,
    task,
    triples,
    warned,
    zipped,
)
from tests.studies.tables.test_properties import damage

CARS = Span(6, 10, "cars", "parking", "against")
VOTES = "timestamp,comment-id,voter-id,vote\n1500000009,0,0,1\n1500000001,0,0,-1\n1500000002,1,0,0\n"
COMMENTS = 'comment-id,moderated,comment-body\n0,1,"Ban\ncars"\n1,-1,Spam\n2,0,Unseen\n'


def test_polis_keeps_the_latest_vote_and_leaves_out_what_was_rejected(read):
    result = read(
        zipped({"x/votes.csv": VOTES, "x/comments.csv": COMMENTS, "x/summary.csv": "a,b,c\nd"}), "x.zip"
    )
    assert (triples(result), result.item_ids) == ([("0", "0", "agree")], ["0", "2"])
    assert result.item_columns["text"] == {"0": "Ban\ncars", "2": "Unseen"}
    assert warned(result, "moderators rejected were left out")
    everything = read(
        zipped({"votes.csv": VOTES, "comments.csv": COMMENTS}), "x.zip", layout=Layout(keep_all=True)
    )
    assert triples(everything) == [("0", "0", "agree"), ("1", "0", "pass")]
    assert warned(read(VOTES), "are still counted")


def test_the_polis_matrix_loses_rejected_comments_too(read):
    matrix = "participant,group-id,n-votes,0,1\n0,,2,1,0\n"
    result = read(zipped({"participants-votes.csv": matrix, "comments.csv": COMMENTS}), "x.zip")
    assert (triples(result), result.item_ids) == ([("0", "0", "agree")], ["0", "2"])


def test_semeval(read):
    content = (
        'ID\tTarget\tTweet\tStance\r\n1\tTax\t"Olé\tFAVOR\r\n2\tTax\tso"\tNONE\r\n3\tTax\tc\tUNKNOWN\r\n'
    )
    result = read(content.encode("cp1252"), "train.txt")
    assert (result.format, triples(result)) == ("SemEval", [("1", "gold", "favor"), ("2", "gold", "none")])
    assert result.item_columns["text"] == {"1": '"Olé', "2": 'so"', "3": "c"}


@pytest.mark.parametrize(
    ("columns", "cells"),
    [
        (["Answer.stance"], ["favor"]),
        (["Answer.stance.label"], ["favor"]),
        (["Answer.stance.against", "Answer.stance.favor"], ["false", "true"]),
        (["Answer.taskAnswers"], ['[{"stance": {"against": false, "favor": true}}]']),
        (["Answer.taskAnswers"], ['[{"comment": "Fun", "stance": {"label": "favor"}}]']),
    ],
)
def test_mturk(read, columns, cells):
    rows = [["H1", who, state, TEXT, *cells] for who, state in (("W1", "Approved"), ("W2", "Rejected"))]
    result = read(batch(["Input.tweet", *columns], *rows))
    assert (triples(result), result.times) == ([("H1", "W1", "favor")], [1578312000])
    assert result.item_columns["text"] == {"H1": TEXT}
    assert warned(result, "Rejected assignments")


def test_mturk_with_several_items_in_a_hit(read):
    columns = ["Input.id_1", "Input.id_2", "Answer.q1", "Answer.q2"]
    result = read(batch(columns, ["H1", "W1", "Submitted", "007", "7", "x", "y"]))
    assert triples(result) == [("007", "W1", "x"), ("7", "W1", "y")]


def test_mturk_best_worst(read):
    columns = ["Input.item1", "Input.item2", "Answer.best", "Answer.worst"]
    result = read(batch(columns, ["H1", "W1", "Approved", "a", "b", "b", "a"]))
    assert (result.annotators, result.tuples, result.best) == (["W1"], [("a", "b")], ["b"])


def test_label_studio_choices(read):
    export = task([choice("irony", "no"), choice("stance", "favor")], [choice("stance", "none")], [])
    export["annotations"][1]["completed_by"] = {"id": 2, "email": "bo@example.org"}
    export["annotations"][2]["was_cancelled"] = True
    result = read([export], "project.json")
    assert triples(result) == [
        (str(export["id"]), "1", "favor"),
        (str(export["id"]), "bo@example.org", "none"),
    ]
    assert result.questions == {"irony": ["no", ""]}
    assert warned(result, "Skipped annotations")
    assert read([export], "project.json", columns={"label": "irony"}).labels == ["no"]


@pytest.mark.parametrize(
    ("text", "start", "expected"), [(TEXT, 6, 6), (TEXT, 7, 6), ("a\r\n\r\ncars", 3, 5), ("🙂\r\ncars", 3, 3)]
)
def test_label_studio_offsets_are_settled_by_the_quote(read, text, start, expected):
    result = read(
        [task([region(start, start + 4, "cars", "parking:against")], [], text=text)], "project.json"
    )
    assert result.spans == [[CARS._replace(start=expected, end=expected + 4)], []]


def test_label_studio_joins_a_region_and_its_choice(read):
    results = [choice("side", "Against", start=6, end=10), region(6, 10, "cars", "parking", "safety")]
    assert read([task(results)], "project.json").spans == [[CARS, CARS._replace(target="safety")]]


def test_doccano_has_a_file_for_each_annotator(read):
    files = {f"{who}.jsonl": jsonl({"id": 1, "text": TEXT, "label": [label]}) for who, label in ("ax", "by")}
    assert triples(read(zipped(files), "export.zip")) == [("1", "a", "x"), ("1", "b", "y")]


@pytest.mark.parametrize(
    "spans",
    [
        {"label": [[7, 11, "parking:against"]]},
        {"entities": [{"id": 1, "label": "parking:against", "start_offset": 7, "end_offset": 11}]},
    ],
)
def test_doccano_counts_utf16(read, spans):
    assert read(jsonl({"id": 1, "text": TEXT} | spans), "ann.jsonl").spans == [[CARS]]


def test_inception_document(read):
    xmi = zipped({"t1.xmi": cas().to_xmi(), "TypeSystem.xml": cas().typesystem.to_xml()})
    assert 'begin="7"' in cas().to_xmi()
    for result in (read(xmi, "t1.zip"), read(cas().to_json(), "t1.json")):
        assert (result.items, result.labels, result.spans) == (["t1"], ["favor"], [[CARS]])
        assert result.item_columns["text"] == {"t1": TEXT}


def test_inception_project(read):
    def packed(who, stance):
        return zipped({f"{who}.xmi": cas(stance).to_xmi(), "TypeSystem.xml": cas().typesystem.to_xml()})

    people = {"ann": "against", "bo.b": "favor", "INITIAL_CAS": "none"}
    files = {f"annotation/t1.txt/{who}.zip": packed(who, stance) for who, stance in people.items()}
    result = read(zipped(files | {"curation/t1.txt/CURATION_USER.zip": packed("c", "none")}), "project.zip")
    assert (result.items, result.annotators) == (["t1.txt"] * 2, ["ann", "bo.b"])
    assert result.spans == [[CARS], [CARS._replace(stance="favor")]]


def test_inception_names_the_annotator_inside_the_archive(read):
    types = {"TypeSystem.xml": cas().typesystem.to_xml()}
    files = {
        f"annotation/t{n}.txt/webanno{n}{len(who)}export.zip": zipped({f"{who}.xmi": cas().to_xmi()} | types)
        for n in (1, 2)
        for who in ("ann", "bo")
    }
    assert sorted(read(zipped(files), "project.zip").annotators) == ["ann", "ann", "bo", "bo"]


def built_in(layer, **features):
    document = cassis.Cas(cassis.TypeSystem(), sofa_string=TEXT)
    for name, values in (
        (layer, features),
        ("DocumentMetaData", {"documentTitle": "t 1", "documentId": "t%201"}),
    ):
        folder = "metadata" if name == "DocumentMetaData" else "ner"
        kind = document.typesystem.create_type(f"de.tudarmstadt.ukp.dkpro.core.api.{folder}.type.{name}")
        for feature in values:
            document.typesystem.create_feature(kind, feature, "uima.cas.String")
        document.add(kind(begin=6, end=10, **values))
    return document.to_json()


def test_inception_reads_built_in_spans_and_decodes_the_id(read):
    files = {f"{who}/t.json": built_in("NamedEntity", value="parking:against") for who in ("ann", "bo")}
    result = read(zipped(files), "both.zip")
    assert (result.items, result.annotators, result.spans) == (["t 1"] * 2, ["ann", "bo"], [[CARS]] * 2)
    with pytest.raises(Refusal, match=r"no annotations .* 'Lemma' are not read"):
        read(built_in("Lemma", value="car"), "t.json", shape="spans")


@pytest.mark.parametrize(
    ("start", "end", "quote"), [(0, 9, "ban cars"), (0, 8, "ban cars"), (0, 9, "ban  cars")]
)
def test_label_studio_quotes_may_have_their_spaces_collapsed(read, start, end, quote):
    result = read([task([region(start, end, quote, "cars")], text="ban  cars now")], "project.json")
    assert result.spans == [[Span(0, 9, "ban  cars", "cars", "")]]


def answer(value, items=("007",), **more):
    return {"assignment": 1, "annotator": "p1", "items": items, "value": value} | more


def test_our_own_answers(read):
    result = read(jsonl(answer({"agree": False}), answer({"agree": True}, surplus=True)), "answers.jsonl")
    assert (result.shape, triples(result)) == ("agreement", [("007", "p1", "disagree")])
    result = read(jsonl(answer({"stance": "favor", "spans": [CARS._asdict()]})), "answers.jsonl")
    assert (result.labels, result.spans) == (["favor"], [[CARS]])
    result = read(jsonl(answer({"best": "b", "worst": "a"}, ["a", "b"])), "answers.jsonl")
    assert (result.tuples, result.best, result.worst) == ([("a", "b")], ["b"], ["a"])


def test_our_own_checks_and_repeats_are_no_judgments(read):
    work = answer({"agree": 4, "best": 1}, purpose="work")
    extras = answer({"agree": 1}, purpose="repeat"), answer({"agree": 2}, ["008"], purpose="check")
    assert triples(read(jsonl(work, *extras), "answers.jsonl")) == [("007", "p1", "4")]


def test_our_own_answers_keep_their_time_and_the_mark_of_simulation(read):
    record = answer({"stance": "none"}, simulated=True, answered="2020-01-06T12:00:00+00:00")
    result = read(jsonl(record), "answers.jsonl")
    assert (result.times, result.attributes) == ([1578312000], {"simulated": {"p1": "true"}})


REFUSED = {
    "holds no Polis votes": (COMMENTS, "comments.csv"),
    "row 5: a Polis vote is": (VOTES + "1500000002,1,1,2\n", "votes.csv"),
    "record 1: .* should read 'bikes'": ([task([region(6, 10, "bikes", "x")])], "project.json"),
    "record 1 is not laid out as a Label Studio task": ([task([{"value": {}}])], "project.json"),
    "line 1: the span from 1 to 4 does not fit": (jsonl({"text": TEXT, "label": [[1, 4, "x"]]}), "ann.jsonl"),
    "needs its TypeSystem.xml": (cas().to_xmi(), "t1.xmi"),
    "cannot be read as a UIMA CAS": (zipped({"a.xmi": "<x", "TypeSystem.xml": "<x"}), "t1.zip"),
    "Not mapping": (cas().to_json().replace('"begin": 7', '"begin": 1'), "t1.json"),
    "several files .* 'a.csv', 'b.csv'": (zipped({"a.csv": VOTES, "b.csv": VOTES}), "two.zip"),
    "holds no table": (zipped({}), "empty.zip"),
    "cut off": (zipped({"votes.csv": VOTES})[:-30], "cut.zip"),
}


@pytest.mark.parametrize("cause", REFUSED)
def test_refusals(read, cause):
    with pytest.raises(Refusal, match=cause):
        read(*REFUSED[cause])


def test_archives_inside_an_archive_share_its_limit(read, monkeypatch):
    monkeypatch.setattr(limits, "MAX_UNPACKED_BYTES", 1_000_000)
    inner = zipped({"a.xmi": " " * 600_000})
    with pytest.raises(TooLarge, match="holds more than"):
        read(zipped({"a.zip": inner, "b.zip": inner}), "project.zip")


def mistyped(value, chance):
    """The same JSON with some part left out or of another type."""
    if chance.random() < 0.06:
        return chance.choice([None, -1, 1.5, True, "", "x", [], {}, [[]], {"a": 1}])
    if isinstance(value, dict):
        return {key: mistyped(part, chance) for key, part in value.items() if chance.random() > 0.03}
    return [mistyped(part, chance) for part in value] if isinstance(value, list | tuple) else value


DOCUMENTS = {
    "Label Studio": [task([region(6, 10, "cars", "parking"), choice("stance", "favor")], [choice("a", "b")])],
    "doccano": [{"id": 1, "text": TEXT, "label": [[7, 11, "x"]]}, {"id": 2, "text": "b", "label": ["y"]}],
    "answers": [answer({"stance": "favor", "spans": [CARS._asdict()]}), answer({"agree": True})],
    "choices": [answer({"best": "a", "worst": "b"}, ["a", "b"])],
    "CAS": json.loads(cas().to_json()),
}
TABLES = {
    "Polis": VOTES,
    "MTurk": batch(["Input.text", "Answer.taskAnswers"], ["H", "W", "Approved", "t", '[{"a": {"b": true}}]']),
    "long": "item,annotator,question,label,target,time,x\na,p,q,1,t,2020-01-01,y\na,p,r,0,t,2020-01-01,z\n",
    "wide": "id,text,r1,r2,note\na,t,x,y,n\nb,u,x,,\n",
    "best–worst": "annotator,item1,item2,best,worst,topic\np,a,b,a,b,t\np,a,c,1,2,t\n",
}


@pytest.mark.parametrize("format", [*DOCUMENTS, *TABLES])
def test_a_damaged_export_is_read_consistently_or_refused(read, format):
    chance = random.Random(1)
    for _ in range(100):
        if format in TABLES:
            content, name = damage(TABLES[format].encode(), chance), "file.csv"
        else:
            content, name = json.dumps(mistyped(DOCUMENTS[format], chance)), "file.json"
        with contextlib.suppress(Refusal):
            result = read(
                content, name, shape=chance.choice([None, None, "labels", "agreement", "bws", "spans"])
            )
            lists = [result.annotators, result.labels, result.spans, result.best, result.times]
            assert {len(values) for values in lists + list(result.questions.values())} <= {0, len(result)}


def test_the_readers_start_without_heavy_libraries():
    code = "import sys, studies.judgments; print({'cassis', 'django', 'numpy'} & set(sys.modules))"
    assert subprocess.check_output([sys.executable, "-c", code], text=True).strip() == "set()"
