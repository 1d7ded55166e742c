"""Training on a release through the API, and using the model."""

import csv
import io
import json
import zipfile
from collections import Counter

import pytest
from django.core.management import call_command

from agreement.models import LabelBlock
from classifiers.estimators.evaluation import evaluating
from classifiers.models import TrainedModel
from classifiers.training import storage
from studies.errors import Refusal
from studies.jobs import cancel_jobs
from studies.models import Job, Study
from tests.classifiers.lab import Lab, items_of
from tests.classifiers.made import SWAPPED, judgment_rows, stance_rows, write
from tests.support.clients import ok, refusal
from tests.support.in_process import run_queued_jobs

HURTLEX_LIKE = (
    b"id\tpos\tcategory\tstereotype\tlemma\tlevel\n"
    b"X1\ta\tqas\tno\tdreadful\tconservative\nX2\ta\tcds\tno\tabsurd\tinclusive\n"
)


def files_of(lab):
    return [path for path in storage.place(Study.objects.get(slug=lab.study).pk).rglob("*") if path.is_file()]


def test_a_release_becomes_a_model_that_answers_here_and_on_the_command_line(lab, tmp_path):
    result = lab.api.result(lab.api.post(lab.path + "models/"))
    assert (result["verdict"]["level"], result["measure"]) == ("better", "f_avg")
    assert result["score"]["value"] > result["baseline"]["value"]
    model = f"{lab.path}models/{result['model']}/"
    described = lab.get(model)
    assert (described["state"], described["options"]["model"]) == ("trained", "ngram-svm")
    assert described["about"]["labels"] == {"favor": 12, "against": 12, "none": 12}
    assert lab.get(lab.path + "models/")["results"] == [described]

    rows = [{"text": "splendid and welcome", "target": target} for target in ("Bike lanes", "Tolls")]
    answered = lab.predict(model, *rows)
    assert [row["predicted"] for row in answered["rows"]] == ["favor", "against"]
    assert answered["warnings"] == []

    (packed := tmp_path / "model.zip").write_bytes(lab.api.get(model + "model.zip").content)
    about = json.loads(zipfile.ZipFile(packed).read("model.json"))
    checksum = lab.get(lab.path + "releases/1/")["checksum"]
    assert about["release"] == {"study": lab.study, "number": 1, "checksum": checksum, "round": "main"}
    assert (about["format_version"], about["settings"]["features"]) == (1, ["words", "characters"])
    call_command("predict", packed, write(tmp_path / "new.csv", rows), stdout=(printed := io.StringIO()))
    offline = [float(row["confidence"]) for row in csv.DictReader(printed.getvalue().splitlines())]
    assert offline == [row["confidence"] for row in answered["rows"]]
    packed.write_bytes(packed.read_bytes()[:-100])
    with pytest.raises(Refusal, match="nor an intact ZIP file"):
        call_command("predict", packed, tmp_path / "new.csv")


def test_the_endpoint_answers_every_row_and_warns(lab):
    model = lab.train()
    answered = lab.predict(model, {"text": "splendid", "target": "Moon"}, {"target": "Tolls"}, {"text": "a"})
    assert [0 < row["confidence"] <= 1 for row in answered["rows"]] == [True] * 3
    assert [words in " ".join(answered["warnings"]) for words in ("'Moon'", "no text", "no target")] == [
        True
    ] * 3
    assert lab.predict(model) == {"rows": [], "warnings": []}
    for rows, status, words in [
        ([{"tweet": "a"}], 400, "reads “text”"),
        ([{"text": "a"}] * 1001, 400, "at most 1000"),
        ([{"text": ["a"]}], 400, "rows[0].text"),
        ([{"text": "a" * 1_000_001}], 413, "1,000,000 characters"),
    ]:
        assert words in refusal(lab.api.post(model + "predict/", json={"rows": rows}), status)


