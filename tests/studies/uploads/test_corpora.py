"""Every real corpus of judgments or gold, imported through the client and released."""

import re
from xml.etree import ElementTree

import pandas as pd
import pytest

from tests.corpora import corpus
from tests.studies.judgments.samples import zipped
from tests.support.invariants import assert_places_add_up


@pytest.fixture
def study(client):
    return client.create_study({"slug": "corpus"})


def released(client, study, *rounds):
    """Each round's gold, and the values of its measures."""
    assert_places_add_up()
    number = client.create_release(study)
    for round in rounds:
        report = client.request("GET", f"studies/{study}/releases/{number}/{round}.report.json").json()
        yield client.release_table(study, number, round).set_index("item")
        yield {name: figure["value"] for name, figure in report["measures"].items()}


def test_femhate(client, study):
    texts, people = corpus("femhate/items.csv"), corpus("femhate/participants.csv")
    client.upload_judgments(study, corpus("femhate/agreement.csv"), items=texts, participants=people)
    assert client.upload_judgments(study, corpus("femhate/bws.csv"))["new_items"] == 0
    votes, measures, choices, _ = released(client, study, "agreement", "bws")
    assert (measures["krippendorff_alpha"], measures["polarization"]) == pytest.approx(
        (0.381306, 0.443625), abs=1e-6
    )
    assert choices["counting_score"][:3].tolist() == pytest.approx([-0.541667, 0.458333, -0.25], abs=1e-6)
    assert votes["text"].tolist() == pd.read_csv(texts)["text"].tolist()
    rows = client.release_table(study, 1, "bws.judgments")
    assert (len(rows), (rows["best"] == rows["worst"]).sum(), rows["annotator"].nunique()) == (4800, 28, 80)


def test_nuanced_assertions(client, study):
    folder = corpus("nuanced-assertions")
    assert (
        client.upload_judgments(study, folder / "agreement.csv", items=folder / "items.csv")["judgments"]
        == 101_133
    )
    gold, measures = released(client, study, "agreement")
    published = pd.read_csv(folder / "published_scores.csv", index_col="item")["agreement"]
    assert gold["agreement_score"].to_dict() == pytest.approx(published.to_dict(), abs=1e-5)
    assert measures["krippendorff_alpha"] == pytest.approx(0.140825, abs=1e-6)


def test_ruddit(client, study):
    client.upload_judgments(study, corpus("ruddit/Ruddit_individual_annotations.csv"), round="bws")
    gold, measures = released(client, study, "bws")
    published = pd.read_csv(corpus("ruddit/Ruddit.csv"), index_col="comment_id")["offensiveness_score"]
    assert gold["counting_score"][published.index].tolist() == pytest.approx(published.tolist(), abs=0.000501)
    assert measures["split_half"] == pytest.approx(0.876, abs=0.005)


def test_refugee_hate(client, study):
    client.upload_judgments(study, corpus("refugee-hate/german hatespeech refugees.csv"), round="hate")
    gold, measures = released(client, study, "hate")
    assert (measures["krippendorff_alpha"], measures["cohen_kappa"]) == pytest.approx(
        (0.382903, 0.38283), abs=1e-6
    )
    # The two experts' 100 ties have no gold.
    assert len(gold) == 369


def test_semeval(client, study):
    for part in ("train", "test"):
        client.upload_judgments(study, corpus(f"semeval2016-stance/{part}.csv"))
    train, _, test, _ = released(client, study, "train", "test")
    for gold, part in ((train, "train"), (test, "test")):
        original = pd.read_csv(corpus(f"semeval2016-stance/{part}.csv"), index_col="item")
        assert gold[list(original)].to_dict() == original.to_dict()


def test_polis(client, study, tmp_path):
    folder = corpus("polis-brexit")
    (tmp_path / "polis.zip").write_bytes(zipped({file.name: file.read_bytes() for file in folder.iterdir()}))
    client.upload_judgments(study, tmp_path / "polis.zip")
    gold, _ = released(client, study, "polis")
    matrix = pd.read_csv(folder / "participants-votes.csv")[gold.index]
    assert len(gold) == 50
    assert gold["agreement_score"].to_dict() == pytest.approx((matrix.sum() / matrix.abs().sum()).to_dict())


def test_atheism(client, study):
    rows = []
    for line in corpus("atheism/atheism stance corpus.txt").read_text("utf-8").splitlines()[1:]:
        (key, text), *cells = line.split("\t")[0].split(maxsplit=1), *line.split("\t")[1:]
        stances = dict(cell.split(":") for cell in cells if cell)
        rows.append({"item": key, "text": text, "label": stances.pop("atheism"), **stances})
    specific = list(rows[0])[3:]
    client.upload_judgments(study, pd.DataFrame(rows), round="stance", columns={"questions": specific})
    gold, _ = released(client, study, "stance")
    polar = gold[gold["label"] != "none"].filter(like=".label")
    assert (len(gold), polar.shape[1]) == (715, 11)
    assert (polar != "none").any(axis=1).mean() == pytest.approx(0.901, abs=0.001)


def test_death_penalty(client, study):
    def tidy(text):
        return re.sub(r"\s*\n\t*", " ", text).strip()

    def span(mark, text):
        start, end = int(mark.get("from")), min(int(mark.get("to")), len(text))
        target, stance = tidy(mark.findtext("sub_debate_target")), mark.findtext("sub_debate_stance").lower()
        # The file was indented after it was annotated, so a few offsets have lost their place.
        start = min(start, end - 1)
        return {"start": start, "end": end, "quote": text[start:end], "target": target, "stance": stance}

    answers, items = [], []
    comments = ElementTree.parse(corpus("death-penalty/sub_stance_death_penalty_corpus.xml")).iter("comment")
    for number, comment in enumerate(comments):
        text = tidy(comment.findtext("text")) or "(empty)"
        spans = [span(mark, text) for mark in comment.iter("subdebate")]
        value = {"stance": comment.findtext("debate_stance").lower(), "spans": spans}
        answers.append({"annotator": "gold", "items": [f"c{number}"], "value": value})
        items.append({"id": f"c{number}", "text": text})
    client.upload_judgments(study, pd.DataFrame(answers), items=pd.DataFrame(items), round="spans")
    gold, _ = released(client, study, "spans")
    assert len(gold) == 821
    assert gold[gold["label"] != "none"]["targets"].map(bool).mean() == pytest.approx(0.782, abs=0.001)
    assert all(
        row.text[one["start"] : one["end"]] == one["quote"] for row in gold.itertuples() for one in row.spans
    )
