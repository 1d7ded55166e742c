"""What a file of judgments holds, whatever its format."""

from dataclasses import dataclass, field
from typing import NamedTuple, get_args

from studies.judgments.layout import FileShape, Layout

SHAPES: tuple[str, ...] = get_args(FileShape)
MAIN = ""
"""Among the questions' names, it stands for the question that `labels` answer."""


class Span(NamedTuple):
    """Half-open code points, with `quote == text[start:end]`. Target and stance may be empty."""

    start: int
    end: int
    quote: str
    target: str
    stance: str

    @property
    def answer(self) -> str:
        return ""

    def answering(self, answer: str) -> "AnySpan":
        return AnsweredSpan(*self, answer) if answer else self


class AnsweredSpan(NamedTuple):
    """A span that carries a question. It is a type of its own, so that other spans unpack into five."""

    start: int
    end: int
    quote: str
    target: str
    stance: str
    answer: str


AnySpan = Span | AnsweredSpan


class QuestionRules(NamedTuple):
    """How a question was asked, as a release's manifest says. Only one with several answers has `options`."""

    options: tuple[str, ...]
    exclusive: tuple[str, ...]
    fewest: int
    most: int | None
    shown_if: dict[str, tuple[str, ...]]


@dataclass
class FileSample:
    """The top of the file's first table as it stands there, for someone who chooses a layout."""

    columns: list[str] = field(default_factory=list)
    rows: dict[int, list[str]] = field(default_factory=dict)
    """By their numbers in the file."""
    sheets: list[str] = field(default_factory=list)
    """The sheets or files to choose from."""
    encoding: str | None = None
    accented: list[str] = field(default_factory=list)


@dataclass
class Judgments:
    """Judgments as parallel lists, one entry for each. A list that the file has nothing for is empty.

    | Shape | Lists |
    |---|---|
    | labels | `items`, `annotators`, `labels` (never blank) |
    | agreement | the same, each label being `agree`, `disagree` or `pass` |
    | spans | `items`, `annotators`, `spans`, and `labels` for the whole text (blank where there is none) |
    | bws | `tuples`, `best`, `worst`, and `annotators` if the file names them |

    Outside best–worst, nobody has two judgments of one item.
    """

    name: str
    format: str
    shape: str
    # How the file was read. Passed back, it gives the same judgments without a question.
    layout: Layout = field(default_factory=Layout)
    sample: FileSample = field(default_factory=FileSample)
    # The file does not say who gave which judgment, and `annotators` only number those of each item.
    anonymous: bool = False
    # The file's columns by role, for a preview. A changed copy can be passed back as `columns`.
    mapping: dict[str, list[str]] = field(default_factory=dict)
    # All the columns from which a mapping can choose.
    columns: list[str] = field(default_factory=list)

    annotators: list[str] = field(default_factory=list)
    items: list[str] = field(default_factory=list)
    labels: list[str] = field(default_factory=list)
    spans: list[list[AnySpan]] = field(default_factory=list)
    tuples: list[tuple[str, ...]] = field(default_factory=list)
    best: list[str] = field(default_factory=list)
    worst: list[str] = field(default_factory=list)
    # Answers to further questions, blank where there is none.
    questions: dict[str, list[str]] = field(default_factory=dict)
    # For each question whose answers are sets: the labels in each of its cells, such as `cost + safety`.
    sets: dict[str, dict[str, tuple[str, ...]]] = field(default_factory=dict)
    # For such a question, if the file says so: the options that each judgment's annotator could not tick.
    not_offered: dict[str, list[tuple[str, ...]]] = field(default_factory=dict)
    # What annotators who are models said, which is in none of the lists: {model: {question: {item: label}}}.
    models: dict[str, dict[str, dict[str, str | list[str]]]] = field(default_factory=dict)
    # By question, if the file is a whole release.
    rules: dict[str, QuestionRules] = field(default_factory=dict)
    # Seconds since 1970, UTC.
    times: list[float] = field(default_factory=list)

    # Every item once, in the file's order, judged or not.
    item_ids: list[str] = field(default_factory=list)
    # `text`, `target`, `topic` and further columns that describe items: {column: {item: value}}.
    item_columns: dict[str, dict[str, str]] = field(default_factory=dict)
    # Columns that describe annotators: {column: {annotator: value}}.
    attributes: dict[str, dict[str, str]] = field(default_factory=dict)
    # Tuples that nobody has judged yet, from a .tuples file.
    design: list[tuple[str, ...]] = field(default_factory=list)
    warnings: list[str] = field(default_factory=list)

    def __len__(self) -> int:
        return len(self.items or self.tuples)

    def cells(self, question: str = MAIN) -> list[str]:
        return self.labels if question == MAIN else self.questions[question]

    def label_sets(self, question: str = MAIN) -> list[tuple[str, ...] | None]:
        """Each judgment's labels, be they one or several, and None where it has no answer to the question."""
        members = self.sets.get(question, {})
        return [members.get(cell, (cell,)) if cell else None for cell in self.cells(question)]

    def labels_in(self, question: str = MAIN) -> list[str]:
        """The different labels in use, with sets taken apart."""
        members, cells = self.sets.get(question, {}), filter(None, dict.fromkeys(self.cells(question)))
        return list(dict.fromkeys(label for cell in cells for label in members.get(cell, (cell,))))

    def ordered_ids(self) -> list[str]:
        """In an order of their own, 2 before 10, so that shuffling the file's rows changes no interval."""
        return sorted(sorted(self.item_ids), key=len)

    def counts(self) -> dict[str, int]:
        people = 0 if self.anonymous else len(set(self.annotators))
        return {"judgments": len(self), "items": len(self.item_ids), "annotators": people}
