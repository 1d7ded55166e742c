"""The main job on real tweets and the real server: collect, measure, release, train and predict."""

import csv
import io
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from random import Random

import krippendorff
import pytest

from tests.corpora import corpus
from tests.support.clients import as_csv, ok

LABELS = ["favor", "against", "none"]
SLIPS = 0.15


def parsed(text):
    return list(csv.DictReader(io.StringIO(text)))


def tweets(name):
    rows = parsed(corpus(f"semeval2016-stance/{name}.csv").read_text(encoding="utf-8"))
    return [row for row in rows if row["target"] == "Atheism"]


def simulate(round, rows, seed):
    """An annotator who gives the corpus's label, and now and then one at random."""
    random = Random(seed)
    said = {row["item"]: random.choice(LABELS) if random.random() < SLIPS else row["label"] for row in rows}
    work = round.join().work(lambda assignment: {"stance": said[assignment["items"][0]["id"]]})
    assert work["state"] == "finished"
    return [said[row["item"]] for row in rows]


def test_tweets_become_gold_and_a_classifier_that_labels_the_test_tweets(server, live, tmp_path):
    training, test = tweets("train"), tweets("test")
    items = [{"item": row["item"], "text": row["text"]} for row in training]
    round = live.launch(items=items, judgments_per_unit=3, settings={"target": "Atheism"})
    with ThreadPoolExecutor() as pool:
        said = list(pool.map(lambda seed: simulate(round, training, seed), range(3)))

    live.result(round.act("report"))
    report = ok(live.get(round.path + "report/"))
    assert (report["counts"]["items"], report["counts"]["judgments"]) == (513, 3 * 513)
    alpha = krippendorff.alpha(said, level_of_measurement="nominal")
    assert report["measures"]["krippendorff_alpha"]["value"] == pytest.approx(alpha)

    number = live.result(live.post(f"studies/{round.study}/releases/"))["number"]
    release = live.get(f"studies/{round.study}/releases/{number}/main.csv")
    tallies = [Counter(votes).most_common(1)[0] for votes in zip(*said, strict=True)]
    assert [(row["item"], row["text"], row["label"]) for row in parsed(release.text)] == [
        (row["item"], row["text"], label)
        for row, (label, votes) in zip(training, tallies, strict=True)
        if votes > 1
    ]

    gold, new, model = tmp_path / "gold.csv", tmp_path / "test.csv", tmp_path / "model"
    gold.write_bytes(release.content)
    asked = [{"item": row["item"], "text": row["text"], "target": row["target"]} for row in test]
    new.write_bytes(as_csv(asked))
    server.run("train", gold, "--out", model)
    answers = parsed(server.run("predict", model, new))
    assert [row["item"] for row in answers] == [row["item"] for row in test]
    pairs = Counter((row["label"], answer["predicted"]) for row, answer in zip(test, answers, strict=True))
    true, guessed = Counter(row["label"] for row in test), Counter(row["predicted"] for row in answers)
    f_avg = sum(pairs[label, label] / (true[label] + guessed[label]) for label in ("favor", "against"))
    always_against = true["against"] / (true["against"] + len(test))
    assert f_avg > always_against + 0.1

    trained = live.result(live.post(f"studies/{round.study}/models/", json={"evaluation": {"folds": 2}}))
    assert trained["verdict"]["level"] == "better"
    served = ok(live.post(f"studies/{round.study}/models/{trained['model']}/predict/", json={"rows": asked}))
    assert [row["predicted"] for row in served["rows"]] == [row["predicted"] for row in answers]
