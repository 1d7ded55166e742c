"""Existing judgments as closed rounds."""

import json
from random import Random

import pytest

from agreement.analysis.files import Sources, analyze_file
from agreement.analysis.options import ReportOptions
from crowd.quality.actions import exclude_participant, reinstate_participant
from crowd.withdrawals.actions import withdraw_participant
from studies.jobs import cancel_job
from studies.jobs.staging import clear_staging
from studies.judgments import Layout
from studies.models import Answer, Job, Participant, Round, Study
from studies.uploads.judgments import importing
from tests.studies.judgments.samples import batch, cas, choice, jsonl, region, task, zipped
from tests.support.clients import as_csv, ok, refusal, some_items
from tests.support.invariants import assert_places_add_up


def long_table(labels, **further):
    rng = Random(1)
    return [
        {"item": f"i{item}", "annotator": who, "label": rng.choice(labels)}
        | {name: rng.choice(options) for name, options in further.items()}
        for item in range(12)
        for who in rng.sample("abcdef", 4)
    ]


def choices(named):
    rng = Random(2)
    tuples = [rng.sample([f"i{n}" for n in range(8)], 4) for _ in range(10)] * 4 + [["i1", "i1", "i2", "i3"]]
    return [
        ({"annotator": rng.choice("abc")} if named else {})
        | {f"item{n}": item for n, item in enumerate(shown, 1)}
        | {"best": rng.choice(shown), "worst": rng.choice(shown)}
        for shown in tuples
    ]


def label_studio():
    def said(stance, *spans):
        return [choice("stance", stance), *spans]

    cars, ban = region(6, 10, "cars", "parking:against"), region(2, 5, "ban", "safety:favor")
    tasks = [
        task(said("favor", cars), said(other, cars, ban | {"id": "s"})) for other in ("favor", "none") * 4
    ]
    return json.dumps([one | {"id": n} for n, one in enumerate(tasks)]).encode()


LABELS = long_table(["favor", "against", "none"])


@pytest.mark.parametrize(
    ("content", "kind", "level"),
    [
        (as_csv(long_table(["pro", "NA", "007"], sure=["yes", "no", ""])), "stance", "nominal"),
        (as_csv(long_table(["1", "2", "3", "4", "5"])), "rating", "ordinal"),
        (as_csv(long_table(["-1.5", "0", "2.25", "4"])), "rating", "interval"),
        (as_csv(long_table(["agree", "disagree", "pass"])), "agreement", "nominal"),
        (as_csv(choices(named=True)), "bws", "nominal"),
        (as_csv(choices(named=False)), "bws", "nominal"),
        (label_studio(), "spans", "nominal"),
    ],
    ids=["labels", "scale", "numbers", "votes", "choices", "unnamed choices", "spans"],
)
def test_the_round_reports_what_analyze_reports_and_is_released(desk, tmp_path, content, kind, level):
    desk.take([{"id": "other", "text": "An item of another round"}])
    upload = ok(desk.send(content, "pilot", layout={"missing": []}), 201)
    result = desk.api.result(desk.start(upload))
    layout = Layout.model_validate(ok(desk.api.get(f"{desk.path}uploads/{upload['id']}/layout.json")))
    assert (layout.level or "nominal") == level
    round = Round.objects.get(slug="pilot")
    assert (result["kind"], round.state) == (kind, "closed")
    assert_places_add_up()
    progress = ok(desk.api.get(f"{desk.path}rounds/pilot/"))["progress"]
    assert progress["answered"] == progress["needed"] == result["judgments"]

    (tmp_path / "pilot").write_bytes(content)
    report = desk.report()
    expected, _ = analyze_file(Sources(tmp_path / "pilot", layout), ReportOptions(seed=report["seed"]))
    expected = json.loads(json.dumps(expected))
    assert report["counts"] == expected["counts"]
    for name, figure in expected["measures"].items():
        assert report["measures"][name] == pytest.approx(figure, abs=1e-9), name
    assert [row["item"] for row in report["items"]] == [row["item"] for row in expected["items"]]
    for name in ("label", "mean", "agreement_score", "counting_score", "model_score"):
        ours, theirs = ([row.get(name) for row in one["items"]] for one in (report, expected))
        assert ours == pytest.approx(theirs, abs=1e-9), name

    assert desk.api.result(desk.api.post(desk.path + "releases/"))["number"] == 1
    document = ok(desk.api.get(desk.path))
    assert ok(desk.api.put(desk.path, json=document)) == document


