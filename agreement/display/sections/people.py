"""The sections on who thinks what."""

from collections.abc import Iterator, Mapping
from typing import Any

from agreement.analysis.shapes import ANSWERS
from agreement.display.blocks import Block, Chart, Column, NoteBlock, ReportSection, Row, TableBlock, Wording
from agreement.display.charts import plots
from agreement.display.sections import scores
from agreement.display.tables import ITEM, PAIR, PARTICIPANT, flat, parts_table
from agreement.display.words import EFFECTS, SCORES, TESTED_ON, TESTS, counted, interval, written
from agreement.stats.results import GroupComparison, ReportData, Summary
from studies.kinds import Shape

MOST_EDGES = 2000
OUTCOMES = {"share_agree": "Share agreeing", **SCORES}
GROUP = Column("group", "Group", "text")
CONTINUA = {
    "views": "People differ in their views, but a continuum explains that as well as separate camps do.",
    "tendency": "People differ mainly in how many of the assertions they agree with, and do so by degrees.",
}


def groups(report: ReportData, wording: Wording) -> Iterator[ReportSection]:
    if not (found := report["groups"]):
        return
    by, question = report["grouped_by"] or "group", report.get("question")
    measures = ANSWERS[Shape(report["shape"])].part_measures
    table = parts_table("groups", "Each group", by.capitalize(), found.items(), measures)
    sides = (scores.support_of(report) or {}).get("groups", {})
    scored = {name: scores.with_support(part["items"], sides.get(name)) for name, part in found.items()}
    columns = scores.item_columns(next(iter(scored.values())))
    rows = (
        {"group": name, **scores.worded(row, question, wording)}
        for name, items in scored.items()
        for row in items
    )
    count = sum(len(part["items"]) for part in found.values())
    items = TableBlock("group-items", "Items, group by group", [ITEM, GROUP, *columns], rows, count=count)
    yield ReportSection("groups", f"By {by}", [table, _shares(report, wording), items])
    for number, pair in enumerate(report["comparisons"], 1):
        key, title = f"comparison-{number}", f"{pair['first']} against {pair['second']}"
        yield ReportSection(key, f"Groups: {title}", _comparison(key, pair, report, wording), number > 1)


def weights(report: ReportData) -> ReportSection | None:
    if not (found := report.get("weighted")):
        return None
    said = (
        f"Weighted, the {found['people']:,} people are as precise as {found['effective_n']:,.0f} who were drawn "
        f"from the population. The heaviest counts {written(found['largest_weight'], 'rough')} times. Weights "
        "correct only for these attributes. Comparisons of groups, the map and α are not weighted."
    )
    said += "".join(
        f" People with another value of “{name}”, or none, stay in the figures, and the shares given hold among the "
        f"rest: {count:,}."
        for name, count in found["unlisted"].items()
        if count
    )
    columns = [
        Column("value", "Group", "text"),
        Column("attribute", "By", "text"),
        Column("people", "People", "count"),
        Column("share", "Their share", "share"),
        Column("population_share", "In the population", "share"),
    ]
    rows = [group | {"share": group["people"] / found["people"]} for group in found["groups"]]
    table = TableBlock("weights", "The groups’ shares", columns, rows, whole=True)
    return ReportSection("weighted", "Weighted to a population", [NoteBlock(said), table])


def _label_shares(part: Summary) -> Mapping[str, float | None]:
    given = part.get("distribution", {})
    return part.get("shares") or {key: count / max(1, sum(given.values())) for key, count in given.items()}


def _shares(report: ReportData, wording: Wording) -> TableBlock | None:
    if not (labels := list(_label_shares(report))):
        return None
    rows = [
        {"group": name} | {f"share_{key}": share for key, share in given.items()}
        for name, part in report["groups"].items()
        if (given := _label_shares(part))
    ]
    columns = [Column(f"share_{key}", wording.label(report["question"], key), "share") for key in labels]
    return TableBlock("group-labels", "Share of each label", [GROUP, *columns], rows)


