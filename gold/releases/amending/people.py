"""Taking withdrawn people's rows out of a release's files. All else keeps its bytes."""

import json
import re
from collections import Counter
from collections.abc import Collection
from pathlib import Path
from typing import Any

from agreement.display.methods.paragraph import methods_paragraph
from gold.releases.amending.erased import Erased
from gold.releases.disclosure import ATTRIBUTE, without_small_groups
from gold.releases.folders import MANIFEST, write_manifest, write_report
from gold.releases.model_labels import ENDING
from gold.releases.tables import Cells, StoredTable, described_table

PEOPLE = {"annotators", "exclusions"}
"""The lists of a report that have a row for each person."""


def cut_people(folder: Path, erased: Erased, minimum: int) -> dict[str, Any]:
    """Returns the manifest, whose counts are those of the files as they now are. `minimum` is its smallest group."""
    manifest = json.loads((folder / MANIFEST).read_bytes())
    judgments = Counter[str]()
    for round in manifest["rounds"]:
        left = _cut_answers(folder, round["slug"], round["tables"][1], erased)
        round["counts"] |= {"judgments": left.total(), "annotators": len(left)}
        judgments += left
        for described in round["tables"][2:]:
            if any(column["name"] == "annotator" for column in described["columns"]):
                _cut_answers(folder, round["slug"], described, erased)
            elif described["name"].endswith(ENDING):
                described["rows"] = sum(1 for _ in described_table(folder, described).cells())
    people = _cut_participants(described_table(folder, manifest["participants"]), erased, judgments, minimum)
    manifest["participants"]["rows"] = len(people)
    for round in manifest["rounds"]:
        round["methods"] = _cut_report(folder, round["slug"], erased, people)
    write_manifest(folder, manifest)
    return manifest


def _cut_answers(folder: Path, slug: str, described: dict[str, Any], erased: Erased) -> Counter[str]:
    """Returns how many rows each person has left."""
    table = described_table(folder, described)
    table.edit(lambda row: None if erased.takes(slug, row) else row)
    left = Counter(row["annotator"] for row in table.cells())
    described["rows"] = left.total()
    return left


def _cut_participants(
    table: StoredTable, erased: Erased, judgments: Counter[str], minimum: int
) -> list[Cells]:
    """Whoever is left in too small a group loses those attributes. Returns the rows."""
    attributes = [name for name in table.columns if name.startswith(ATTRIBUTE)]
    staying = {row["annotator"]: row for row in table.cells() if not erased.has_withdrawn(row["annotator"])}
    for name in staying.keys() & erased.partly:
        lost = erased.partly[name].lost_attributes(staying[name])
        staying[name] |= {"judgments": str(judgments[name]), **dict.fromkeys(lost, "")}
    counted = {name: row for name, row in staying.items() if row["judgments"] != "0"}
    for name, values in without_small_groups(counted, attributes, minimum).items():
        staying[name] |= dict(zip(attributes, values, strict=True))
    table.edit(lambda row: staying.get(row["annotator"]))
    return list(staying.values())


def _cut_report(folder: Path, slug: str, erased: Erased, people: list[Cells]) -> str:
    """Its figures stay those of all who took part. Returns its methods paragraph."""
    report = json.loads((folder / f"{slug}.report.json").read_bytes())
    lists = (section.get(key, ()) for section in _sections(report) for key in PEOPLE)
    listed = {row["annotator"] for rows in lists for row in rows}
    gone = {name for name in listed if erased.has_withdrawn(name) or name in erased.partly}
    if gone:
        _drop_people(report, gone)
    # A group's votes on each item would show who is in it, so it goes when the table stops saying that.
    shown = {row.get(f"{ATTRIBUTE}{report['grouped_by']}") for row in people}
    if (gone or erased.someone_left) and (hidden := report["groups"].keys() - shown):
        _drop_groups(report, hidden)
        report["methods"] = methods_paragraph(report)
    write_report(folder, slug, report)
    return report["methods"]


def _sections(report: dict[str, Any]) -> list[dict[str, Any]]:
    return [report, *report.get("questions", {}).values()]


def _drop_people(report: dict[str, Any], gone: Collection[str]) -> None:
    named = re.compile(rf"(?:answers of |, |Without )(?:{'|'.join(map(re.escape, gone))})(?:[,:]| and \d)")

    def others(rows: list[dict[str, Any]], *keys: str) -> list[dict[str, Any]]:
        return [row for row in rows if not any(row[key] in gone for key in keys)]

    for section in _sections(report):
        for key in section.keys() & PEOPLE:
            section[key] = others(section[key], "annotator")
        if pairwise := section.get("pairwise"):
            pairwise["annotators"] = [name for name in pairwise["annotators"] if name not in gone]
            pairwise["pairs"] = others(pairwise["pairs"], "first", "second")
        if opinions := section.get("participant_map"):
            opinions["participants"] = others(opinions["participants"], "annotator")
            opinions["edges"] = others(opinions["edges"], "first", "second")
        if verdict := section.get("verdict"):
            verdict["advice"] = [
                one
                for one in verdict["advice"]
                if one["code"] != "check_annotators" or not named.search(one["text"])
            ]


def _drop_groups(report: dict[str, Any], hidden: Collection[str]) -> None:
    joined = report.get("joined") or {}
    correlation = joined.get("correlation") or {}
    for part in [
        *_sections(report),
        joined.get("support") or {},
        correlation,
        *correlation.get("rounds", ()),
    ]:
        if "groups" in part:
            part["groups"] = {name: group for name, group in part["groups"].items() if name not in hidden}
        if "comparisons" in part:
            part["comparisons"] = [
                pair
                for pair in part["comparisons"]
                if pair["first"] not in hidden and pair["second"] not in hidden
            ]
