"""The shapes that a question's observations can have, and what can be done with each.

Other code asks a shape's `traits`, unless it is made for one shape, as some file formats are. What a shape does in
the layers above is in one class in each of `agreement/analysis/shapes.py` and `gold/shapes.py`.
"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from enum import StrEnum
from itertools import count
from typing import Any, ClassVar, Literal, Self

from studies.documents.options import Option

Level = Literal["nominal", "ordinal", "interval", "ratio"]


class Shape(StrEnum):
    """Reports and gold go by this, never by kind. The values are the `shape` of uploads, reports and releases."""

    LABELS = "labels"
    SETS = "sets"
    VOTES = "agreement"
    CHOICES = "bws"
    SPANS = "spans"
    FLAGS = "flags"
    TEXTS = "texts"

    @property
    def traits(self) -> "Traits":
        return TRAITS[self]


@dataclass(frozen=True)
class Variable:
    """One question as statistics and exports see it."""

    key: str
    shape: Shape
    level: Level = "nominal"
    values: tuple[str, ...] = ()
    """The possible labels in their order, or a span's targets, or the flags."""
    names: tuple[str, ...] = ()
    """What participants read for each of the values."""
    exclusive: tuple[str, ...] = ()
    """For a set: the values that stand alone, such as "none"."""
    fewest: int = 0
    most: int | None = None
    """For a set: how many values it holds, unless one of them is exclusive."""
    since: Mapping[str, int] = field(default_factory=dict, hash=False)
    """By value, the first codebook version that offered it. Those left out were offered from the start."""
    shown_if: Mapping[str, tuple[str, ...]] = field(default_factory=dict, hash=False)
    """By earlier question, the values after which this one is asked. Not shown, it yields no row."""
    withheld: Mapping[str, Sequence[int]] = field(default_factory=dict, hash=False)
    """By value, the codebook versions after its first in which it was retired."""
    first_version: int = 1
    """The first codebook version that asked the question."""
    carried: "Variable | None" = None
    """For spans: the question that each answers under its key `answer`."""

    @classmethod
    def of_options(cls, key: str, shape: Shape, options: Sequence[Option], level: Level = "nominal") -> Self:
        keys = tuple(option.key for option in options)
        return cls(key, shape, level, keys, tuple(option.shown_name for option in options))

    def without_versions(self, unoffered: Mapping[str, Sequence[int]]) -> Self:
        """`unoffered` has, by value, the versions that lacked it, and under "" those that lacked the question."""
        first = {value: next(n for n in count(1) if n not in lacking) for value, lacking in unoffered.items()}
        later = {value: [n for n in lacking if n > first[value]] for value, lacking in unoffered.items()}
        return replace(
            self,
            since={value: version for value, version in first.items() if value and version > 1},
            withheld={value: versions for value, versions in later.items() if versions},
            first_version=first.get("", 1),
        )

    def offered(self, value: str, version: int) -> bool:
        """Whether someone who answered under this codebook version could choose the value."""
        return version >= self.since.get(value, 1) and version not in self.withheld.get(value, ())

    @property
    def has_gaps(self) -> bool:
        """Whether it is a set with an option that some answers could not tick."""
        return self.shape.traits.is_set and bool(self.since or self.withheld)

    @property
    def names_by_value(self) -> dict[str, str]:
        return dict(zip(self.values, self.names, strict=False))


class Traits:
    seconds: int
    """To answer one question, once the text has been read."""
    unit = "item"
    picks: tuple[str, ...] = ()
    """If it `compares_items`: the keys of a value that each name one of them."""
    stock_names: ClassVar[Mapping[str, str]] = {}
    """By stored value, the names of the strings on buttons that the kind's settings do not word."""
    is_label = False
    is_set = False
    is_own_view = False
    """If so, there is no right answer, and the report's scores are the gold."""
    is_free_text = False
    has_one_value = False
    compares_items = False
    has_majority = False
    measures_consensus = False
    """If so, agreement between people says nothing about the quality of their work."""
    marks_text = False
    can_be_forecast = False
    can_be_weighted = False
    models_can_answer = False
    goes_with: Shape | None = None
    """The shape whose scores its own are set against, asked on the same screen or in another round."""
    steady_at = 0
    """With fewer judgments per item, its scores are rough."""
    adaptive_method = ""
    """What reports call its adaptive rounds."""
    settled_by: Literal["confidence", "precision"] | None = None
    """The key of `adaptive` that says when an item needs no more than its `adaptive_minimum` of judgments."""
    adaptive_minimum = 0

    @property
    def has_gold(self) -> bool:
        """Whether an item has one right answer, which a curator can give."""
        return self.is_label or self.is_set

    def in_words(self, variable: Variable, value: Any, named: bool) -> str:
        """One observation, after its question's name if that is wanted."""
        name = str(variable.names_by_value.get(value, value))
        return f"{variable.key.replace('_', ' ').capitalize()}: {name}" if named else name


class LabelTraits(Traits):
    """One value per item: an option's key, or a number on a scale."""

    seconds = 3
    is_label = has_one_value = has_majority = can_be_forecast = models_can_answer = True
    adaptive_method, settled_by, adaptive_minimum = "labels", "confidence", 2


class SetTraits(Traits):
    """One row per answer: the tuple of the options' keys that were ticked, which may be empty."""

    seconds = 6
    is_set = has_majority = models_can_answer = True

    def in_words(self, variable: Variable, value: Any, named: bool) -> str:
        names = ", ".join(variable.names_by_value.get(key, key) for key in value)
        return super().in_words(variable, names or "Nothing ticked", named)


class VoteTraits(Traits):
    """The person's own view of an item: "agree", "disagree" or "pass"."""

    seconds = 2
    stock_names: ClassVar = {"true": "agree", "false": "disagree", "none": "pass", "null": "pass"}
    is_own_view = has_one_value = measures_consensus = can_be_forecast = can_be_weighted = True
    steady_at = 20
    adaptive_method, settled_by, adaptive_minimum = "agreement", "precision", 10


class ChoiceTraits(Traits):
    """One row per item of a tuple: "best", "worst", "" or, if imported, "both"."""

    seconds = 6
    unit = "tuple"
    picks = ("best", "worst")
    is_own_view = compares_items = can_be_forecast = models_can_answer = True
    goes_with = Shape.VOTES
    adaptive_method = "best_worst"

    def in_words(self, variable: Variable, value: Any, named: bool) -> str:
        return {"": "Neither best nor worst", "both": "Both best and worst"}.get(value, value.capitalize())


class SpanTraits(Traits):
    """One row per span: {start, end, quote, target, stance}, and its `answer` if it carries a question."""

    seconds = 15
    has_majority = marks_text = True

    def in_words(self, variable: Variable, value: Any, named: bool) -> str:
        parts = [super().in_words(variable, value["target"], False), value["stance"]]
        if variable.carried and value.get("answer"):
            parts.append(super().in_words(variable.carried, value["answer"], False))
        return f"“{value['quote']}”: {', '.join(parts)}"


class FlagTraits(Traits):
    """One row per flag raised on an item: its key."""

    seconds = 1


class TextTraits(Traits):
    """Free text, which is exported and never scored."""

    seconds = 20
    is_free_text = True


TRAITS = {
    Shape.LABELS: LabelTraits(),
    Shape.SETS: SetTraits(),
    Shape.VOTES: VoteTraits(),
    Shape.CHOICES: ChoiceTraits(),
    Shape.SPANS: SpanTraits(),
    Shape.FLAGS: FlagTraits(),
    Shape.TEXTS: TextTraits(),
}
