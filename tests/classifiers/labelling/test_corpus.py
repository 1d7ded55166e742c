"""A model labels a whole corpus: fairly, resumably, within its allowance, and apart from people."""

import csv
import io
import json
from importlib import import_module
from types import SimpleNamespace

import numpy as np
import pytest
from django.db import connection
from django.db.migrations.loader import MigrationLoader

from agreement.labellers.queries import stream_labels
from agreement.models import Labeller
from classifiers.estimators.cross_fitting import FoldModels
from classifiers.estimators.problems import pose
from classifiers.estimators.recipe import Recipe
from classifiers.labelling import bundled, connected
from classifiers.models import Exchange
from studies.errors import Refusal
from studies.jobs.running import hand_back
from studies.judgments import read_judgments
from studies.models import Job
from tests.classifiers.lab import Lab, items_of
from tests.classifiers.made import stance_rows
from tests.support.clients import ok, refusal
from tests.support.codebooks import merge
from tests.support.in_process import run_queued_jobs

SMALL = "endpoint:small"


class Killed(BaseException):
    pass


def noise(count):
    """Labels that no text foretells, so that a model is right only on what it has learned."""
    random = np.random.default_rng(0)
    words = ("".join(random.choice(list("abcdefghijklmnop"), 12)) for _ in range(count))
    return [
        {"item": f"n{n}", "text": word, "label": ["favor", "against"][n % 2]} for n, word in enumerate(words)
    ]


def sampled(api, rows, size=30):
    round, labels = (
        api.launch(items=items_of(rows), judgments_per_unit=1, sample={"size": size}),
        {row["item"]: row["label"] for row in rows},
    )
    round.join().work(lambda screen: {"stance": labels[screen["items"][0]["id"]]})
    return round


def label(round, **options):
    return round.researcher.result(round.act("labellers", **options))


def table(api, path):
    return list(csv.DictReader(io.StringIO(api.get(path).text)))


def killed_at_second_writing(monkeypatch, module, round, **options):
    """Returns how many labels each writing had, in all attempts."""
    write, written = module.write_labels, []

    def dying(labeller, labels):
        written.append(len(labels))
        if len(written) in ((2, 3) if module is connected else (2,)):
            raise Killed
        write(labeller, labels)

    monkeypatch.setattr(module, "write_labels", dying)
    job = ok(round.act("labellers", **options), 202)
    with pytest.raises(Killed):
        run_queued_jobs()
    hand_back(Job.objects.filter(pk=job["id"]))
    return written


def test_a_text_is_answered_by_a_model_that_has_not_seen_it():
    rows = noise(40)
    flipped = [rows[0] | {"label": "against"}, *rows[1:]]
    asked = [rows[0], {"text": f" {rows[0]['text'].upper()}"}]
    first, second = (FoldModels(pose(one, Recipe("maxent"))).answer(asked) for one in (rows, flipped))
    assert first == second == first[::-1]


def test_one_click_leads_from_a_sample_to_corrected_shares(api, signed_in):
    round = sampled(api, stance_rows(60))
    client, page = signed_in("olga", owner=round.study), f"/{round.path}labellers/"
    assert "Train a model on these labels" in client.get(f"/{round.path}estimates/").text
    client.post(page, {"action": "label", "question": "stance"})
    run_queued_jobs()
    assert all(words in client.get(page).text for words in ("labelled 60 of", ">Corrected<"))
    report = api.result(round.act("estimates"))
    assert (report["model"], report["predicted"]) == ("N-gram model", 60)


