import krippendorff
import numpy as np
import pytest
from pytest import approx

from agreement import stats
from agreement.stats.reliability.masi import masi
from tests.agreement.stats.checks import check_report, value


def span(start, end, target="safety", stance="favor"):
    return {"start": start, "end": end, "target": target, "stance": stance}


def answers(*items):
    """Each item is a list with every annotator's spans."""
    rows = [
        (f"i{item}", f"p{who}", "favor", spans)
        for item, said in enumerate(items)
        for who, spans in enumerate(said)
    ]
    return [list(column) for column in zip(*rows, strict=True)]


def test_gold_evidence_is_what_most_of_the_agreeing_marked():
    said = [
        [span(0, 6), span(1, 3)],
        [span(4, 10)],
        [span(5, 12), span(0, 2, "parking")],
        [span(0, 20, stance="against")],
    ]
    (row,) = stats.span_gold(*answers(said))
    (gold,) = row["span_targets"]
    assert (row["label"], gold["target"], gold["stance"], gold["votes"]) == ("favor", "safety", "favor", 3)
    assert gold["evidence"] == [{"start": 4, "end": 10}]


def test_a_tied_target_has_no_stance():
    (gold,) = stats.span_gold(*answers([[span(0, 5)], []]))[0]["span_targets"]
    assert (gold["stance"], gold["disputed"], gold["evidence"]) == (None, True, [])


def test_two_flags_exclude_an_item():
    flags = [["irony"], ["incomprehensible"], ["irony", "incomprehensible"], []]
    gone, kept = stats.span_gold(*answers([[span(0, 5)]] * 2, [[span(0, 5)]] * 2), flags)
    assert (gone["label"], gone["span_targets"]) == (None, [])
    assert gone["excluded"] == "Flagged by 2 annotators: incomprehensible, irony."
    assert (kept["label"], kept["excluded"]) == ("favor", None)


def test_targets_are_scored_apart_from_boundaries():
    both = [span(0, 2), span(3, 5, stance="against")]
    columns = answers([[span(0, 5)], [span(6, 9)]], [both, both], [[], [span(0, 1, "parking")]])
    report = check_report(stats.spans_report(*columns, span_targets=["cost"]))
    safety, parking, cost = (report["span_targets"][name] for name in ("safety", "parking", "cost"))
    assert value(safety, "krippendorff_alpha") == 1
    assert safety["distribution"] == {"none": 2, "against+favor": 2, "favor": 2}
    assert [(one["marked"], one["scored"], value(one, "fleiss_kappa")) for one in (parking, cost)] == [
        (1, False, None),
        (0, False, None),
    ]
    assert value(report, "joint_percent_agreement") == approx(2 / 3) == value(report, "coverage")
    assert (value(report, "boundary_f1"), value(report, "boundary_f1_matched")) == approx((8 / 17, 8 / 16))
    assert "lengths" in report["measures"]["boundary_alpha"]["undefined"]


def test_boundary_alpha_is_alpha_over_characters():
    ends = np.sort(np.random.default_rng(0).permuted(np.tile(np.arange(21), (8, 3, 1)), axis=2)[:, :, :2])
    columns = answers(*([[span(int(start), int(end))] for start, end in item] for item in ends))
    marked = (ends[:, :, :1] <= np.arange(20)) & (np.arange(20) < ends[:, :, 1:])
    expected = krippendorff.alpha(np.hstack(marked).astype(float), level_of_measurement="nominal")
    report = stats.spans_report(*columns, lengths=dict.fromkeys(columns[0], 20))
    assert value(report, "boundary_alpha") == approx(expected)


def test_masi_gives_partial_credit():
    distances = masi([set("ab"), set("abc"), set("bx"), set("z"), set()]).matrix(5)
    assert distances[0] == approx([0, 1 - 2 / 3 * 2 / 3, 1 - 1 / 3 * 1 / 3, 1, 1])
    assert distances[4, 4] == 0
    extra = [span(0, 5), span(0, 5, "parking")]
    report = stats.spans_report(*answers([[span(0, 5)], extra], [[], []], [extra, extra]))
    assert value(report, "masi_alpha") > value(report, "joint_alpha")


@pytest.mark.parametrize(
    ("bad", "message"),
    [(span(5, 5), "cannot run from 5 to 5"), (span(0, 5, ""), "has no target"), (span(0, 99), "ends after")],
)
def test_a_broken_span_is_refused(bad, message):
    with pytest.raises(stats.DataError, match=message):
        stats.spans_report(*answers([[bad], []]), lengths={"i0": 10})


def test_masi_is_summed_over_many_sets_as_over_their_pairs():
    rng = np.random.default_rng(0)
    sets = list(
        {frozenset(rng.choice(12, size, replace=False).tolist()) for size in rng.integers(10, size=300)}
    )
    distance, totals = masi(sets), rng.integers(5, size=len(sets)).astype(float)
    assert distance.to_all(totals) == approx(distance.matrix(len(sets)) @ totals)


def test_only_a_persons_last_answer_marks_anything():
    columns = answers([[span(0, 9, "parking")], [span(2, 4), span(4, 6)], [span(0, 3)]])
    for column, cell in zip(columns, ("i0", "p0", "favor", [span(3, 8)]), strict=True):
        column.append(cell)
    report = stats.spans_report(*columns)
    (gold,) = report["items"][0]["span_targets"]
    assert (gold["votes"], gold["evidence"]) == (3, [{"start": 2, "end": 6}])
    assert (list(report["span_targets"]), report["counts"]["spans"]) == (["safety"], 4)
