"""The types describe real reports, and the docstrings' examples are true."""

import doctest
import inspect
import json
from pathlib import Path
from random import Random
from zipfile import ZipFile

import pytest

from agreement import stats
from agreement.stats.adaptive.report import adaptive_bws_report
from tests.agreement.stats.checks import check_types

RELEASE = Path(__file__).parents[2] / "upgrades" / "samples" / "release.zip"
ITEMS, PEOPLE = [f"i{n}" for n in range(12)], [f"p{n}" for n in range(10)]
CONTEXT = stats.Context(
    topics={item: "ab"[n % 2] for n, item in enumerate(ITEMS)},
    targets=dict.fromkeys(ITEMS, "cars"),
    groups={person: "xy"[n % 2] for n, person in enumerate(PEOPLE)},
)
WHO = ITEMS * len(PEOPLE), [person for person in PEOPLE for _ in ITEMS]
COUNT = len(WHO[0])


def said(*labels):
    return Random(0).choices(labels, k=COUNT)


def picks():
    tuples = [Random(n % 30).sample(ITEMS, 4) for n in range(COUNT)]
    return tuples, list(map(max, tuples)), list(map(min, tuples)), WHO[1]


def two_questions():
    return stats.labels_report(
        *(column * 2 for column in WHO),
        said("1", "2", "3") + said("yes", "no"),
        questions=[stats.Question("rating", "ordinal"), stats.Question("sure")],
        asked=["rating"] * COUNT + ["sure"] * COUNT,
        order=range(2 * COUNT),
        context=CONTEXT,
    )


def weighted_opinions():
    votes = *WHO, said("agree", "disagree", "pass")
    report = stats.agreement_report(*votes, context=CONTEXT)
    shares = {"side": {"x": 0.4, "y": 0.6}}
    return stats.weight_to_population(report, *votes, shares=shares, attributes={"side": CONTEXT.groups})


def spans():
    marked = [[{"start": 0, "end": 4, "target": one, "stance": "favor"}] for one in said("cost", "safety")]
    return stats.spans_report(*WHO, said("favor", "against"), marked, said([], ["irony"]), context=CONTEXT)


@pytest.mark.parametrize(
    "make",
    [
        two_questions,
        weighted_opinions,
        spans,
        lambda: stats.bws_report(*picks(), context=CONTEXT),
        lambda: adaptive_bws_report(*picks(), CONTEXT),
    ],
)
def test_a_report_of_each_shape_has_its_type(make):
    report = make()
    assert report["items"] and report["annotators"] and report["comparisons"]
    check_types(report)


def test_released_reports_have_the_type():
    with ZipFile(RELEASE) as release:
        reports = [
            json.loads(release.read(name)) for name in release.namelist() if name.endswith("report.json")
        ]
    assert {report["shape"] for report in reports} == {"labels", "spans", "agreement", "bws", "texts"}
    for report in reports:
        check_types(report)


def test_an_unknown_key_is_noticed():
    report = stats.labels_report([], [], [])
    report["measures"]["krippendorff_alpha"]["median"] = 0.5
    with pytest.raises(AssertionError):
        check_types(report)


PUBLIC = {name: getattr(stats, name) for name in stats.__all__}


@pytest.mark.parametrize("name", [name for name, one in PUBLIC.items() if inspect.isfunction(one)])
def test_each_public_function_has_an_example_that_runs(name):
    example = doctest.DocTestParser().get_doctest(PUBLIC[name].__doc__, PUBLIC.copy(), name, None, None)
    failed, attempted = doctest.DocTestRunner().run(example)
    assert attempted and not failed