def test_a_killed_job_goes_on_with_the_same_model_and_later_items_join(api, monkeypatch):
    rows = stance_rows(70)
    round = api.launch(items=items_of(rows[:60]), judgments_per_unit=1, order="listed")
    assert "there are none yet" in refusal(round.act("labellers"), 400)
    person, labels = round.join(), {row["item"]: {"stance": row["label"]} for row in rows}
    person.work(lambda screen: labels[screen["items"][0]["id"]], 20)
    written = killed_at_second_writing(monkeypatch, bundled, round)
    person.work(lambda screen: labels[screen["items"][0]["id"]], 5)
    run_queued_jobs()
    assert (written, Labeller.objects.get().count) == ([20] * 4, 60)
    label(round)
    assert written[4:] == [20] * 3
    api.result(api.upload(round.study, items_of(rows[60:])))
    assert (label(round)["count"], written[7:]) == (70, [10])


@pytest.mark.parametrize(
    ("question", "answer", "kind"),
    [
        ({"type": "scale", "min": 1, "max": 5}, lambda n: 1 + n % 3, float),
        ({"type": "multiple", "options": ["a", "b"]}, lambda n: [["a"], ["b"], ["a", "b"]][n % 3], list),
    ],
)
def test_scores_and_sets_are_learned_too(api, question, answer, kind):
    settings = {"questions": [{"key": "q", "text": "Q?", **question}]}
    round = api.launch("rating", items_of(stance_rows(18)), judgments_per_unit=1, settings=settings)
    round.join().work(lambda screen: {"q": answer(int(screen["items"][0]["id"][2:]))})
    assert label(round)["count"] == 18
    assert {type(one.value) for one in stream_labels(Labeller.objects.get())} == {kind}


def test_a_trained_model_is_not_judged_on_what_it_learned(api, signed_in):
    rows = noise(60)
    lab = Lab.labelled(api, rows[:50], unlabelled=rows[50:])
    model = lab.train(model="maxent")
    result = label(lab.round, model=f"trained:{model.split('/')[-2]}")
    fair = table(api, f"{lab.path}labellers/{result['labeller']}/labels.csv")
    assert (len(fair), result["count"]) == (60, 10)
    assert sum(one["label"] == row["label"] for one, row in zip(fair[:50], rows, strict=False)) < 35
    own = [one["predicted"] for one in lab.predict(model, *items_of(rows[50:]))["rows"]]
    assert [one["label"] for one in table(api, model + "labels.csv")] == own
    assert lab.get(model)["corrected"]["shares"] or lab.get(model)["corrected"]["reason"]
    assert "orrected" in signed_in("vic", viewer=lab.study).get(f"/{model}").text


def test_a_model_from_before_a_merge_labels_in_todays_codebook(api):
    rows = stance_rows(27)
    lab = Lab.labelled(api, rows[:18], unlabelled=rows[18:])
    model = lab.train(model="maxent")
    merge(lab.round, ["against", "none"], "against")
    assert {one for one, _ in api.result(api.post(model + "labels/"))["labels"]} == {"favor", "against"}


def test_a_connected_model_keeps_to_its_allowance_over_restarts(api, endpoint, monkeypatch, signed_in):
    round = api.launch(items=30, sample={"size": 10})
    assert ok(round.act("labellers/cost", model=SMALL))["requests"] == 30
    assert "up to 30 requests" in refusal(round.act("labellers", model=SMALL), 409)
    client = signed_in("olga", owner=round.study)
    shown = client.post(f"/{round.path}labellers/", {"action": "label", "model": SMALL}, follow=True).text
    assert "with up to 30 requests" in shown and not endpoint.requests
    monkeypatch.setattr(connected, "WRITTEN_AT_ONCE", 6)
    killed_at_second_writing(monkeypatch, connected, round, model=SMALL, requests=20)
    run_queued_jobs()
    labeller = Labeller.objects.get()
    assert (len(endpoint.requests), labeller.count, labeller.finished) == (20, 20, None)
    assert ok(round.act("labellers/cost", model=SMALL))["requests"] == 10
    assert label(round, model=SMALL, requests=10)["finished"]
    assert sorted(endpoint.charged.values()) == [1] * 30
    assert label(round, model=SMALL, temperature=0, requests=3)["id"] != labeller.pk
    assert endpoint.requests[-1]["temperature"] == 0


