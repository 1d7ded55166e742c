"""The contract that every kind fulfils, and the kinds installed."""

from abc import ABC, abstractmethod
from collections.abc import Collection, Iterator, Mapping, Sequence
from functools import cache
from random import Random
from typing import Any, ClassVar, Generic, Literal, NotRequired, TypeVar

from django.conf import settings as django_settings
from django.utils.module_loading import import_string
from typing_extensions import TypedDict

from studies.documents.section import Section, suggestion
from studies.errors import Refusal
from studies.judgments import Judgments
from studies.kinds.adoption import Adopted
from studies.kinds.respondents import Respondent
from studies.kinds.shapes import Level as Level
from studies.kinds.shapes import Shape as Shape
from studies.kinds.shapes import Variable as Variable

Value = dict[str, Any]
Row = tuple[str, str, Any]
S = TypeVar("S", bound=Section)


class ImageFile(TypedDict):
    code: str
    width: int
    height: int


class ContextLine(TypedDict):
    name: str
    value: str
    link: bool


class ShownItem(TypedDict):
    """An item as participants get it. Its further columns, which may hold expected labels, stay behind."""

    id: str
    text: str
    text2: NotRequired[str]
    target: NotRequired[str]
    topic: NotRequired[str]
    image: NotRequired[ImageFile]
    context: NotRequired[list[ContextLine]]
    """The columns that the round has chosen to show."""
    like: NotRequired[str]
    """In a stored check only: the id of the item whose context and image it borrows."""


UnitOrder = Literal["mixed", "listed", "random"]


class Kind(ABC, Generic[S]):
    """What a participant does. The browser's half is the ES module at `module`."""

    name: str
    title: str
    Settings: type[S]
    shape: Shape
    """The shape that the round's report and gold are built around."""
    order: UnitOrder = "mixed"
    shows_thread = False
    reads = ""
    """The shape of the files of judgments (`studies.judgments.SHAPES`) that can become a round of this kind."""
    fewest_items: int | None = None
    """A unit that loses an item goes on without it while it has this many. By default it ends."""
    extendable = True
    """Whether more items can join a round that has opened."""
    label_fields: ClassVar[Mapping[str, tuple[str, ...]]] = {}
    """For the questions that it asks itself: the path in the settings to their options, which can then be changed."""

    @property
    def module(self) -> str:
        return f"standpoint/kinds/{self.name}.js"

    def own_items(self, settings: S) -> list[ShownItem]:
        """What the round asks about, if its settings say so and it takes none of the study's items."""
        return []

    def check(self, settings: S, items: Sequence[ShownItem]) -> None:
        """Refuse items that this kind cannot make a round of."""

    def plan(self, settings: S, items: Sequence[ShownItem], rng: Random) -> list[list[str]]:
        """The round's units, each as its item ids. The same arguments must give the same plan."""
        return [[item["id"]] for item in items]

    def adapts(self, settings: S) -> bool:
        """Whether `plan` gives one unit per judgment of a budget, which a worker replaces by better ones."""
        return False

    def check_budget(self, settings: S, items: Sequence[ShownItem], places: int) -> None:
        """Refuse an adaptive design whose budget does not suit these items, at `places` judgments per unit."""

    def compared(self, settings: S, items: Sequence[ShownItem]) -> dict[str, list[str]]:
        """The sets of item ids that can share a unit."""
        return {"": [item["id"] for item in items]}

    def answers_per_unit(self, settings: S) -> int:
        """How often one screen asks its questions, for the time that it should take."""
        return 1

    def present(self, settings: S) -> dict[str, Any]:
        """The settings as the ES module reads them."""
        return settings.model_dump(mode="json")

    def target(self, settings: S) -> str:
        """What the judgments are directed at, for items with no target of their own."""
        return ""

    def gist(self, settings: S, value: Value) -> Value:
        """The parts of a value, or of an expected one, by which two count as the same answer."""
        return value

    def completed(
        self, settings: S, items: Sequence[ShownItem], parts: Value, respondent: Respondent
    ) -> Value:
        """A whole value with these parts. The rest is made up, and leads to them if they are follow-ups."""
        return {**self.simulate(settings, items, respondent), **parts}

    def without(self, settings: S, value: Value, removed: Collection[str]) -> Value | None:
        """What a value says of the rest of its unit, once these items are removed. None if it falls with them."""
        return None

    def answer_schema(self, settings: S, items: Sequence[ShownItem]) -> dict[str, Any] | None:
        """A value's JSON schema, described by the questions, for a model to answer. None if only people can.

        It may name the items' ids, and holds none of their texts.
        """
        return None

    def fit(self, judgments: Judgments) -> int:
        """Of the kinds that read a file, the one with the highest number is proposed."""
        return 1

    def adopt(self, judgments: Judgments) -> Adopted:
        """The settings and values that say what the file says. They may hold what `validate` would refuse."""
        raise Refusal(f"Existing judgments cannot become a round of the kind “{self.name}”.")

    @abstractmethod
    def validate(self, settings: S, items: Sequence[ShownItem], value: Value) -> Value:
        """The value to store, or a refusal that names what is wrong with it."""

    @abstractmethod
    def variables(self, settings: S) -> list[Variable]:
        """The questions that `flatten` yields, the main one first."""

    @abstractmethod
    def flatten(self, settings: S, ids: Sequence[str], value: Value) -> Iterator[Row]:
        """A stored value as rows of (item id, question, value)."""

    @abstractmethod
    def simulate(self, settings: S, items: Sequence[ShownItem], respondent: Respondent) -> Value:
        """A valid value, as this simulated person would give it."""


@cache
def kinds() -> Mapping[str, Kind[Any]]:
    installed = [import_string(path)() for path in django_settings.STANDPOINT_KINDS]
    return {kind.name: kind for kind in installed}


def require_keys(value: Any, allowed: Collection[str], what: str = "answer") -> None:
    """Refuse what is no object, or has a key that would be dropped unseen."""
    if not isinstance(value, dict):
        raise Refusal(f"The {what} must be an object with the keys {', '.join(allowed)}.")
    for key in value:
        if key not in allowed:
            raise Refusal(f"Unknown key “{key[:200]}” in the {what}. {suggestion(key[:200], allowed)}")


def object_schema(fields: Mapping[str, Any], optional: Collection[str] = ()) -> dict[str, Any]:
    required = [key for key in fields if key not in optional]
    return {"type": "object", "properties": dict(fields), "required": required, "additionalProperties": False}
