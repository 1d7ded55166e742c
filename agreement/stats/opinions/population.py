"""An opinion report, weighted to a population."""

import numpy as np
from scipy import sparse

from agreement.stats.arrays import rows
from agreement.stats.errors import DataError
from agreement.stats.groups.raking import Attributes, Shares, rake
from agreement.stats.judgments import Column, Values
from agreement.stats.opinions.report import decided_votes, encode_opinions, vote_matrix
from agreement.stats.opinions.votes import score_columns, vote_measures, well_judged_measure
from agreement.stats.results import ITEM_PARTS, Measures, ReportData, Summary
from agreement.stats.verdict import score_verdict


def weight_to_population(
    report: ReportData,
    items: Column,
    annotators: Column,
    values: Values,
    *,
    shares: Shares,
    attributes: Attributes,
) -> ReportData:
    """A copy of the `agreement_report` on these votes, as if the participants had the population's `shares`.

    `attributes` has each annotator's values. What the weights replace is kept under `weighted.unweighted`.

    >>> votes = ["a", "a"], ["ann", "bo"], ["agree", "disagree"]
    >>> shares, ages = {"age": {"young": 0.75, "old": 0.25}}, {"age": {"ann": "young", "bo": "old"}}
    >>> report = weight_to_population(agreement_report(*votes), *votes, shares=shares, attributes=ages)
    >>> report["items"][0]["share_agree"]
    0.75
    """
    if report["shape"] != "agreement":
        raise DataError("Only agree or disagree answers can be weighted to a population.")
    table = decided_votes(
        encode_opinions(items, annotators, values, None, [row["item"] for row in report["items"]])
    )
    if len(table.items) != len(report["items"]) or report.get("weighted"):
        raise DataError("Give the unweighted report on these same votes.")
    voters = np.unique(table.annotator)
    weights, described = rake([table.annotators[one] for one in voters], shares, attributes)
    votes = vote_matrix(table)[:, voters]

    def measures(part: Summary, chosen: sparse.csr_array) -> Measures:
        people = np.unique(chosen.indices)
        return part["measures"] | vote_measures(chosen[:, people], report["seed"], weights.only(people))

    columns = score_columns(votes, weights)
    found = report | {
        "measures": measures(report, votes) | well_judged_measure(votes, report["seed"], weights)
    }
    found["items"] = [row | scores for row, scores in zip(report["items"], rows(columns), strict=True)]
    for section in ITEM_PARTS:
        belongs = np.array([row.get(section[:-1]) for row in report["items"]], dtype=object)
        found[section] = {
            name: part | {"measures": measures(part, votes[belongs == name])}
            for name, part in report[section].items()
        }
    before = {key: report.get(key) for key in ("measures", "topics", "targets", "verdict")}
    before["items"] = [{key: row.get(key) for key in ("item", *columns)} for row in report["items"]]
    found["weighted"] = described | {"unweighted": before}
    found["verdict"] = score_verdict(found)
    return found