def test_texts_and_attributes_come_from_other_files_or_the_study(desk):
    desk.take(some_items(2))
    people = [{"participant": who, "gender": "fm"[n % 2]} for n, who in enumerate("abcde")]
    preview = desk.preview(LABELS, items=some_items(11, topic="Parking"), participants=people)
    assert preview["rows"][0][1:3] == ["i0", "Text number 0 is about parking and safety."]
    assert (preview["counts"]["new_items"], len(preview["warnings"])) == (10, 2)
    desk.take(
        LABELS, items=some_items(11, topic="Parking"), participants=people, settings={"target": "Lanes"}
    )
    assert [(item["text"][:6], item["topic"]) for item in desk.listed("items")[-2:]] == [
        ("Text n", "Parking"),
        ("i11", ""),
    ]
    assert set(desk.report(group_by="gender")["groups"]) == {"f", "m"}
    assert Round.objects.get(slug="pilot").spec.settings.target == "Lanes"


def test_an_id_never_attaches_judgments_to_another_text(desk):
    desk.take([{"text": "The study's own"}])
    rows = [{"text": "Something else", "annotator": who, "label": "favor"} for who in "ab"]
    assert "give their ids a prefix" in desk.preview(rows)["problem"]
    desk.take(rows, id_prefix="old-")
    assert {tuple(answer["items"]) for answer in desk.answers()} == {("old-1",)}


def test_worker_ids_become_pseudonyms_that_hold_across_batches(desk):
    def results(hit):
        rows = [(hit, who, "Approved", f"Text {hit}", "favor") for who in ("A1B2C3D4E5F6G7", "A9Z8Y7X6W5V4")]
        return batch(["Input.text", "Answer.stance"], *rows)

    upload = ok(desk.send(results("H1")), 201)
    desk.api.result(desk.start(upload))
    assert desk.take(results("H2"))["round"] == "pilot-2"
    names = [[answer["annotator"] for answer in desk.answers(round)] for round in ("pilot", "pilot-2")]
    assert names[0] == names[1] and Participant.objects.count() == 2
    assert desk.answers()[0]["answered"] == "2020-01-06T12:00:00+00:00"
    assert "A1B2" not in json.dumps([desk.listed(what) for what in ("uploads", "jobs", "items")] + names)
    assert desk.api.get(f"{desk.path}uploads/{upload['id']}/original").status_code == 404
    lookup = desk.path + "uploads/pseudonym/"
    assert ok(desk.api.post(lookup, json={"annotator": "A1B2C3D4E5F6G7"})) == {"participant": names[0][0]}
    assert desk.api.post(lookup, json={"annotator": "A000000000000"}).status_code == 404


def test_addresses_that_head_columns_are_on_no_record(desk):
    desk.take("id,text,notes,ann@example.org,bo@example.org\n5,Words,x,favor,none\n6,More,y,none,none\n")
    assert "example.org" not in json.dumps([desk.listed("uploads"), desk.listed("jobs"), desk.answers()])


def test_exclusions_and_withdrawals_hold_for_later_imports(desk):
    desk.take(LABELS)
    exclude_participant(excluded := Participant.objects.get(pseudonym="a"), "Careless")
    withdraw_participant(Participant.objects.get(pseudonym="b"))
    assert "withdrew from the study were left out: 1" in " ".join(desk.take(LABELS)["warnings"])
    assert_places_add_up()
    assert desk.report("pilot-2")["counts"]["annotators"] == 4
    reinstate_participant(excluded)
    assert_places_add_up()
    assert not any(answer["surplus"] for answer in desk.answers("pilot-2"))


@pytest.mark.parametrize("mishap", ["cancelled", "taken over", "slug taken"])
def test_an_import_that_does_not_end_leaves_nothing(desk, monkeypatch, mishap):
    write, study = importing.write_collected, Study.objects.get(slug=desk.slug)

    def write_then_stumble(*arguments):
        write(*arguments)
        clear_staging()
        assert Answer.objects.count() == len(LABELS) and not Job.objects.filter(task="erase_study")
        assert (desk.listed("items"), desk.listed("rounds"), study.participants.count()) == ([], [], 0)
        if mishap == "cancelled":
            cancel_job(study.jobs.get())
        elif mishap == "taken over":
            study.jobs.update(state="queued")
        else:
            ok(
                desk.api.put(
                    desk.path, json={"slug": desk.slug, "rounds": [{"slug": "pilot", "kind": "bws"}]}
                )
            )

    upload = ok(desk.send(LABELS), 201)
    ok(desk.start(upload), 202)
    with monkeypatch.context() as patch:
        patch.setattr(importing, "write_collected", write_then_stumble)
        desk.api.idle()
    assert (desk.listed("items"), study.participants.count()) == ([], 0)

    clear_staging()
    assert desk.api.result(desk.start(upload))["judgments"] == len(LABELS)
    assert (Study.objects.count(), Answer.objects.count(), len(desk.listed("items"))) == (1, len(LABELS), 12)
    assert_places_add_up()


def test_a_job_that_runs_twice_imports_once(desk):
    result = desk.take(LABELS)
    Job.objects.update(state="queued")
    desk.api.idle()
    assert (Job.objects.get().result, Round.objects.count(), Answer.objects.count()) == (
        result,
        1,
        len(LABELS),
    )


