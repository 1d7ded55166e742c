"""The `bws` kind: best–worst scaling over tuples of items."""

from collections import defaultdict
from collections.abc import Collection, Iterator, Sequence
from random import Random
from typing import Annotated, Any, Literal

from pydantic import Field, field_validator

from studies.documents.section import Key, Line, Section, editable
from studies.errors import Refusal
from studies.judgments import Judgments
from studies.kinds import Kind, Row, Shape, ShownItem, Value, Variable, object_schema, require_keys
from studies.kinds.adoption import Adopted
from studies.kinds.respondents import Respondent
from surveys.agreement import OBSERVED, VOTE, require_vote, simulate_vote
from surveys.tuples import balanced_tuples, tuples_in_passes

ENDS = Shape.CHOICES.traits.picks
USUAL_BUDGET = 4
MOST_BUDGET = 100
"""Judgments per item."""


class BestWorstSettings(Section):
    question: Line = editable("", "Replaces the usual question.")
    best_label: Line = editable("", "What “best” means, such as “Most hateful”.")
    worst_label: Line = editable("", "What “worst” means, such as “Least hateful”.")
    tuple_size: int = Field(4, ge=3, le=8, description="Items on one screen.")
    tuples_per_item: float = Field(
        2, ge=1, le=10, description="The number of tuples, as a multiple of the number of items."
    )
    design: Literal["balanced", "adaptive"] = Field(
        "balanced",
        description="An adaptive design lets close and uncertain items meet. Its budget alone sets its size.",
    )
    budget: int | None = Field(
        None,
        ge=1,
        le=1_000_000,
        description="For an adaptive design: judgments in all. By default 4 per item.",
    )
    within_topics: bool = Field(False, description="Compare only items that share a topic.")
    tuples: list[Annotated[list[Key], Field(min_length=3, max_length=8)]] = Field(
        default_factory=list,
        max_length=50_000,
        description="Your own tuples of item ids, kept in this order. They replace the generated design.",
    )
    ask_agreement: bool = Field(False, description="Also ask agree or disagree for each item on the screen.")

    @field_validator("tuples")
    @classmethod
    def tuples_are_sound(cls, tuples: list[list[str]]) -> list[list[str]]:
        for number, ids in enumerate(tuples, 1):
            if len(ids) != len(tuples[0]):
                raise ValueError(f"Tuple {number} has {len(ids)} items, but the first has {len(tuples[0])}.")
            if len(set(ids)) < len(ids):
                raise ValueError(f"Tuple {number} holds the item “{max(ids, key=ids.count)}” twice.")
        return tuples


