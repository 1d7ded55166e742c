"""Dates, groups and choices as people really write them."""

import re

import pytest

from agreement.stats import DataError
from agreement.stats.estimates.periods import period_namer
from studies.samples.queries import sample_record
from tests.agreement.estimates.made import corpus, estimates, label, labelled, model_labels
from tests.support.in_process import round_of, run_queued_jobs

ROUND = {"slug": "main", "kind": "stance", "judgments_per_unit": 1}


def untidy():
    return [
        row
        | {
            "saved": "{2}/{1}/{0} 14:05".format(*row["date"].split("-")),
            "typed": row["site"].upper() if number % 9 == 0 else row["site"],
        }
        for number, row in enumerate(corpus())
    ]


@pytest.mark.parametrize(
    "column", [["09/06/2024 14:05", "30/04/2024"], ["9-6-2024", "30-4-2024"], ["6/9/24 2:05 PM", "4/30/24"]]
)
def test_one_date_shows_how_its_column_is_written(column):
    assert list(map(period_namer("day", lambda: column), column)) == ["2024-06-09", "2024-04-30"]


@pytest.mark.parametrize(
    ("column", "cause"),
    [
        (["01/06/2024", "01/07/2024"], "day or the month comes first in “01/06/2024”"),
        (["24/06/09"], "day or the month comes first"),
        (["30/04/2024", "04/30/2024"], "“30/04/2024” and “04/30/2024”"),
    ],
)
def test_the_order_of_day_and_month_is_never_guessed(column, cause):
    with pytest.raises(DataError, match=cause):
        period_namer("month", lambda: column)(column[0])


def test_untidy_columns_give_the_estimates_of_tidy_ones(api, monkeypatch):
    monkeypatch.setattr("studies.samples.strata.WINDOW", 10)
    plan = {"size": 40, "design": "equal", "column": "typed"}
    round = api.open(api.create(ROUND | {"sample": plan}, items=untidy()), "main")
    assert len(sample_record(round_of(round))["strata"]) == 2
    model_labels(round_of(round))
    label(round)
    saved, tidy = (estimates(round, by=by, period="month") for by in ("saved", "date"))
    assert saved["groups"] == tidy["groups"]
    typed = estimates(round, by="typed")
    assert typed["groups"] == estimates(round, by="site")["groups"]
    assert "'large', 'LARGE'" in " ".join(typed["warnings"])


def test_a_mistyped_precision_leaves_the_estimate_on_the_page(api, signed_in):
    round, ada = labelled(api), signed_in("ada")
    for typed, words in (
        ("±4,5 %", "±4.5 points"),
        ("abc", "Enter a number"),
        ("0", "Enter a number above 0"),
        ("1000", "Enter at most 50"),
    ):
        text = ada.get(f"/{round.path}estimates/", {"margin": typed}).text
        assert "of the 400 items are" in text
        assert words in text.partition("More precision")[2]
        assert "e+03" not in text
        assert (f'role="alert">{words}' in text) == (typed in ("abc", "0", "1000"))


def test_pages_that_wait_for_a_job_keep_their_choices_and_say_what_lags(api, signed_in, monkeypatch):
    for module in ("actions", "queries"):
        monkeypatch.setattr(f"agreement.estimates.{module}.MOST_ON_A_PAGE", 0)
    round, ada = labelled(api, 30, most=10), signed_in("ada")
    assert "Break down by" in ada.get(f"/{round.path}estimates/").text
    run_queued_jobs()
    assert "come in since" not in ada.get(f"/{round.path}labellers/").text
    label(round, most=5)
    assert "come in since" in ada.get(f"/{round.path}labellers/").text


def test_a_draft_says_what_it_will_draw(api, signed_in):
    page = f"/studies/{api.create(ROUND, items=corpus())}/rounds/main/"
    ada, plan = signed_in("ada"), {"action": "plan", "size": "9999", "design": "equal"}
    refused = ada.post(page + "estimates/", plan).text
    assert "Choose the column" in refused
    assert "in the builder" not in refused
    ada.post(page + "estimates/", plan | {"design": "simple"})
    assert "the study has only 400" in ada.get(page + "estimates/").text
    assert "<dd>A random sample</dd>" in ada.get(page).text


def test_a_corpus_that_people_labelled_in_full_has_no_interval(api):
    round = api.open(api.create(ROUND, items=corpus(0, 10)), "main")
    label(round)
    assert re.match(r"80% of the 10 items are", estimates(round)["headline"])
