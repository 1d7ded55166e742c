"""Figures that join two rounds of one study."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np

from agreement.stats.arrays import Array, Columns, divide, row_of_cells
from agreement.stats.bws.choices import CodedChoices, counting_interval, encode_choices
from agreement.stats.context import Context
from agreement.stats.errors import DataError
from agreement.stats.inference.correlation import correlation
from agreement.stats.judgments import CodedJudgments, Column, Values, encode
from agreement.stats.opinions.report import AGREE, DISAGREE, encode_opinions
from agreement.stats.report import FORMAT_VERSION, group_parts, item_rows
from agreement.stats.results import JoinedRounds, ReportData

SCORES = ("agreement_score", "counting_score", "mean")


def correlate_rounds(
    first: ReportData, second: ReportData, first_score: str | None = None, second_score: str | None = None
) -> JoinedRounds:
    """Pearson's r and Spearman's ρ between the item scores of two reports, overall and per shared group.

    `first_score` and `second_score` name a key of the items' rows. The default is each report's main score.

    >>> report = agreement_report(["a", "b", "c"], ["ann"] * 3, ["agree", "agree", "disagree"])
    >>> correlate_rounds(report, report)["measures"]["pearson_r"]["value"]
    1.0
    """
    scores = first_score or _main_score(first), second_score or _main_score(second)
    for report, score in zip((first, second), scores, strict=True):
        if any(not isinstance(row.get(score, ""), int | float | None) for row in report["items"]):
            raise DataError(f"The round's items have no score called {score!r}.")

    # Scores from separate rankings have no common zero, so only their order within each can agree with others.
    sets = {
        row["item"]: row["ranking"] for one in (first, second) if one.get("rankings") for row in one["items"]
    }

    def joined(one: Sequence[Mapping[str, Any]], two: Sequence[Mapping[str, Any]]) -> JoinedRounds:
        other = {row["item"]: row.get(scores[1]) for row in two}
        points = [
            {"item": row["item"], "first": row[scores[0]], "second": other[row["item"]]}
            for row in one
            if row.get(scores[0]) is not None and other.get(row["item"]) is not None
        ]
        x, y = (np.array([point[side] for point in points], dtype=float) for side in ("first", "second"))
        measures = {"pearson_r": correlation(x, y), "spearman_rho": correlation(x, y, ranked=True)}
        if sets:
            code = encode([sets.get(point["item"]) for point in points])[1] + 1
            x, y = (side - divide(np.bincount(code, side), np.bincount(code))[code] for side in (x, y))
            free = len(points) - max(len(set(code)) - 1, 0)
            measures["pearson_r_within"] = correlation(x.round(12), y.round(12), n=free)
        return {"counts": {"items": len(points)}, "measures": measures, "items": points}

    shared = [name for name in first["groups"] if name in second["groups"]]
    return {
        "format_version": FORMAT_VERSION,
        "scores": list(scores),
        **joined(first["items"], second["items"]),
        "groups": {
            name: joined(first["groups"][name]["items"], second["groups"][name]["items"]) for name in shared
        },
        "rounds": [
            {
                "counts": report["counts"],
                "measures": {key: found for key, found in report["measures"].items() if key == "division"},
                "groups": {name: {"counts": report["groups"][name]["counts"]} for name in shared},
            }
            for report in (first, second)
        ],
        "warnings": [],
    }


def _main_score(report: ReportData) -> str:
    for score in [report["score"]] if "score" in report else SCORES:
        if all(score in row for row in report["items"][:1]):
            return score
    raise DataError("A round of nominal labels has no scores to correlate.")


def support_and_oppose(
    opinions: tuple[Column, Column, Values],
    rankings: tuple[Sequence[Column], Column, Column, Column],
    *,
    context: Context | None = None,
) -> JoinedRounds:
    """How strongly those who agree with an item support it, and those who disagree oppose it.

    `opinions` is (items, annotators, values) and `rankings` is (tuples, best, worst, annotators), where best
    means most supported. An appearance counts if that annotator also agreed or disagreed with that item.

    >>> found = support_and_oppose((["a"], ["ann"], ["agree"]), ([["a", "b"]], ["a"], ["b"], ["ann"]))
    >>> found["items"][0]["support_score"]
    1.0
    """
    context = context or Context()
    if rankings[3] is None:
        raise DataError("Support and oppose scores take best–worst answers that name their annotators.")
    table = encode_opinions(*opinions, None, context.items)
    choices = encode_choices(*rankings, None, table.items)
    side = _sides(table, choices)
    warnings: list[str] = []
    if unknown := int((side < 0).sum()):
        warnings.append(f"Appearances left out because that person did not judge the item: {unknown:,}.")

    def scored(keep: Array) -> JoinedRounds:
        row = row_of_cells(choices.shown)
        used = np.unique(row[keep[row] & np.isin(side, (AGREE, DISAGREE))])
        columns = _side_columns(choices, side, keep)
        return {"counts": choices.only(used).counts(), "items": item_rows(columns, context)}

    groups = group_parts(choices.annotators or [], context, warnings)
    return {
        "format_version": FORMAT_VERSION,
        "seed": context.seed,
        **scored(np.ones(len(choices), dtype=bool)),
        "groups": {name: scored(members[choices.annotator]) for name, members in groups.items()},
        "warnings": warnings,
    }


def preference_for_agreed(
    opinions: tuple[Column, Column, Values], rankings: tuple[Sequence[Column], Column, Column, Column]
) -> tuple[int, int]:
    """How often somebody's best was an item that they agree with and their worst one that they reject, and the reverse.

    If best means most supported, the first far outnumbers the second.
    """
    table = encode_opinions(*opinions, None, ())
    choices = encode_choices(*rankings, None, table.items)
    side, row, item = _sides(table, choices), row_of_cells(choices.shown), choices.shown.indices
    best, worst = side[item == choices.best[row]], side[item == choices.worst[row]]
    agreed, rejected = (best == AGREE) & (worst == DISAGREE), (best == DISAGREE) & (worst == AGREE)
    return int(agreed.sum()), int(rejected.sum())


def _sides(table: CodedJudgments, choices: CodedChoices) -> Array:
    """For each stored appearance: what that annotator answered about that item, or -1."""
    names, person = encode(choices.annotators or [], table.annotators)
    said = np.append(table.item * len(names) + table.annotator, np.iinfo(np.int64).max)
    shown = choices.shown
    wanted = shown.indices.astype(np.int64) * len(names) + person[choices.annotator[row_of_cells(shown)]]
    place = np.searchsorted(said, wanted)
    return np.where(said[place] == wanted, np.append(table.value, -1)[place], -1)


def _side_columns(choices: CodedChoices, side: Array, keep: Array) -> Columns:
    columns: Columns = {"item": choices.items}
    for name, answer, sign in (("support", AGREE, 1), ("oppose", DISAGREE, -1)):
        shown = choices.shown.copy()
        shown.data *= (side == answer) & keep[row_of_cells(shown)]
        shown.eliminate_zeros()
        net = choices.net.multiply(shown > 0).tocsr()[keep]
        shown = shown[keep]
        ends = (1 + sign * np.array(counting_interval(choices.only(keep), net, shown))) / 2
        columns |= {
            f"{name}_judgments": shown.sum(axis=0).astype(int),
            f"{name}_score": (1 + sign * divide(net.sum(axis=0), shown.sum(axis=0))) / 2,
            f"{name}_score_low": ends.min(axis=0),
            f"{name}_score_high": ends.max(axis=0),
        }
    return columns