def test_a_reply_that_quotes_a_removed_item_goes_with_it(api, endpoint):
    items = [{"id": "a", "text": "A secret text"}, {"id": "b", "text": "Another"}]
    study = api.create({"slug": "draft", "kind": "stance"}, items=items)
    endpoint.trouble["A secret text"] = ["I will not judge A secret text"] * 2
    asked = {"model": SMALL, "requests": 2}
    result = api.result(api.post(f"studies/{study}/rounds/draft/labellers/", json=asked))
    assert result["count"] == 1 and "without a label: 1" in result["warnings"][0]
    ok(api.post(f"studies/{study}/items/remove/", json={"ids": ["a"]}))
    assert [b"secret" in bytes(one.reply) for one in Exchange.objects.all()] == [False]


def test_a_release_has_them_in_a_table_of_their_own(api, tmp_path):
    lab = Lab(round := sampled(api, stance_rows(45)))
    label(round)
    lab.release().release(model_labels=False)
    path = lab.path + "releases/1/"
    rows = table(api, path + "main.model-labels.csv")
    assert (len(rows), {(row["model"], row["source"]) for row in rows}) == (
        45,
        {("N-gram model", "model-labelled")},
    )
    assert "**Model-labelled:**" in api.get(path + "README.md").text
    assert api.get(path + "main.csv").text == api.get(lab.path + "releases/2/main.csv").text
    refusal(api.get(lab.path + "releases/2/main.model-labels.csv"), 404)
    for name in ("main.model-labels.parquet", "release.zip"):
        (tmp_path / name).write_bytes(api.get(path + name).content)
    assert len(read_judgments(tmp_path / "release.zip")) == 30
    with pytest.raises(Refusal, match="model-labelled"):
        read_judgments(tmp_path / "main.model-labels.parquet")

    judged = {row["item"] for row in table(api, path + "main.csv")}
    gone = next(row["item"] for row in rows if row["item"] not in judged)
    ok(api.post(lab.path + "items/remove/", json={"ids": [gone]}))
    run_queued_jobs()
    assert table(api, path + "main.model-labels.csv") == [row for row in rows if row["item"] != gone]
    sizes = {
        one["name"]: one["rows"]
        for one in json.loads(api.get(path + "manifest.json").text)["rounds"][0]["tables"]
    }
    assert sizes["main.model-labels"] == 44 and "were taken out" in api.get(path + "README.md").text


def test_labels_from_before_the_store_are_served_as_they_were(api, monkeypatch):
    rows = stance_rows(40)
    lab = Lab.labelled(api, rows[:18], unlabelled=rows[18:])
    model = lab.train(model="maxent")
    api.result(api.post(model + "labels/"))
    before = table(api, model + "labels.csv")
    Labeller.objects.all().delete()
    migration = import_module("classifiers.migrations.0005_labels_into_the_store")
    monkeypatch.setattr(migration, "BLOCK", 10)
    old = MigrationLoader(connection).project_state(migration.Migration.dependencies).apps
    old_labels = old.get_model("classifiers", "ModelLabel")
    # SQLite's editor cannot be entered inside the test's transaction.
    editor = connection.schema_editor()
    editor.deferred_sql = []
    editor.create_model(old_labels)
    old_labels.objects.bulk_create(
        old_labels(
            model_id=model.split("/")[-2], position=at, label=row["label"], confidence=row["confidence"]
        )
        for at, row in enumerate(before, 18)
    )
    migration.move_labels(old, SimpleNamespace(connection=connection))

    assert table(api, model + "labels.csv") == before
    assert [one["item"] for one in lab.get(model + "labels/?page=3&page_size=7")["results"]] == [
        row["item"] for row in rows[32:39]
    ]
    assert "label again" in lab.get(model)["corrected"]["reason"]
    api.result(api.post(model + "labels/"))
    assert (Labeller.objects.get().count, table(api, model + "labels.csv")) == (40, before)
