"""From rows of strings to examples that a model can learn from."""

from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field, replace

import numpy as np

from classifiers.estimators.errors import BadExamples, counted, quoted
from classifiers.estimators.recipe import Row, Rows
from classifiers.estimators.rows import number_in

MOST_LABELS = 50
LONGEST_LABEL = 200
FEWEST_SCORES = 5
AGREEMENT = {"agree": 1, "disagree": -1}
PASS = "pass"
NO_TEXTS = (
    " A model cannot learn from ids. In a study, upload a file with the columns id and text on the Items page. "
    "On the command line, name such a file with --items."
)


@dataclass(frozen=True)
class Examples:
    """Rows without their label, and beside them the label and the row's index in the input."""

    rows: list[Row]
    y: np.ndarray
    indices: np.ndarray
    warnings: list[str] = field(default_factory=list)

    def __len__(self) -> int:
        return len(self.rows)

    def take(self, chosen: np.ndarray) -> "Examples":
        return Examples([self.rows[index] for index in chosen], self.y[chosen], self.indices[chosen])


Reader = Callable[[Rows, str], Examples]
"""From rows, and the column to learn."""


def require(rows: Rows, columns: list[str]) -> None:
    for column in columns:
        if rows and column not in rows[0]:
            wanted = "'parent' and 'item', or 'thread'" if column == "thread" else f"'{column}'"
            raise BadExamples(f"The data needs a column {wanted}. Its columns are {quoted(rows[0], 20)}.")


def without(rows: Rows, columns: list[str]) -> list[Row]:
    return [{name: cell for name, cell in row.items() if name not in columns} for row in rows]


def filled_examples(rows: Rows, label: str, needed: list[str]) -> Examples:
    require(rows, [*needed, label])
    kept, warnings = list(range(len(rows))), []
    for column in [label, *needed]:
        filled = [index for index in kept if rows[index][column].strip()]
        if len(filled) < len(kept):
            warnings.append(f"Left out {counted(len(kept) - len(filled), 'row')} with an empty '{column}'.")
        if not (kept := filled):
            advice = NO_TEXTS if column == "text" else ""
            raise BadExamples(f"There are no examples: no row has a '{column}'.{advice}")
    y = np.array([rows[index][label].strip() for index in kept], dtype=object)
    return Examples(without([rows[index] for index in kept], [label]), y, np.array(kept), warnings)


def _as_labels(examples: Examples, label: str) -> Examples:
    counts = Counter(examples.y)
    if len(counts) > MOST_LABELS:
        raise BadExamples(
            f"'{label}' has {len(counts):,} different values, and a classifier takes at most {MOST_LABELS}. "
            "Name the column that holds the labels, or for numbers choose ngram-regression."
        )
    spellings: dict[str, str] = {}
    for value, _ in counts.most_common():
        usual = spellings.setdefault(value.casefold(), value)
        if usual != value or len(value) > LONGEST_LABEL:
            fault = f"is spelt '{usual}' elsewhere" if usual != value else "is too long to be a label"
            row = int(examples.indices[examples.y == value][0])
            raise BadExamples(f"the label {quoted([value])} {fault}.", row)
    return replace(examples, y=examples.y.astype(str))


def label_examples(rows: Rows, label: str) -> Examples:
    return _as_labels(filled_examples(rows, label, ["text"]), label)


def score_examples(rows: Rows, label: str) -> Examples:
    examples = filled_examples(rows, label, ["text"])
    scores = [number_in(cell) for cell in examples.y]
    if None in scores:
        place = scores.index(None)
        raise BadExamples(
            f"'{label}' is {quoted([examples.y[place]])}, which is not a plain number such as 0.25.",
            int(examples.indices[place]),
        )
    return replace(examples, y=np.array(scores))