def test_bad_options_are_refused_and_start_nothing(lab):
    for options, status, words in [
        ({"release": 2}, 404, "no release 2"),
        ({"round": "mian"}, 400, "Did you mean “main”?"),
        ({"label": "stance"}, 400, "no column “stance”"),
        ({"model": "svm"}, 400, "There is no model 'svm'"),
        ({"model": "factor"}, 400, "learns from judgments"),
        ({"model": "multi-target"}, 400, "needs stances on specific targets"),
        ({"model": "majority", "self_training": {}}, 400, "needs a classifier of texts"),
        ({"features": ["emoji"]}, 400, "features[0]"),
        ({"features": []}, 400, "at least one feature set"),
        ({"lexicons": ["rude"]}, 400, "no lexicon “rude”"),
        ({"columns": ["label"]}, 400, "no column “label”"),
        ({"settings": {"cost": -1}}, 400, "'cost' cannot be '-1'"),
        ({"settings": {"seed": 1}}, 400, "an option of its own"),
        ({"evaluation": {"folds": 20}}, 400, "Too few examples for 20 folds"),
        ({"evaluation": {"group": "video"}}, 400, "no column “video”"),
        ({"evaluation": {"test": True}}, 400, "no test split"),
        ({"evaluation": {"compare": 10**9}}, 400, "cannot be compared"),
    ]:
        assert words in refusal(lab.start(**options), status), options
    assert not TrainedModel.objects.exists()
    assert not Job.objects.filter(task="train_model").exists()


def test_no_release_and_one_class_get_a_clear_message(api):
    assert "has none. Make one first" in refusal(Lab(api.launch()).start(), 409)
    lab = Lab.labelled(api, [row | {"label": "favor"} for row in stance_rows(6)])
    assert "With one class only there is nothing to learn" in refusal(lab.start(), 400)


def test_every_part_of_an_evaluation_and_its_chart(lab):
    first, second = lab.train(), lab.train(model="majority")
    checks = {"group": None, "folds": 2, "ablation": True, "learning_curve": True, "cross_target": True}
    job = lab.api.post(first + "evaluation/", json=checks | {"compare": lab.get(second)["id"]})
    assert "busy" in refusal(lab.api.post(first + "labels/"), 409)
    lab.api.result(job)
    found = lab.get(first + "evaluation/")
    assert [part["without"] for part in found["ablation"]] == ["words", "characters"]
    assert found["comparison"]["measures"] == found["baseline"]["measures"]
    assert found["learning_curve"]["points"][-1]["score"]["value"] == found["measures"]["f_avg"]["value"]
    assert sum(map(sum, found["confusion"]["counts"])) == 36
    assert {pair["tested_on"] for pair in found["cross_target"]} == set(found["targets"])
    assert found["profile"]["favor"]["tokens"] == 72
    for chart in (
        "confusion",
        "calibration",
        "targets",
        "ablation",
        "learning-curve",
        "cross-target",
        "comparison",
    ):
        assert b"<svg" in lab.api.get(f"{first}charts/{chart}.svg?theme=dark").content, chart
    assert lab.api.get(first + "charts/confusion.pdf").content.startswith(b"%PDF")
    assert "no chart “groups”" in refusal(lab.api.get(first + "charts/groups.svg"), 404)

    lab.api.result(lab.api.post(first + "evaluation/", json={"group": "target"}))
    assert list(lab.get(first + "evaluation/")["groups"]) == ["Bike lanes", "Tolls"]


def test_a_model_keeps_its_lexicon_and_reference_texts(lab):
    lexicon = ok(lab.add("lexicons", "hurt.tsv", HURTLEX_LIKE), 201)
    assert (lexicon["name"], lexicon["size"]) == ("hurt", 2)
    ok(lab.add("references", "news.csv", b"text\nthe weather today\nlunch money\n"), 201)
    assert "lemma" in refusal(lab.add("lexicons", "odd.csv", b"a,b\n1,2\n"), 400)
    model = lab.train(features=["negation"], lexicons=["hurt"], reference="news")
    assert lab.api.delete(f"{lab.path}lexicons/{lexicon['id']}/").status_code == 204
    assert lab.get(lab.path + "lexicons/")["results"] == []
    lab.api.result(lab.api.post(model + "evaluation/", json={"folds": 2, "ablation": True}))
    found = lab.get(model + "evaluation/")
    assert [part["without"] for part in found["ablation"]] == ["negation", "lexicons", "reference"]
    hits = sum("dreadful" in row["text"] for row in stance_rows(18, ("Bike lanes", "Tolls")))
    assert sum(own["lexicon_hits"]["hurt: qas"] for own in found["profile"].values()) == hits > 0


