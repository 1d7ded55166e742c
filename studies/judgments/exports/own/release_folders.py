"""A whole release: release.zip, the Hugging Face or the Croissant archive, or any of them unpacked."""

import json
from collections import defaultdict
from collections.abc import Sequence
from pathlib import PurePosixPath
from typing import Any

from studies.errors import Refusal
from studies.judgments.bundles import Member
from studies.judgments.cells.reshaping import expecting
from studies.judgments.doubts.models import refuse_model_labelled
from studies.judgments.exports.own import release_tables
from studies.judgments.layout import Layout
from studies.judgments.parts import stack
from studies.judgments.questions import Unclear, reading
from studies.judgments.result import MAIN, Judgments, QuestionRules
from studies.tables import Framing, Table, listing, parse_table

SUFFIXES = (".csv", ".parquet", ".jsonl", ".xlsx")
JUDGMENTS, PARTICIPANTS, ATTRIBUTE = ".judgments", "study.participants", "attribute:"
SHAPES = {"labels": "labels", "spans": "spans", "agreement": "agreement"}


class ReleaseFolder:
    """Its tables by their names, such as `main` and `main.judgments`."""

    def __init__(self, name: str, members: list[Member]) -> None:
        self.name, self._members = name, members
        self._files: dict[str, dict[str, list[Member]]] = defaultdict(lambda: defaultdict(list))
        for member in members:
            path = member.path
            if path.suffix in SUFFIXES:
                in_splits = path.suffix == ".parquet" and path.parent.parent.name == "data"
                self._files[path.parent.name if in_splits else path.stem][path.suffix].append(member)
        self.rounds = [table.removesuffix(JUDGMENTS) for table in self._files if table.endswith(JUDGMENTS)]

    def is_release(self) -> bool:
        if not self.rounds or not (PARTICIPANTS in self._files or self.rounds[0] in self._files):
            return False
        table = self.table(self.rounds[0] + JUDGMENTS)
        return table is not None and release_tables.is_judgments(table)

    def table(self, name: str) -> Table | None:
        files = self._files.get(name, {})
        members = next((files[suffix] for suffix in SUFFIXES if suffix in files), None)
        if not members:
            return None
        if len({member.path.parent for member in members}) > 1:
            raise Refusal(f"{self.name} holds several releases. Choose one of them.")
        known = Framing(encoding="utf-8", header=1, separator=",")
        parts = [parse_table(member.read(), str(member.path), framing=known) for member in members]
        return stack(f"{self.name}, {name}", parts) if len(parts) > 1 else parts[0]

    def choose(self, layout: Layout) -> tuple[str, str]:
        """The round, and the name of one of its tables if the user has named that."""
        if layout.sheets:
            wanted = PurePosixPath(layout.sheets[0])
            table = wanted.stem if wanted.suffix in SUFFIXES else ""
            round = (table or str(wanted)).partition(".")[0]
            if len(layout.sheets) > 1 or round not in self.rounds or (table and table not in self._files):
                raise Refusal(
                    f"Choose one round of {self.name}, or one of its files: {listing(self.rounds)}."
                )
            return round, table
        if len(self.rounds) > 1:
            raise Unclear(
                f"{self.name} is a release with the rounds {listing(self.rounds)}.",
                [reading(f"The round '{round}'", sheets=[round]) for round in self.rounds],
            )
        return self.rounds[0], ""

    def description(self, round: str) -> dict[str, Any]:
        """The round's entry in the manifest, which the archives for hubs lack."""
        for member in self._members:
            if member.path.name == "manifest.json":
                with expecting("a release's manifest", str(member.path)):
                    return next(
                        (one for one in json.loads(member.read())["rounds"] if one["slug"] == round), {}
                    )
        return {}


def read_release(folder: ReleaseFolder, layout: Layout) -> Judgments:
    """A round's judgments, with the texts and splits of its gold and the participants' attributes."""
    round, named = folder.choose(layout)
    table = folder.table(named or round + JUDGMENTS)
    refuse_model_labelled([table] if table is not None else [])
    with expecting("a release's manifest", f"{folder.name}, manifest.json"):
        described = _as_described(folder.description(round), layout)
    result = release_tables.read_released(table.name, [table], described) if table is not None else None
    if result is None:
        raise Refusal(f"{folder.name} holds no judgments of the round '{round}'.")
    result.format, result.layout = "Standpoint release", result.layout.but(sheets=layout.sheets or [round])
    result.sample.sheets = folder.rounds if len(folder.rounds) > 1 else []
    _add_items(result, folder, round)
    with expecting("a release's manifest", f"{folder.name}, manifest.json"):
        _add_rules(result, folder.description(round).get("questions", ()))
    people, known = folder.table(PARTICIPANTS), set(result.annotators)
    for row in people.rows() if people is not None else ():
        for name, cell in row.items():
            if name.startswith(ATTRIBUTE) and cell and row.get("annotator") in known:
                result.attributes.setdefault(name.removeprefix(ATTRIBUTE), {})[row["annotator"]] = cell
    return result


def _as_described(description: dict[str, Any], layout: Layout) -> Layout:
    if not description or layout.columns.get("label", ["label"]) not in (["label"], ["labels"]):
        return layout
    layout = layout.otherwise(shape=SHAPES.get(description["shape"]))
    main = next((one for one in description["questions"] if one["shape"] in ("labels", "sets")), None)
    if main and main["shape"] == "sets":
        return layout.otherwise(labels=main["values"])
    if main and main["level"] != "nominal" and layout.shape == "labels":
        return Layout.model_validate(
            {"level": main["level"], "labels": main["values"] or None} | layout.decided()
        )
    return layout


def _add_rules(result: Judgments, questions: Sequence[dict[str, Any]]) -> None:
    asked = [one for one in questions if one["shape"] in ("labels", "sets")]
    columns = {one["key"]: one["key"] for one in asked}
    columns |= {one["key"]: release_tables.SET if one["shape"] == "sets" else "label" for one in asked[:1]}
    names = {key: MAIN if [name] == result.mapping.get("label") else name for key, name in columns.items()}
    for one in asked:
        if one["shape"] == "sets" or one.get("show_if"):
            result.rules[names[one["key"]]] = QuestionRules(
                tuple(map(str, one["values"])) if one["shape"] == "sets" else (),
                tuple(map(str, one.get("exclusive", ()))),
                int(one.get("min", 0)),
                None if one.get("max") is None else int(one["max"]),
                {names[key]: tuple(map(str, allowed)) for key, allowed in one.get("show_if", {}).items()},
            )


def _add_items(result: Judgments, folder: ReleaseFolder, round: str) -> None:
    """An item that has no gold in this round may have its text in another."""
    judged = set(result.item_ids)
    for slug in sorted(folder.rounds, key=round.__eq__):
        gold = folder.table(slug)
        for row in gold.rows() if gold is not None and "item" in gold.columns else ():
            for name, cell in release_tables.about_item(row).items():
                if cell and row["item"] in judged and (slug == round or name != "target"):
                    result.item_columns.setdefault(name, {})[row["item"]] = cell