class BestWorst(Kind[BestWorstSettings]):
    name = "bws"
    title = "Best–worst"
    Settings = BestWorstSettings
    shape = Shape.CHOICES
    reads = "bws"
    order = "random"
    extendable = False
    fewest_items = 2

    def check(self, settings: BestWorstSettings, items: Sequence[ShownItem]) -> None:
        if self.adapts(settings) and settings.tuples:
            message = (
                "An adaptive design builds its own tuples. Clear “Your own tuples”, or make it balanced."
            )
            raise Refusal.at("settings.design", message)
        if self.adapts(settings) and settings.ask_agreement:
            raise Refusal.at(
                "settings.ask_agreement",
                "“Also ask agree or disagree” gives support and oppose scores by counting, which an adaptive "
                "design would bias. Ask for agreement in a round of its own.",
            )
        if settings.budget and not self.adapts(settings):
            raise Refusal.at(
                "settings.design",
                "“Judgments in all” needs an adaptive design. A balanced design's size follows from its tuples.",
            )
        if settings.tuples:
            _check_given(settings, items)
        else:
            _check_enough(settings, self.compared(settings, items))

    def adapts(self, settings: BestWorstSettings) -> bool:
        return settings.design == "adaptive"

    def check_budget(self, settings: BestWorstSettings, items: Sequence[ShownItem], places: int) -> None:
        budget, least = _budget(settings, items), -(-2 * len(items) // settings.tuple_size) * places
        each = f" and the quota's {places} judgments per tuple" if places > 1 else ""
        if budget < least:
            raise Refusal.at(
                "settings.budget",
                f"The budget is {budget:,} judgments, but showing each of {len(items):,} items twice, with "
                f"tuples of {settings.tuple_size}{each}, already takes {least:,}.",
            )
        if budget > MOST_BUDGET * len(items) * places:
            raise Refusal.at(
                "settings.budget",
                f"The budget is {budget:,} judgments, more than {MOST_BUDGET} tuples for each of the "
                f"{len(items):,} items. About {USUAL_BUDGET} per item are usual.",
            )

    def compared(self, settings: BestWorstSettings, items: Sequence[ShownItem]) -> dict[str, list[str]]:
        groups = defaultdict(list)
        for item in items:
            groups[item.get("topic", "") if settings.within_topics else ""].append(item["id"])
        return groups

    def plan(self, settings: BestWorstSettings, items: Sequence[ShownItem], rng: Random) -> list[list[str]]:
        if self.adapts(settings):
            sets = list(self.compared(settings, items).values())
            return tuples_in_passes(sets, settings.tuple_size, _budget(settings, items), rng)
        return settings.tuples or [
            [ids[index] for index in chosen]
            for ids in self.compared(settings, items).values()
            for chosen in balanced_tuples(
                len(ids), settings.tuple_size, round(len(ids) * settings.tuples_per_item), rng
            )
        ]

    def present(self, settings: BestWorstSettings) -> dict[str, Any]:
        return settings.model_dump(include={"question", "best_label", "worst_label", "ask_agreement"})

    def answer_schema(self, settings: BestWorstSettings, items: Sequence[ShownItem]) -> dict[str, Any]:
        ids = [item["id"] for item in items]
        names = settings.best_label or "Best", settings.worst_label or "Worst"
        fields: dict[str, Any] = {
            end: {"description": f"The id of the item picked as “{name}”.", "enum": ids}
            for end, name in zip(ENDS, names, strict=True)
        }
        if settings.ask_agreement:
            vote = {"type": "boolean", "description": "Do you agree with this item?"}
            fields["agree"] = object_schema(dict.fromkeys(ids, vote))
        question = f"{settings.question} Pick one item as “{names[0]}” and another as “{names[1]}”."
        return {"description": question.strip(), **object_schema(fields)}

    def gist(self, settings: BestWorstSettings, value: Value) -> Value:
        return {end: value[end] for end in ENDS if end in value}

    def without(self, settings: BestWorstSettings, value: Value, removed: Collection[str]) -> Value | None:
        """The best and the worst of a tuple are also those of any part that holds both."""
        if any(str(value.get(end)) in removed for end in ENDS):
            return None
        if isinstance(votes := value.get("agree"), dict):
            return value | {"agree": {item: vote for item, vote in votes.items() if item not in removed}}
        return value

    def adopt(self, judgments: Judgments) -> Adopted:
        """A row whose best equals its worst is kept, as the field's scripts keep it."""
        values = [
            {"best": best, "worst": worst}
            for best, worst in zip(judgments.best, judgments.worst, strict=True)
        ]
        size = max(map(len, judgments.tuples or judgments.design))
        return Adopted({"tuple_size": min(max(size, 3), 8)}, values)

    def validate(self, settings: BestWorstSettings, items: Sequence[ShownItem], value: Value) -> Value:
        require_keys(value, (*ENDS, "agree") if settings.ask_agreement else ENDS)
        ids = [item["id"] for item in items]
        for end in ENDS:
            if value.get(end) not in ids:
                raise Refusal(
                    f"“{end}” must be the id of an item in this tuple, as a string: {', '.join(ids)}."
                )
        if value["best"] == value["worst"]:
            raise Refusal("Best and worst must be different items.")
        if settings.ask_agreement:
            require_keys(value.get("agree"), ids, "answer's “agree”")
            for item in ids:
                require_vote(value["agree"], item, f"“agree” for the item “{item}”")
        return value

    def variables(self, settings: BestWorstSettings) -> list[Variable]:
        return [Variable("choice", Shape.CHOICES), *([VOTE] if settings.ask_agreement else [])]

    def flatten(self, settings: BestWorstSettings, ids: Sequence[str], value: Value) -> Iterator[Row]:
        ends = {value["best"]: "best", value["worst"]: "both" if value["best"] == value["worst"] else "worst"}
        for item in ids:
            yield item, "choice", ends.get(item, "")
        for item in ids if settings.ask_agreement else ():
            yield item, VOTE.key, OBSERVED[value["agree"][item]]

    def simulate(
        self, settings: BestWorstSettings, items: Sequence[ShownItem], respondent: Respondent
    ) -> Value:
        ranked = sorted(
            (item["id"] for item in items), key=lambda item: respondent.perceive(item, "strength")
        )
        value: Value = {"best": ranked[-1], "worst": ranked[0]}
        if settings.ask_agreement:
            value["agree"] = {item["id"]: simulate_vote(item["id"], respondent) for item in items}
        return value


def _budget(settings: BestWorstSettings, items: Sequence[ShownItem]) -> int:
    return settings.budget or USUAL_BUDGET * len(items)


def _check_given(settings: BestWorstSettings, items: Sequence[ShownItem]) -> None:
    topics = {item["id"]: item.get("topic") for item in items}
    for number, ids in enumerate(settings.tuples, 1):
        if unknown := [item for item in ids if item not in topics]:
            message = f"Tuple {number} names “{unknown[0]}”, which is none of this round's items."
            raise Refusal.at("settings.tuples", message)
        if settings.within_topics and len({topics[item] for item in ids}) > 1:
            message = f"Tuples are to stay within topics, but tuple {number} does not."
            raise Refusal.at("settings.tuples", message)


def _check_enough(settings: BestWorstSettings, compared: dict[str, list[str]]) -> None:
    for topic, ids in compared.items():
        if settings.within_topics and not topic:
            message = f"Tuples are to stay within topics, but the item “{ids[0]}” has no topic."
            raise Refusal.at("settings.within_topics", message)
        if len(ids) < settings.tuple_size:
            where = f"the topic “{topic}”" if topic else "this round"
            raise Refusal.at(
                "settings.tuple_size",
                f"Too few items for a tuple: {where} has {len(ids)}, and a tuple needs {settings.tuple_size}.",
            )
