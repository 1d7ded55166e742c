"""Published studies, reproduced from their raw judgments by the analyze command."""

import csv
from xml.etree import ElementTree

import pytest
from pytest import approx

from agreement import stats
from tests.agreement.reports.made import analyzed
from tests.agreement.stats.checks import by_item, value
from tests.corpora import corpus

EXACT, RANDOM, CROSS_VALIDATED = 0.0001, 0.01, 0.02


def read(name):
    with corpus(name).open(encoding="utf-8", newline="") as file:
        return list(zip(*list(csv.reader(file))[1:], strict=True))


def everybody_women_men(report):
    return report, report["groups"]["female"], report["groups"]["male"]


def femhate(name, *options):
    people = corpus("femhate/participants.csv")
    return analyzed(
        corpus(f"femhate/{name}.csv"), "--kind", name, "--participants", people, "--by", "gender", *options
    )


@pytest.fixture(scope="module")
def opinions():
    return femhate("agreement")


@pytest.fixture(scope="module")
def hate():
    return femhate("bws", "--with", corpus("femhate/agreement.csv"))


def test_femhate_agreement(opinions):
    assert value(opinions, "krippendorff_alpha") == approx(0.381306, abs=1e-6)
    assert value(opinions, "fleiss_kappa") == approx(0.381286, abs=1e-6)
    assert value(opinions, "polarization") == approx(0.443625, abs=1e-6)
    parts = everybody_women_men(opinions)
    assert [value(part, "mean_share_agree") for part in parts] == approx([0.4222, 0.4068, 0.4378], abs=EXACT)
    assert [value(part, "split_half") for part in parts] == approx([0.964, 0.952, 0.918], abs=RANDOM)
    assert value(opinions["comparisons"][0], "pearson_r") == approx(0.8287, abs=EXACT)
    assert opinions["verdict"]["level"] == "reliable"


def test_femhate_best_worst(hate):
    scores = [row["counting_score"] for row in hate["items"][:3]]
    assert scores == approx([-0.541667, 0.458333, -0.25], abs=1e-6)
    assert hate["counts"]["best_equals_worst"] == 28
    assert any("28" in warning for warning in hate["warnings"])
    halves = [value(part, "split_half") for part in everybody_women_men(hate)]
    assert halves == approx([0.934, 0.890, 0.865], abs=RANDOM)
    assert value(hate, "split_half_tuples") == approx(0.78, abs=RANDOM)
    assert value(hate, "split_half_tuples_model") == approx(0.88, abs=RANDOM)
    assert value(hate["comparisons"][0], "pearson_r") == approx(0.9303, abs=EXACT)


def test_femhate_hate_against_agreement(hate):
    joined = everybody_women_men(hate["joined"]["correlation"])
    assert [value(part, "pearson_r") for part in joined] == approx([-0.7622, -0.7899, -0.6669], abs=EXACT)
    assert hate["joined"]["support"] is None and "support_score" not in hate["items"][0]


def test_polis_brexit_has_opinion_groups_and_no_spam():
    report = analyzed(corpus("polis-brexit/votes.csv").parent)
    assert len(report["participant_map"]["opinion_groups"]) >= 2
    assert report["participant_map"]["dividing"]


def test_nuanced_assertions():
    folder = corpus("nuanced-assertions")
    report = analyzed(folder / "agreement.csv", "--kind", "agreement", "--items", folder / "items.csv")
    names, published, *_ = read("nuanced-assertions/published_scores.csv")
    ours = by_item(report["items"])
    assert len(names) == 2243
    assert [ours[name]["agreement_score"] for name in names] == approx(list(map(float, published)), abs=1e-6)
    assert value(report, "krippendorff_alpha") == approx(0.140825, abs=1e-6)
    for word, expected in (
        ("marijuana", 0.667),
        ("same-sex", 0.5876),
        ("vegetarian", 0.5753),
        ("gender", 0.39),
    ):
        (topic,) = (part for name, part in report["topics"].items() if word in name.lower())
        assert value(topic, "polarization") == approx(expected, abs=EXACT)


def test_ruddit():
    report = analyzed(corpus("ruddit/Ruddit_individual_annotations.csv"), "--kind", "bws")
    names, _, published = read("ruddit/Ruddit.csv")
    ours = by_item(report["items"])
    assert len(names) == 6000
    assert [ours[name]["counting_score"] for name in names] == approx(
        list(map(float, published)), abs=0.000501
    )
    assert value(report, "split_half") == approx(0.876, abs=RANDOM)
    assert any("gold_comment" in warning for warning in report["warnings"])


def test_refugee_hate():
    report = analyzed(corpus("refugee-hate/german hatespeech refugees.csv"), "--kind", "labels")
    assert report["counts"] == {"items": 469, "annotators": 2, "judgments": 938}
    names = ("krippendorff_alpha", "cohen_kappa", "fleiss_kappa", "percent_agreement")
    assert [value(report, name) for name in names] == approx(
        [0.382903, 0.382830, 0.382244, 0.78678], abs=1e-6
    )
    assert report["verdict"]["level"] == "unreliable"


def test_atheism():
    lines = corpus("atheism/atheism stance corpus.txt").read_text("utf-8").splitlines()[1:]
    cells = [[cell.split(":") for cell in line.strip().split("\t")[-12:]] for line in lines if line.strip()]
    overall, specific = [row[0][1] for row in cells], [dict(row[1:]) for row in cells]
    assert len(overall) == 715
    assert stats.coverage(overall, specific)["coverage_polar"]["value"] == approx(0.901, abs=0.0005)
    assert stats.topicality(overall, specific)["topicality"]["value"] == approx(0.88, abs=CROSS_VALIDATED)


def test_death_penalty():
    overall, specific, videos = [], [], []
    for video in ElementTree.parse(corpus("death-penalty/sub_stance_death_penalty_corpus.xml")).iter("video"):
        for comment in video.iter("comment"):
            videos.append(video.findtext("url"))
            overall.append(comment.findtext("debate_stance").lower())
            specific.append(
                {
                    " ".join(span.findtext("sub_debate_target").split()): span.findtext(
                        "sub_debate_stance"
                    ).lower()
                    for span in comment.iter("subdebate")
                }
            )
    assert stats.coverage(overall, specific)["coverage_polar"]["value"] == approx(0.782, abs=0.0005)
    found = stats.topicality(overall, specific, held_out_by=videos)["topicality"]
    assert found["value"] == approx(0.82, abs=CROSS_VALIDATED)
