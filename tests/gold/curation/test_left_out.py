"""Excluded and removed items count in no figure."""

import json
import re

import numpy as np
import pytest

from agreement import stats
from agreement.analysis.left_out import LeftOut
from agreement.reports.rounds import read_answers
from classifiers.files.sources import source_in
from classifiers.training.data import TrainingData
from gold.models import Release
from studies.observations import Observation, best_and_worst
from studies.removal.actions import remove_items
from tests.gold.made import decide, release, vote
from tests.planning.adaptive.crowds import ranking, voting, work_through
from tests.support.clients import ok, refusal
from tests.support.in_process import round_of

YES, NO = {"agree": True}, {"agree": False}
NOTHING = {"removed_items": 0, "excluded_items": 0, "judgments": 0, "shortened_judgments": 0}


def report_of(round):
    round.researcher.result(round.act("report"))
    return ok(round.researcher.get(f"{round.path}report/"))


def in_order(assignment):
    ids = sorted(item["id"] for item in assignment["items"])
    return {"best": ids[0], "worst": ids[-1]}


@pytest.fixture
def opinions(api):
    """All agree with i0 and i1, and i2 divides them."""
    round = api.launch("agreement", items=3, judgments_per_unit=4)
    for third in (YES, NO, YES, NO):
        vote(round, lambda one, third=third: third if one["items"][0]["id"] == "i2" else YES)
    return round


@pytest.fixture
def rankings(api):
    """i1 is the best of one tuple, the worst of another, neither in a third, and not in the fourth."""
    tuples = [["i1", "i2", "i3"], ["i0", "i00", "i1"], ["i0", "i1", "i2"], ["i0", "i2", "i3"]]
    items = [{"id": key, "text": f"Claim {key}"} for key in ("i0", "i00", "i1", "i2", "i3")]
    round = api.launch("bws", items, judgments_per_unit=2, settings={"tuples": tuples, "tuple_size": 3})
    vote(round, in_order, in_order)
    return round


def test_an_excluded_opinion_leaves_the_report_until_it_is_brought_back(opinions):
    before = report_of(opinions)
    assert before["left_out"] == NOTHING and before["measures"]["polarization"]["value"] > 0.3
    ok(decide(opinions, "i2", "exclude", note="Two claims in one"))
    assert not ok(opinions.researcher.get(f"{opinions.path}report/"))["up_to_date"]
    after = report_of(opinions)
    assert [row["item"] for row in after["items"]] == ["i0", "i1"]
    assert (after["counts"]["judgments"], after["measures"]["polarization"]["value"]) == (8, 0)
    assert after["left_out"] == NOTHING | {"excluded_items": 1, "judgments": 4}
    said = "The figures leave out 1 excluded item, with 4 judgments."
    assert said in after["warnings"] and said in after["methods"]
    ok(decide(opinions, "i2", "reopen", revision=1))
    assert report_of(opinions)["measures"] == before["measures"]


def test_a_tuple_counts_without_an_excluded_item_unless_that_was_picked(rankings):
    ok(decide(rankings, "i1", "exclude", note="Spam"))
    answers = read_answers(round_of(rankings))
    assert sorted(map(sorted, answers.tuples)) == [["i0", "i2"]] * 2 + [["i0", "i2", "i3"]] * 2
    report = report_of(rankings)
    assert report["left_out"] == NOTHING | {"excluded_items": 1, "judgments": 4, "shortened_judgments": 2}
    scores = {row["item"]: row["counting_score"] for row in report["items"]}
    assert scores == {"i0": 1, "i00": None, "i2": -0.5, "i3": -1}


@pytest.mark.parametrize("strength", [-2, 0, 2])
def test_the_other_items_scores_are_unbiased_however_strong_the_excluded_item(strength):
    rng, truth = np.random.default_rng(1), np.array([strength, -1, -0.5, 0, 0.5, 1])
    rows, left_out = [], LeftOut(excluded=frozenset("0"), choice="choice")
    for answer in range(6000):
        shown = np.append(0, rng.choice(np.arange(1, 6), 3, replace=False))
        odds = np.exp(truth[shown, None] - truth[shown]) * (1 - np.eye(4))
        best, worst = divmod(rng.choice(16, p=(odds / odds.sum()).ravel()), 4)
        ends = {best: "best", worst: "worst"}
        rows.append(
            [Observation(str(one), "", "choice", ends.get(at, ""), answer) for at, one in enumerate(shown)]
        )
    kept = [found for answer in rows if (found := list(left_out.sift(answer)))]
    best, worst = zip(*map(best_and_worst, kept), strict=True)
    for row in stats.bws_scores([[one.item for one in answer] for answer in kept], best, worst):
        assert abs(row["model_score"] - truth[int(row["item"])]) < 3 * row["model_score_se"]


