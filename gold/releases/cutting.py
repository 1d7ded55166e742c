"""Taking withdrawn people's rows and removed items' texts out of a release's files. All else keeps its bytes."""

import json
import re
from collections.abc import Callable, Collection
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path

from agreement.analysis import Json
from agreement.paragraph import methods_paragraph
from gold.releases.folders import MANIFEST, write_manifest, write_report
from gold.releases.participants import ATTRIBUTE, without_small_groups
from gold.releases.tables import Cells, StoredTable, described_table
from studies.models import Answer, Study
from studies.observations import flattened
from studies.pseudonyms import public_name
from surveys.assertions import decisions_of

PEOPLE = {"annotators", "exclusions"}
"""The lists of a report that have a row for each person."""
SHORTEST_QUOTED = 20
"""A shorter text can stand inside another by chance, so it counts as repeated only where it stands alone."""


@dataclass
class Erased:
    """What a release may no longer hold."""

    study: Study
    pseudonyms: set[str]
    someone_left: bool
    """Whether the record lists one of them."""
    items: set[str]
    texts: set[str] = field(default_factory=set)
    """Those of the items, as far as the release still has them. The study does not."""
    texts_emptied: bool = False
    _public: dict[str, str] = field(default_factory=dict)

    def public(self, name: str) -> str:
        if name not in self._public:
            self._public[name] = public_name(self.study, name)
        return self._public[name]

    def has_withdrawn(self, name: str) -> bool:
        return self.public(name) in self.pseudonyms

    def is_repeated_in(self, text: str) -> bool:
        text = _folded(text)
        return text in self.texts or any(len(one) >= SHORTEST_QUOTED and one in text for one in self.texts)


def cut_files(folder: Path, erased: Erased, minimum: int) -> Json:
    """Returns the manifest, whose counts are those of the files as they now are. `minimum` is its smallest group."""
    manifest = json.loads((folder / MANIFEST).read_bytes())
    if erased.items:
        _empty_texts(folder, manifest["rounds"], erased)
    people = _cut_participants(described_table(folder, manifest["participants"]), erased, minimum)
    manifest["participants"]["rows"] = len(people)
    for round in manifest["rounds"]:
        described, counts = round["tables"][1], round["counts"]
        table = described_table(folder, described)
        table.edit(lambda row: None if erased.has_withdrawn(row["annotator"]) else row)
        annotators = [row["annotator"] for row in table.cells()]
        described["rows"] = counts["judgments"] = len(annotators)
        counts["annotators"] = len(set(annotators))
        round["methods"] = _cut_report(folder, round["slug"], erased, people)
    write_manifest(folder, manifest)
    return manifest


def _cut_participants(table: StoredTable, erased: Erased, minimum: int) -> list[Cells]:
    """Whoever is left in too small a group loses those attributes. Returns the rows."""
    attributes = [name for name in table.columns if name.startswith(ATTRIBUTE)]
    staying = {row["annotator"]: row for row in table.cells() if not erased.has_withdrawn(row["annotator"])}
    counted = {name: row for name, row in staying.items() if row["judgments"] != "0"}
    for name, values in without_small_groups(counted, attributes, minimum).items():
        staying[name] |= dict(zip(attributes, values, strict=True))
    table.edit(lambda row: staying.get(row["annotator"]))
    return list(staying.values())


def _cut_report(folder: Path, slug: str, erased: Erased, people: list[Cells]) -> str:
    """Its figures stay those of all who took part. Returns its methods paragraph."""
    report = json.loads((folder / f"{slug}.report.json").read_bytes())
    lists = (section.get(key, ()) for section in _sections(report) for key in PEOPLE)
    gone = {row["annotator"] for rows in lists for row in rows if erased.has_withdrawn(row["annotator"])}
    if gone:
        _drop_people(report, gone)
    # A group's votes on each item would show who is in it, so it goes when the table stops saying that.
    shown = {row.get(f"{ATTRIBUTE}{report['grouped_by']}") for row in people}
    if (gone or erased.someone_left) and (hidden := report["groups"].keys() - shown):
        _drop_groups(report, hidden)
        report["methods"] = methods_paragraph(report)
    write_report(folder, slug, report)
    return report["methods"]


