"""What a report says must fit the design: what best means, which items met, and what each arm saw."""

import pytest

from agreement.analysis.support import why_not_support
from tests.agreement.reports.made import answer, page_path, report_of
from tests.gold.made import release


@pytest.mark.parametrize(("best", "scored"), [("Most hateful", False), ("Support most", True)])
def test_only_a_ranking_by_support_gives_support_scores(api, signed_in, best, scored):
    rank = {"slug": "rank", "kind": "bws", "judgments_per_unit": 3, "settings": {"best_label": best}}
    study = api.create({"slug": "vote", "kind": "agreement"}, rank, items=8)
    vote, rank = api.open(study, "vote"), api.open(study, "rank")
    answer(rank, [{}] * 3, tokens=[joined.token for joined in answer(vote, [{}] * 3)])
    report = report_of(rank)
    assert report["joined"]["correlation"]["counts"]["items"] == 8
    assert ("support_score" in report["items"][0]) == bool(report["joined"]["support"]) == scored
    assert ("no support and oppose scores" in signed_in("ada").get(page_path(rank)).text) != scored
    assert ("support_score" in release(rank, rounds=["vote", "rank"]).rows("rank.csv")[0]) == scored


@pytest.mark.parametrize(
    ("best", "together", "counts", "scored"),
    [
        ("", False, (300, 20), True),
        ("", False, (20, 300), False),
        ("Stimme am meisten zu", False, (0, 0), True),
        ("Disagree most", False, (20, 300), False),
        ("Least supported", True, (20, 300), False),
        ("Le plus d’accord", True, (300, 20), True),
        ("Clearest", True, (160, 160), False),
    ],
)
def test_the_wording_decides_what_best_means_or_else_the_answers(best, together, counts, scored):
    assert (why_not_support(best, together, *counts) is None) == scored


def test_topics_that_never_met_are_ranked_apart_in_a_release(api):
    items = [
        {"id": f"{topic}{n}", "text": f"{topic} {n}", "topic": topic} for topic in "ab" for n in range(6)
    ]
    round = api.launch("bws", items, judgments_per_unit=3, settings={"within_topics": True})
    answer(round, [{}] * 3)
    rows = release(round).rows("main.csv")
    assert [row["ranking"] for row in rows] == [row["item"][0] for row in rows]
    assert {row["ranking"] for row in rows if row["rank"] == "1"} == {"a", "b"}


def test_arms_with_their_own_items_are_compared_as_wholes(api, signed_in):
    items = [{"id": f"{arm}{n}", "text": f"{arm} {n}", "topic": arm} for arm in "ab" for n in range(4)]
    arms = [{"key": arm, "items": {"topic": arm}} for arm in "ab"]
    round = api.launch("agreement", items, judgments_per_unit=6, conditions=arms)
    for number in range(12):
        arm, odd = "ab"[number % 2], str(number // 2)
        round.join(condition=arm).work(
            lambda screen, arm=arm, odd=odd: {"agree": (arm == "a") != (screen["items"][0]["id"][1] == odd)}
        )
    report = report_of(round)
    (pair,) = report["comparisons"]
    assert pair["tests_basis"] == "own" and pair["tests"][0]["p_adjusted"] < 0.001
    page = signed_in("ada").get(page_path(round)).text
    assert page.index("in “a” against") < page.index("Most agreed")
    assert "compared as wholes" in page and "0 of 0" not in page + report["methods"]