def test_reliability_of_labels_ignores_an_exclusion_but_not_a_removal(api):
    round = api.launch(items=3)
    vote(round, ["favor", "against", "favor"], ["favor", "against", "against"])
    ok(decide(round, "i2", "exclude", note="Hard"))
    assert report_of(round)["measures"]["krippendorff_alpha"]["value"] < 1
    remove_items(round_of(round).study, ["i2"])
    report = report_of(round)
    assert report["measures"]["krippendorff_alpha"]["value"] == 1
    assert report["left_out"] == NOTHING | {"removed_items": 1, "judgments": 2}


def test_an_adaptive_design_plans_no_further_tuples_with_an_excluded_item(api):
    round = api.launch("bws", items=20, settings={"design": "adaptive", "budget": 80})
    ok(decide(round, "i3", "exclude", note="Spam"))
    work_through(round_of(round), [{}] * 2, ranking(), plan_every=10)
    assert not any("i3" in one["items"] for one in round.answers()[-25:])
    assert "i3" not in [row["item"] for row in report_of(round)["items"]]


def test_an_adaptive_round_spends_only_the_minimum_on_an_excluded_item(api):
    adaptive = {"minimum": 2, "precision": 0.35, "full_depth": 0.1}
    round = api.launch("agreement", items=10, judgments_per_unit=8, adaptive=adaptive)
    for item in range(10):
        ok(decide(round, f"i{item}", "exclude", note="Spam"))
    work_through(round_of(round), [{}] * 8, voting, plan_every=5)
    assert report_of(round)["left_out"]["judgments"] == len(round.answers()) < 80


@pytest.mark.parametrize("kind", ["opinions", "rankings"])
def test_an_item_is_excluded_and_brought_back_on_the_pages(request, signed_in, kind):
    round, client = request.getfixturevalue(kind), signed_in("ada")
    curate = f"/{round.path}curate/"
    report_of(round)
    for page in (f"/{round.path}report/", f"/studies/{round.study}/items/one/?id=i2"):
        assert f'href="{curate}?item=i2"' in client.get(page).text
    listed = client.get(curate, {"q": "I2"}).text
    assert "item=i2" in listed and "item=i1" not in listed
    done = client.post(f"{curate}?item=i2", {"action": "exclude", "revision": 0, "note": "Spam"}, follow=True)
    assert "Excluded by ada" in done.text and report_of(round)["left_out"]["excluded_items"] == 1
    assert "1 excluded item" in client.get(f"/{round.path}report/").text
    assert "Bring back" not in signed_in("vic", viewer=round.study).get(curate).text
    assert "Bring back" in client.get(curate, {"show": "decided"}).text
    client.post(f"{curate}?item=i2", {"action": "reopen", "revision": 1})
    assert report_of(round)["left_out"] == NOTHING


def test_the_list_of_items_is_paged_and_keeps_to_the_round(api, signed_in, monkeypatch):
    monkeypatch.setattr("gold.reading_rounds.WINDOW", 4)
    monkeypatch.setattr("gold.curation.views.ITEMS_PER_PAGE", 4)
    items = [{"id": f"i{n}", "text": f"Claim {n}", "topic": "AB"[n % 2]} for n in range(12)]
    round = api.open(
        api.create({"slug": "main", "kind": "bws", "items": {"topic": ["B"]}}, items=items), "main"
    )
    pages = [signed_in("ada").get(f"/{round.path}curate/", {"page": page}).text for page in (1, 2)]
    assert [re.findall(r"Claim (\d+)", page) for page in pages] == [["1", "3", "5", "7"], ["9", "11"]]
    assert ['rel="next"' in page for page in pages] == [True, False]
    refusal(decide(round, "i0", "exclude", note="Spam"), 404)


def test_a_release_has_the_figures_of_the_report_and_the_judgments_behind_them(rankings):
    ok(decide(rankings, "i1", "exclude", note="Spam"))
    report, made = report_of(rankings), release(rankings)
    released = json.loads(made.file("main.report.json"))
    assert (released["left_out"], released["items"]) == (report["left_out"], report["items"])
    assert made.column("reason", "main.exclusions.csv") == {"i1": "excluded"}
    judgments = made.rows("main.judgments.csv")
    assert len(judgments) == 4 and not any("i1" in row.values() for row in judgments)


def test_no_model_of_judgments_learns_from_an_excluded_item(opinions):
    ok(decide(opinions, "i2", "exclude", note="Spam"))
    release(opinions)
    learned, _ = TrainingData(source_in(Release.objects.get(), "main", "label")).examples()
    assert sorted(row["item"] for row in learned) == ["i0"] * 4 + ["i1"] * 4


def test_a_report_whose_answers_are_all_left_out_is_not_said_to_be_coming(api, signed_in):
    round = api.launch("agreement", items=2, judgments_per_unit=2)
    round.join().work(YES, most=1)
    for item in ("i0", "i1"):
        ok(decide(round, item, "exclude", note="Spam"))
    report_of(round)
    assert (
        "are on items that are left out"
        in signed_in("vic", viewer=round_of(round).study.slug).get(f"/{round.path}report/").text
    )