def judgment_examples(
    rows: Rows, label: str, needed: Sequence[str] = (), with_passes: bool = False
) -> Examples:
    """A person's last judgment of an item counts. Passes are left out, unless they are wanted."""
    examples = _as_labels(filled_examples(rows, label, ["item", "annotator", *needed]), label)
    last = {(row["annotator"].strip(), row["item"].strip()): index for index, row in enumerate(examples.rows)}
    kept = [index for index in sorted(last.values()) if with_passes or examples.y[index].casefold() != PASS]
    if not kept:
        raise BadExamples("There are no examples: every judgment is a pass.")
    warnings = list(examples.warnings)
    if repeats := len(examples) - len(last):
        warnings.append(f"Left out {counted(repeats, 'judgment')} that the same person gave again later.")
    if passes := len(last) - len(kept):
        warnings.append(f"Left out {counted(passes, 'row')} marked '{PASS}'.")
    return replace(examples.take(np.array(kept)), warnings=warnings)


def assertion_examples(rows: Rows, label: str, scores: str = "", group: str = "") -> Examples:
    """One example per item: its text, its `judgments` by participant, and its agreement score.

    With `scores`, that column's number in place of the last. With a `group` such as `gender=female`, only the
    judgments of rows that have this value.
    """
    column, _, value = (part.strip() for part in group.partition("="))
    require(rows, ["text", *filter(None, [column, scores])])
    members = np.flatnonzero([not column or row[column].strip() == value for row in rows])
    if not len(members):
        raise BadExamples(f"No row has the {column} '{value}'.")
    with _rows_at(members):
        judged = _judged_assertions([rows[index] for index in members.tolist()], label)
    judged = replace(judged, indices=members[judged.indices])
    if not scores:
        return judged
    with _rows_at(judged.indices):
        scored = score_examples(judged.rows, scores)
    return replace(judged.take(scored.indices), y=scored.y, warnings=judged.warnings + scored.warnings)


@contextmanager
def _rows_at(indices: np.ndarray) -> Iterator[None]:
    """Name a faulty row of a selection by its place in the whole."""
    try:
        yield
    except BadExamples as error:
        raise BadExamples(error.cause, None if error.row is None else int(indices[error.row])) from None


def _judged_assertions(rows: Rows, label: str) -> Examples:
    judged = judgment_examples(rows, label, ["text"])
    first: dict[str, int] = {}
    judgments: dict[str, dict[str, int]] = {}
    for place, (row, value) in enumerate(zip(judged.rows, judged.y, strict=True)):
        if value.casefold() not in AGREEMENT:
            raise BadExamples(
                f"the judgment '{value}' is not 'agree', 'disagree' or 'pass'.", int(judged.indices[place])
            )
        item = row["item"].strip()
        first.setdefault(item, place)
        judgments.setdefault(item, {})[row["annotator"].strip()] = AGREEMENT[value.casefold()]
    items = judged.take(np.array(list(first.values())))
    return Examples(
        [
            {**row, "judgments": votes}
            for row, votes in zip(without(items.rows, ["annotator"]), judgments.values(), strict=True)
        ],
        np.array([np.mean(list(votes.values())) for votes in judgments.values()]),
        items.indices,
        judged.warnings,
    )


def check_labels(y: np.ndarray) -> None:
    counts = Counter(y.tolist())
    if len(counts) == 1:
        raise BadExamples(
            f"Every example has the label '{y[0]}'. With one class only there is nothing to learn: "
            "add examples of at least one other label."
        )
    if sum(count >= 2 for count in counts.values()) < 2:
        found = ", ".join(f"{count:,} '{label}'" for label, count in counts.most_common(8))
        raise BadExamples(f"Too few examples ({found}): at least two labels need two examples each.")


def check_scores(y: np.ndarray) -> None:
    if len(y) < FEWEST_SCORES:
        raise BadExamples(f"Too few examples: {len(y)}, where at least {FEWEST_SCORES} are needed.")
    if np.ptp(y) == 0:
        raise BadExamples(f"Every example has the score {y[0]:g}, so there is nothing to learn.")
