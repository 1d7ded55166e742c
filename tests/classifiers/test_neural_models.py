"""The neural models, and sentence embeddings, within a study."""

import io
import shutil
import zipfile
from pathlib import Path

import numpy as np
import pytest

from classifiers.estimators.neural import embeddings, encoders, extra
from classifiers.estimators.neural.embeddings import paraphrase_pairs
from classifiers.training import storage
from studies.models import Job
from tests.classifiers.annotating.test_model_annotators import answers, run
from tests.classifiers.lab import Lab
from tests.classifiers.labelling.test_corpus import sampled
from tests.classifiers.made import stance_rows
from tests.support.clients import ok, refusal
from tests.support.in_process import run_queued_jobs
from tests.surveys.test_review import written


@pytest.fixture
def lab(api):
    storage.remove()
    return Lab.labelled(api, stance_rows(36), unlabelled=stance_rows(9, ("Tolls",), seed=1))


@pytest.fixture
def offered(encoder):
    """The name of an encoder that the operator has put out."""
    shutil.copytree(encoder, storage.pretrained_folder() / "tiny", dirs_exist_ok=True)
    return "tiny"


def test_a_job_trains_and_a_worker_answers(lab, offered, signed_in):
    model = lab.train(model="frozen-encoder", settings={"encoder": offered})
    asked = lab.api.post(model + "predict/", json={"rows": [{"text": "the plan today really city splendid"}]})
    assert lab.api.result(asked)["rows"][0]["predicted"] == "favor"
    assert (
        "weights.safetensors"
        in zipfile.ZipFile(io.BytesIO(lab.api.get(model + "model.zip").content)).namelist()
    )

    browser = signed_in("ada")
    assert (
        "The model is reading" in browser.get(f"/{model}?try-text=the plan today really city dreadful").text
    )
    run_queued_jobs()
    answer = browser.get(f"/{model}?prediction={Job.objects.latest('id').pk}").context["answer"]
    assert answer["rows"][0]["predicted"] == "against"


def test_the_adversary_takes_the_unlabelled_items_of_another_target(lab, offered):
    settings = {"encoder": offered, "epochs": 1}
    assert lab.get(lab.train(model="domain-adversarial", settings=settings))["state"] == "trained"
    assert "on the same targets" in refusal(lab.start(model="noisy-student", settings=settings), 400)


def test_a_researcher_names_no_other_files_of_the_server(lab, encoder):
    for settings in ({"encoder": encoder}, {"vectors": "../vectors.txt"}):
        assert "operator" in refusal(lab.start(model="bilstm", settings=settings), 400)


def test_without_the_extra_pages_and_api_say_how_to_install_it(lab, monkeypatch, signed_in):
    monkeypatch.setattr(extra, "installed", lambda: False)
    assert ".[neural]" in refusal(lab.start(model="tan"), 400)
    assert ".[neural]" in signed_in("ada").get(f"/{lab.path}models/?model=tan").text


def test_zero_shot_stance_answers_a_round_that_has_no_labels(api, entailment, monkeypatch):
    monkeypatch.setattr(encoders, "_downloaded", lambda name: Path(entailment))
    round = api.launch(items=[{"text": text, "target": "trams"} for text in ("splendid", "dreadful")])
    given = answers(round, run(round, "bundled:zero-shot"))
    assert {one["items"][0]: one["value"]["stance"] for one in given} == {"1": "favor", "2": "against"}
    monkeypatch.setattr(extra, "installed", lambda: False)
    assert ".[neural]" in refusal(round.act("model-annotators", model="bundled:zero-shot"), 400)


def test_the_neural_models_label_a_corpus(api, entailment, monkeypatch):
    monkeypatch.setattr(encoders, "_downloaded", lambda name: Path(entailment))
    round = sampled(api, stance_rows(24), 18)
    for model in ("bundled:zero-shot", "bundled:encoder"):
        assert api.result(round.act("labellers", model=model))["count"] == 24


def test_paraphrases_form_no_chain():
    angles = np.radians([0, 25, 50, 45])
    assert paraphrase_pairs(np.column_stack([np.cos(angles), np.sin(angles)])) == [(1, 0), (3, 2)]


def review_of(api, *texts):
    settings = {"prompts": ["Town"], "count": len(texts)}
    round = api.open(api.create({"slug": "ideas", "kind": "elicit", "settings": settings}), "ideas")
    round.join().work(written(*texts))
    return round, lambda: {
        row["text"]: row["group"] for row in ok(api.get(f"{round.path}review/"))["results"]
    }


def test_a_review_gains_paraphrases_but_keeps_a_negation_apart(api, by_default, monkeypatch):
    texts = ["Cycling is safe.", "Shops will close.", "Riding a bike harms few.", "Cycling is not safe."]
    meanings = dict(zip(texts, np.eye(2)[[0, 1, 0, 0]], strict=True))
    monkeypatch.setattr(
        embeddings, "sentence_vectors", lambda asked, *_: np.array([*map(meanings.get, asked)])
    )
    _, groups = review_of(api, *texts)
    assert [groups()[text] for text in texts] == [1, 2, 3, 4]
    run_queued_jobs()
    assert [groups()[text] for text in texts] == [1, 2, 1, 3]
    assert Job.objects.filter(task="find_paraphrases").count() == 1


def test_a_review_without_its_encoder_goes_by_wording(api, by_default, monkeypatch, signed_in):
    monkeypatch.setattr(encoders, "sentence_encoder_for", lambda texts: "no such encoder")
    round, groups = review_of(api, "Cycling is safe.", "Cycling is safer")
    groups()
    run_queued_jobs()
    assert set(groups().values()) == {1}
    assert "by their wording only" in signed_in("ada").get(f"/{round.path}review/").text