def _comparison(key: str, pair: GroupComparison, report: ReportData, wording: Wording) -> list[Block | None]:
    first, second, correction = pair["first"], pair["second"], pair["correction"].capitalize()

    def outcome(row: Row) -> dict[str, Any]:
        name = row["outcome"]
        label = f"Share of “{wording.label(report.get('question'), name)}”"
        return {**row, "outcome": label if report.get("level") == "nominal" else OUTCOMES[name]}

    tests = [
        outcome(test)
        | flat("effect", test["effect"])
        | {"test": f"{TESTS[test['test']]}, with {EFFECTS[test['effect_name']]}"}
        for test in pair["tests"]
    ]
    sides = [Column("outcome", "Of", "text"), Column("first", first), Column("second", second)]
    test_columns = [
        Column("test", "Test", "text"),
        *sides,
        Column("statistic", "Statistic"),
        Column("df", "df", "rough"),
        Column("p", "p", "p"),
        Column("p_adjusted", f"p, {correction}", "p"),
        Column("effect", "Effect", ranged=True),
    ]
    item_test = [
        Column("effect", EFFECTS[pair["item_effect_name"]]),
        Column("p_adjusted", "p, corrected", "p"),
    ]
    comparable = pair.get("items_shared", True) or pair.get("tests_basis") == "own"
    basis = TESTED_ON.get(pair.get("tests_basis") or "", "")
    differences = map(outcome, pair["differences"])
    order = "The surest differences come first. Those whose p is above 0.05 may be chance."
    return [
        NoteBlock(" ".join([*_differing_means(pair, tests if comparable else []), *_compared(pair)])),
        _group_against_group(key, pair, report, wording),
        TableBlock(
            f"{key}-tests", "Tests on each person’s mean", test_columns, tests, basis and f"Tested {basis}."
        ),
        TableBlock(f"{key}-items", "Where they differ most", [ITEM, *sides, *item_test], differences, order),
    ]


def _differing_means(pair: GroupComparison, tests: list[dict[str, Any]]) -> Iterator[str]:
    for test in tests:
        if test["effect_name"] == "hedges_g" and test["p_adjusted"] is not None and test["p_adjusted"] < 0.05:
            sides = (f"{written(test[side], 'short')} in “{pair[side]}”" for side in ("first", "second"))
            yield f"{test['outcome']}: {' against '.join(sides)} (p {scores.p_value(test['p_adjusted'])})."


def _compared(pair: GroupComparison) -> Iterator[str]:
    if "shuffles" not in pair:
        yield "This comparison is being computed anew."
        return
    tested, differing = counted(pair["items_tested"], "tested item"), pair["items_differing"]
    if pair["tests_basis"] == "own":
        yield "The conditions have their own items, so they are compared as wholes, by each person’s mean."
    elif not pair["items_shared"]:
        yield (
            "The groups have no item in common. A difference between their means may be one between their items, "
            "unless those were shared out at random."
        )
    if pair["items_tested"]:
        found = f"The groups differ on {differing:,} of {tested}"
        found = found if differing else f"No difference beyond chance was found on the {tested}"
        yield f"{found} (p < 0.05, against the widest gap when people are shuffled between the groups)."
    r, by_chance = pair["measures"]["pearson_r"], pair["measures"]["pearson_r_shuffled"]
    if not r["undefined"]:
        yield f"Their scores correlate at r = {written(r['value'])}."
        if not by_chance["undefined"]:
            yield (
                f"Shuffled groups, which differ only by chance, reach r = {written(by_chance['value'])} "
                f"({interval(by_chance['low'], by_chance['high'], kind='spread')})."
            )


def _group_against_group(
    key: str, pair: GroupComparison, report: ReportData, wording: Wording
) -> Chart | None:
    names, title = (pair["first"], pair["second"]), "Group against group"
    one, two = (report["groups"][name] for name in names)
    if score := scores.main_score(report):
        other = {row["item"]: row[score] for row in two["items"]}
        points = [(row[score], other.get(row["item"])) for row in one["items"]]
        known = [(x, y) for x, y in points if x is not None and y is not None]
        if not known:
            return None
        axes = (f"{SCORES[score]}: {names[0]}", f"{SCORES[score]}: {names[1]}")
        return plots.scatter(key, title, known, axes, pair["measures"]["pearson_r"], True)
    given = [_label_shares(part) for part in (one, two)]
    cells = [list(shares.values()) for shares in given]
    labels = [wording.label(report["question"], label) for label in given[0]]
    data = {"rows": names, "columns": labels, "cells": cells, "style": "share", "span": [0, 1]}
    return Chart(key, title, "heat", data, "The share of each label in each group’s answers.")


