"""The sections on who thinks what."""

from collections.abc import Iterator

from agreement.analysis import Json
from agreement.display import plots
from agreement.display.blocks import (
    ITEM,
    Block,
    Chart,
    Column,
    Note,
    Section,
    Table,
    Wording,
    flat,
    parts_table,
)
from agreement.display.reliability import PART_MEASURES
from agreement.display.scores import item_columns, main_score, support_of, with_support, worded
from agreement.display.words import EFFECTS, SCORES, TESTS, counted, written

MOST_EDGES = 2000
OUTCOMES = {"share_agree": "Share agreeing", **SCORES}


def groups(report: Json, wording: Wording) -> Iterator[Section]:
    if not (found := report["groups"]):
        return
    by, question = report["grouped_by"] or "group", report.get("question")
    table = parts_table(
        "groups", "Each group", by.capitalize(), found.items(), PART_MEASURES[report["shape"]]
    )
    sides = (support_of(report) or {}).get("groups", {})
    scored = {name: with_support(part["items"], sides.get(name)) for name, part in found.items()}
    columns = item_columns(next(iter(scored.values())))
    rows = (
        {"group": name, **worded(row, question, wording)} for name, items in scored.items() for row in items
    )
    count = sum(len(part["items"]) for part in found.values())
    blocks = [
        table,
        _shares(report, wording),
        Table(
            "group-items",
            "Items, group by group",
            [ITEM, Column("group", "Group", "text"), *columns],
            rows,
            "",
            count,
        ),
    ]
    yield Section("groups", f"By {by}", blocks)
    for number, pair in enumerate(report["comparisons"], 1):
        key, title = f"comparison-{number}", f"{pair['first']} against {pair['second']}"
        yield Section(key, f"Groups: {title}", _comparison(key, pair, report, wording), number > 1)


def _shares(report: Json, wording: Wording) -> Table | None:
    if not (labels := list(report.get("distribution", {}))):
        return None
    rows = [
        {"group": name}
        | {f"share_{key}": count / max(1, sum(given.values())) for key, count in given.items()}
        for name, part in report["groups"].items()
        if (given := part["distribution"])
    ]
    columns = [Column(f"share_{key}", wording.label(report["question"], key), "share") for key in labels]
    return Table("group-labels", "Share of each label", [Column("group", "Group", "text"), *columns], rows)


def _comparison(key: str, pair: Json, report: Json, wording: Wording) -> list[Block | None]:
    first, second, correction = pair["first"], pair["second"], pair["correction"].capitalize()

    def outcome(row: Json) -> Json:
        name = row["outcome"]
        label = f"Share of “{wording.label(report.get('question'), name)}”"
        return row | {"outcome": label if report.get("level") == "nominal" else OUTCOMES[name]}

    tests = [
        outcome(test)
        | flat("effect", test["effect"])
        | {"test": f"{TESTS[test['test']]}, with {EFFECTS[test['effect_name']]}"}
        for test in pair["tests"]
    ]
    sides = [Column("outcome", "Of", "text"), Column("first", first), Column("second", second)]
    adjusted = Column("p_adjusted", f"p, {correction}", "p")
    test_columns = [
        Column("test", "Test", "text"),
        *sides,
        Column("statistic", "Statistic"),
        Column("df", "df", "rough"),
        Column("p", "p", "p"),
        adjusted,
        Column("effect", "Effect", ranged=True),
    ]
    item_test = [Column("effect", EFFECTS[pair["item_effect_name"]]), adjusted]
    differing = (
        f"The groups differ on {pair['items_differing']:,} of {counted(pair['items_tested'], 'tested item')} "
        f"({TESTS[pair['item_test']]}, p < 0.05 after {correction}’s correction)."
    )
    r, rho = pair["measures"]["pearson_r"], pair["measures"]["spearman_rho"]
    if not r["undefined"]:
        differing += f" Their scores correlate at r = {written(r['value'])} and ρ = {written(rho['value'])}."
    return [
        Note(differing),
        _group_against_group(key, pair, report, wording),
        Table(f"{key}-tests", "Tests on each person’s mean", test_columns, tests),
        Table(
            f"{key}-items",
            "Where they differ most",
            [ITEM, *sides, *item_test],
            map(outcome, pair["differences"]),
        ),
    ]


def _group_against_group(key: str, pair: Json, report: Json, wording: Wording) -> Chart | None:
    names, title = (pair["first"], pair["second"]), "Group against group"
    one, two = (report["groups"][name] for name in names)
    if score := main_score(report):
        other = {row["item"]: row[score] for row in two["items"]}
        points = [(row[score], other.get(row["item"])) for row in one["items"]]
        known = [(x, y) for x, y in points if x is not None and y is not None]
        axes = (f"{SCORES[score]}: {names[0]}", f"{SCORES[score]}: {names[1]}")
        return plots.scatter(key, title, known, axes, pair["measures"]["pearson_r"], True)
    given = [part["distribution"] for part in (one, two)]
    cells = [[count / max(1, sum(counts.values())) for count in counts.values()] for counts in given]
    labels = [wording.label(report["question"], label) for label in given[0]]
    data = {"rows": names, "columns": labels, "cells": cells, "style": "share", "span": [0, 1]}
    return Chart(key, title, "heat", data, "The share of each label in each group’s answers.")


def opinion_map(report: Json) -> Section | None:
    if not (found := report.get("participant_map")):
        return None
    if found["undefined"]:
        return Section(
            "map", "Opinion groups", [Note(f"There is no map of the participants. {found['undefined']}")]
        )
    sizes, silhouette = found["opinion_groups"], found["silhouette"]
    said = f"There are no opinion groups. {silhouette['undefined']}"
    if sizes:
        listed = ", ".join(f"{group['name']} with {group['size']:,} people" for group in sizes)
        said = (
            f"The answers fall into {len(sizes)} opinion groups: {listed}. Their silhouette is "
            f"{written(silhouette['value'])}; from about 0.5 on, groups are clearly apart."
        )
    people = [
        Column("annotator", "Participant", "text"),
        Column("opinion_group", "Opinion group", "text"),
        Column("x", "x"),
        Column("y", "y"),
    ]
    edges = sorted(found["edges"], key=lambda edge: -edge["similarity"])
    alike = [
        Column("first", "Participant", "text"),
        Column("second", "And", "text"),
        Column("similarity", "Similarity"),
    ]
    blocks: list[Block] = [
        Note(said),
        _map(found, edges, said),
        _by_opinion_group("dividing", "What divides the groups", found),
        _by_opinion_group("uniting", "What unites them", found),
        Table(
            "similar-participants",
            "People who answer alike",
            alike,
            edges,
            "Each person’s five nearest, by cosine.",
        ),
        Table("participant-map", "Each person’s place", people, found["participants"]),
    ]
    return Section("map", "Opinion groups", blocks)


def _map(found: Json, edges: list[Json], said: str) -> Chart:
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


def _by_opinion_group(key: str, title: str, found: Json) -> Table:
    names = [group["name"] for group in found["opinion_groups"]]
    rows = [
        {"item": row["item"]}
        | {f"share_agree_{name}": row["share_agree"][name] for name in names}
        | {f"share_agree_{name}_n": row["judgments"][name] for name in names}
        for row in found[key]
    ]
    columns = [Column(f"share_agree_{name}", f"{name} agrees", "share") for name in names]
    return Table(key, title, [ITEM, *columns], rows)