def test_what_a_model_labels_is_marked_and_stays_out_of_releases(lab):
    model = lab.train(self_training={"threshold": 0.4, "cap": 2})
    assert "has not labelled" in refusal(lab.api.get(model + "labels.csv"), 409)
    for _ in range(2):
        assert lab.api.result(lab.api.post(model + "labels/"))["count"] == 30
    rows = list(csv.DictReader(lab.api.get(model + "labels.csv").text.splitlines()))
    truth = {row["item"]: row for row in stance_rows(15, ("Bike lanes", "Tolls"), seed=1)}
    assert [(row["item"], row["text"]) for row in rows] == [(key, row["text"]) for key, row in truth.items()]
    assert sum(row["label"] == truth[row["item"]]["label"] for row in rows) > 20
    listed = lab.get(model + "labels/")["results"]
    assert {row["source"] for row in rows + listed} == {"model-labelled"}
    learned = Counter(row["label"] for row in listed if row["self_trained"])
    assert len(learned) == 3
    assert len(set(learned.values())) == 1
    assert learned.total() == lab.get(model)["about"]["self_training"]["model_labelled"] <= 12
    lab.release()
    assert (
        lab.api.get(lab.path + "releases/2/main.csv").text
        == lab.api.get(lab.path + "releases/1/main.csv").text
    )


def test_changing_the_labels_of_the_test_split_changes_no_model(api):
    rows, splits = stance_rows(30), {"splits": {"validation": 0, "test": 0.3, "similarity": 1}}
    lab = Lab.labelled(api, rows, release=splits)
    path = Study.objects.get(slug=lab.study).releases.get().folder / "main.csv"
    gold = list(csv.DictReader(path.read_text().splitlines()))
    tested = sum(row["split"] == "test" for row in gold)
    first = lab.train(evaluation={"test": True})
    write(path, [row | {"label": SWAPPED[row["label"]]} if row["split"] == "test" else row for row in gold])
    second = lab.train(evaluation={"test": True})
    assert lab.get(first + "evaluation/")["counts"] == {"examples": 30 - tested, "held_out": tested}
    assert lab.predict(first, *items_of(rows)) == lab.predict(second, *items_of(rows))
    assert lab.get(first)["summary"]["score"]["value"] > lab.get(second)["summary"]["score"]["value"]


def test_an_item_that_got_no_split_is_not_learned_from(api):
    lab = Lab.labelled(api, stance_rows(30), release={"splits": {"test": 0, "similarity": 1}})
    path = Study.objects.get(slug=lab.study).releases.get().folder / "main.csv"
    first, *others = csv.DictReader(path.read_text().splitlines())
    write(path, [first | {"split": ""}, *others])
    assert lab.get(lab.train())["about"]["examples"] == 29


def test_an_item_that_a_curator_excluded_is_not_unlabelled(api):
    rows = stance_rows(18)
    lab = Lab.labelled(api, rows)
    decision = {"item": rows[0]["item"], "action": "exclude", "note": "Spam", "revision": 0}
    assert api.post(lab.round.path + "curation/decisions/", json=decision).is_success
    lab.release()
    with pytest.raises(AssertionError, match="Self-training needs unlabelled items"):
        lab.train(self_training={})

    api.result(api.upload(lab.study, [{"item": "new", "text": "A later text"}]))
    model = lab.train()
    api.result(api.post(model + "labels/"))
    assert [row["item"] for row in lab.get(model + "labels/")["results"]] == ["new"]


def test_further_questions_item_columns_and_threads_reach_the_model(api):
    rows = [row | {"video": str(n % 2), "parent": "0-0" * bool(n)} for n, row in enumerate(stance_rows(18))]
    mood = {"key": "mood", "type": "choice", "text": "Mood?", "options": ["glad", "cross"]}
    lab = Lab.labelled(
        api,
        rows,
        answer=lambda row: {"stance": row["label"], "mood": "glad" if row["label"] == "favor" else "cross"},
        settings={"questions": [mood]},
    )
    model = lab.train(features=["thread"], columns=["mood.label"], evaluation={"group": "item:video"})
    assert lab.get(model + "evaluation/")["labels"]["favor"]["f1"]["value"] == 1
    assert "which unlabelled items lack" in refusal(api.post(model + "labels/"), 400)
    assert lab.get(lab.train(label="mood.label"))["about"]["labels"] == {"cross": 12, "glad": 6}


def test_spans_train_the_multi_target_model(api):
    def marked(row):
        span = {"start": 0, "end": 2, "quote": row["text"][:2], "target": "safety", "stance": row["label"]}
        return {"stance": row["label"], "spans": [] if row["label"] == "none" else [span]}

    settings = {"target": "Bike lanes", "targets": ["safety", "parking"]}
    lab = Lab.labelled(api, stance_rows(24), answer=marked, kind="spans", settings=settings)
    model = lab.train(model="multi-target")
    assert list(lab.get(model + "evaluation/")["specific"]) == ["stance:safety", "stance:parking"]
    answer = lab.predict(model, {"text": "dreadful wasteful harmful absurd"})["rows"][0]
    assert (answer["predicted"], answer["predicted_stance:safety"]) == ("against", "against")


