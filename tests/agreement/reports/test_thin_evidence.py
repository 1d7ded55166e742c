"""A report says no more, and no less, than few or lopsided answers bear out."""

from itertools import combinations
from random import Random

import pytest

from agreement import stats
from studies.errors import Refusal
from tests.agreement.reports.made import analyze, analyzed, saved

WELL_JUDGED = "spearman_brown_well_judged"
LATE = [(f"late{n}", f"p{2 * n + side}", ("agree", "disagree")[side]) for n in range(4) for side in (0, 1)]


def votes(items=14, people=120):
    random = Random(1)
    return [
        (f"s{item}", f"p{person}", "agree" if random.random() < (item + 0.5) / items else "disagree")
        for item in range(items)
        for person in range(people)
    ]


def as_file(folder, rows, **more):
    table = [
        {"item": item, "annotator": who, "label": label} | {key: one(who) for key, one in more.items()}
        for item, who, label in rows
    ]
    return saved(folder / "judgments.csv", table)


def printed(*arguments):
    return " ".join(analyze(*arguments)[0].split())


def gender(person):
    return ("female", "male")[int(person[1:]) % 2]


@pytest.mark.parametrize("weights", [(), ("--weights", "gender: {female: 60%, male: 40 %}")])
def test_late_assertions_do_not_decide_the_verdict(tmp_path, weights):
    report = analyzed(as_file(tmp_path, votes() + LATE, gender=gender), *weights)
    assert bool(report["weighted"]) == bool(weights)
    assert report["measures"]["spearman_brown"]["value"] < 0.8 < report["measures"][WELL_JUDGED]["value"]
    assert report["verdict"]["level"] == "reliable" and report["verdict"]["measure"] == WELL_JUDGED
    assert (
        "fewer than 10 answers are not settled, and are left out of this: 4." in report["verdict"]["headline"]
    )
    assert "Without the 4 items with fewer than 10 answers" in report["methods"]


def test_evenly_judged_items_are_all_counted():
    report = stats.agreement_report(*zip(*votes(people=4), strict=True))
    assert WELL_JUDGED not in report["measures"]


def test_late_items_do_not_decide_the_verdict_on_a_ranking():
    rows = [
        (one, one[0], one[-1], f"p{person}") for one in combinations("abcdefgh", 4) for person in range(4)
    ]
    for number in range(3):
        late = tuple(f"{number}{letter}" for letter in "wxyz")
        rows += [(late, late[0], late[1], "p0"), (late, late[1], late[0], "p1")]
    verdict = stats.bws_report(*zip(*rows, strict=True))["verdict"]
    assert (verdict["level"], verdict["measure"]) == ("reliable", WELL_JUDGED)


def test_a_mistyped_group_is_not_taken_for_a_missing_one(tmp_path):
    with pytest.raises(Refusal, match="Did you mean “female”"):
        analyze(as_file(tmp_path, votes(), gender=gender), "--weights", "gender: {femal: 51, male: 49}")


@pytest.mark.parametrize("spread", [0, 1])
def test_the_order_of_random_ratings_is_called_chance(tmp_path, spread):
    random = Random(2)
    rows = [(f"s{n}", f"p{p}", random.randint(1, 5) + spread * (n % 3)) for n in range(15) for p in range(12)]
    said = printed(as_file(tmp_path, rows), "--level", "interval")
    assert ("may be largely chance" in said) == (not spread)


def test_groups_without_a_common_item_are_not_said_to_differ(tmp_path):
    rows = [row for row in votes(12, 40) if (int(row[0][1:]) < 6) == (gender(row[1]) == "female")]
    people = saved(
        tmp_path / "people.csv", [{"annotator": f"p{n}", "gender": gender(f"p{n}")} for n in range(40)]
    )
    page = tmp_path / "report.html"
    analyze(as_file(tmp_path, rows), "--participants", people, "--by", "gender", "--html", page)
    assert (
        "may be one between their items" in page.read_text() and "Share agreeing: 0." not in page.read_text()
    )


def test_tuples_with_one_answer_are_not_said_to_be_halved(tmp_path):
    rows = [
        {f"item{n}": item for n, item in enumerate(one, 1)} | {"best": one[0], "worst": one[-1]}
        for one in combinations("abcdefgh", 4)
    ]
    methods = analyzed(saved(tmp_path / "choices.csv", rows))["methods"]
    assert "the tuples, each answered once, halved" in methods and "instead" not in methods