def _sections(report: Json) -> list[Json]:
    return [report, *report.get("questions", {}).values()]


def _drop_people(report: Json, gone: Collection[str]) -> None:
    named = re.compile(rf"(?:answers of |, |Without )(?:{'|'.join(map(re.escape, gone))})(?:[,:]| and \d)")

    def others(rows: list[Json], *keys: str) -> list[Json]:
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


def _drop_groups(report: Json, hidden: Collection[str]) -> None:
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


def _empty_texts(folder: Path, rounds: list[Json], erased: Erased) -> None:
    """Repeats of a text go first, so that after a crash the text is still there to find them by."""
    tables = [
        (described_table(folder, table), _taken_back(round["slug"], erased) if index == 1 else _never)
        for round in rounds
        for index, table in enumerate(round["tables"])
    ]
    tables = [(table, taken_back) for table, taken_back in tables if "item" in table.columns]
    for table, taken_back in tables:
        for row in table.cells():
            if row["item"] in erased.items:
                erased.texts |= {_folded(row.get(name, "")) for name in ("text", "text2")}
            elif taken_back(row):
                erased.texts |= {_folded(row[name]) for name in _typed(row)}
    erased.texts.discard("")
    for table, taken_back in sorted(
        tables, key=lambda one: ("text" in one[0].columns, "became" in one[0].columns)
    ):
        erased.texts_emptied |= table.edit(partial(_emptied, erased=erased, taken_back=taken_back))


def _emptied(row: Cells, erased: Erased, taken_back: Callable[[Cells], bool]) -> Cells:
    if row["item"] not in erased.items:
        repeats = (name for name in _typed(row) if taken_back(row) or erased.is_repeated_in(row[name]))
        return row | dict.fromkeys(repeats, "")
    own = (name for name in row if name in ("text", "text2") or name.startswith("item:"))
    row = row | dict.fromkeys([*own, *_typed(row)], "")
    if row.get("spans"):
        spans = [span | {"quote": ""} if "quote" in span else span for span in json.loads(row["spans"])]
        row["spans"] = json.dumps(spans, ensure_ascii=False)
    return row


def _typed(row: Cells) -> list[str]:
    """The columns in which this row has free text: answers, assertions and curators' notes."""
    notes = ("note", "detail") if row.get("reason") == "excluded" else ("note",)
    return [
        name
        for name, cell in row.items()
        if cell and (name in notes or (name.endswith(".text") and not name.startswith("item:")))
    ]


def _taken_back(slug: str, erased: Erased) -> Callable[[Cells], bool]:
    """Whether a row of the round's judgments is an assertion that became one of the removed items.

    A release that is older than the item cannot name it. There the sign is that the study has lost the wording.
    """
    round = erased.study.rounds.filter(slug=slug).first()
    if round is None or not any(key.startswith(f"{slug}-") for key in erased.items):
        return _never
    answers = Answer.objects.filter(assignment__enrolment__round=round, skip="")
    said = [(row.annotator, row.value) for row in flattened(round, answers) if isinstance(row.value, str)]
    said += decisions_of(round).values_list("assignment__enrolment__participant__pseudonym", "text")
    kept = {(erased.public(name), text) for name, text in said}

    def taken_back(row: Cells) -> bool:
        if row.get("became") or "review" not in row:
            return row.get("became") in erased.items
        author = erased.public(row["annotator"])
        return author not in erased.pseudonyms and any(
            (author, row[name]) not in kept for name in _typed(row)
        )

    return taken_back


def _never(row: Cells) -> bool:
    return False


def _folded(text: str) -> str:
    return " ".join(text.casefold().split())