def test_votes_train_judgments_scores_and_new_assertions(api):
    rows = judgment_rows(people=6, items=12)
    items = list({row["item"]: {"item": row["item"], "text": row["text"]} for row in rows}.values())
    lab = Lab(api.launch("agreement", items, judgments_per_unit=6))
    for person in range(6):
        own = {row["item"]: row["label"] == "agree" for row in rows if row["annotator"] == f"p{person}"}
        annotator = lab.round.join()
        annotator.work(lambda assignment, own=own: {"agree": own[assignment["items"][0]["id"]]})
    model = lab.release().train(settings={"sweeps": 40})
    assert lab.get(model)["about"]["examples"] == 72
    answered = lab.predict(model, {"item": "0-2", "annotator": annotator.pseudonym}, {"item": "new"})
    assert answered["rows"][0]["predicted"] == "agree"
    assert len(answered["warnings"]) == 2
    assert "labels no texts" in refusal(api.post(model + "labels/"), 400)
    api.result(api.upload(lab.study, [{"id": "new", "text": "the weather at lunch"}]))
    for options in ({"label": "agreement_score"}, {"model": "similar-assertions"}):
        model = lab.train(**options)
        api.result(api.post(model + "labels/"))
        [row] = lab.get(model + "labels/")["results"]
        assert (row["item"], -1 <= float(row["label"]) <= 1) == ("new", True)


def test_cancelling_leaves_no_model(lab, monkeypatch):
    job = ok(lab.start(), 202)
    model = f"{lab.path}models/{job['model']}/"
    assert "still being trained" in refusal(lab.api.post(model + "predict/", json={"rows": []}), 409)
    train = evaluating.train_and_evaluate

    def cancelled_at_the_last_moment(*arguments, **options):
        trained = train(*arguments, **options)
        cancel_jobs(Job.objects.filter(pk=job["id"]))
        return trained

    monkeypatch.setattr(evaluating, "train_and_evaluate", cancelled_at_the_last_moment)
    run_queued_jobs()
    described = lab.get(model)
    assert (described["state"], described["job"]["error"]) == ("failed", "Cancelled.")
    assert files_of(lab) == []


def test_a_job_that_runs_again_trains_once(lab):
    lab.train()
    before = files_of(lab)
    Job.objects.filter(task="train_model").update(state="queued")
    run_queued_jobs()
    assert Job.objects.get(task="train_model").state == "done"
    assert files_of(lab) == before != []


def test_files_and_labels_go_with_the_model_and_with_the_study(lab):
    first, second = lab.train(), lab.train()
    lab.api.result(lab.api.post(second + "labels/"))
    files = files_of(lab)
    assert lab.api.delete(first).status_code == 204
    assert (len(files), len(files_of(lab))) == (4, 2)
    assert lab.api.delete(f"{lab.path}?confirm={lab.study}").status_code == 204
    run_queued_jobs()
    assert not any(path.exists() for path in files)
    assert not TrainedModel.objects.exists()
    assert not LabelBlock.objects.exists()


def test_a_retracted_release_trains_nothing_more(lab):
    model = lab.train()
    ok(lab.api.post(lab.path + "releases/1/retract/", json={"reason": "A wrong round"}))
    assert "retracted" in refusal(lab.start(release=1), 410)
    assert "retracted" in refusal(lab.api.post(model + "evaluation/"), 410)
    assert lab.get(model)["release_retracted"]


def test_viewers_ask_and_outsiders_see_nothing(lab, researcher_named, signed_in):
    model = lab.train()
    signed_in("vic", viewer=lab.study)
    viewer, outsider = researcher_named("vic"), researcher_named("eve")
    question = {"rows": [{"text": "splendid"}]}
    ok(viewer.post(model + "predict/", json=question))
    for path in (lab.path + "models/", model + "evaluation/", model + "labels/"):
        refusal(viewer.post(path), 403)
    refusal(viewer.delete(model), 403)
    own = f"studies/{outsider.create()}/"
    for path in ("", "evaluation/", "model.zip", "labels/", "labels.csv", "charts/confusion.svg"):
        refusal(outsider.get(model + path), 404)
        refusal(outsider.get(model.replace(lab.path, own) + path), 404)
    refusal(outsider.post(model + "predict/", json=question), 404)


def test_the_registry_is_listed_with_its_settings(api):
    listed = {one["name"]: one for one in ok(api.get("estimators/"))["results"]}
    assert listed["multi-target"]["settings"]["stances"]["enum"] == ["predicted", "gold"]
    assert listed["factor"]["settings"]["factors"]["maximum"] == 64
