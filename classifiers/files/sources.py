"""What can be learned from a release, as told by its manifest."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

from gold.models import Release
from gold.releases.disclosure import ATTRIBUTE
from gold.releases.queries import find_release, require_files
from gold.shapes import TIE, TOO_FEW
from studies.documents.section import suggestion
from studies.errors import Conflict, Refusal
from studies.kinds import Shape
from studies.kinds.follow_ups import condition_in_words
from studies.models import Study

ITEM, ROUND, STANCE = "item:", "round:", "stance:"
"""What the names of further columns start with: the items' own, other rounds' labels, specific stances."""
TASKS = {"label": "labels", "labels": "sets", "mean": "scores"}
"""By how a column of gold ends."""
UNDECIDED = (TIE, TOO_FEW)
"""Why an item has no gold although its judgments are sound."""


@dataclass(frozen=True)
class GoldColumn:
    """One column of one round. `tasks` are those of the models that can learn it, the default's first."""

    release: Release
    description: dict[str, Any]
    label: str
    what: str
    tasks: tuple[str, ...]
    soft: bool = False
    """Whether it is read for a model that learns from the judgments behind it."""

    @property
    def round(self) -> str:
        return self.description["slug"]

    @property
    def key(self) -> str:
        return f"{self.round}/{self.label}"

    @property
    def title(self) -> str:
        return f"{self.description['title']}: {self.what}"

    @property
    def per_judgment(self) -> bool:
        return self.soft or "judgments" in self.tasks

    @property
    def attributes(self) -> list[str]:
        """The participants' attributes that the release has."""
        names = (column["name"] for column in self.release.manifest["participants"]["columns"])
        return [name.removeprefix(ATTRIBUTE) for name in names if name.startswith(ATTRIBUTE)]

    @property
    def shown_if(self) -> dict[str, list[str]]:
        """If its question follows up on others, their answers that lead to it."""
        key = self.label.rpartition(".")[0]
        return next(
            (one.get("show_if", {}) for one in self.description["questions"] if one["key"] == key), {}
        )

    @property
    def size(self) -> int:
        return self.description["counts"]["judgments" if self.per_judgment else "items"]

    @property
    def test_items(self) -> int:
        return sum(split["items"] for split in self.description["splits"] if split["split"] == "test")

    @property
    def specific(self) -> list[str]:
        spans = [one for one in self.description["questions"] if Shape(one["shape"]).traits.marks_text]
        return [STANCE + target for question in spans for target in question["values"]]

    @property
    def other_rounds(self) -> list[str]:
        return [one["slug"] for one in self.release.rounds if one["labels"] and one["slug"] != self.round]

    @property
    def item_columns(self) -> list[str]:
        return [ITEM + name for name in self.release.study.item_columns]

    @property
    def known_beforehand(self) -> list[str]:
        """The columns that an item can have although this round has not labelled it."""
        return ["topic", *self.item_columns, *(ROUND + slug for slug in self.other_rounds)]

    @property
    def columns(self) -> list[str]:
        """Those that may serve as features."""
        own = self.label.rpartition(".")[0]
        questions = [name for name in gold_columns(self.description) if name.rpartition(".")[2] == "label"]
        others = [name for name in questions if name.rpartition(".")[0] != own]
        return [*others, *self.specific, *self.known_beforehand]

    @property
    def groups(self) -> list[str]:
        fields = [name for name in ("target", "topic") if name in gold_columns(self.description)]
        return [*fields, *self.item_columns]

    def origin(self) -> dict[str, Any]:
        """What a saved model records of its data."""
        release = self.release
        return {
            "study": release.study.slug,
            "number": release.number,
            "checksum": release.checksum,
            "round": self.round,
        }

    def warnings(self) -> list[str]:
        found = []
        if self.description["counts"]["simulated"]:
            found.append(
                "It learned from simulated participants, whose answers say nothing about real people."
            )
        if self.shown_if:
            found.append(
                f"It learned only from items where {condition_in_words(self.shown_if)}, and its answers mean nothing "
                "for other texts."
            )
        if self.soft and self.description["splits"] and self._undecided():
            found.append(
                "The release draws no split for an item that has no gold, such as a tie, so such items are left out "
                "unless they bring their own. A release without splits has them all."
            )
        if "text2" in gold_columns(self.description):
            found.append("The items are pairs, and the model reads only the first text of each.")
        return found

    def _undecided(self) -> bool:
        return any(one["reason"] in UNDECIDED for one in self.description["left_out"])


def gold_columns(description: dict[str, Any]) -> list[str]:
    return [column["name"] for column in description["tables"][0]["columns"]]


def usable_releases(study: Study) -> list[Release]:
    return list(study.releases.filter(retracted=None).defer("files", "manifest"))


def release_for_training(study: Study, number: int | None) -> Release:
    release = study.releases.filter(retracted=None).first() if number is None else find_release(study, number)
    if release is None:
        raise Conflict("A model learns from a release, and the study has none. Make one first.")
    require_files(release)
    return release


def sources_of(release: Release) -> list[GoldColumn]:
    return [
        GoldColumn(release, round, *found)
        for round in release.rounds
        if round["counts"]["judgments"]
        for found in _learnable(round)
    ]


def source_in(release: Release, round: str | None, label: str | None) -> GoldColumn:
    sources = sources_of(release)
    if not (in_round := [source for source in sources if round in (None, source.round)]):
        advice = suggestion(round, {source.round: 0 for source in sources}) if round and sources else ""
        where = f" in a round “{round}”" if round else ""
        raise Refusal(f"{release} has no labels, scores or judgments to learn{where}. {advice}".strip())
    for source in in_round:
        if label in (None, source.label):
            return source
    known = dict.fromkeys(source.label for source in in_round)
    raise Refusal(f"There is no column “{label}” to predict. {suggestion(str(label), known)}")


def _learnable(round: dict[str, Any]) -> Iterator[tuple[str, str, tuple[str, ...]]]:
    if round["shape"] == Shape.VOTES:
        yield "label", "who agrees with what", ("judgments", "assertions", "disagreement")
    if round["score"]:
        yield round["score"], round["score"].replace("_", " "), ("scores",)
    judged = {column["name"] for column in round["tables"][1]["columns"]}
    for name in gold_columns(round):
        question, _, part = name.rpartition(".")
        if name != round["score"] and part in TASKS:
            soft = ["disagreement"] if part == "label" and name in judged else []
            yield name, f"{question} {part}".strip(), (TASKS[part], *soft)
