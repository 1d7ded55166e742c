from collections import Counter

import pytest

from agreement.analysis.files import Sources, analyze_file
from agreement.analysis.options import ReportOptions
from studies.errors import Refusal
from studies.judgments import Layout, read_judgments
from tests.corpora import corpus
from tests.studies.judgments.samples import triples, warned


@pytest.mark.parametrize(
    ("name", "shape", "judgments", "items", "annotators"),
    [
        ("femhate/agreement.csv", "agreement", 32_000, 400, 80),
        ("femhate/bws.csv", "bws", 4_800, 400, 80),
        ("femhate/block0.tuples", "bws", 0, 240, 0),
        ("ruddit/Ruddit_individual_annotations.csv", "bws", 78_639, 6_001, 0),
        ("semeval2016-stance/train.csv", "labels", 2_914, 2_914, 1),
        ("refugee-hate/german hatespeech refugees.csv", "labels", 938, 469, 2),
    ],
)
def test_sizes(name, shape, judgments, items, annotators):
    result = read_judgments(corpus(name))
    found = (result.shape, len(result), len(result.item_ids), len(set(result.annotators)))
    assert found == (shape, judgments, items, annotators)


def test_the_refugee_experts_agree_as_published():
    result = read_judgments(corpus("refugee-hate/german hatespeech refugees.csv"))
    pairs = Counter(zip(result.items, result.labels, strict=True))
    assert list(pairs.values()).count(2) / 469 == pytest.approx(0.78678, abs=1e-5)


def test_choices_that_cancel_out_are_kept_and_counted():
    assert warned(read_judgments(corpus("femhate/bws.csv")), "equals their worst were kept: 28")


def test_the_latest_polis_votes_are_the_matrix():
    export = read_judgments(corpus("polis-brexit"), layout=Layout(keep_all=True))
    assert triples(export) == triples(read_judgments(corpus("polis-brexit/participants-votes.csv")))
    assert (len(export), len(export.item_columns["text"])) == (5_303, 50)


@pytest.mark.parametrize("name", ["ruddit/Ruddit.csv", "femhate/items.csv", "femhate/participants.csv"])
def test_other_tables_are_not_taken_for_judgments(name):
    with pytest.raises(Refusal, match="recognised"):
        read_judgments(corpus(name))


def test_hs_brexit_has_the_published_agreement_in_each_group():
    path, options = corpus("hs-brexit/HS-Brexit_test.json"), ReportOptions(group_by="group")
    report, _ = analyze_file(Sources(path), options)
    parts = [report, report["groups"]["group1"], report["groups"]["group2"]]
    alphas = [part["measures"]["krippendorff_alpha"]["value"] for part in parts]
    assert alphas == pytest.approx([0.3521, 0.5253, 0.5981], abs=5e-5)


def test_both_files_of_hs_brexit_keep_their_items_apart_and_their_splits():
    result = read_judgments(corpus("hs-brexit"))
    assert Counter(result.item_columns["split"].values()) == {"train": 784, "test": 168}
    assert (len(result), len(set(result.annotators)), len(result.questions)) == (952 * 6, 6, 2)
