"""Live rounds are reported from their first answer on, so any small table must give a sound report."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from agreement import stats
from tests.agreement.stats.checks import check_report

pytestmark = pytest.mark.filterwarnings("error")
quick = settings(max_examples=40, derandomize=True, deadline=None)

ITEMS, PEOPLE = st.sampled_from("abcdef"), st.sampled_from("pqrs")
CONTEXT = stats.Context(
    items=["f", "z"],
    topics={"a": "one", "b": "one", "c": "one", "z": "empty"},
    targets={"a": "cars"},
    groups={"p": "x", "q": "x", "r": "y"},
)


def tables(*cells):
    rows = st.lists(st.tuples(*cells), max_size=25)
    return rows.map(lambda found: [[row[place] for row in found] for place in range(len(cells))])


def check(report):
    check_report(report)
    check_report(stats.suppress_small_groups(report))
    assert report["verdict"]["headline"]


@quick
@given(
    tables(ITEMS, PEOPLE, st.sampled_from(["0", "1", "2.5", ""]), st.sampled_from(["one", "two"])),
    st.sampled_from(["nominal", "ordinal", "interval", "ratio"]),
)
def test_labels(table, level):
    *columns, asked = table
    questions = [stats.Question("one", level), stats.Question("two")]
    check(stats.labels_report(*columns, questions=questions, asked=asked, context=CONTEXT))
    check_report(stats.dawid_skene_labels(*columns) + stats.scale_scores(*columns))


@quick
@given(tables(ITEMS, PEOPLE, st.sampled_from(["agree", "disagree", "pass", None])))
def test_agreement(table):
    check(stats.agreement_report(*table, order=range(len(table[0])), context=CONTEXT))


@settings(quick, max_examples=20)
@given(
    tables(st.lists(ITEMS, min_size=2, max_size=5), PEOPLE),
    tables(ITEMS, PEOPLE, st.sampled_from(["agree", "disagree", "pass"])),
    st.booleans(),
)
def test_best_worst(table, opinions, named):
    tuples, people = table
    picks = [shown[0] for shown in tuples], [shown[1] for shown in tuples]
    report = stats.bws_report(tuples, *picks, people if named else None, context=CONTEXT)
    check(report)
    for joined in (
        stats.support_and_oppose(opinions, (tuples, *picks, people), context=CONTEXT),
        stats.correlate_rounds(report, stats.agreement_report(*opinions, context=CONTEXT)),
    ):
        assert check_report(stats.suppress_small_groups(check_report(joined)))["groups"] == {}


SPAN = st.fixed_dictionaries(
    {
        "start": st.integers(0, 4),
        "end": st.integers(5, 9),
        "target": st.sampled_from(["safety", "parking"]),
        "stance": st.sampled_from(["favor", "against"]),
    }
)
STANCES, FLAGS = st.sampled_from(["favor", "none", None]), st.sampled_from([[], [], ["irony"]])


@quick
@given(tables(ITEMS, PEOPLE, STANCES, st.lists(SPAN, max_size=3), FLAGS))
def test_spans(table):
    check(stats.spans_report(*table, lengths=dict.fromkeys("abcdef", 9), context=CONTEXT))


def test_no_answers_is_too_early():
    for report in (
        stats.labels_report([], [], []),
        stats.agreement_report([], [], []),
        stats.bws_report([], [], [], []),
        stats.spans_report([], [], [], []),
    ):
        assert check_report(report)["verdict"]["level"] == "too_early"
        assert report["counts"]["judgments"] == 0
        assert all(found["undefined"] for found in report["measures"].values())