def test_imported_tuples_are_exported_in_the_order_of_the_file(desk):
    tuples = [[f"i{(n + step) % 9}" for step in (5, 0, 3, 1)] for n in range(9)]
    lines = [f"ann,{','.join(shown)},{shown[0]},{shown[3]}\n" for shown in tuples]
    desk.take("annotator,item1,item2,item3,item4,best,worst\n" + "".join(lines))
    assert [answer["items"] for answer in desk.answers()] == tuples


def test_an_exported_answer_has_its_time_in_utc_and_its_marks_as_booleans(desk):
    desk.take("item,annotator,label,time\n1,ann,x,2024-05-31T12:00:00.5+02:00\n2,ann,y,2024-06-01\n")
    first, second = desk.answers()
    assert first["answered"] == "2024-05-31T10:00:00.500000+00:00"
    assert second["answered"] == "2024-06-01T00:00:00+00:00"
    assert all(first[mark] is False for mark in ("surplus", "excluded", "simulated"))


def test_a_design_waits_for_its_judgments(desk):
    assert desk.take("a\tb\tc\td\nb\tc\td\te\n", "design.tuples")["units"] == 2
    assert Round.objects.get().state == "paused"
    person = desk.api.open(desk.slug, "design").join()
    person.work(lambda unit: {"best": unit["items"][0]["id"], "worst": unit["items"][1]["id"]})
    assert sorted(sorted(answer["items"]) for answer in desk.answers("design")) == [
        list("abcd"),
        list("bcde"),
    ]
    assert_places_add_up()


@pytest.mark.parametrize(
    ("name", "content", "span"),
    [
        (
            "ann.jsonl",
            jsonl({"id": 1, "text": "🙂 ban cars", "label": [[7, 11, "parking"]]}),
            ("parking", "neutral"),
        ),
        ("ann.zip", zipped({"ann/one.json": cas().to_json()}), ("parking", "against")),
    ],
    ids=["doccano", "INCEpTION"],
)
def test_spans_of_other_tools(desk, client, name, content, span):
    desk.take(content, name, round="pilot")
    ((mark,),) = [answer["value"]["spans"] for answer in desk.answers()]
    assert mark == {"start": 6, "end": 10, "quote": "cars", "target": span[0], "stance": span[1]}
    assert desk.report()["counts"]["judgments"] == 1
    desk.api.result(desk.api.post(desk.path + "releases/"))
    assert client.release_table(desk.slug, 1, "pilot")["spans"].tolist() == [[mark]]


def test_the_kind_and_the_columns_can_be_chosen(desk):
    rows = [
        {"what": row["item"], "who": row["annotator"], "said": row["label"]}
        for row in long_table(["yes", "no"])
    ]
    upload = ok(desk.send(rows, content="judgments"), 201)
    assert upload["preview"]["columns"] == ["what", "who", "said"] and "recognised" in upload["problem"]
    path, columns = (
        f"{desk.path}uploads/{upload['id']}/",
        {"item": "what", "annotator": "who", "label": "said"},
    )
    assert ok(desk.api.put(path, json={"columns": columns}))["preview"]["kind"] == "stance"
    assert "cannot become" in ok(desk.api.put(path, json={"columns": columns, "kind": "elicit"}))["problem"]
    ok(desk.api.put(path, json={"columns": columns, "kind": "agreement", "round": "votes"}))
    desk.api.result(desk.start(upload))
    assert {answer["value"]["agree"] for answer in desk.answers("votes")} == {True, False}
    assert "“votes” already" in desk.preview(LABELS, round="votes")["problem"]


def test_what_no_round_can_hold_is_named(desk):
    many = [{"item": n // 2, "annotator": n % 2, "label": f"word{n}"} for n in range(150)]
    assert "150 different labels" in desk.preview(many)["problem"]
    assert "row 3" in desk.preview("item1,item2,item3,best,worst\na,b,c,a,b\na,b,c,z,b\n")["problem"]
    assert "listed twice" in desk.preview(LABELS, participants="annotator,age\na,1\na,2\n")["problem"]
    assert "none of the judged items" in desk.preview(LABELS, items="text\nWords\n")["problem"]
    span = {"start": 0, "end": 4, "quote": "cars", "target": "parking", "stance": "favor"}
    own = jsonl({"annotator": "a", "items": ["1"], "value": {"stance": "none", "spans": [span]}})
    assert "has spans but no text" in desk.preview(own)["problem"]
    assert "the text has “Word” there" in desk.preview(own, items="text\nWords\n")["problem"]
    assert "ZIP" in refusal(desk.send(zipped({"a.csv": "x\n1\n"})[:-30], "cut.zip"), 400).upper()


@pytest.mark.parametrize("other", ["ZOË", "Zoë.", "Zoe\u0308", "Ｚｏë"])
def test_names_that_are_typed_differently_are_pointed_out(desk, other):
    preview = desk.preview(f"item,annotator,label\n1,Zoë,favor\n2,{other},none\n")
    assert "count as two annotators" in preview["warnings"][0]
