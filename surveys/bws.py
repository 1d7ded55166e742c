"""The `bws` kind: best–worst scaling over tuples of items."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from random import Random
from typing import Any

from pydantic import Field

from studies.documents.section import Line, Section, editable
from studies.errors import Refusal
from studies.kinds import Kind, Shape, ShownItem, Value, Variable, require_keys
from studies.respondents import Respondent
from surveys.tuples import balanced_tuples


class BestWorstSettings(Section):
    question: Line = editable("", "Replaces the usual question.")
    best_label: Line = editable("", "What “best” means, such as “Most hateful”.")
    worst_label: Line = editable("", "What “worst” means, such as “Least hateful”.")
    tuple_size: int = Field(4, ge=3, le=8, description="Items on one screen.")
    tuples_per_item: float = Field(2, ge=1, le=10, description="The design has this many tuples per item.")
    within_topics: bool = Field(False, description="Compare only items that share a topic.")


class BestWorst(Kind[BestWorstSettings]):
    name = "bws"
    title = "Best–worst"
    Settings = BestWorstSettings
    shape = Shape.CHOICES
    order = "random"
    extendable = False

    def check(self, settings: BestWorstSettings, items: Sequence[ShownItem]) -> None:
        for topic, ids in _compared(settings, items).items():
            if settings.within_topics and not topic:
                raise Refusal(f"Tuples are to stay within topics, but the item “{ids[0]}” has no topic.")
            if len(ids) < settings.tuple_size:
                where = f"the topic “{topic}”" if topic else "this round"
                raise Refusal(
                    f"Too few items for a tuple: {where} has {len(ids)}, and a tuple needs {settings.tuple_size}."
                )

    def plan(self, settings: BestWorstSettings, items: Sequence[ShownItem], rng: Random) -> list[list[str]]:
        return [
            [ids[index] for index in chosen]
            for ids in _compared(settings, items).values()
            for chosen in balanced_tuples(
                len(ids), settings.tuple_size, round(len(ids) * settings.tuples_per_item), rng
            )
        ]

    def validate(self, settings: BestWorstSettings, items: Sequence[ShownItem], value: Value) -> Value:
        require_keys(value, ("best", "worst"))
        ids = [item["id"] for item in items]
        for end in ("best", "worst"):
            if value.get(end) not in ids:
                raise Refusal(
                    f"“{end}” must be the id of an item in this tuple, as a string: {', '.join(ids)}."
                )
        if value["best"] == value["worst"]:
            raise Refusal("Best and worst must be different items.")
        return value

    def variables(self, settings: BestWorstSettings) -> list[Variable]:
        return [Variable("choice", Shape.CHOICES)]

    def flatten(
        self, settings: BestWorstSettings, ids: Sequence[str], value: Value
    ) -> Iterator[tuple[str, str, Any]]:
        ends = {value["best"]: "best", value["worst"]: "worst"}
        for item in ids:
            yield item, "choice", ends.get(item, "")

    def simulate(
        self, settings: BestWorstSettings, items: Sequence[ShownItem], respondent: Respondent
    ) -> Value:
        ranked = sorted(
            (item["id"] for item in items), key=lambda item: respondent.perceive(item, "strength")
        )
        return {"best": ranked[-1], "worst": ranked[0]}


def _compared(settings: BestWorstSettings, items: Sequence[ShownItem]) -> dict[str, list[str]]:
    """The sets of items that are compared with each other."""
    groups = defaultdict(list)
    for item in items:
        groups[item.get("topic", "") if settings.within_topics else ""].append(item["id"])
    return groups