def opinion_map(report: ReportData) -> ReportSection | None:
    if not (found := report.get("participant_map")):
        return None
    if found["undefined"]:
        return ReportSection(
            "map", "Opinion groups", [NoteBlock(f"There is no map of the participants. {found['undefined']}")]
        )
    sizes, silhouette = found["opinion_groups"], found["silhouette"]
    said = f"No opinion groups were found. {silhouette['undefined']}"
    if continuum := found.get("continuum"):
        said = f"No opinion groups were found. {CONTINUA[continuum['kind']]}"
    if sizes:
        listed = ", ".join(f"{group['name']} with {group['size']:,} people" for group in sizes)
        said = (
            f"The answers fall into {len(sizes)} opinion groups: {listed}. Their silhouette is "
            f"{written(silhouette['value'])}. Simulated people on one continuum of opinion leave no gap as wide "
            "as the widest here. Other borders between the groups may be gradual."
        )
    people = [
        PARTICIPANT,
        Column("opinion_group", "Opinion group", "text"),
        Column("x", "x"),
        Column("y", "y"),
    ]
    edges = sorted(found["edges"], key=lambda edge: -edge["similarity"])
    names = {group["name"]: f"{group['name']} agrees" for group in sizes}
    alike, nearest = [*PAIR, Column("similarity", "Similarity")], "Each person’s five nearest, by cosine."
    blocks: list[Block | None] = [
        NoteBlock(said),
        _map(found, edges, said),
        _shares_of("dividing", "What divides the groups", found["dividing"], names),
        _shares_of("uniting", "What unites them", found["uniting"], names),
        continuum and _two_ends(continuum),
        TableBlock("similar-participants", "People who answer alike", alike, edges, nearest),
        TableBlock("participant-map", "Each person’s place", people, found["participants"]),
    ]
    return ReportSection("map", "Opinion groups", blocks)


def _two_ends(continuum: dict[str, Any]) -> TableBlock:
    ends = {"left": "Left end agrees", "right": "Right end agrees"}
    note = f"An end is the {continuum['people_at_each_end']:,} people furthest to that side of the map."
    return _shares_of("continuum", "What sets the two ends apart", continuum["dividing"], ends, note)


def _map(found: dict[str, Any], edges: list[dict[str, Any]], said: str) -> Chart:
    people = plots.thinned(found["participants"], plots.MOST_POINTS)
    place = {person["annotator"]: number for number, person in enumerate(people)}
    links = [
        (place[edge["first"]], place[edge["second"]], edge["similarity"])
        for edge in edges
        if edge["first"] in place and edge["second"] in place
    ]
    data = {
        "points": [(person["x"], person["y"]) for person in people],
        "groups": [person["opinion_group"] or "" for person in people],
        "edges": links[:MOST_EDGES],
        "x": f"First component ({found['explained'][0]:.0%} of the variance)",
        "y": f"Second component ({found['explained'][1]:.0%})",
    }
    note = (
        "A point is a person. Lines lead to their five nearest, where the similarity reaches the threshold."
    )
    if len(people) < len(found["participants"]) or len(links) > MOST_EDGES:
        note += f" At most {plots.MOST_POINTS:,} people and the {MOST_EDGES:,} strongest lines are drawn."
    if found["left_out"]:
        note += f" People with too few answers to place: {found['left_out']:,}."
    return Chart("participant-map", "Map of the participants", "map", data, said, note)


def _shares_of(
    key: str, title: str, listed: list[dict[str, Any]], titles: dict[str, str], note: str = ""
) -> TableBlock:
    rows = [
        {"item": row["item"]}
        | {f"share_agree_{name}": row["share_agree"][name] for name in titles}
        | {f"share_agree_{name}_n": row["judgments"][name] for name in titles}
        for row in listed
    ]
    columns = [Column(f"share_agree_{name}", heading, "share") for name, heading in titles.items()]
    return TableBlock(key, title, [ITEM, *columns], rows, note)
