"""The sentence that an entailment model reads with a text."""

from typing import Annotated

from pydantic import Field

from classifiers.estimators.neural.cache import Passage
from classifiers.estimators.recipe import Rows

TARGET = "{target}"
IN_FAVOR = "The author is in favor of this: {target}."
AGAINST = "The author is against this: {target}."

Hypothesis = Annotated[
    str, Field(min_length=1, max_length=500, description="For an entailment model. {target} is filled in.")
]


def passages(rows: Rows, hypothesis: str) -> list[Passage]:
    """A text is read alone where the hypothesis needs a target and the row has none."""
    targets = (row.get("target", "").strip() for row in rows)
    return [
        (row["text"], hypothesis.replace(TARGET, target) if target or TARGET not in hypothesis else "")
        for row, target in zip(rows, targets, strict=True)
    ]
