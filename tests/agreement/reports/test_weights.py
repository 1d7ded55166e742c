"""Opinions weighted to a population, through the API, the page and the command."""

import pytest
from django.core.management import CommandError
from pytest import approx

from agreement import stats
from agreement.analysis.answers import for_sharing
from crowd.withdrawals.actions import withdraw_participant
from studies.errors import Refusal
from studies.models import Participant
from tests.agreement.reports.made import analyze, analyzed, page_path, report_of, saved
from tests.support.clients import ok, refusal
from tests.support.in_process import run_queued_jobs

EVEN = {"gender": {"female": 0.5, "male": 0.5}}
GENDERS = ["Female"] * 15 + ["male"] * 5
"""The women agree with everything and the men with nothing: 75% of the sample, and half of the population."""


@pytest.fixture
def round(api):
    round = api.launch("agreement", 3, judgments_per_unit=20)
    for gender in GENDERS:
        round.join(gender=gender).work({"agree": gender == "Female"})
    return round


def test_a_round_is_weighted_and_stays_so(api, round):
    report = report_of(round, weights=EVEN)
    assert [row["share_agree"] for row in report["items"]] == approx([0.5] * 3)
    assert [row["agree"] for row in report["items"]] == [15] * 3
    assert report["weighted"]["effective_n"] == approx(15)
    assert "effective sample size of 15" in report["methods"]
    assert report_of(round, seed=1)["weighted"]
    assert "0.75" in api.get(f"{round.path}report/tables/weights.csv").text
    assert report_of(round, weights={})["items"][0]["share_agree"] == 0.75


@pytest.mark.parametrize(
    ("weights", "cause"),
    [
        ({"gender": {"female": 0.5, "male": 0.4, "other": 0.1}}, "Nobody who voted has the gender “other”"),
        ({"gender": {"female": 0.5, "male": 0.4}}, "must add up to 1"),
        ({"gender": {"female": 1, "male": 0}}, "above 0"),
        ({"gender": {"female": 0.5, "Female": 0.5}}, "listed twice"),
        ({"gender": {"female": 1}}, "two or more values"),
        ({"gendr": {"female": 1}}, "Did you mean “gender”"),
    ],
)
def test_impossible_shares_are_refused_at_once(round, weights, cause):
    assert cause in refusal(round.act("report", weights=weights), 400)


def test_only_opinions_are_weighted(api):
    round = api.launch("stance", 2)
    round.join(gender="female").work({"stance": "favor"})
    assert "Only agree or disagree" in refusal(round.act("report", weights={"gender": {"female": 1}}), 400)


def test_a_group_that_loses_its_last_person_leaves_an_unweighted_report(api, round):
    report_of(round, weights=EVEN)
    for person in Participant.objects.filter(attributes__gender="male"):
        withdraw_participant(person)
    run_queued_jobs()
    report = ok(api.get(f"{round.path}report/"))
    assert report["weighted"] is None and "not weighted" in report["warnings"][0]


def test_the_page_takes_percentages(round, signed_in):
    report_of(round)
    owner, path = signed_in("ada"), page_path(round)
    assert 'name="share/gender/male"' in owner.get(path).text

    def send(female, male):
        return owner.post(
            path, {"action": "compute", "share/gender/Female": female, "share/gender/male": male}
        )

    refused = send("half", "49")
    assert refused.status_code == 400 and 'value="half"' in refused.text
    send("50,0 %", "50")
    run_queued_jobs()
    page = owner.get(path).text
    assert "50% agree" in page and "effective sample of 15" in page
    send("", "")
    run_queued_jobs()
    assert "75% agree" in owner.get(path).text


def votes(genders):
    return [
        {"item": item, "annotator": f"p{number}", "label": "agree" if gender == "Female" else "disagree"}
        for item in "abc"
        for number, gender in enumerate(genders)
    ]


def test_a_file_is_weighted_by_its_participants(tmp_path):
    people = [{"annotator": f"p{number}", "gender": gender} for number, gender in enumerate(GENDERS)]
    command = [saved(tmp_path / "votes.csv", votes(GENDERS)), "--kind", "agreement"]
    command += ["--participants", saved(tmp_path / "people.csv", people), "--weights"]
    report = analyzed(*command, "gender: {female: 50, male: 50}")
    assert report["measures"]["mean_share_agree"]["value"] == approx(0.5)
    with pytest.raises((Refusal, CommandError), match="Write the weights as in"):
        analyze(*command, "female=0.5")


def test_weights_of_a_small_group_stay_in_the_study():
    genders = GENDERS[:17]
    columns = list(zip(*(row.values() for row in votes(genders)), strict=True))
    known = {"gender": {f"p{number}": gender for number, gender in enumerate(genders)}}
    report = stats.weight_to_population(
        stats.agreement_report(*columns), *columns, shares=EVEN, attributes=known
    )
    shared = for_sharing(report)
    assert report["items"][0]["share_agree"] == approx(0.5)
    assert shared["weighted"] is None and shared["items"][0]["share_agree"] == approx(15 / 17)


def test_one_heavy_person_in_two_large_groups_stays_in_the_study():
    genders, ages = ["Female"] * 30 + ["male"] * 10, ["old"] * 5 + ["young"] * 34 + ["old"]
    columns = list(zip(*(row.values() for row in votes(genders)), strict=True))
    known = {"gender": genders, "age": ages}
    report = stats.weight_to_population(
        stats.agreement_report(*columns),
        *columns,
        shares=EVEN | {"age": {"old": 0.5, "young": 0.5}},
        attributes={
            name: {f"p{number}": one for number, one in enumerate(own)} for name, own in known.items()
        },
    )
    assert report["weighted"]["largest_weight"] > 5 and for_sharing(report)["weighted"] is None
